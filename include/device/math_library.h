// The long math functions. `cudaway cc` links them in from device-math.bc.
#pragma once

#include "math_basic.h"

// Declares the library's function, and gives it its C name.
#define CUDAWAY_IMPORT(Result, name, parameters, ...)                                              \
  extern "C" __device__ Result __cudaway_##name parameters;                                        \
  CUDAWAY_DEVICE Result name parameters {                                                          \
    return __cudaway_##name(__VA_ARGS__);                                                          \
  }

#define CUDAWAY_UNARY(name)                                                                        \
  CUDAWAY_IMPORT(float, name##f, (float x), x)                                                     \
  CUDAWAY_IMPORT(double, name, (double x), x)
#define CUDAWAY_BINARY(name)                                                                       \
  CUDAWAY_IMPORT(float, name##f, (float x, float y), x, y)                                         \
  CUDAWAY_IMPORT(double, name, (double x, double y), x, y)
#define CUDAWAY_TUNED(name)                                                                        \
  extern "C" __device__ float __cudaway_##name##f(float x);                                        \
  CUDAWAY_IMPORT(double, name, (double x), x)
#include "math_functions.def"

#define CUDAWAY_OTHER_MATH(Real, f)                                                                \
  extern "C" __device__ Real __cudaway_pow##f(Real x, Real y);                                     \
  CUDAWAY_IMPORT(int, ilogb##f, (Real x), x)                                                       \
  CUDAWAY_IMPORT(Real, ldexp##f, (Real x, int exponent), x, exponent)                              \
  CUDAWAY_IMPORT(Real, frexp##f, (Real x, int* exponent), x, exponent)                             \
  CUDAWAY_IMPORT(Real, modf##f, (Real x, Real * whole), x, whole)                                  \
  CUDAWAY_IMPORT(Real, remquo##f, (Real x, Real y, int* quotient), x, y, quotient)                 \
  CUDAWAY_DEVICE Real scalbn##f(Real x, int exponent) {                                            \
    return ldexp##f(x, exponent);                                                                  \
  }                                                                                                \
  CUDAWAY_DEVICE Real scalbln##f(Real x, long exponent) {                                          \
    const long limit = __INT_MAX__;                                                                \
    return ldexp##f(x, exponent < -limit ? -limit : exponent > limit ? limit : exponent);          \
  }                                                                                                \
  CUDAWAY_DEVICE void sincospi##f(Real x, Real* sine, Real* cosine) {                              \
    *sine = sinpi##f(x);                                                                           \
    *cosine = cospi##f(x);                                                                         \
  }
CUDAWAY_OTHER_MATH(float, f)
CUDAWAY_OTHER_MATH(double, )
#undef CUDAWAY_OTHER_MATH
#undef CUDAWAY_IMPORT

CUDAWAY_DEVICE void sincos(double x, double* sine, double* cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

// Programs often write a square as a power.
CUDAWAY_DEVICE double pow(double x, double y) {
  return __builtin_constant_p(y) && y == 2 ? x * x : __cudaway_pow(x, y);
}
