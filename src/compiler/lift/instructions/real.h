// What the instructions on floats share. A 16-bit float is held as bits, and computed on as f32.
#pragma once

#include "compiler/builtins/arithmetic.h"
#include "compiler/lift/operation.h"

namespace cudaway::compiler {

using builtins::Format;
using builtins::Rounding;

/// From "rn", "rzi" and their kin. No modifier means the nearest.
Rounding roundingNamed(std::string_view modifier);

/// The float or double that `value` of this scalar type stands for.
Term widen(Term value, Type type);
/// A float or double, rounded to this scalar type.
Term narrow(Term value, Type type, Rounding rounding = Rounding::Nearest);
/// The 32-bit word that holds `value` in `format`.
Term narrowToBits(Term value, Format format, Rounding rounding);

/// A subnormal f16, f32 or f64 becomes a zero of its sign.
Term flush(Term value);
/// The hardware flushes a float that is subnormal when rounded to all 24 bits, though fewer bits
/// may round it up to a normal one. `twice` is twice the exact result, rounded in the same way.
Term flushByDouble(Term value, Term twice);
/// Notes that `value` is never subnormal.
Term markFlushed(Term value);
/// Whether `value` was just read from a register to which its block last wrote a marked value.
bool isKnownFlushed(Term value);
/// `.sat`: to [0, 1], where NaN and -0 give +0.
Term saturate(Term value);
/// `.relu`: a negative value gives +0, and NaN stays.
Term rectify(Term value);

/// The modifiers that limit a float before it is narrowed.
class Limits {
public:
  Limits(Operation& op, Type to);

  [[nodiscard]] Term apply(Term value) const;

private:
  bool saturates_;
  bool rectifies_;
  /// Where the result must be finite.
  std::optional<double> largest_;
};

/// `how` is "min" or "max". One NaN is ignored, unless `keepsNaN`.
Term extremeOf(std::string_view how, Term a, Term b, bool keepsNaN = false);

/// Calls the builtin cudaway_`name`_f32 or _f64, by the type of the first argument.
Term callRealBuiltin(std::string_view name, llvm::ArrayRef<Term> arguments);

template <class Enumeration>
Term constantOf(llvm::IRBuilderBase& builder, Enumeration value) {
  return integer(builder, static_cast<unsigned>(value));
}

} // namespace cudaway::compiler
