// The small text files in which Linux describes the machine and this process's limits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cudaway::system {

/// What follows `key`, and any blanks or colon, on the first line that starts with that word.
/// An empty key gives the first line.
std::optional<std::string> readField(const std::filesystem::path& file, std::string_view key = {});

/// The whole number that `readField` starts with.
std::optional<std::uint64_t> readNumber(const std::filesystem::path& file,
                                        std::string_view key = {});

} // namespace cudaway::system
