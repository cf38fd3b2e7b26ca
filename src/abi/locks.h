// What makes accesses of 128 bits atomic. AMD GPUs have no such instruction, so on every device an
// access holds the lock that its address picks.
#pragma once

#include <cstdint>

namespace cudaway::abi {

/// A kernel that needs the locks has this among its `KernelInfo::variables`. No PTX name is like
/// it.
constexpr const char* locksSymbol = "cudaway.locks";

/// One for each context, in device memory. A lock is 0 while it is free.
struct Locks {
  static constexpr std::uint32_t count = 1024;

  std::uint32_t isTaken[count];
};

} // namespace cudaway::abi
