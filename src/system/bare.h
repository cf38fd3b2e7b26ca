// System calls for code that the dynamic loader runs. They throw nothing and need no C++ library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cudaway::system::bare {

/// It ends in a zero.
using Path = std::array<char, 4096>;

/// The file's bytes, or none if it cannot be read. Only the pages that are touched cost anything.
std::string_view mapFile(const char* path);
void unmapFile(std::string_view bytes);

bool isReadable(const char* path);

/// Follows the symbolic links in `path`.
bool resolve(const char* path, Path& resolved);

/// The path by which this process's program, or its script, was started.
const char* startedPath();

const char* pathOfLibraryAt(const void* address);

struct Access {
  bool write = false;
  bool execute = false;
};

/// Sets what may be done, besides reading, to the pages that hold these bytes.
bool protect(std::uintptr_t address, std::size_t size, Access access);

/// Loads a library for good into the program's own namespace, whichever the caller is in. On
/// failure it gives the reason and returns null.
void* loadIntoProgram(const char* path);
void* findSymbol(void* library, const char* name);

/// Writes "cudaway: ", the text and a line end to standard error.
[[gnu::format(printf, 1, 2)]] void report(const char* format, ...);

/// Starts this process's program afresh. It returns only if that fails.
void restart(const char* const* words, const char* const* variables);

[[noreturn]] void exitNow(int status);

} // namespace cudaway::system::bare
