// Bessel functions. The formulas are those of NIST's Digital Library of Mathematical Functions.
#pragma once

#include "math_overloads.h"

namespace __cudaway {

/// J and Y of one order.
struct Cylinder {
  double j, y;
};

/// Hankel's expansion (10.17.3), for order 0 or 1 and x >= 25.
static __device__ inline Cylinder farCylinder(int order, double x) {
  double p = 0, q = 0, term = 1;
  for (int k = 1; k < 22; k += 2) {
    p += term;
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    q += term;
    term *= ((2 * k + 1) * (2 * k + 1) - 4 * order) / (8 * (k + 1) * x);
  }
  const double sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  const double cosine = order == 0 ? sum : difference, sine = order == 0 ? difference : -sum;
  const double scale = twoOverRootOfPi / 2 / sqrt(x);
  return {scale * (p * cosine - q * sine), scale * (p * sine + q * cosine)};
}

/// Miller's recurrence from a high order down, which also sums Neumann's series for Y (10.23.16).
/// Y is right for order 0 or 1 only.
static __device__ inline Cylinder nearCylinder(int order, double x) {
  const int top = max(order, int(x));
  double above = 0, here = 1, wanted = 0, total = 0, series = 0;
  for (int n = top + 20 + int(4 * sqrt(double(top))); n > 0; --n) {
    const int k = n / 2;
    total += n % 2 == 0 ? 2 * here : 0;
    if (n % 2 == order && k > 0)
      series += (k % 2 ? here : -here) * (order == 0 ? 2.0 / k : double(n) / k / (k + 1));
    wanted = n == order ? here : wanted;
    const double below = 2 * n / x * here - above;
    const double scale = fabs(below) > 0x1p300 ? 0x1p-300 : 1;
    above = here * scale, here = below * scale;
    wanted *= scale, total *= scale, series *= scale;
  }
  total += here;
  const double j = (order == 0 ? here : wanted) / total;
  const double logarithm = log(x) - 0.11593151565841245; // log(x / 2) + Euler's constant
  return {j, twoOverPi * ((logarithm - order) * j + (series - order * here / x) / total)};
}

/// For order >= 0 and x >= 0. Y is right for order 0 or 1 only.
static __device__ __attribute__((noinline)) inline Cylinder cylinder(int order, double x) {
  if (!(x < infinity))
    return x > 0 ? Cylinder{0, 0} : Cylinder{x, x};
  if (x < 1e-9)
    return {order == 1   ? x / 2
            : order > 40 ? 0
                         : pow(x / 2, double(order)) / tgamma(order + 1.0),
            order == 0 ? twoOverPi * (log(x) - 0.11593151565841245) : -twoOverPi / x};
  if (x < 25 || order > x)
    return nearCylinder(order, x);
  Cylinder below = farCylinder(0, x), here = order == 0 ? below : farCylinder(1, x);
  for (int n = 1; n < order; ++n) {
    const double next = 2 * n / x * here.j - below.j;
    below = here;
    here.j = next;
  }
  return here;
}

/// I of order 0 or 1, by its power series (10.25.2) or its expansion for large x (10.40.1).
static __device__ __attribute__((noinline)) inline double modifiedCylinder(int order, double x) {
  const double half = fabs(x) / 2;
  double sum = 1;
  if (half < 10) {
    for (int k = 40; k > 0; --k)
      sum = fma(sum * half / (k * (k + order)), half, 1.0);
    return order == 0 ? sum : x / 2 * sum;
  }
  for (int k = 30; k > 0; --k)
    sum = fma(sum, ((2 * k - 1) * (2 * k - 1) - 4 * order) / (16 * k * half), 1.0);
  const double size = half > 400 ? infinity : sum / sqrt(4 * pi * half) * exp(half) * exp(half);
  return order == 0 ? size : copysign(size, x);
}

} // namespace __cudaway

CUDAWAY_DEVICE double jn(int order, double x) {
  if (order < 0)
    return __cudaway::notANumber;
  return __cudaway::cylinder(order, fabs(x)).j * (order % 2 != 0 ? copysign(1.0, x) : 1);
}
CUDAWAY_DEVICE double yn(int order, double x) {
  if (order < 0 || x < 0)
    return __cudaway::notANumber;
  double here = __cudaway::cylinder(min(order, 1), fabs(x)).y;
  double below = order > 1 ? __cudaway::cylinder(0, fabs(x)).y : 0;
  for (int n = 1; n < order && here > -__cudaway::infinity; ++n) {
    const double next = 2 * n / x * here - below;
    below = here;
    here = next;
  }
  return here;
}
CUDAWAY_DEVICE float jnf(int order, float x) {
  return float(jn(order, double(x)));
}
CUDAWAY_DEVICE float ynf(int order, float x) {
  return float(yn(order, double(x)));
}

#define CUDAWAY_OF_ORDER(name, function, order)                                                    \
  CUDAWAY_DEVICE double name(double x) {                                                           \
    return function(order, x);                                                                     \
  }                                                                                                \
  CUDAWAY_DEVICE float name##f(float x) {                                                          \
    return float(name(double(x)));                                                                 \
  }
CUDAWAY_OF_ORDER(j0, jn, 0)
CUDAWAY_OF_ORDER(j1, jn, 1)
CUDAWAY_OF_ORDER(y0, yn, 0)
CUDAWAY_OF_ORDER(y1, yn, 1)
CUDAWAY_OF_ORDER(cyl_bessel_i0, __cudaway::modifiedCylinder, 0)
CUDAWAY_OF_ORDER(cyl_bessel_i1, __cudaway::modifiedCylinder, 1)
#undef CUDAWAY_OF_ORDER
