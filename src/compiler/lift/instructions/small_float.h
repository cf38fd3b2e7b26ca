// The floats of 8 bits or fewer, which only conversions and matrix products have.
#pragma once

#include "compiler/lift/instructions/real.h"

namespace cudaway::compiler {

/// One with a sign, an exponent and a fraction. Narrowing to it saturates.
struct SmallFloat {
  std::string_view name;
  Format format;
  unsigned exponentBits;
  unsigned fractionBits;

  /// Null for any other type. `name` is such as "e4m3".
  static const SmallFloat* named(std::string_view name);

  [[nodiscard]] unsigned bits() const { return 1 + exponentBits + fractionBits; }
  /// The float that the lowest bits of `field` stand for.
  [[nodiscard]] Term widen(Term field) const;
};

/// The float that a byte of .ue8m0 stands for: a power of two, or NaN.
Term widenPower(Term byte);
/// The byte of .ue8m0 for a float's magnitude, rounded toward zero or up. What is too large gives
/// NaN, unless it `saturates`.
Term narrowToPower(Term value, Rounding rounding, bool saturates);

} // namespace cudaway::compiler
