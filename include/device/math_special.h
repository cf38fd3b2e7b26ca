// The functions that CUDA adds to C's, for both sides: the error function's kin, and lengths.
// The float forms are computed in double.
#pragma once

#include "math_overloads.h"

/// exp(x^2) erfc(x).
static __host__ __device__ inline double erfcx(double x) {
  if (x > 26) {
    double sum = 1;
    for (int odd = 15; odd > 0; odd -= 2)
      sum = 1 - odd * (0.5 / x / x) * sum;
    return __cudaway::twoOverRootOfPi / 2 * sum / x;
  }
  const double square = x * x;
  const double rounded = x < -27 ? __cudaway::infinity : exp(square) * erfc(x);
  return rounded < __cudaway::infinity ? fma(rounded, fma(x, x, -square), rounded) : rounded;
}

namespace __cudaway {

/// Newton's steps double the correct digits, so one below 1e-9 is the last that matters.
template <class Step>
CUDAWAY_ANYWHERE double rootFrom(double x, Step stepAt) {
  for (double step = x; fabs(step) > 1e-9 * fabs(x); x += step)
    step = stepAt(x);
  return x;
}

/// erfinv, for |y| <= 0.5.
static __host__ __device__ inline double centralInverse(double y) {
  return rootFrom(y / twoOverRootOfPi * (1 + 0.3 * y * y),
                  [=](double x) { return (y - erf(x)) * exp(x * x) / twoOverRootOfPi; });
}

/// erfcinv, for y <= 0.5. It solves for the logarithm, which is nearly a parabola.
static __host__ __device__ inline double tailInverse(double y) {
  if (!(y > 0))
    return y == 0 ? infinity : notANumber;
  const double logarithm = log(y);
  return rootFrom(sqrt(-logarithm - 0.5 * log(-pi * logarithm)), [=](double x) {
    const double scaled = erfcx(x);
    return (log(scaled) - fma(x, x, logarithm)) * scaled / twoOverRootOfPi;
  });
}

/// Scaled by a power of two, so that no square overflows.
template <class Real>
CUDAWAY_ANYWHERE double length(int count, const Real* parts, bool isInverse) {
  double largest = 0, sum = 0;
  for (int index = 0; index < count; ++index)
    largest = fmax(largest, fabs(double(parts[index])));
  if (largest == infinity)
    return isInverse ? 0 : largest;
  const double scale = largest > 1e100 ? 0x1p-600 : largest < 1e-100 ? 0x1p600 : 1;
  for (int index = 0; index < count; ++index)
    sum = fma(parts[index] * scale, parts[index] * scale, sum);
  return isInverse ? scale / sqrt(sum) : sqrt(sum) / scale;
}

} // namespace __cudaway

CUDAWAY_ANYWHERE double erfinv(double y) {
  return fabs(y) <= 0.5 ? __cudaway::centralInverse(y)
                        : copysign(__cudaway::tailInverse(1 - fabs(y)), y);
}
CUDAWAY_ANYWHERE double erfcinv(double y) {
  return y < 0.5 ? __cudaway::tailInverse(y) : erfinv(1 - y);
}
CUDAWAY_ANYWHERE double normcdfinv(double p) {
  return 0 - __cudaway::rootOfTwo * erfcinv(2 * p);
}
CUDAWAY_ANYWHERE double normcdf(double x) {
  // In the tail, erfc magnifies the rounding of its argument by twice that argument.
  const double high = -x * __cudaway::rootOfHalf;
  const double low = fma(-x, __cudaway::rootOfHalf, -high) + x * 4.8336466567264565e-17;
  return erfc(high) * (high > 0.5 && high < 30 ? 0.5 - (high + 0.25 / high) * low : 0.5);
}
CUDAWAY_ANYWHERE double rcbrt(double x) {
  const double root = 1 / cbrt(x);
  const double square = root * root;
  const double residual = fma(-x * root, square, 1.0) - x * root * fma(root, root, -square);
  return fabs(residual) < 1 ? fma(root, residual / 3, root) : root;
}

#define CUDAWAY_FLOAT_FORMS(name)                                                                  \
  CUDAWAY_ANYWHERE float name##f(float x) {                                                        \
    return float(name(double(x)));                                                                 \
  }                                                                                                \
  CUDAWAY_ANYWHERE float name(float x) {                                                           \
    return name##f(x);                                                                             \
  }
CUDAWAY_FLOAT_FORMS(erfcx)
CUDAWAY_FLOAT_FORMS(erfinv)
CUDAWAY_FLOAT_FORMS(erfcinv)
CUDAWAY_FLOAT_FORMS(normcdf)
CUDAWAY_FLOAT_FORMS(normcdfinv)
CUDAWAY_FLOAT_FORMS(rcbrt)
#undef CUDAWAY_FLOAT_FORMS

#define CUDAWAY_LENGTH(Real, name, isInverse, parameters, ...)                                     \
  CUDAWAY_DEVICE Real name parameters {                                                            \
    const Real parts[] = {__VA_ARGS__};                                                            \
    return Real(__cudaway::length(sizeof parts / sizeof(Real), parts, isInverse));                 \
  }
#define CUDAWAY_LENGTHS(Real, r, f, isInverse)                                                     \
  CUDAWAY_LENGTH(Real, r##norm3d##f, isInverse, (Real x, Real y, Real z), x, y, z)                 \
  CUDAWAY_LENGTH(Real, r##norm4d##f, isInverse, (Real x, Real y, Real z, Real w), x, y, z, w)      \
  CUDAWAY_DEVICE Real r##norm##f(int count, const Real* parts) {                                   \
    return Real(__cudaway::length(count, parts, isInverse));                                       \
  }
CUDAWAY_LENGTHS(float, , f, false)
CUDAWAY_LENGTHS(float, r, f, true)
CUDAWAY_LENGTHS(double, , , false)
CUDAWAY_LENGTHS(double, r, , true)
CUDAWAY_LENGTH(float, rhypotf, true, (float x, float y), x, y)
CUDAWAY_LENGTH(double, rhypot, true, (double x, double y), x, y)
#undef CUDAWAY_LENGTHS
#undef CUDAWAY_LENGTH

CUDAWAY_DEVICE float __frsqrt_rn(float x) {
  return float(1 / sqrt(double(x)));
}
CUDAWAY_DEVICE float __tanhf(float x) {
  return tanhf(x);
}
CUDAWAY_DEVICE void sincospi(float x, float* sine, float* cosine) {
  sincospif(x, sine, cosine);
}
