// The numbers by which tools know this process and this thread.
#pragma once

#include <cstdint>

namespace cudaway::system {

std::uint32_t processNumber();
/// The operating system's.
std::uint32_t threadNumber();
/// The low half of the thread library's handle.
std::uint32_t threadHandleNumber();

} // namespace cudaway::system
