// All that the loader needs of the operating system. A failure is a std::runtime_error.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudaway::bundle {

using Path = std::filesystem::path;

inline std::string textOf(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline Path pathOf(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

/// Nothing where it is unset or empty.
std::optional<std::string> variable(const char* name);
void setVariable(const char* name, const char* value);

/// The folder of this library.
Path ownFolder();

void* openLibrary(const Path& file);
void closeLibrary(void* library);
void* findSymbol(void* library, const char* name);
/// What to give ggml, so that it finds a library that is open.
std::string nameOfOpenLibrary(const Path& file);

struct Ending {
  /// Both output streams.
  std::string output;
  /// "crashed (Segmentation fault)". It is empty after a clean exit.
  std::string fault;
};

/// Ends the child when `patience` runs out.
Ending runChild(const Path& program, const std::vector<std::string>& words,
                std::chrono::seconds patience);

/// So that a crash of this process leaves no core file and opens no dialog.
void crashQuietly();

} // namespace cudaway::bundle
