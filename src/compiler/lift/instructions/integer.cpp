// Integer arithmetic, with and without the carry flag.
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

using Op = llvm::Instruction;

constexpr std::string_view integers = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view packedOrNot = "u16 u32 u64 s16 s32 s64 u8x4 s8x4 u16x2 s16x2";

/// `a + b` or `a - b`. The opcodes that end in c take the carry in, and `.cc` gives it out.
Term addCarrying(Operation& op, Term a, Term b, bool subtracts) {
  Routine& routine = op.routine();
  const auto operation = subtracts ? Op::Sub : Op::Add;
  const Term carry =
      op.opcode().ends_with('c') ? routine.read(routine.carryFlag()).resize(a.bits()) : a.like(0);
  const Term partial = a.apply(operation, b);
  const Term total = partial.apply(operation, carry);
  if (op.has("cc"))
    routine.write(routine.carryFlag(),
                  subtracts ? (a < b) | (partial < carry) : (partial < a) | (total < partial));
  return total;
}

void addOrSubtract(Operation& op) {
  const bool subtracts = op.opcode().starts_with("sub");
  const Type type = op.type(op.opcode().ends_with('c') ? integers : packedOrNot);
  const bool saturates = bitsOf(type) == 32 && op.has("sat");
  mapElements(op, type, 2, [&](llvm::ArrayRef<Term> x) {
    if (!saturates)
      return addCarrying(op, x[0], x[1], subtracts);
    if (isSigned(type))
      return x[0].apply(subtracts ? llvm::Intrinsic::ssub_sat : llvm::Intrinsic::sadd_sat, {x[1]});
    return x[0].apply(subtracts ? llvm::Intrinsic::usub_sat : llvm::Intrinsic::uadd_sat, {x[1]});
  });
}

Term product(Operation& op, Type type) {
  const unsigned bits = bitsOf(type);
  const std::string_view part = op.require(bits < 64 ? "lo hi wide" : "lo hi");
  const Term a = op.read(1, type);
  const Term b = op.read(2, type);
  if (part == "lo")
    return a * b;
  const Term whole = a.resize(2 * bits, isSigned(type)) * b.resize(2 * bits, isSigned(type));
  return part == "hi" ? whole.part(1, bits) : whole;
}

Term product24(Operation& op, Type type) {
  const auto factor = [&](unsigned index) {
    return op.read(index, type).resize(24).resize(64, isSigned(type));
  };
  return (factor(1) * factor(2) >> (op.require("lo hi") == "hi" ? 16 : 0)).resize(32);
}

template <bool is24>
void mul(Operation& op) {
  op.result(is24 ? product24(op, op.type("u32 s32")) : product(op, op.type(integers)));
}

template <bool is24>
void mad(Operation& op) {
  const Type type = op.type(is24 ? "u32 s32" : integers);
  const Term a = is24 ? product24(op, type) : product(op, type);
  const Term c = op.read(3, untypedOf(a.bits()));
  op.result(type == Type::S32 && op.has("sat") ? a.apply(llvm::Intrinsic::sadd_sat, {c})
                                               : addCarrying(op, a, c, false));
}

/// A product and sum of polynomials over two elements, in which nothing carries.
void clmad(Operation& op) {
  const bool isHigh = op.require("lo hi") == "hi";
  const Type type = op.type("u64");
  const Term a = op.read(1, type);
  const Term b = op.read(2, type);
  Term sum = op.read(3, type);
  for (unsigned bit = isHigh ? 1 : 0; bit < 64; ++bit)
    sum = sum ^ (-(a >> bit & 1) & (isHigh ? b >> (64 - bit) : b << bit));
  op.result(sum);
}

void sad(Operation& op) {
  const Type type = op.type(integers);
  mapElements(op, type, 3, [&](llvm::ArrayRef<Term> x) {
    return maximum(x[0], x[1], isSigned(type)) - minimum(x[0], x[1], isSigned(type)) + x[2];
  });
}

/// The manual leaves division by zero open, and the hardware sets every bit.
template <Op::BinaryOps ofUnsigned, Op::BinaryOps ofSigned>
void divide(Operation& op) {
  const Type type = op.type(integers);
  const Term a = op.read(1, type);
  const Term b = op.read(2, type);
  Term traps = b == 0;
  if (isSigned(type))
    traps = traps | ((a == a.like(1) << (a.bits() - 1)) & (b == -1));
  const Term value = a.apply(isSigned(type) ? ofSigned : ofUnsigned, select(traps, b.like(1), b));
  op.result(select(b == 0, a.like(-1), value));
}

void abs(Operation& op) {
  op.result(op.read(1, op.type("s16 s32 s64")).magnitude());
}

void neg(Operation& op) {
  mapElements(op, op.type("s16 s32 s64 s8x4"), 1, [](llvm::ArrayRef<Term> x) { return -x[0]; });
}

template <Term (*pick)(Term, Term, bool)>
void extreme(Operation& op) {
  const Type type = op.type(packedOrNot);
  const bool relu = isSigned(type) && op.has("relu");
  mapElements(op, type, 2, [&](llvm::ArrayRef<Term> x) {
    const Term value = pick(x[0], x[1], isSigned(type));
    return relu ? maximum(value, value.like(0), true) : value;
  });
}

void dp4a(Operation& op) {
  const Type a = op.type("u32 s32");
  const Type b = op.type("u32 s32");
  op.result(callBuiltin("cudaway_dp4a", op.builder().getInt32Ty(),
                        {op.read(1, a), op.read(2, b), op.read(3, Type::B32), op.word(isSigned(a)),
                         op.word(isSigned(b))}));
}

void dp2a(Operation& op) {
  const unsigned firstByte = op.require("lo hi") == "hi" ? 2 : 0;
  const Type a = op.type("u32 s32");
  const Type b = op.type("u32 s32");
  Term sum = op.read(3, Type::B32);
  for (const unsigned index : {0, 1})
    sum = sum + op.read(1, a).part(index, 16).resize(32, isSigned(a)) *
                    op.read(2, b).part(firstByte + index, 8).resize(32, isSigned(b));
  op.result(sum);
}

} // namespace

Rows integerRows() {
  return {
      {"add", addOrSubtract},
      {"addc", addOrSubtract},
      {"sub", addOrSubtract},
      {"subc", addOrSubtract},
      {"mul", mul<false>},
      {"mul24", mul<true>},
      {"mad", mad<false>},
      {"madc", mad<false>},
      {"mad24", mad<true>},
      {"clmad", clmad},
      {"sad", sad},
      {"div", divide<Op::UDiv, Op::SDiv>},
      {"rem", divide<Op::URem, Op::SRem>},
      {"abs", abs},
      {"neg", neg},
      {"min", extreme<minimum>},
      {"max", extreme<maximum>},
      {"dp4a", dp4a},
      {"dp2a", dp2a},
  };
}

} // namespace cudaway::compiler
