#include "compiler/cpu/analysis/rules/rules.h"

#include <llvm/IR/Instructions.h>

#include <functional>

namespace cudaway::compiler::cpu::rules {

using llvm::Instruction;

namespace {

/// Narrower numbers wrap too often to bet that they do not.
constexpr unsigned narrowestSpeculation = 8;

/// For operations that are exact on exact operands.
Outcome linear(const Shape& result, const Instruction& operation, Operands operands) {
  if (llvm::all_of(operands, std::mem_fn(&Shape::isExact)))
    return result;
  return speculated(result, operation, operands);
}

Shape withOriginOf(Shape result, const Shape& operand) {
  result.origin = operand.origin;
  result.depth = operand.depth;
  return result;
}

} // namespace

Outcome sum(const Instruction& operation, Operands operands) {
  const bool adds = operation.getOpcode() == Instruction::Add;
  const Shape result = regular(operation, operands, [&](unsigned lane) {
    const auto right = static_cast<std::uint64_t>(operands[1].deltas[lane]);
    return operands[0].deltas[lane] + (adds ? right : -right);
  });
  if (operands[1].isExact())
    return withOriginOf(result, operands[0]);
  if (operands[0].isExact() && adds)
    return withOriginOf(result, operands[1]);
  return speculated(result, operation, operands);
}

Outcome product(const Instruction& operation, Operands operands) {
  const bool shifts = operation.getOpcode() == Instruction::Shl;
  const unsigned scaled = !shifts && flatConstant(operands[0]) ? 1 : 0;
  const std::optional<std::uint64_t> constant = flatConstant(operands[1 - scaled]);
  if (!constant || (shifts && *constant >= operands[0].width()))
    return std::nullopt;
  const std::uint64_t factor = shifts ? std::uint64_t{1} << *constant : *constant;
  const auto numberOf = [&](unsigned lane) { return operands[scaled].deltas[lane] * factor; };
  return linear(regular(operation, operands, numberOf), operation, operands);
}

Outcome resize(const Instruction& operation, Operands operands) {
  const Shape result = likeFirst(operation, operands);
  if (result.width() == operands[0].width())
    return withOriginOf(result, operands[0]);
  if (result.width() < operands[0].width() ||
      operands[0].cannotWrap(operation.getOpcode() == Instruction::SExt))
    return linear(result, operation, operands);
  if (operands[0].width() <= narrowestSpeculation ||
      !llvm::isa<llvm::SExtInst, llvm::ZExtInst>(operation))
    return std::nullopt;
  return speculated(result, operation, operands);
}

/// An index clamped at a border is unclamped in most warps.
Outcome clamp(const Instruction& operation, Operands operands) {
  if (operands[0].isFlat() == operands[1].isFlat())
    return std::nullopt;
  return speculated(operands[operands[0].isFlat() ? 1 : 0], operation, operands);
}

} // namespace cudaway::compiler::cpu::rules
