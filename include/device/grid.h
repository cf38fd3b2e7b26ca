// A thread's place in the grid, and what orders it with other threads.
#pragma once

#include "../cuda_runtime_api.h"

#ifdef __CUDACC_RTC__
#include "rtc/place.h"
#else
#include <__clang_cuda_builtin_vars.h>

// Clang's header defines threadIdx and its kin, and leaves their conversions to us.
#define CUDAWAY_CONVERSIONS(Variable)                                                              \
  __device__ inline Variable::operator dim3() const {                                              \
    return dim3(x, y, z);                                                                          \
  }                                                                                                \
  __device__ inline Variable::operator uint3() const {                                             \
    return uint3{x, y, z};                                                                         \
  }
CUDAWAY_CONVERSIONS(__cuda_builtin_threadIdx_t)
CUDAWAY_CONVERSIONS(__cuda_builtin_blockIdx_t)
CUDAWAY_CONVERSIONS(__cuda_builtin_blockDim_t)
CUDAWAY_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef CUDAWAY_CONVERSIONS

// Clang turns <<<...>>> into a call of this.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                cudaStream_t stream = 0);
#endif

// __syncthreads itself is built into Clang.
CUDAWAY_DEVICE int __syncthreads_count(int predicate) {
  return __nvvm_bar0_popc(predicate);
}
CUDAWAY_DEVICE int __syncthreads_and(int predicate) {
  return __nvvm_bar0_and(predicate);
}
CUDAWAY_DEVICE int __syncthreads_or(int predicate) {
  return __nvvm_bar0_or(predicate);
}

CUDAWAY_DEVICE void __barrier_sync(unsigned barrier) {
  asm volatile("barrier.sync %0;" : : "r"(barrier) : "memory");
}
CUDAWAY_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

CUDAWAY_DEVICE void __threadfence_block() {
  __nvvm_membar_cta();
}
CUDAWAY_DEVICE void __threadfence() {
  __nvvm_membar_gl();
}
CUDAWAY_DEVICE void __threadfence_system() {
  __nvvm_membar_sys();
}

CUDAWAY_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}
CUDAWAY_DEVICE long long clock64() {
  return __nvvm_read_ptx_sreg_clock64();
}
CUDAWAY_DEVICE void __brkpt() {
  asm volatile("brkpt;");
}
[[noreturn]] CUDAWAY_DEVICE void __trap() {
  __builtin_trap();
}
