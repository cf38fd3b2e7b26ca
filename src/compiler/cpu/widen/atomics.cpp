// Lanes update memory one after the other. Only one worker sees a block's shared memory, so there
// an update is plain; and lanes that all update one place take a single locked instruction.
#include "compiler/cpu/widen/memory.h"

#include "compiler/cpu/widen/access.h"
#include "compiler/ir/intrinsics.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

/// Every locked instruction of x86 has this order.
constexpr auto totalOrder = llvm::AtomicOrdering::SequentiallyConsistent;

Value* readBack(Access& access, Value* buffer) {
  return access.builder.CreateAlignedLoad(laneVector(access.type), buffer, llvm::Align(64));
}

Value* updatePlainly(Builder& builder, AtomicRMWInst::BinOp operation, Value* place,
                     Value* operand) {
  Value* old = builder.CreateLoad(operand->getType(), place);
  builder.CreateStore(llvm::buildAtomicRMWValue(operation, builder, old, operand), place);
  return old;
}

Value* updateLaneByLane(Access& access, const AtomicRMWInst& update, Value* operands) {
  Builder& builder = access.builder;
  const AtomicRMWInst::BinOp operation = update.getOperation();
  Value* buffer = builder.spill(1, operands);
  Value* common = llvm::getSplatValue(operands);
  access.forEachLane([&](Value* lane, Value* pointer) {
    Value* operand = common != nullptr ? common : builder.loadAt(access.type, buffer, lane);
    Value* old = access.isInWindow()
                     ? updatePlainly(builder, operation, pointer, operand)
                     : builder.CreateAtomicRMW(operation, pointer, operand, {}, totalOrder);
    // Without its result, a locked update of bits needs no compare-and-swap loop.
    if (!update.use_empty())
      builder.storeAt(old, buffer, lane);
  });
  return readBack(access, buffer);
}

struct Sequence {
  Value* seen; ///< What each lane found.
  Value* last; ///< What the last lane left.
};

Sequence applyInTurn(Access& access, AtomicRMWInst::BinOp operation, Value* start,
                     Value* operands) {
  Builder& builder = access.builder;
  llvm::AllocaInst* current = builder.variable(access.type);
  builder.CreateStore(start, current);
  Value* buffer = builder.spill(1, operands);
  builder.forEachLane(access.warp.mask, [&](Value* lane) {
    Value* operand = builder.loadAt(access.type, buffer, lane);
    builder.storeAt(updatePlainly(builder, operation, current, operand), buffer, lane);
  });
  return {readBack(access, buffer), builder.read(current)};
}

Value* addToOnePlace(Access& access, Value* operands, bool needsResults) {
  Builder& builder = access.builder;
  Value* zeros = llvm::Constant::getNullValue(operands->getType());
  const Sequence sums = needsResults
                            ? applyInTurn(access, AtomicRMWInst::Add,
                                          llvm::Constant::getNullValue(access.type), operands)
                            : Sequence{zeros, builder.CreateAddReduce(builder.CreateSelect(
                                                  access.warp.conditions(), operands, zeros))};
  Value* pointer = access.pointerOfLane(0);
  Value* old = access.isInWindow() ? updatePlainly(builder, AtomicRMWInst::Add, pointer, sums.last)
                                   : builder.CreateAtomicRMW(AtomicRMWInst::Add, pointer, sums.last,
                                                             {}, totalOrder);
  return builder.CreateAdd(builder.splat(old), sums.seen);
}

Value* updateOnePlace(Access& access, AtomicRMWInst::BinOp operation, Value* operands) {
  Builder& builder = access.builder;
  Value* pointer = access.pointerOfLane(0);
  if (access.isInWindow()) {
    const Sequence sequence =
        applyInTurn(access, operation, builder.CreateLoad(access.type, pointer), operands);
    builder.CreateStore(sequence.last, pointer);
    return sequence.seen;
  }
  llvm::Type* bits = builder.getIntNTy(access.elementBytes * 8);
  Value* seen = nullptr;
  builder.repeat([&] {
    Value* old = builder.CreateLoad(bits, pointer, true);
    const Sequence sequence =
        applyInTurn(access, operation, builder.CreateBitOrPointerCast(old, access.type), operands);
    seen = sequence.seen;
    Value* outcome = builder.CreateAtomicCmpXchg(
        pointer, old, builder.CreateBitOrPointerCast(sequence.last, bits), {}, totalOrder,
        totalOrder);
    return builder.CreateNot(builder.CreateExtractValue(outcome, 1));
  });
  return seen;
}

/// An update of a vector, such as two halves, as one of a word.
Parts updatePacked(Access& access, AtomicRMWInst& update) {
  Builder& builder = access.builder;
  Value* buffer = builder.laneBuffer(1, access.type);
  const Parts operands = access.warp.vectors(update.getValOperand());
  Value* packed = interleaved(builder, operands);
  builder.CreateAlignedStore(packed, buffer, llvm::Align(64));
  access.forEachLane([&](Value* lane, Value* pointer) {
    Value* operand = builder.loadAt(access.type, buffer, lane);
    builder.storeAt(
        builder.CreateAtomicRMW(update.getOperation(), pointer, operand, {}, totalOrder), buffer,
        lane);
  });
  return deinterleaved(builder,
                       builder.CreateAlignedLoad(packed->getType(), buffer, llvm::Align(64)),
                       access.components);
}

} // namespace

void keepOrder(Builder& builder) {
  builder.CreateFence(totalOrder, llvm::SyncScope::SingleThread);
}

void widenFence(Warp& warp, llvm::FenceInst& fence) {
  if (fence.getSyncScopeID() == fence.getContext().getOrInsertSyncScopeID(blockScope))
    keepOrder(warp.builder);
  else
    warp.builder.CreateFence(fence.getOrdering());
}

Parts widenUpdate(Warp& warp, AtomicRMWInst& update) {
  Access access(warp, update.getPointerOperand(), update.getType());
  if (access.type->isVectorTy())
    return updatePacked(access, update);
  Value* operands = warp.vector(update.getValOperand());
  if (!access.shape.isUniform())
    return {updateLaneByLane(access, update, operands)};
  if (update.getOperation() == AtomicRMWInst::Add)
    return {addToOnePlace(access, operands, !update.use_empty())};
  return {updateOnePlace(access, update.getOperation(), operands)};
}

Parts widenExchange(Warp& warp, llvm::AtomicCmpXchgInst& exchange) {
  Access access(warp, exchange.getPointerOperand(), exchange.getCompareOperand()->getType());
  Builder& builder = warp.builder;
  Value* expectations = warp.vector(exchange.getCompareOperand());
  Value* buffer = builder.spill(1, expectations);
  Value* replacements = builder.spill(2, warp.vector(exchange.getNewValOperand()));
  access.forEachLane([&](Value* lane, Value* pointer) {
    Value* expected = builder.loadAt(access.type, buffer, lane);
    Value* replacement = builder.loadAt(access.type, replacements, lane);
    Value* old = nullptr;
    if (access.isInWindow())
      old = llvm::buildCmpXchgValue(builder, pointer, expected, replacement, exchange.getAlign())
                .first;
    else
      old = builder.CreateExtractValue(
          builder.CreateAtomicCmpXchg(pointer, expected, replacement, {}, totalOrder, totalOrder),
          0);
    builder.storeAt(old, buffer, lane);
  });
  Value* seen = readBack(access, buffer);
  return {seen, builder.CreateICmpEQ(seen, expectations)};
}

} // namespace cudaway::compiler::cpu
