// Conversions to narrower floats, and arithmetic on them.
#include "compiler/builtins/device/real.h"

namespace cudaway::builtins {
namespace {

struct Shape {
  int exponentBits;
  int fractionBits;
  unsigned largest; ///< The bits of the largest finite value.
  bool saturates = false;
};

template <class Bits>
Bits shiftRounding(Bits value, int count, Rounding rounding, bool isNegative) {
  const Bits half = Bits{1} << (count - 1);
  const Bits directed = roundsAway(rounding, isNegative) ? 2 * half - 1 : 0;
  const Bits nearest = half - (rounding == Rounding::Nearest ? ~value >> count & 1 : 0);
  const bool isNearest = (rounding == Rounding::Nearest) | (rounding == Rounding::NearestAway);
  return (value + (isNearest ? nearest : directed)) >> count;
}

template <class Real>
[[gnu::always_inline]] unsigned narrow(Real value, Shape shape, Rounding rounding) {
  using Source = Layout<Real>;
  using Bits = typename Source::Bits;
  const Bits bits = bitsOf(magnitudeOf(value));
  const bool isNegative = hasSign(value);

  // Rebiasing leaves a number whose upper bits are the result, for subnormals too.
  const int rebias = Source::bias - ((1 << (shape.exponentBits - 1)) - 1);
  const int field = clamp(static_cast<int>(bits >> Source::fractionBits), 1, rebias + 1);
  const Bits rebiased = bits - (static_cast<Bits>(field - 1) << Source::fractionBits);
  const int count = Source::fractionBits - shape.fractionBits +
                    clamp(rebias + 1 - field, 0, shape.fractionBits + 2);
  const Bits rounded = shiftRounding(rebiased, count, rounding, isNegative);

  const bool isTruncating = (rounding == Rounding::Zero) | roundsAway(rounding, !isNegative);
  const bool staysFinite = shape.saturates | (isTruncating & !__builtin_isinf(value));
  const Bits limit = shape.largest + (staysFinite ? 0 : 1);
  const unsigned sign = 1U << (shape.exponentBits + shape.fractionBits);
  const auto magnitude = static_cast<unsigned>(rounded < limit ? rounded : limit);
  return __builtin_isnan(value) ? sign - 1 : magnitude | (isNegative ? sign : 0);
}

[[gnu::always_inline]] Shape shapeOf(Format format) {
  const auto pick = [format](auto f32, auto tf32, auto f16, auto bf16, auto e4m3, auto e5m2,
                             auto e3m2, auto e2m3, auto e2m1) {
    return format == Format::F32    ? f32
           : format == Format::TF32 ? tf32
           : format == Format::F16  ? f16
           : format == Format::BF16 ? bf16
           : format == Format::E4M3 ? e4m3
           : format == Format::E5M2 ? e5m2
           : format == Format::E3M2 ? e3m2
           : format == Format::E2M3 ? e2m3
                                    : e2m1;
  };
  return {.exponentBits = pick(8, 8, 5, 8, 4, 5, 3, 2, 2),
          .fractionBits = pick(23, 10, 10, 7, 3, 2, 2, 3, 1),
          .largest = pick(0x7F7FFFFFU, 0x3FBFFU, 0x7BFFU, 0x7F7FU, 0x7EU, 0x7BU, 0x1FU, 0x1FU, 7U),
          .saturates = format >= Format::E4M3};
}

double twoToThe(int exponent) {
  using Double = Layout<double>;
  return fromBits<double>(static_cast<Double::Bits>(exponent + Double::bias)
                          << Double::fractionBits);
}

/// `a + b` with a last bit that is set where the sum is inexact, so that it can be rounded again.
template <class Real>
Real addToOdd(Real a, Real b) {
  const Real sum = a + b;
  const Real error = errorOfSum(a, b);
  const bool isInexact = (error < 0) | (error > 0);
  const bool isBelow = isInexact & (hasSign(error) != hasSign(sum));
  return fromBits<Real>((bitsOf(sum) - isBelow) | isInexact);
}

float fromHalf(unsigned bits) {
  return __builtin_bit_cast(_Float16, static_cast<unsigned short>(bits));
}

double fromBrain(unsigned bits) {
  return fromBits<float>(bits << 16);
}

} // namespace

unsigned cudaway_narrow_f32(float a, Format format, Rounding rounding) {
  return narrow(a, shapeOf(format), rounding);
}

unsigned cudaway_narrow_f64(double a, Format format, Rounding rounding) {
  return narrow(a, shapeOf(format), rounding);
}

unsigned cudaway_narrow_randomly(float a, Format format, unsigned random) {
  using Source = Layout<float>;
  const Shape shape = shapeOf(format);
  const int bias = (1 << (shape.exponentBits - 1)) - 1;
  const int field = static_cast<int>(bitsOf(magnitudeOf(a)) >> Source::fractionBits);
  const int lastPlace = clamp(field - Source::bias, 1 - bias, Source::bias) - shape.fractionBits;
  // A double holds every sum that is near enough to the next number to matter.
  const double sum = magnitudeOf(a) + random * twoToThe(lastPlace - 16);
  const bool overflows = !shape.saturates & (sum >= twoToThe(bias + 1));
  return narrow(__builtin_copysign(overflows ? __builtin_inf() : sum, a), shape, Rounding::Zero);
}

unsigned cudaway_fma_f16(unsigned a, unsigned b, unsigned c) {
  const float sum = addToOdd(fromHalf(a) * fromHalf(b), fromHalf(c));
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(sum));
}

unsigned cudaway_fma_bf16(unsigned a, unsigned b, unsigned c) {
  const double sum = addToOdd(fromBrain(a) * fromBrain(b), fromBrain(c));
  return narrow(sum, shapeOf(Format::BF16), Rounding::Nearest);
}

} // namespace cudaway::builtins
