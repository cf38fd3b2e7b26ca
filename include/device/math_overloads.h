// The C++ overloads of the math functions, and the few that CUDA adds for the host as well.
#pragma once

#include "integers.h"
#include "math_tuned.h"

namespace __cudaway {
CUDAWAY_DEVICE float wholePower(float x, int exponent) {
  const bool isExact = exponent > -(1 << 24) && exponent < 1 << 24;
  return isExact ? powf(x, float(exponent)) : float(pow(double(x), double(exponent)));
}
} // namespace __cudaway

// Clang's header has the overloads of C89's functions, and those for integers. These are the rest.
#define CUDAWAY_UNARY(Result, name)                                                                \
  CUDAWAY_DEVICE Result name(float x) {                                                            \
    return name##f(x);                                                                             \
  }
#define CUDAWAY_BINARY(name, Second)                                                               \
  CUDAWAY_DEVICE float name(float x, Second y) {                                                   \
    return name##f(x, y);                                                                          \
  }
CUDAWAY_UNARY(float, acosh)
CUDAWAY_UNARY(float, asinh)
CUDAWAY_UNARY(float, atanh)
CUDAWAY_UNARY(float, cbrt)
CUDAWAY_UNARY(float, cospi)
CUDAWAY_UNARY(float, erf)
CUDAWAY_UNARY(float, erfc)
CUDAWAY_UNARY(float, exp10)
CUDAWAY_UNARY(float, exp2)
CUDAWAY_UNARY(float, expm1)
CUDAWAY_UNARY(float, lgamma)
CUDAWAY_UNARY(float, log1p)
CUDAWAY_UNARY(float, log2)
CUDAWAY_UNARY(float, logb)
CUDAWAY_UNARY(float, nearbyint)
CUDAWAY_UNARY(float, rint)
CUDAWAY_UNARY(float, round)
CUDAWAY_UNARY(float, sinpi)
CUDAWAY_UNARY(float, tgamma)
CUDAWAY_UNARY(float, trunc)
CUDAWAY_UNARY(int, ilogb)
CUDAWAY_UNARY(long, lrint)
CUDAWAY_UNARY(long, lround)
CUDAWAY_UNARY(long long, llrint)
CUDAWAY_UNARY(long long, llround)
CUDAWAY_BINARY(copysign, float)
CUDAWAY_BINARY(fdim, float)
CUDAWAY_BINARY(fmax, float)
CUDAWAY_BINARY(fmin, float)
CUDAWAY_BINARY(hypot, float)
CUDAWAY_BINARY(nextafter, float)
CUDAWAY_BINARY(remainder, float)
CUDAWAY_BINARY(scalbn, int)
CUDAWAY_BINARY(scalbln, long)
#undef CUDAWAY_BINARY
#undef CUDAWAY_UNARY
CUDAWAY_DEVICE float fma(float x, float y, float z) {
  return fmaf(x, y, z);
}
CUDAWAY_DEVICE float remquo(float x, float y, int* quotient) {
  return remquof(x, y, quotient);
}

#ifdef __CUDACC_RTC__
#include "rtc/math.h"
#else
// Clang's overloads of pow for a whole exponent call these.
CUDAWAY_DEVICE double powi(double x, int exponent) {
  return pow(x, double(exponent));
}
CUDAWAY_DEVICE float powif(float x, int exponent) {
  return __cudaway::wholePower(x, exponent);
}
#include <__clang_cuda_cmath.h>
#endif

#if !defined(__CUDACC_RTC__) && (!defined(__GLIBC__) || __GLIBC_MINOR__ < 42)
static inline float rsqrtf(float x) {
  return 1 / sqrtf(x);
}
static inline double rsqrt(double x) {
  return 1 / sqrt(x);
}
#endif
CUDAWAY_ANYWHERE float rsqrt(float x) {
  return rsqrtf(x);
}
CUDAWAY_DEVICE void sincos(float x, float* sine, float* cosine) {
  sincosf(x, sine, cosine);
}

// Mixed operands are converted as the language converts them for <.
#define CUDAWAY_LIMITS(Result, X, Y)                                                               \
  CUDAWAY_ANYWHERE Result min(X x, Y y) {                                                          \
    return (Result)y < (Result)x ? y : x;                                                          \
  }                                                                                                \
  CUDAWAY_ANYWHERE Result max(X x, Y y) {                                                          \
    return (Result)x < (Result)y ? y : x;                                                          \
  }
#define CUDAWAY_INTEGER_LIMITS(T)                                                                  \
  CUDAWAY_LIMITS(T, T, T)                                                                          \
  CUDAWAY_LIMITS(unsigned T, unsigned T, unsigned T)                                               \
  CUDAWAY_LIMITS(unsigned T, unsigned T, T)                                                        \
  CUDAWAY_LIMITS(unsigned T, T, unsigned T)
#define CUDAWAY_REAL_LIMITS(Result, X, Y, f)                                                       \
  CUDAWAY_ANYWHERE Result min(X x, Y y) {                                                          \
    return __builtin_fmin##f(x, y);                                                                \
  }                                                                                                \
  CUDAWAY_ANYWHERE Result max(X x, Y y) {                                                          \
    return __builtin_fmax##f(x, y);                                                                \
  }
CUDAWAY_INTEGER_LIMITS(int)
CUDAWAY_INTEGER_LIMITS(long)
CUDAWAY_INTEGER_LIMITS(long long)
CUDAWAY_REAL_LIMITS(float, float, float, f)
CUDAWAY_REAL_LIMITS(double, double, double, )
CUDAWAY_REAL_LIMITS(double, float, double, )
CUDAWAY_REAL_LIMITS(double, double, float, )
#undef CUDAWAY_REAL_LIMITS
#undef CUDAWAY_INTEGER_LIMITS
#undef CUDAWAY_LIMITS

CUDAWAY_ANYWHERE unsigned umin(unsigned x, unsigned y) {
  return min(x, y);
}
CUDAWAY_ANYWHERE unsigned umax(unsigned x, unsigned y) {
  return max(x, y);
}
CUDAWAY_ANYWHERE long long llmin(long long x, long long y) {
  return min(x, y);
}
CUDAWAY_ANYWHERE long long llmax(long long x, long long y) {
  return max(x, y);
}
CUDAWAY_ANYWHERE unsigned long long ullmin(unsigned long long x, unsigned long long y) {
  return min(x, y);
}
CUDAWAY_ANYWHERE unsigned long long ullmax(unsigned long long x, unsigned long long y) {
  return max(x, y);
}
