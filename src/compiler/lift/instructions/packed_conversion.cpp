#include "compiler/lift/instructions/packed_conversion.h"

#include "compiler/lift/instructions/small_float.h"

namespace cudaway::compiler {
namespace {

constexpr std::string_view targets = "f16x2 bf16x2 e4m3x2 e5m2x2 e3m2x2 e2m3x2 e2m1x2 ue8m0x2 "
                                     "s2f6x2 e4m3x4 e5m2x4 e3m2x4 e2m3x4 e2m1x4";
constexpr std::string_view sources =
    "f32 f16x2 bf16x2 e4m3x2 e5m2x2 e3m2x2 e2m3x2 e2m1x2 ue8m0x2 s2f6x2";

/// .s2f6 is a signed byte that counts 64ths.
constexpr double fixedPointUnit = 0x1p-6;

/// A type such as .e4m3x2, taken apart.
struct Packed {
  explicit Packed(std::string_view name)
      : element(name.substr(0, name.find('x'))), count(element == name ? 1 : name.back() - '0'),
        plain(ptx::typeNamed(element)), small(SmallFloat::named(element)) {}

  /// The room of an element. Those of 6 bits take a byte.
  [[nodiscard]] unsigned elementBits() const {
    return plain ? bitsOf(*plain) : element == "e2m1" ? 4 : 8;
  }

  [[nodiscard]] Term widen(Term field) const {
    if (plain)
      return compiler::widen(field, *plain);
    if (small != nullptr)
      return small->widen(field);
    if (element == "ue8m0")
      return widenPower(field);
    return field.cast(llvm::Instruction::SIToFP, field.builder().getFloatTy()) * fixedPointUnit;
  }

  std::string_view element;
  unsigned count;
  std::optional<Type> plain;
  const SmallFloat* small;
};

/// The floats to convert, the one for the lowest bits first.
Terms readValues(Operation& op, const Packed& to, const Packed& from) {
  if (from.count == 1) {
    Terms values = to.count == 4 ? op.readVector(1, Type::F32, 4)
                                 : Terms{op.read(1, Type::F32), op.read(2, Type::F32)};
    std::ranges::reverse(values);
    return values;
  }
  if (to.count != from.count || to.plain.has_value() == from.plain.has_value())
    fail(Status::InvalidPtx, "there is no conversion between these types");
  const unsigned bits = from.elementBits();
  Terms values = split(op.read(1, untypedOf(bits * from.count), Fit::Wider), bits);
  for (Term& value : values)
    value = from.widen(value);
  return values;
}

/// A scale divides what is narrowed, and multiplies what is widened. Doubles hold both exactly.
void scale(Terms& values, Term scales, bool narrows) {
  for (const auto [value, byte] : llvm::zip(values, split(scales, 8))) {
    const Term factor = narrow(widenPower(byte), Type::F64);
    value = narrow(value, Type::F64)
                .apply(narrows ? llvm::Instruction::FDiv : llvm::Instruction::FMul, factor);
  }
}

/// What `.rs` adds to element `index`, in 65536ths of its last place.
Term randomFraction(Term random, const Packed& to, unsigned index) {
  if (to.count == 2)
    return (random.part(index, 16) << (to.plain == Type::F16 ? 3 : 0)).resize(32);
  const unsigned byte = to.element == "e2m1" ? index / 2 + index % 2 * 2 : index;
  return random.part(byte, 8).resize(32) << 8;
}

Term toFixedPoint(Term value) {
  const Term units = (value * (1 / fixedPointUnit)).apply(llvm::Intrinsic::roundeven);
  // NaN gives the largest.
  const Term belowTop = select(units < 127, units, units.like(127));
  return select(belowTop > -128, belowTop, units.like(-128))
      .cast(llvm::Instruction::FPToSI, value.builder().getInt8Ty());
}

void narrowToPowers(Operation& op, Terms& values) {
  const Rounding rounding = roundingNamed(op.require("rz rp"));
  const bool saturates = op.has("satfinite");
  for (Term& value : values)
    value = narrowToPower(value, rounding, saturates);
}

void narrowElements(Operation& op, Terms& values, const Packed& to, const Packed& from) {
  const bool isFixedPoint = to.element == "s2f6";
  const bool mayBeRandom = from.count == 1 && (to.count == 4 || to.plain);
  const std::string_view rounding = op.require(to.count == 4  ? "rs"
                                               : mayBeRandom  ? "rn rz rs"
                                               : isFixedPoint ? "rn"
                                                              : "rn rz");
  if (!to.plain)
    op.require("satfinite");
  // The operand after the values.
  const std::size_t extra = from.count == 1 && to.count == 2 ? 3 : 2;
  if (rounding != "rs" && op.has("scaled::n2::ue8m0"))
    scale(values, op.read(extra, Type::B16), !to.plain);
  const Limits limits(op, to.plain.value_or(Type::F16));
  const Format format = to.small != nullptr     ? to.small->format
                        : to.plain == Type::F16 ? Format::F16
                                                : Format::BF16;
  for (const auto [index, value] : llvm::enumerate(values)) {
    value = limits.apply(value);
    if (rounding == "rs")
      value = callBuiltin("cudaway_narrow_randomly", op.builder().getInt32Ty(),
                          {value, constantOf(op.builder(), format),
                           randomFraction(op.read(extra, Type::B32), to, index)});
    else if (isFixedPoint)
      value = toFixedPoint(value);
    else
      value = to.plain ? narrow(value, *to.plain, roundingNamed(rounding))
                       : narrowToBits(value, format, roundingNamed(rounding));
    value = value.resize(to.elementBits());
  }
}

} // namespace

bool convertToPacked(Operation& op) {
  const std::string_view target = op.choose(targets);
  if (target.empty())
    return false;
  const Packed to(target);
  const Packed from(op.require(sources));
  Terms values = readValues(op, to, from);
  if (to.element == "ue8m0")
    narrowToPowers(op, values);
  else
    narrowElements(op, values, to, from);
  const Term result = join(values);
  op.result(result, untypedOf(result.bits()));
  return true;
}

} // namespace cudaway::compiler
