// What device code can call.
#pragma once
#pragma clang system_header

#ifdef __CUDACC_RTC__
#include "rtc/library.h"
#else
// Clang's own header declares the device's math overloads. They must come before <cmath>, which
// would otherwise claim the names for both sides.
#include <__clang_cuda_math_forward_declares.h>

#include "heap.h"

// Programs rely on NVIDIA's header to bring these in.
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <utility>

#include "c_library.h"
#endif

#include "atomics.h"
#include "conversions.h"
#include "grid.h"
#include "integers.h"
#include "loads.h"
#include "math_bessel.h"
#include "math_overloads.h"
#include "math_special.h"
#include "ordered_atomics.h"
#include "packed.h"
#include "surfaces.h"
#include "textures.h"
#include "warp.h"

#if defined(__CUDACC_RDC__) && !defined(__CUDACC_RTC__)
#include "linking.h"
#endif
