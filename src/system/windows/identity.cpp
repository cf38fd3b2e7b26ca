#include "system/identity.h"

#include "system/windows/win32.h"

namespace cudaway::system {

std::uint32_t processNumber() {
  return GetCurrentProcessId();
}

std::uint32_t threadNumber() {
  return GetCurrentThreadId();
}

std::uint32_t threadHandleNumber() {
  return GetCurrentThreadId();
}

} // namespace cudaway::system
