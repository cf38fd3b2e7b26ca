#include "compiler/cpu/widen/memory.h"

#include "abi/cpu_kernel.h"
#include "compiler/cpu/widen/runs.h"
#include "compiler/ir/intrinsics.h"

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

constexpr llvm::Align unaligned;

Parts loadLaneByLane(Access& access) {
  Builder& builder = access.builder;
  Value* buffer = builder.laneBuffer(1, access.type);
  access.forEachLaneInRoutine("load", buffer, [&](Builder& inner, Value* place, Value* pointer) {
    inner.CreateStore(inner.CreateAlignedLoad(access.type, pointer, unaligned, true), place);
  });
  const unsigned stride = llvm::PowerOf2Ceil(access.components);
  Value* all = builder.CreateAlignedLoad(
      llvm::FixedVectorType::get(access.element, laneCount * stride), buffer, llvm::Align(64));
  Parts parts = deinterleaved(builder, all, stride);
  parts.truncate(access.components);
  return parts;
}

Parts gather(Access& access) {
  if (access.components > 1 || !access.warp.unit.canGather(access.elementBytes))
    return loadLaneByLane(access);
  llvm::Type* type = laneVector(access.element);
  return {access.builder.CreateMaskedGather(type, access.pointers(), unaligned,
                                            access.warp.conditions(),
                                            llvm::Constant::getNullValue(type))};
}

/// Whether a load of `run` must leave out the lanes that are switched off, and cannot.
bool needsAllLanes(const Access& access, const Run& run) {
  return !access.isInWindow() && !run.isBroadcast() &&
         !(run.isDistinct && access.warp.unit.canMaskMemory(access.elementBytes));
}

/// The start of `run`, or any readable place if none of its lanes is running.
Value* readablePointer(Access& access, const Run& run) {
  Value* pointer = access.pointerOfLane(run.startLane);
  const Shape& shape = access.shape;
  const std::uint64_t reach =
      static_cast<std::uint64_t>(shape.greatestDelta()) - shape.leastDelta();
  if (access.isInWindow() && shape.groups() == 1 && reach <= abi::cpuMemorySlack / 4)
    return pointer;
  Builder& builder = access.builder;
  return builder.CreateSelect(builder.hasLanes(access.warp.mask, run.firstLane, run.places.size()),
                              pointer, access.warp.window(SharedSpace));
}

Value* loadElements(Access& access, const Run& run, bool isMasked) {
  Builder& builder = access.builder;
  const auto elements = [&](unsigned count) {
    return llvm::FixedVectorType::get(access.element, count);
  };
  const unsigned padded = llvm::PowerOf2Ceil(run.length);
  if (access.isInWindow())
    return builder.CreateAlignedLoad(elements(padded), readablePointer(access, run), unaligned);
  // The holes of a run are shorter than a page, so they are mapped if its lanes' elements are.
  Value* pointer = access.pointerOfLane(run.startLane);
  if (!isMasked)
    return builder.CreateAlignedLoad(elements(run.length), pointer, unaligned);
  return builder.CreateMaskedLoad(elements(padded), pointer, unaligned,
                                  elementConditions(access, run, padded),
                                  llvm::Constant::getNullValue(elements(padded)));
}

Parts loadRuns(Access& access, const std::vector<Run>& runs, bool isMasked) {
  Builder& builder = access.builder;
  llvm::SmallVector<Parts> pieces(access.components);
  for (const Run& run : runs) {
    if (run.isBroadcast()) {
      Value* pointer = readablePointer(access, run);
      for (const auto& [component, piece] : llvm::enumerate(pieces)) {
        Value* place = builder.CreateConstGEP1_64(access.element, pointer, component);
        piece.push_back(builder.CreateVectorSplat(
            run.places.size(), builder.CreateAlignedLoad(access.element, place, unaligned)));
      }
      continue;
    }
    Value* elements = loadElements(access, run, isMasked);
    auto places = run.places;
    for (Parts& piece : pieces) {
      piece.push_back(builder.CreateShuffleVector(elements, places));
      for (int& place : places)
        ++place;
    }
  }
  Parts parts;
  for (const Parts& piece : pieces)
    parts.push_back(builder.concatenate(piece));
  return parts;
}

Parts loadUniform(Access& access, const llvm::LoadInst& load) {
  llvm::LoadInst* copy = access.builder.CreateAlignedLoad(access.type, access.pointerOfLane(0),
                                                          unaligned, isOrdered(load));
  if (load.getPointerAddressSpace() == ConstantSpace)
    copy->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(load.getContext(), {}));
  return {copy};
}

Parts loadLanes(Access& access, const llvm::LoadInst& load) {
  // Programs rely on an ordered vector being read in one piece.
  if (isOrdered(load) && access.components > 1)
    return loadLaneByLane(access);
  const std::vector<Run> runs = findRuns(access);
  if (runs.empty())
    return gather(access);
  const auto laneByLane = [&] { return loadLaneByLane(access); };
  const auto inRuns = [&](bool isMasked) { return loadRuns(access, runs, isMasked); };
  if (access.isInWindow() || llvm::all_of(runs, std::mem_fn(&Run::isBroadcast)))
    return access.builder.either(access.formHolds(), [&] { return inRuns(false); }, laneByLane);
  const bool canMask =
      llvm::none_of(runs, [&](const Run& run) { return needsAllLanes(access, run); });
  return access.byRuns({.canMask = canMask}, inRuns, laneByLane);
}

} // namespace

Parts widenLoad(Warp& warp, llvm::LoadInst& load) {
  Access access(warp, load.getPointerOperand(), load.getType());
  if (isOrdered(load))
    keepOrder(warp.builder);
  Parts result = access.shape.isUniform() ? loadUniform(access, load) : loadLanes(access, load);
  if (isOrdered(load))
    keepOrder(warp.builder);
  return result;
}

} // namespace cudaway::compiler::cpu
