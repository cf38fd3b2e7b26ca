// What a kernel reaches besides its parameters. The builtins include this file too.
#pragma once

namespace cudaway::abi {

/// One for each loaded kernel, in device memory. It is followed by the 64-bit device address of
/// each of `KernelInfo::variables`.
struct Environment {
  unsigned long long printBuffer; ///< 0 unless the kernel prints or asserts.
  unsigned long long heap;        ///< 0 unless the kernel calls malloc or free.
  unsigned long long warpSlots;   ///< 0 unless the kernel reads %smid.
  unsigned long long sharedAreas; ///< 0 unless its shared memory lies in global memory.
};

} // namespace cudaway::abi
