// What a source that NVRTC compiles finds declared. `cudaway cc -rtc` includes it first.
#pragma once
#pragma clang system_header

// There is no host.
#undef _GNU_SOURCE
#undef __ELF__
#undef __MMX__
#undef __SIZEOF_INT128__
#undef __SSE2__
#undef __SSE__
#undef __amd64
#undef __amd64__
#undef __gnu_linux__
#undef __linux
#undef __linux__
#undef __unix
#undef __unix__
#undef __x86_64
#undef __x86_64__
// Libraries such as CCCL would ask for the host's headers from any compiler but NVRTC.
#undef __clang__

#include "../../cuda_runtime.h"
#include "../../library_types.h"
#include "targets.h"

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#define __CUDACC_RTC_BUILTIN_VECTOR_TYPES__ 1
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __CUDA_MINIMUM_ARCH__ __CUDA_ARCH__

// A program may put NVIDIA's toolkit on its path. These guards turn off the headers there that
// would declare the same things again.
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_DOUBLE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_TYPES_H__
#define __HOST_CONFIG_H__
#define __HOST_DEFINES_H__
#define __LIBRARY_TYPES_H__
#define __MATH_FUNCTIONS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_35_INTRINSICS_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __SURFACE_TYPES_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __VECTOR_TYPES_H__

// What the other headers there expect of those.
#define __annotate__(attribute) __attribute__((attribute))
#define __location__(attribute) __attribute__((attribute))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__
#define __specialization_static static
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#define __CUDA_HAS_ARCH_SPECIFIC(number) (__CUDA_ARCH_SPECIFIC__ == number##0)
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(number)                                                    \
  (__CUDA_ARCH_FAMILY_SPECIFIC__ / 100 == number / 10 && __CUDA_ARCH_FAMILY_SPECIFIC__ >= number##0)
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END

// Clang also claims builtins that it cannot compile for a GPU, such as __builtin_exp.
#undef __has_builtin
#define __has_builtin(name) 0

// These only tune NVIDIA's machine code.
#define __inline_hint__
#define __maxnreg__(registers)

CUDAWAY_DEVICE unsigned __isGridConstant(const void* address) {
  unsigned answer;
  asm("{.reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p;}" : "=r"(answer) : "l"(address));
  return answer;
}

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
