#include "system/identity.h"

#include <pthread.h>
#include <unistd.h>

namespace cudaway::system {

std::uint32_t processNumber() {
  return getpid();
}

std::uint32_t threadNumber() {
  return gettid();
}

std::uint32_t threadHandleNumber() {
  return static_cast<std::uint32_t>(pthread_self());
}

} // namespace cudaway::system
