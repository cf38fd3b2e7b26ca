// threadIdx and its kin. Clang's own header lies beside its <stdint.h>, which NVRTC must not show.
#pragma once

#define CUDAWAY_COORDINATE(source, axis)                                                           \
  __declspec(property(get = __read_##axis)) unsigned axis;                                         \
  CUDAWAY_DEVICE unsigned __read_##axis() {                                                        \
    return __nvvm_read_ptx_sreg_##source##_##axis();                                               \
  }
#define CUDAWAY_PLACE(name, source)                                                                \
  struct __cudaway_##name {                                                                        \
    CUDAWAY_COORDINATE(source, x)                                                                  \
    CUDAWAY_COORDINATE(source, y)                                                                  \
    CUDAWAY_COORDINATE(source, z)                                                                  \
    __device__ __forceinline__ operator dim3() const { return dim3(x, y, z); }                     \
    __device__ __forceinline__ operator uint3() const { return uint3{x, y, z}; }                   \
  };                                                                                               \
  static __device__ const __cudaway_##name name = {};
CUDAWAY_PLACE(threadIdx, tid)
CUDAWAY_PLACE(blockIdx, ctaid)
CUDAWAY_PLACE(blockDim, ntid)
CUDAWAY_PLACE(gridDim, nctaid)
#undef CUDAWAY_PLACE
#undef CUDAWAY_COORDINATE

static __device__ const int warpSize = 32;
