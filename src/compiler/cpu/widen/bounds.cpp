#include "compiler/cpu/widen/bounds.h"

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

/// How many neighbouring lanes share each number, if the numbers count up from a group's scalar.
std::optional<unsigned> lanesPerStep(const Shape& shape) {
  for (unsigned lanes = 1; lanes <= shape.groupSize; lanes *= 2)
    if (llvm::all_of(llvm::seq(laneCount), [&](unsigned lane) {
          return shape.deltas[lane] == lane % shape.groupSize / lanes;
        }))
      return lanes;
  return std::nullopt;
}

} // namespace

Value* maskOfBoundsTest(Warp& warp, const llvm::ICmpInst& test) {
  const bool isSwapped = !warp.shapeOf(test.getOperand(1)).isFlat();
  Value* index = test.getOperand(isSwapped ? 1 : 0);
  Value* bound = test.getOperand(isSwapped ? 0 : 1);
  if (test.isEquality() || !index->getType()->isIntegerTy(32) || !warp.shapeOf(bound).isFlat())
    return nullptr;
  const Shape shape = warp.shapeOf(index).inGroupsOf(warp.shapeOf(bound).groupSize);
  const std::optional<unsigned> lanes = lanesPerStep(shape);
  if (!shape.isExact() || shape.isConstant() || shape.groups() > 2 || !lanes ||
      !shape.cannotWrap(test.isSigned()))
    return nullptr;

  const auto predicate = isSwapped ? test.getSwappedPredicate() : test.getPredicate();
  const bool boundIsBelow = llvm::ICmpInst::isLE(predicate) || llvm::ICmpInst::isGT(predicate);
  Builder& builder = warp.builder;
  Value* below = builder.getInt32(0);
  for (unsigned first = 0; first < laneCount; first += shape.groupSize) {
    const auto wide = [&](Value* value) {
      return builder.CreateIntCast(warp.scalar(value, first), builder.getInt64Ty(),
                                   test.isSigned());
    };
    Value* steps = builder.CreateAdd(wide(bound), builder.getInt64(boundIsBelow ? 1 : 0));
    // A group that is switched off may hold poison.
    steps = builder.CreateFreeze(builder.CreateSub(steps, wide(index)));
    steps = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, steps, builder.getInt64(0));
    steps = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, steps,
                                          builder.getInt64(shape.groupSize / *lanes));
    Value* count = builder.CreateMul(steps, builder.getInt64(*lanes));
    Value* bits = builder.CreateNot(builder.CreateShl(builder.getInt64(-1), count));
    below = builder.CreateOr(builder.CreateShl(builder.CreateTrunc(bits, below->getType()), first),
                             below);
  }
  const bool wantsBelow = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isLE(predicate);
  return wantsBelow ? below : builder.CreateNot(below);
}

} // namespace cudaway::compiler::cpu
