// Clang's wrapper of <new> defines the device's new and delete on these. They must come before it,
// and from C++20 on, <cmath> includes it.
#pragma once

extern "C" {
__device__ void* malloc(__SIZE_TYPE__ bytes) __attribute__((nothrow, malloc));
__device__ void free(void* memory) __attribute__((nothrow));
}
