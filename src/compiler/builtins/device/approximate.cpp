// The `.approx` functions: Taylor series on a short range, with no branch and no table.
#include "compiler/builtins/device/real.h"

// Fused where the processor can, and never a call into libm where it cannot.
#pragma clang fp contract(on)

namespace cudaway::builtins {
namespace {

constexpr double ln2 = 0.693147180559945309;
constexpr double turn = 6.283185307179586477;
constexpr float infinity = __builtin_inff();

/// `scale` to the `power`, over the factorial of `power`.
constexpr float taylor(double scale, int power) {
  double term = 1;
  for (int factor = 1; factor <= power; ++factor)
    term *= scale / factor;
  return static_cast<float>(term);
}

/// The terms of powers `first`, `first + step`, ... `last`, as a polynomial in `x`.
template <double scale, int first, int step, int last>
float series(float x) {
  constexpr float coefficient = taylor(scale, first);
  if constexpr (first == last)
    return coefficient;
  else
    return series<scale, first + step, step, last>(x) * x + coefficient;
}

/// The angle in turns, between -1/2 and 1/2.
float turnsOf(float angle) {
  const float turns = angle * static_cast<float>(1 / turn);
  return turns - __builtin_roundevenf(turns);
}

float powerOfTwo(int exponent) {
  return fromBits<float>(static_cast<unsigned>(exponent + Layout<float>::bias) << 23);
}

} // namespace

float cudaway_rcp_approx_f32(float a) {
  return 1 / a;
}

/// The manual defines it as `a * (1 / b)`, with a subnormal reciprocal taken as zero.
float cudaway_div_approx_f32(float a, float b) {
  return a / (magnitudeOf(b) > 0x1p126F ? b * infinity : b);
}

float cudaway_sqrt_approx_f32(float a) {
  return __builtin_sqrtf(a);
}

float cudaway_rsqrt_approx_f32(float a) {
  return 1 / __builtin_sqrtf(a);
}

double cudaway_rcp_approx_f64(double a) {
  return 1 / a;
}

double cudaway_rsqrt_approx_f64(double a) {
  return 1 / __builtin_sqrt(a);
}

float cudaway_sin_approx_f32(float a) {
  const float turns = turnsOf(a);
  const float x = magnitudeOf(turns) > 0.25F ? __builtin_copysignf(0.5F, turns) - turns : turns;
  return x * series<turn, 1, 2, 11>(-x * x);
}

float cudaway_cos_approx_f32(float a) {
  const float turns = magnitudeOf(turnsOf(a));
  const float x = turns > 0.25F ? 0.5F - turns : turns;
  const float cosine = series<turn, 0, 2, 12>(-x * x);
  return turns > 0.25F ? -cosine : cosine;
}

float cudaway_ex2_approx_f32(float a) {
  // Adding this leaves the nearest integer in the low bits.
  constexpr float shifter = 0x1.8p23F;
  const float x = clamp(a, -160.0F, 160.0F);
  const float shifted = x + shifter;
  const auto whole = static_cast<int>(bitsOf(shifted) - bitsOf(shifter));
  // Two factors reach the subnormals and infinity.
  return series<ln2, 0, 1, 7>(x - (shifted - shifter)) * powerOfTwo(whole >> 1) *
         powerOfTwo(static_cast<int>(static_cast<unsigned>(whole) - (whole >> 1)));
}

float cudaway_lg2_approx_f32(float a) {
  constexpr float rootOfHalf = 0.70710678F;
  const bool isSubnormal = a < 0x1p-126F;
  const unsigned bits = bitsOf(isSubnormal ? a * 0x1p24F : a);
  const int exponent = static_cast<int>(bits - bitsOf(rootOfHalf)) >> 23;
  const float fraction = fromBits<float>(bits - (static_cast<unsigned>(exponent) << 23));
  // ln(fraction) is 2 artanh(s).
  const float s = (fraction - 1) / (fraction + 1);
  const float square = s * s;
  const float sum =
      (((square * (1.0F / 9) + 1.0F / 7) * square + 0.2F) * square + 1.0F / 3) * square;
  const float scaled = s * static_cast<float>(2 / ln2);
  const float result =
      (scaled * sum + scaled) + static_cast<float>(exponent - (isSubnormal ? 24 : 0));
  const float special = a == 0 ? -infinity : a < 0 ? __builtin_nanf("") : a;
  return ((a > 0) & (a < infinity)) ? result : special;
}

float cudaway_tanh_approx_f32(float a) {
  const float square = a * a;
  // It has no .ftz, so a subnormal must come through even where the processor flushes.
  const float nearZero = (bitsOf(a) & bitsOf(infinity)) == 0
                             ? a
                             : a * ((square * (2.0F / 15) - 1.0F / 3) * square + 1);
  const float growth = cudaway_ex2_approx_f32(magnitudeOf(a) * static_cast<float>(2 / ln2));
  const float elsewhere = __builtin_copysignf(1 - 2 / (growth + 1), a);
  return square < 0x1p-6F ? nearZero : elsewhere;
}

} // namespace cudaway::builtins
