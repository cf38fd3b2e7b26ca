// Barriers, votes, shuffles and matrix products.
#include "compiler/cpu/widen/intrinsic_calls.h"

#include "compiler/cpu/analysis/waits.h"
#include "compiler/cpu/widen/matrix_product.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace cudaway::compiler::cpu {
namespace {

using abi::CpuFragment;
using llvm::Value;

/// What the lanes that take part in a warp operation brought to it.
struct Meeting {
  Value* lanes;
  Value* values;
};

Value* anyMembers(Warp& warp, Value* members) {
  if (warp.shapeOf(members).isUniform())
    return warp.scalar(members);
  Value* all = warp.vector(members);
  return warp.builder.CreateOrReduce(warp.builder.CreateSelect(
      warp.conditions(), all, llvm::Constant::getNullValue(all->getType())));
}

/// Stops the fragment until its `partners` have offered their values too.
Meeting rendezvous(Warp& warp, Control& control, Value* partners, Value* values) {
  Builder& builder = warp.builder;
  llvm::Type* word = builder.getInt32Ty();
  const auto partnersField = [&] { return control.fragmentField(offsetof(CpuFragment, partners)); };
  const auto exchangeField = [&] { return control.fragmentField(offsetof(CpuFragment, exchange)); };
  builder.CreateStore(partners, partnersField());
  builder.CreateAlignedStore(builder.CreateZExt(values, laneVector(word)), exchangeField(),
                             llvm::Align(4));
  control.stopAndJoin(abi::Stop::Rendezvous);
  Value* merged = builder.CreateAlignedLoad(laneVector(word), exchangeField(), llvm::Align(4));
  return {builder.CreateLoad(word, partnersField()),
          builder.CreateTrunc(merged, values->getType())};
}

/// Gives `own`, unless some of `partners` are in other fragments or on their way to a twin
/// operation. Then it gives what `exchange` does, which waits for them.
Parts unlessApart(Warp& warp, Control& control, Value* partners, const Parts& own,
                  llvm::function_ref<Parts()> exchange) {
  Builder& builder = warp.builder;
  const unsigned position = control.position();
  Value* elsewhere = builder.CreateLoad(builder.getInt32Ty(),
                                        control.fragmentField(offsetof(CpuFragment, absent)));
  if (hasTwin(warp.plan.order, warp.plan.flows[position], position))
    elsewhere = builder.CreateOr(elsewhere, control.otherLanes());
  const auto withMask = [&](Parts parts) {
    parts.push_back(warp.mask);
    return parts;
  };
  Parts results = builder.either(
      builder.CreateIsNull(builder.CreateAnd(partners, elsewhere)), [&] { return withMask(own); },
      [&] {
        control.leaveOthersBehind();
        return withMask(exchange());
      });
  warp.mask = results.pop_back_val();
  return results;
}

Meeting meet(Warp& warp, Control& control, Value* members, Value* values) {
  if (!warp.plan.behaviours[control.position()].meets)
    return {warp.mask, values};
  Value* partners = anyMembers(warp, members);
  const Parts met = unlessApart(warp, control, partners, {warp.mask, values}, [&] {
    const Meeting meeting = rendezvous(warp, control, partners, values);
    return Parts{meeting.lanes, meeting.values};
  });
  return {met[0], met[1]};
}

/// Exchanges each of `vectors` in the whole warp. They take turns at one stop, since the time to
/// compile grows with the stops, and a kernel may have hundreds of tiles.
Parts exchangeInTurn(Warp& warp, Control& control, const Parts& vectors) {
  Builder& builder = warp.builder;
  const auto variableOf = [&](Value* value) {
    llvm::AllocaInst* variable = builder.variable(value->getType());
    builder.CreateStore(value, variable);
    return variable;
  };
  const auto queue = llvm::map_to_vector(vectors, variableOf);
  llvm::AllocaInst* mask = variableOf(warp.mask);
  llvm::AllocaInst* left = variableOf(builder.getInt32(queue.size()));
  builder.repeat([&] {
    warp.mask = builder.read(mask);
    Value* merged = rendezvous(warp, control, builder.getInt32(-1), builder.read(queue[0])).values;
    for (const auto [place, next] : llvm::zip(queue, llvm::drop_begin(queue)))
      builder.CreateStore(builder.read(next), place);
    builder.CreateStore(merged, queue.back());
    builder.CreateStore(warp.mask, mask);
    builder.CreateStore(builder.CreateSub(builder.read(left), builder.getInt32(1)), left);
    return builder.CreateIsNotNull(builder.read(left));
  });
  Parts results;
  for (llvm::AllocaInst* place : queue)
    results.push_back(builder.read(place));
  return results;
}

Value* permute(Warp& warp, Value* values, Value* sources) {
  Builder& builder = warp.builder;
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(sources)) {
    llvm::SmallVector<int, laneCount> lanes;
    llvm::ShuffleVectorInst::getShuffleMask(constant, lanes);
    for (int& lane : lanes)
      lane &= laneCount - 1;
    return builder.CreateShuffleVector(values, lanes);
  }
  if (!warp.unit.isAvx512()) {
    Value* pointers = builder.CreateGEP(builder.getInt32Ty(), builder.spill(0, values),
                                        builder.CreateAnd(sources, laneCount - 1));
    return builder.CreateMaskedGather(values->getType(), pointers, llvm::Align(4));
  }
  const auto half = [&](Value* vector, unsigned first) {
    return builder.CreateShuffleVector(vector, llvm::createSequentialMask(first, laneCount / 2, 0));
  };
  Parts halves;
  for (const unsigned first : {0U, laneCount / 2})
    halves.push_back(builder.CreateIntrinsic(
        llvm::Intrinsic::x86_avx512_vpermi2var_d_512,
        {half(values, 0), half(sources, first), half(values, laneCount / 2)}));
  return builder.concatenate(halves);
}

} // namespace

