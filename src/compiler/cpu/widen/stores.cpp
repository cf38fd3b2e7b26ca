#include "compiler/cpu/widen/memory.h"

#include "compiler/cpu/widen/access.h"

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

constexpr llvm::Align unaligned;

void storeLaneByLane(Access& access, Parts parts, Access::Use use) {
  Builder& builder = access.builder;
  parts.resize(llvm::PowerOf2Ceil(parts.size()), parts.front());
  Value* buffer = builder.laneBuffer(1, access.type);
  builder.CreateAlignedStore(interleaved(builder, parts), buffer, llvm::Align(64));
  access.copyLaneByLane(Access::Direction::Store, use, buffer);
}

void scatter(Access& access, const Parts& parts) {
  const VectorUnit unit = access.warp.unit;
  if (access.components > 1 || !unit.isAvx512() || !unit.canGather(access.elementBytes))
    storeLaneByLane(access, parts, Access::Use::Usual);
  else
    access.builder.CreateMaskedScatter(parts.front(), access.pointers(), unaligned,
                                       access.warp.conditions());
}

void storeRun(Access& access, const Run& run, Value* components, bool isMasked) {
  Builder& builder = access.builder;
  Value* pointer = access.pointerOfLane(run.startLane);
  if (!isMasked) {
    builder.CreateAlignedStore(builder.CreateShuffleVector(components, run.owners), pointer,
                               unaligned);
    return;
  }
  auto owners = run.owners;
  owners.resize(llvm::PowerOf2Ceil(run.length), -1);
  builder.CreateMaskedStore(builder.CreateShuffleVector(components, owners), pointer, unaligned,
                            access.elementConditions(run, owners.size()));
}

void storeUniform(Access& access, const llvm::StoreInst& store) {
  Warp& warp = access.warp;
  Builder& builder = access.builder;
  Value* value = store.getOperand(0);
  if (warp.shapeOf(value).isUniform() || !access.type->isVectorTy()) {
    value = warp.ofSomeLane(value);
  } else {
    const Parts parts = warp.vectors(value);
    Value* lane = builder.firstLaneOf(warp.mask);
    value = llvm::PoisonValue::get(access.type);
    for (const auto& [index, part] : llvm::enumerate(parts))
      value = builder.CreateInsertElement(value, builder.CreateExtractElement(part, lane), index);
  }
  builder.CreateAlignedStore(value, access.pointerOfLane(0), unaligned, isOrdered(store));
}

void storeLanes(Access& access, const llvm::StoreInst& store) {
  Builder& builder = access.builder;
  const Parts parts = access.warp.vectors(store.getOperand(0));
  // Programs rely on an ordered vector being written in one piece.
  if (isOrdered(store) && access.components > 1) {
    storeLaneByLane(access, parts, Access::Use::Usual);
    return;
  }
  const bool masks = access.warp.unit.canMaskMemory(access.elementBytes);
  const auto canStore = [&](const Run& run) {
    return run.isDistinct && (masks || !run.hasHoles());
  };
  const std::vector<Run> runs = findRuns(access.footprint());
  if (runs.empty() || !llvm::all_of(runs, canStore)) {
    scatter(access, parts);
    return;
  }
  const auto inRuns = [&](bool isMasked) {
    for (const Run& run : runs)
      storeRun(access, run, builder.concatenate(parts), isMasked);
    return Parts();
  };
  const auto laneByLane = [&] {
    storeLaneByLane(access, parts, Access::Use::Fallback);
    return Parts();
  };
  Value* fits = access.formHolds();
  const auto withMask = [&] {
    return builder.either(fits, [&] { return inRuns(true); }, laneByLane);
  };
  if (llvm::any_of(runs, std::mem_fn(&Run::hasHoles)) || (masks && access.warp.unit.isAvx512())) {
    withMask();
    return;
  }
  // AMD's processors take several times as long over a masked store of AVX2.
  Value* isWhole = access.warp.isWhole();
  const bool mayMask = masks && isWhole != builder.getTrue();
  builder.either(
      builder.CreateAnd(isWhole, fits), [&] { return inRuns(false); },
      [&] { return mayMask ? withMask() : laneByLane(); });
}

} // namespace

void widenStore(Warp& warp, llvm::StoreInst& store) {
  Access access(warp, store.getPointerOperand(), store.getValueOperand()->getType());
  if (isOrdered(store))
    keepOrder(warp.builder);
  if (access.shape.isUniform())
    storeUniform(access, store);
  else
    storeLanes(access, store);
  if (store.getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent)
    warp.builder.CreateFence(store.getOrdering());
  else if (isOrdered(store))
    keepOrder(warp.builder);
}

} // namespace cudaway::compiler::cpu
