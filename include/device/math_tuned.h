// The float functions that kernels spend their time in. Ours use no table, which would be a gather
// on the CPU. Each polynomial is a minimax fit of the relative error on its stated range.
#pragma once

#include "conversions.h"
#include "math_library.h"

namespace __cudaway {

/// Coefficients from the constant term up.
CUDAWAY_DEVICE float polynomial(float, float last) {
  return last;
}
template <class... Rest>
CUDAWAY_DEVICE float polynomial(float x, float first, Rest... rest) {
  return fmaf(polynomial(x, rest...), x, first);
}

/// A whole number as both types. Adding 1.5 * 2^23 rounds, and leaves it in the low bits.
struct Whole {
  float real;
  int integer;
};
CUDAWAY_DEVICE Whole roundedProduct(float x, float y) {
  const float shift = 12582912.0f;
  const float sum = fmaf(x, y, shift);
  return {sum - shift, __float_as_int(sum) - __float_as_int(shift)};
}

/// Unlike fminf and fmaxf, it keeps a NaN.
CUDAWAY_DEVICE float limited(float x, float low, float high) {
  return x < low ? low : x > high ? high : x;
}

/// In two steps, since 2^exponent itself may be out of range.
CUDAWAY_DEVICE float timesPowerOfTwo(float x, int exponent) {
  const unsigned half = exponent >> 1;
  return x * __uint_as_float((half + 127) << 23) * __uint_as_float((exponent - half + 127) << 23);
}

CUDAWAY_DEVICE float exponential(float x) {
  x = limited(x, -104, 89);
  const Whole n = roundedProduct(x, float(log2OfE));
  const float r = fmaf(n.real, 1.90465421e-9f, fmaf(n.real, -0.693147182f, x)); // |r| < 0.347
  return timesPowerOfTwo(polynomial(r, 1.0f, 1.0f, 0.49999994f, 0.166665211f, 0.0416682623f,
                                    0.00836867187f, 0.00138209644f),
                         n.integer);
}

CUDAWAY_DEVICE float logarithm(float x) {
  const bool isTiny = x < __FLT_MIN__;
  const unsigned bits = __float_as_uint(isTiny ? x * 8388608.0f : x);
  const unsigned scale = (bits - __float_as_uint(float(rootOfHalf))) & 0xff800000;
  const float f = __uint_as_float(bits - scale) - 1; // -0.293 < f < 0.415
  const float exponent = float((int(scale) >> 23) - (isTiny ? 23 : 0));
  const float curve =
      polynomial(f, -0.499999881f, 0.333333254f, -0.250016093f, 0.200020134f, -0.166084304f,
                 0.141805962f, -0.132475004f, 0.129147291f, -0.0762317032f);
  const float result = fmaf(exponent, float(lnTwo), fmaf(curve * f, f, f));
  const float special = x == 0 ? -infinity : x > 0 ? x : notANumber;
  return x > 0 && x < infinity ? result : special;
}

static __device__ __attribute__((noinline, cold, const)) inline float farSine(float x, int turns) {
  return turns == 0 ? __cudaway_sinf(x) : __cudaway_cosf(x);
}

/// sin(x + quarterTurns * pi/2), for 0 or 1 quarter turns.
CUDAWAY_DEVICE float sine(float x, int quarterTurns) {
  // Three floats hold enough of pi/2 up to here.
  if (fabsf(x) > 65536)
    return farSine(x, quarterTurns);
  const Whole n = roundedProduct(x, float(twoOverPi));
  const float r = fmaf(n.real, 1.7151245e-15f,
                       fmaf(n.real, 4.37113883e-8f, fmaf(n.real, -1.57079637f, x))); // |r| < 0.8
  const float square = r * r;
  const float odd =
      fmaf(polynomial(square, -0.166666538f, 0.00833209511f, -0.0001950554f) * square, r, r);
  const float even =
      polynomial(square, 1.0f, -0.5f, 0.0416666418f, -0.00138871302f, 2.44120802e-5f);
  const unsigned quadrant = n.integer + quarterTurns;
  const float result = quadrant & 1 ? even : x == 0 ? x : odd;
  return quadrant & 2 ? -result : result;
}

} // namespace __cudaway

#ifdef __USE_FAST_MATH__
#define CUDAWAY_FAST_OR(fast, accurate) fast
#else
#define CUDAWAY_FAST_OR(fast, accurate) accurate
#endif
CUDAWAY_DEVICE float expf(float x) {
  return CUDAWAY_FAST_OR(__expf, __cudaway::exponential)(x);
}
CUDAWAY_DEVICE float exp10f(float x) {
  return CUDAWAY_FAST_OR(__exp10f, __cudaway_exp10f)(x);
}
CUDAWAY_DEVICE float logf(float x) {
  return CUDAWAY_FAST_OR(__logf, __cudaway::logarithm)(x);
}
CUDAWAY_DEVICE float log2f(float x) {
  return CUDAWAY_FAST_OR(__log2f, __cudaway_log2f)(x);
}
CUDAWAY_DEVICE float log10f(float x) {
  return CUDAWAY_FAST_OR(__log10f, __cudaway_log10f)(x);
}
CUDAWAY_DEVICE float sinf(float x) {
  return CUDAWAY_FAST_OR(__sinf(x), __cudaway::sine(x, 0));
}
CUDAWAY_DEVICE float cosf(float x) {
  return CUDAWAY_FAST_OR(__cosf(x), __cudaway::sine(x, 1));
}
CUDAWAY_DEVICE float tanf(float x) {
  return CUDAWAY_FAST_OR(__tanf, __cudaway_tanf)(x);
}
CUDAWAY_DEVICE float powf(float x, float y) {
  return __builtin_constant_p(y) && y == 2 ? x * x : CUDAWAY_FAST_OR(__powf, __cudaway_powf)(x, y);
}
#undef CUDAWAY_FAST_OR

CUDAWAY_DEVICE float exp2f(float x) {
  return __nvvm_ex2_approx_f(x);
}

CUDAWAY_DEVICE void sincosf(float x, float* sine, float* cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}

CUDAWAY_DEVICE float tanhf(float x) {
  const float size = fabsf(x);
  const float square = x * x;
  const float curve = __cudaway::polynomial(square, -0.333332807f, 0.133314058f, -0.0537365153f,
                                            0.0206281673f, -0.0056922962f); // |x| < 0.625
  const float large = 1 - 2 / (__cudaway::exponential(2 * size) + 1);
  return copysignf(size < 0.625f ? fmaf(curve * square, size, size) : large, x);
}
