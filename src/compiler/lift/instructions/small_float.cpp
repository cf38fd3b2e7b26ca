#include "compiler/lift/instructions/small_float.h"

#include <cmath>

namespace cudaway::compiler {
namespace {

constexpr SmallFloat smallFloats[] = {
    {"e4m3", Format::E4M3, 4, 3}, {"e5m2", Format::E5M2, 5, 2}, {"e3m2", Format::E3M2, 3, 2},
    {"e2m3", Format::E2M3, 2, 3}, {"e2m1", Format::E2M1, 2, 1},
};

// Of a float.
constexpr unsigned exponentShift = 23;
constexpr std::uint32_t infinity = 0x7F800000;
/// 2^-127, the least power of .ue8m0, is subnormal.
constexpr std::uint32_t leastPower = 1 << (exponentShift - 1);

constexpr std::uint32_t powerNaN = 0xFF;

} // namespace

const SmallFloat* SmallFloat::named(std::string_view name) {
  const auto* found = std::ranges::find(smallFloats, name, &SmallFloat::name);
  return found != std::end(smallFloats) ? found : nullptr;
}

/// As a half, it differs only by its exponent's bias.
Term SmallFloat::widen(Term field) const {
  field = field.resize(16);
  if (format == Format::E5M2)
    return compiler::widen(field << 8, Type::F16);
  const unsigned sign = 1 << (bits() - 1);
  const Term magnitude = field & (sign - 1);
  const Term half = (field & sign) << (16 - bits()) | magnitude << (10 - fractionBits);
  const Term value = compiler::widen(half, Type::F16) * (1 << (16 - (1 << (exponentBits - 1))));
  return format == Format::E4M3 ? select(magnitude == 0x7F, value.like(std::nan("")), value)
                                : value;
}

Term widenPower(Term byte) {
  const Term exponent = byte.resize(32);
  // The fraction's first bit makes the least power of a zero, and NaN of infinity.
  const Term isSpecial = (exponent == 0) | (exponent == powerNaN);
  return (exponent << exponentShift | isSpecial.resize(32) * leastPower).asReal();
}

Term narrowToPower(Term value, Rounding rounding, bool saturates) {
  const Term bits = value.asBits() & 0x7FFFFFFF;
  Term power = bits >> exponentShift;
  if (rounding == Rounding::Up)
    power =
        select((bits > leastPower) & (bits < infinity), ((bits - 1) >> exponentShift) + 1, power);
  if (saturates)
    power = select(bits > infinity, power, minimum(power, power.like(powerNaN - 1)));
  return power.resize(8);
}

} // namespace cudaway::compiler
