// What lets the API's headers serve both C and C++.
#pragma once
#ifndef __CUDACC_RTC__
#include <stddef.h>
#include <stdint.h>
#endif
#ifdef __cplusplus
#define CUDAWAY_C_BEGIN extern "C" {
#define CUDAWAY_C_END }
#define CUDAWAY_DEFAULT(value) = value
#else
#define CUDAWAY_C_BEGIN
#define CUDAWAY_C_END
#define CUDAWAY_DEFAULT(value)
#endif

// Programs write these calling conventions on their callbacks.
#define CUDAAPI
#define CUDA_CB
#define CUDART_CB
#ifndef CUDARTAPI
#define CUDARTAPI
#endif

struct CUuuid_st {
  char bytes[16];
};
