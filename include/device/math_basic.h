// The math functions that are an instruction or two, and the fast approximations of others.
#pragma once

#include "constants.h"

#define CUDAWAY_BASIC_MATH(Real, f)                                                                \
  CUDAWAY_DEVICE Real fabs##f(Real x) {                                                            \
    return __builtin_fabs##f(x);                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE Real sqrt##f(Real x) {                                                            \
    return __builtin_sqrt##f(x);                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE Real ceil##f(Real x) {                                                            \
    return __builtin_ceil##f(x);                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE Real floor##f(Real x) {                                                           \
    return __builtin_floor##f(x);                                                                  \
  }                                                                                                \
  CUDAWAY_DEVICE Real trunc##f(Real x) {                                                           \
    return __builtin_trunc##f(x);                                                                  \
  }                                                                                                \
  CUDAWAY_DEVICE Real rint##f(Real x) {                                                            \
    return __builtin_rint##f(x);                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE Real nearbyint##f(Real x) {                                                       \
    return __builtin_rint##f(x);                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE Real copysign##f(Real x, Real y) {                                                \
    return __builtin_copysign##f(x, y);                                                            \
  }                                                                                                \
  CUDAWAY_DEVICE Real round##f(Real x) {                                                           \
    const Real whole = trunc##f(x);                                                                \
    return fabs##f(x - whole) >= Real(0.5) ? whole + copysign##f(Real(1), x) : whole;              \
  }                                                                                                \
  CUDAWAY_DEVICE long lrint##f(Real x) {                                                           \
    return long(rint##f(x));                                                                       \
  }                                                                                                \
  CUDAWAY_DEVICE long long llrint##f(Real x) {                                                     \
    return lrint##f(x);                                                                            \
  }                                                                                                \
  CUDAWAY_DEVICE long lround##f(Real x) {                                                          \
    return long(round##f(x));                                                                      \
  }                                                                                                \
  CUDAWAY_DEVICE long long llround##f(Real x) {                                                    \
    return lround##f(x);                                                                           \
  }                                                                                                \
  CUDAWAY_DEVICE Real fmin##f(Real x, Real y) {                                                    \
    return __builtin_fmin##f(x, y);                                                                \
  }                                                                                                \
  CUDAWAY_DEVICE Real fmax##f(Real x, Real y) {                                                    \
    return __builtin_fmax##f(x, y);                                                                \
  }                                                                                                \
  CUDAWAY_DEVICE Real fma##f(Real x, Real y, Real z) {                                             \
    return __builtin_fma##f(x, y, z);                                                              \
  }                                                                                                \
  CUDAWAY_DEVICE Real nan##f(const char*) {                                                        \
    return __builtin_nan##f("");                                                                   \
  }                                                                                                \
  CUDAWAY_DEVICE int __isnan##f(Real x) {                                                          \
    return x != x;                                                                                 \
  }                                                                                                \
  CUDAWAY_DEVICE int __isinf##f(Real x) {                                                          \
    return fabs##f(x) == __builtin_inf##f();                                                       \
  }                                                                                                \
  CUDAWAY_DEVICE int __finite##f(Real x) {                                                         \
    return fabs##f(x) < __builtin_inf##f();                                                        \
  }
CUDAWAY_BASIC_MATH(float, f)
CUDAWAY_BASIC_MATH(double, )
#undef CUDAWAY_BASIC_MATH

// Clang's overloads of isfinite and signbit call these.
CUDAWAY_DEVICE int __isfinited(double x) {
  return __finite(x);
}
CUDAWAY_DEVICE int __signbitf(float x) {
  return __builtin_signbit(x);
}
CUDAWAY_DEVICE int __signbitd(double x) {
  return __builtin_signbit(x);
}

CUDAWAY_DEVICE float rsqrtf(float x) {
  return __nvvm_rsqrt_approx_f(x);
}
CUDAWAY_DEVICE double rsqrt(double x) {
  return 1 / sqrt(x);
}

CUDAWAY_DEVICE float __saturatef(float x) {
  return __nvvm_saturate_f(x);
}
CUDAWAY_DEVICE float __fdividef(float x, float y) {
  return __nvvm_div_approx_f(x, y);
}
CUDAWAY_DEVICE float fdividef(float x, float y) {
  return x / y;
}
CUDAWAY_DEVICE float __expf(float x) {
  return __nvvm_ex2_approx_f(x * float(__cudaway::log2OfE));
}
CUDAWAY_DEVICE float __exp10f(float x) {
  return __nvvm_ex2_approx_f(x * float(__cudaway::lnTen / __cudaway::lnTwo));
}
CUDAWAY_DEVICE float __log2f(float x) {
  return __nvvm_lg2_approx_f(x);
}
CUDAWAY_DEVICE float __logf(float x) {
  return __log2f(x) * float(__cudaway::lnTwo);
}
CUDAWAY_DEVICE float __log10f(float x) {
  return __log2f(x) * float(__cudaway::lnTwo / __cudaway::lnTen);
}
CUDAWAY_DEVICE float __powf(float x, float y) {
  return __nvvm_ex2_approx_f(y * __log2f(x));
}
CUDAWAY_DEVICE float __sinf(float x) {
  return __nvvm_sin_approx_f(x);
}
CUDAWAY_DEVICE float __cosf(float x) {
  return __nvvm_cos_approx_f(x);
}
CUDAWAY_DEVICE float __tanf(float x) {
  return __fdividef(__sinf(x), __cosf(x));
}
CUDAWAY_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
