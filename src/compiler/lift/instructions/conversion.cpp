// cvt, between all of PTX's numbers.
#include "compiler/lift/instructions/packed_conversion.h"
#include "compiler/lift/instructions/real.h"
#include "compiler/lift/instructions/table.h"

#include <cmath>

namespace cudaway::compiler {
namespace {

using Op = llvm::Instruction;

constexpr std::string_view convertibles = "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 tf32 f32 f64";
constexpr std::string_view realRoundings = "rn rz rm rp";
constexpr std::string_view wholeRoundings = "rni rzi rmi rpi";

Term roundToWhole(Term value, Rounding rounding) {
  // In the order of `Rounding`.
  constexpr std::array intrinsics{llvm::Intrinsic::roundeven, llvm::Intrinsic::trunc,
                                  llvm::Intrinsic::floor, llvm::Intrinsic::ceil};
  return value.apply(intrinsics.at(static_cast<std::size_t>(rounding)));
}

Term integerToInteger(Operation& op, Term a, Type to, Type from) {
  const unsigned bits = bitsOf(to);
  if (op.has("sat")) {
    const unsigned valueBits = bits - (isSigned(to) ? 1 : 0);
    const Term most = a.like(llvm::maxUIntN(valueBits));
    if (isSigned(from) && (!isSigned(to) || bits < a.bits()))
      a = maximum(a, isSigned(to) ? ~most : a.like(0), true);
    if (valueBits < a.bits() - (isSigned(from) ? 1 : 0))
      a = minimum(a, most, isSigned(from));
  }
  return a.resize(bits, isSigned(from));
}

/// A 64-bit integer that a double holds exactly, and that rounds to .bf16 as `a` does.
Term fitInDouble(Term a, bool isSigned) {
  constexpr std::uint64_t lost = 0x7FF;
  const Term isLong = ((isSigned ? a.magnitude() : a) >> 53) != 0;
  return select(isLong & ((a & lost) != 0), (a & ~lost) | (lost + 1), a);
}

Term integerToReal(Operation& op, Term a, Type to, Type from) {
  const Rounding rounding = roundingNamed(op.require(realRoundings));
  if (to == Type::BF16 && a.bits() == 64)
    a = fitInDouble(a, isSigned(from));
  // An integer that f32 rounds overflows f16 anyway, and f64 holds all that go to bf16.
  const bool viaDouble = to == Type::F64 || to == Type::BF16;
  llvm::Type* real = heldAs(op.builder(), viaDouble ? Type::F64 : Type::F32);
  Term value = a.cast(isSigned(from) ? Op::SIToFP : Op::UIToFP, real);
  if (rounding != Rounding::Nearest && to != Type::F16 && a.bits() >= value.bits())
    value = callBuiltin("cudaway_integer_to_f" + llvm::Twine(value.bits()), real,
                        {(isSigned(from) ? a.magnitude() : a).resize(64),
                         isSigned(from) ? a.isNegative().resize(32) : op.word(0),
                         constantOf(op.builder(), rounding)});
  if (to == Type::F32)
    op.has("ftz");
  return narrow(op.has("sat") ? saturate(value) : value, to, rounding);
}

Term realToInteger(Operation& op, Term a, Type to, Type from) {
  const Rounding rounding = roundingNamed(op.require(wholeRoundings));
  op.has("sat"); // It always does.
  a = widen(from == Type::F32 && op.has("ftz") ? flush(a) : a, from);
  if (rounding != Rounding::Zero)
    a = roundToWhole(a, rounding);
  const unsigned bits = bitsOf(to);
  const unsigned valueBits = bits - (isSigned(to) ? 1 : 0);
  const double limit = std::ldexp(1.0, static_cast<int>(valueBits));
  const Term most = integer(op.builder(), llvm::maxUIntN(valueBits), bits);
  Term value = a.cast(isSigned(to) ? Op::FPToSI : Op::FPToUI, most.type());
  value = select(a > (isSigned(to) ? -limit : 0.0), value, isSigned(to) ? ~most : most.like(0));
  value = select(a >= limit, most, value);
  const bool nanSetsTopBit = from == Type::F64 || bits == 64;
  return select(a.isNaN(), nanSetsTopBit ? most.like(1) << (bits - 1) : most.like(0), value);
}

Term realToReal(Operation& op, Term a, Type to, Type from) {
  const bool flushes = (to == Type::F32 || from == Type::F32) && op.has("ftz");
  // The hardware does not flush a float that becomes a half.
  a = widen(flushes && from == Type::F32 && to != Type::F16 ? flush(a) : a, from);
  Rounding rounding = Rounding::Nearest;
  if (to != from)
    rounding = roundingNamed(bitsOf(to) < bitsOf(from) ? op.require(realRoundings)
                                                       : op.choose(realRoundings));
  else if (const std::string_view whole = op.choose(wholeRoundings); !whole.empty())
    a = roundToWhole(a, roundingNamed(whole));
  a = Limits(op, to).apply(a);
  const Term result = narrow(a, to, rounding);
  return flushes && to == Type::F32 ? flushByDouble(result, narrow(a * 2, to, rounding)) : result;
}

Term toTensorFloat(Operation& op, Term a) {
  const Rounding rounding = roundingNamed(op.require("rna rn rz"));
  return narrowToBits(Limits(op, Type::TF32).apply(a), Format::TF32, rounding) << 13;
}

Term pack(Operation& op) {
  op.require("sat");
  const std::string_view to = op.require("u16 s16 u8 s8 u4 s4 u2 s2");
  const Type from = op.type("s32");
  const unsigned bits = std::stoi(std::string(to.substr(1)));
  const auto field = [&](unsigned index) {
    return clampTo(op.read(index, from), bits, to[0] == 's') & llvm::maxUIntN(bits);
  };
  const Term pair = field(1) << bits | field(2);
  return bits == 16 ? pair : op.read(3, op.type("b32")) << 2 * bits | pair;
}

void cvt(Operation& op) {
  if (op.has("pack"))
    return op.result(pack(op));
  if (convertToPacked(op))
    return;
  const Type to = op.type(convertibles);
  const Type from = op.type(convertibles);
  if (from == Type::TF32 || (to == Type::TF32 && from != Type::F32))
    fail(Status::InvalidPtx, "there is no conversion between these types");
  const Term a = op.read(1, from, Fit::Wider);
  if (to == Type::TF32)
    return op.result(toTensorFloat(op, a));
  const auto convert = isReal(from) ? (isReal(to) ? realToReal : realToInteger)
                                    : (isReal(to) ? integerToReal : integerToInteger);
  op.result(convert(op, a, to, from), to);
}

} // namespace

Rows conversionRows() {
  return {{"cvt", cvt}};
}

} // namespace cudaway::compiler
