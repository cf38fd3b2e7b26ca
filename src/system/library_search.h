#pragma once

#include <filesystem>
#include <vector>

namespace cudaway::system {

/// Whether this process runs under `cudaway run`.
bool isLaunched();

/// The folders where the program and its libraries, other than ours, look for a library that they
/// name: their RPATH and RUNPATH, LD_LIBRARY_PATH, and the loader's defaults. Linux only.
std::vector<std::filesystem::path> searchedLibraryFolders();

} // namespace cudaway::system
