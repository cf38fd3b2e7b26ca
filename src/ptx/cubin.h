// A cubin is an ELF file of machine code, which is never read. But one that was built with
// -lineinfo or -G, as Triton's are, also holds the PTX that it was made from.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudaway::ptx {

constexpr std::string_view elfMagic = "\177ELF";

/// The ELF file that starts at `start`, or just its magic if it is no cubin.
std::string_view cubinAt(const char* start);

std::optional<std::string> ptxOfCubin(std::string_view cubin);

} // namespace cudaway::ptx
