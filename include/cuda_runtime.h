// All of CUDA's runtime API, and in a .cu file the device's functions too. `cudaway cc` includes it
// before the first line of every .cu file.
#pragma once

// Programs test this name to learn whether the header was included.
#define __CUDA_RUNTIME_H__

#include "device/qualifiers.h"

// This must come before any standard header.
#ifdef __CUDA__
#include "device/all.h"
#endif

#ifndef __CUDACC_RTC__
#include "cuda_runtime_overloads.h"
#endif
#include "vector_functions.h"
