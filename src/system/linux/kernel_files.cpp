#include "system/linux/kernel_files.h"

#include <charconv>
#include <fstream>

namespace cudaway::system {

std::optional<std::string> readField(const std::filesystem::path& file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(key))
      continue;
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    if (value != std::string::npos && (key.empty() || value > key.size()))
      return line.substr(value);
  }
  return std::nullopt;
}

std::optional<std::uint64_t> readNumber(const std::filesystem::path& file, std::string_view key) {
  const std::string text = readField(file, key).value_or("");
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{})
    return std::nullopt;
  return number;
}

} // namespace cudaway::system
