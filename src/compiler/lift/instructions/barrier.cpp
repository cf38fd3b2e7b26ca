// The barriers of a block and of a warp.
#include "compiler/lift/instructions/cluster.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

Term barrierId(Operation& op, std::size_t index) {
  constexpr unsigned barriersPerBlock = 16;
  const Term id = op.read(index, Type::U32);
  if (id.known().value_or(0) >= barriersPerBlock)
    fail(Status::InvalidPtx, "a block has only {} barriers", barriersPerBlock);
  return id & (barriersPerBlock - 1);
}

void reduce(Operation& op) {
  const std::string_view how = op.require("popc and or");
  op.require(how == "popc" ? "u32" : "pred");
  const bool hasCount = op.operandCount() > 3;
  const Term vote = op.read(hasCount ? 3 : 2, Type::Pred);
  const Term votes = op.invoke(Intrinsic::BarrierCount,
                               {barrierId(op, 1), hasCount ? op.read(2, Type::U32) : op.word(0),
                                how == "and" ? ~vote : vote});
  op.result(how == "popc" ? votes : how == "and" ? votes == 0 : votes != 0);
}

void barrier(Operation& op) {
  if (op.has("warp")) {
    op.require("sync");
    op.invoke(Intrinsic::WarpSync, op.read(0, Type::B32));
    return;
  }
  if (op.has("cluster"))
    return clusterBarrier(op);
  op.has("cta");
  op.has("aligned");
  const std::string_view action = op.require("sync arrive red");
  if (action == "red")
    return reduce(op);
  const bool hasCount = action == "arrive" || op.operandCount() > 1;
  op.invoke(action == "sync" ? Intrinsic::Barrier : Intrinsic::BarrierArrive,
            {barrierId(op, 0), hasCount ? op.read(1, Type::U32) : op.word(0)});
}

} // namespace

Rows barrierRows() {
  return {{"bar", barrier}, {"barrier", barrier}, {"mbarrier", mbarrier}};
}

} // namespace cudaway::compiler
