// The functions of the C library that device code has, with the host's headers or without.
#pragma once

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t characterSize);
}

CUDAWAY_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
CUDAWAY_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
CUDAWAY_DEVICE clock_t clock() {
  return __nvvm_read_ptx_sreg_clock64();
}
