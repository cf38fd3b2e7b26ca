// cuRAND's device API, for XORWOW, Philox and MRG32k3a. The whole numbers are NVIDIA's for the same
// seed, sequence and offset.
#pragma once
#pragma clang system_header

#include "curand.h"
#include "device/random/states.h"

#ifdef __CUDA__
#include "device/random/distributions.h"
#endif
