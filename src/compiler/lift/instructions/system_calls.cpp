#include "compiler/lift/instructions/system_calls.h"

#include "compiler/lift/instructions/table.h"
#include "compiler/lift/program.h"

namespace cudaway::compiler {
namespace {

abi::KernelInfo& infoOf(Operation& op) {
  return op.routine().program().result().info;
}

Term print(Operation& op, const Terms& arguments) {
  infoOf(op).usesPrintBuffer = true;
  return callBuiltin("cudaway_vprintf", op.builder().getInt32Ty(), arguments);
}

Term failAssertion(Operation& op, const Terms& arguments) {
  infoOf(op).usesPrintBuffer = true;
  return callBuiltin("cudaway_assertfail", op.builder().getVoidTy(), arguments);
}

Term allocate(Operation& op, const Terms& arguments) {
  infoOf(op).usesHeap = true;
  return callBuiltin("cudaway_malloc", op.builder().getInt64Ty(), arguments);
}

Term release(Operation& op, const Terms& arguments) {
  infoOf(op).usesHeap = true;
  return callBuiltin("cudaway_free", op.builder().getVoidTy(), arguments);
}

/// The only scope that is left in CUDA is the grid.
Term findGrid(Operation& op, const Terms& /*scope*/) {
  return op.invoke(Intrinsic::GridWorkspace);
}

Term synchroniseGrid(Operation& op, const Terms& arguments) {
  Term place = op.word(0);
  Term blocks = op.word(1);
  for (const unsigned axis : {0, 1, 2}) {
    place = place | op.invoke(Intrinsic::ThreadIndex, {op.word(axis)});
    blocks = blocks * op.invoke(Intrinsic::GridSize, {op.word(axis)});
  }
  const auto barrier = [&] { op.invoke(Intrinsic::Barrier, {op.word(0), op.word(0)}); };
  barrier();
  callBuiltin("cudaway_meet_blocks", op.builder().getVoidTy(),
              {arguments.front(), (place == 0).resize(32), blocks});
  barrier();
  return op.word(0);
}

} // namespace

const SystemCall& systemCallNamed(std::string_view name) {
  static const SystemCall calls[] = {
      {"vprintf", {4, 8, 8}, print},
      {"__assertfail", {0, 8, 8, 4, 8, 8}, failAssertion},
      {"malloc", {8, 8}, allocate},
      {"free", {0, 8}, release},
      // Of NVIDIA's device runtime. Numba's cooperative groups call them.
      {"cudaCGGetIntrinsicHandle", {8, 4}, findGrid},
      {"cudaCGSynchronize", {4, 8, 4}, synchroniseGrid},
  };
  const auto* call = std::ranges::find(calls, name, &SystemCall::name);
  if (call == std::end(calls))
    fail(Status::NotSupported, "the function '{}' is not defined in this module", name);
  return *call;
}

} // namespace cudaway::compiler