Parts widenBarrier(Warp& warp, Control& control, llvm::CallInst& call, Intrinsic intrinsic) {
  Builder& builder = warp.builder;
  const auto set = [&](std::size_t field, Value* value) {
    builder.CreateStore(value, control.fragmentField(field));
  };
  control.leaveOthersBehind();
  if (control.scheduling() == Scheduling::Fragments) {
    set(offsetof(CpuFragment, barrier), warp.ofSomeLane(call.getArgOperand(0)));
    set(offsetof(CpuFragment, barrierThreads), warp.ofSomeLane(call.getArgOperand(1)));
    set(offsetof(CpuFragment, tally), builder.getInt32(0));
  }
  if (intrinsic != Intrinsic::BarrierCount) {
    control.stopAndJoin(intrinsic == Intrinsic::Barrier ? abi::Stop::Barrier
                                                        : abi::Stop::BarrierArrive);
    return {};
  }
  Value* votes = builder.CreateAnd(builder.maskOf(warp.vector(call.getArgOperand(2))), warp.mask);
  set(offsetof(CpuFragment, tally), builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, votes));
  control.stopAndJoin(abi::Stop::Barrier);
  return {builder.CreateLoad(call.getType(), control.fragmentField(offsetof(CpuFragment, tally)))};
}

Parts widenWarpOperation(Warp& warp, Control& control, llvm::CallInst& call, Intrinsic intrinsic) {
  Builder& builder = warp.builder;
  Value* members = call.getArgOperand(0);
  if (intrinsic == Intrinsic::WarpSync) {
    meet(warp, control, members, builder.splat(builder.getInt32(0)));
    return {};
  }
  const Meeting meeting = meet(warp, control, members, warp.vector(call.getArgOperand(1)));
  const Shape shape = warp.shapeOf(&call);
  if (intrinsic == Intrinsic::Ballot) {
    Value* votes = builder.CreateAnd(builder.maskOf(meeting.values), meeting.lanes);
    return {shape.isUniform() ? builder.CreateAnd(votes, warp.scalar(members))
                              : builder.CreateAnd(builder.splat(votes), warp.vector(members))};
  }
  Value* source = call.getArgOperand(2);
  if (!shape.isRegular)
    return {permute(warp, meeting.values, warp.vector(source))};
  Parts scalars;
  for (unsigned lane = 0; lane < laneCount; lane += shape.groupSize)
    scalars.push_back(builder.CreateExtractElement(meeting.values, warp.scalar(source, lane)));
  return scalars;
}

Parts widenMatrixTile(Warp& warp, Control& control, llvm::CallInst& call) {
  Builder& builder = warp.builder;
  const MatrixTile tile = *matrixTileOf(*call.getCalledOperand());
  Parts operands;
  for (Value* operand : call.args())
    operands.push_back(warp.vector(operand));
  // A lane's own sums concern no other lane.
  const Parts factors(llvm::drop_end(operands, tile.sums()));
  if (warp.plan.behaviours[control.position()].meets)
    llvm::copy(unlessApart(warp, control, builder.getInt32(-1), factors,
                           [&] { return exchangeInTurn(warp, control, factors); }),
               operands.begin());
  return multiplyTile(builder, warp.unit, tile, operands);
}

} // namespace cudaway::compiler::cpu
