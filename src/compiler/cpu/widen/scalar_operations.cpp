#include "compiler/cpu/widen/operations.h"

#include "compiler/cpu/widen/byte_products.h"
#include "compiler/cpu/widen/native.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::APInt;
using llvm::Value;

/// The group of lanes that a check is for.
struct Group {
  Warp& warp;
  unsigned firstLane;
  unsigned size;

  [[nodiscard]] Value* scalar(Value* value) const { return warp.scalar(value, firstLane); }

  /// The least and greatest delta of `value`.
  [[nodiscard]] std::pair<APInt, APInt> reach(const Value* value) const {
    const Shape shape = warp.shapeOf(value).inGroupsOf(size);
    const auto [least, greatest] =
        std::ranges::minmax(llvm::ArrayRef(shape.deltas).slice(firstLane, size));
    return {APInt(shape.width(), least, true), APInt(shape.width(), greatest, true)};
  }

  /// Whether no lane of `value` lies outside `lowest` to `highest`, if its first lane is `first`.
  [[nodiscard]] Value* staysWithin(const Value* value, Value* first, const APInt& lowest,
                                   const APInt& highest) const {
    Builder& builder = warp.builder;
    const auto [least, greatest] = reach(value);
    return builder.CreateICmpULE(builder.CreateAdd(first, builder.getInt(least - lowest)),
                                 builder.getInt(highest - lowest - (greatest - least)));
  }

  [[nodiscard]] Value* doesNotWrap(Value* value, bool isSigned) const {
    const unsigned width = value->getType()->getIntegerBitWidth();
    const APInt lowest = isSigned ? APInt::getSignedMinValue(width) : APInt::getZero(width);
    return staysWithin(value, scalar(value), lowest, lowest - 1);
  }
};

Value* clampedOperand(const Warp& warp, const llvm::Instruction& clamp) {
  return clamp.getOperand(
      warp.shapeOf(clamp.getOperand(0)).inGroupsOf(warp.shapeOf(&clamp).groupSize).isFlat() ? 1
                                                                                            : 0);
}

Value* isUnclamped(const Group& group, const llvm::MinMaxIntrinsic& clamp) {
  Builder& builder = group.warp.builder;
  Value* value = clampedOperand(group.warp, clamp);
  Value* bound = value == clamp.getLHS() ? clamp.getRHS() : clamp.getLHS();
  const auto [least, greatest] = group.reach(value);
  const auto predicate = llvm::ICmpInst::getNonStrictPredicate(clamp.getPredicate());
  Value* nearest = builder.CreateAdd(
      group.scalar(value), builder.getInt(llvm::ICmpInst::isLE(predicate) ? greatest : least));
  return builder.CreateAnd(group.doesNotWrap(value, clamp.isSigned()),
                           builder.CreateICmp(predicate, nearest, group.scalar(bound)));
}

/// What `operation` itself must pass, besides its operands' checks.
Value* check(const Group& group, llvm::Instruction& operation, Value* result) {
  Value* operand = operation.getOperand(0);
  if (const auto* clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&operation))
    return isUnclamped(group, *clamp);
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(operation))
    return group.doesNotWrap(operand, llvm::isa<llvm::SExtInst>(operation));
  if (operation.getOpcode() == llvm::Instruction::And) {
    const APInt mask = group.warp.shapeOf(operation.getOperand(1)).known.getConstant();
    return group.staysWithin(operand, result, APInt::getZero(mask.getBitWidth()), mask);
  }
  return group.warp.builder.getTrue();
}

Value* computeScalar(const Group& group, llvm::Instruction& operation) {
  Warp& warp = group.warp;
  if (llvm::isa<llvm::MinMaxIntrinsic>(operation) && !warp.shapeOf(&operation).isExact())
    return group.scalar(clampedOperand(warp, operation));
  if (isNative(operation) || isDotProduct(operation))
    return warp.builder.CreateExtractElement(widenOperation(warp, operation).front(),
                                             group.firstLane);
  Value* divisor = nullptr;
  if (operation.isIntDivRem() && !warp.shapeOf(operation.getOperand(1)).isConstant()) {
    // The divisor of a group that is switched off may be zero.
    divisor = warp.builder.CreateSelect(
        warp.builder.hasLanes(warp.mask, group.firstLane, group.size),
        group.scalar(operation.getOperand(1)), llvm::ConstantInt::get(operation.getType(), 1));
  }
  llvm::Instruction* copy = copyForLane(warp, operation, group.firstLane);
  if (divisor != nullptr && group.size < laneCount)
    copy->setOperand(1, divisor);
  return copy;
}

} // namespace

llvm::Instruction* copyForLane(Warp& warp, const llvm::Instruction& instruction, unsigned lane) {
  llvm::Instruction* copy = instruction.clone();
  for (llvm::Use& operand : copy->operands())
    operand.set(warp.scalar(operand, lane));
  return warp.builder.Insert(copy);
}

Parts computeScalars(Warp& warp, llvm::Instruction& operation) {
  const Shape shape = warp.shapeOf(&operation);
  if (shape.isConstant())
    return {};
  Parts scalars;
  Parts checks;
  for (unsigned lane = 0; lane < laneCount; lane += shape.groupSize) {
    const Group group{warp, lane, shape.groupSize};
    scalars.push_back(computeScalar(group, operation));
    if (shape.origin == &operation)
      checks.push_back(check(group, operation, scalars.back()));
  }
  if (shape.origin == &operation) {
    for (const Value* operand : operation.operand_values())
      checks.push_back(warp.formHolds(operand));
    warp.defineCheck(operation, warp.builder.CreateAnd(checks));
  }
  return scalars;
}

} // namespace cudaway::compiler::cpu
