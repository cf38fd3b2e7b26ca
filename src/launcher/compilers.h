// Python packages call NVIDIA's compilers, NVRTC, NVVM and nvcc, and ask them for machine code or
// for LTO-IR. We read neither, so they are made to yield PTX.
#pragma once

#include <span>
#include <string_view>

namespace cudaway::launcher {

bool isNvrtc(std::string_view path);
bool isNvidiaCompiler(std::string_view path);

/// What a program gets for the function `name`, which is at `address` in the compiler at `path`.
void* adaptCompilerFunction(const char* path, std::string_view name, void* address);

/// If this process is nvcc and `words` ask for a cubin, starts it again to write a fat binary under
/// the cubin's name.
void adaptNvcc(std::span<const char* const> words, const char* const* variables);

} // namespace cudaway::launcher
