#pragma once

#include <filesystem>

namespace cudaway::system {

/// Where `name` is in lib/cudaway, which is found from the program or library that holds this
/// code. The file may be missing.
std::filesystem::path installedPart(const std::filesystem::path& name);

/// The library in whose memory `address` lies. It may be empty for any other memory.
std::filesystem::path libraryHolding(const void* address);

} // namespace cudaway::system
