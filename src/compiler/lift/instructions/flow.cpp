// Branches, the ends of a thread, and its stack.
#include "compiler/lift/calling.h"
#include "compiler/lift/instructions/cluster.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

const std::string& labelAt(Operation& op, std::size_t index) {
  const ptx::Operand& label = op.operand(index);
  if (label.kind != ptx::Operand::Kind::Name || label.offset != 0)
    fail(Status::InvalidPtx, "expected a label");
  return label.name;
}

void jump(Operation& op, llvm::BasicBlock* target) {
  op.has("uni");
  op.builder().CreateBr(target);
  op.routine().skipToNextLabel();
}

void bra(Operation& op) {
  jump(op, op.routine().blockOf(labelAt(op, 0)));
}

void ret(Operation& op) {
  jump(op, op.routine().returnBlock());
}

void brx(Operation& op) {
  op.require("idx");
  op.has("uni");
  Routine& routine = op.routine();
  const Mark* mark = routine.names().findMark(labelAt(op, 1));
  const auto* list = mark != nullptr ? std::get_if<ptx::TargetList>(mark->statement) : nullptr;
  if (list == nullptr)
    fail(Status::InvalidPtx, "'{}' is not a list of branch targets", labelAt(op, 1));
  llvm::BasicBlock* outOfRange = routine.newBlock();
  llvm::SwitchInst* choice = op.builder().CreateSwitch(op.read(0, Type::U32).value(), outOfRange);
  for (const auto [index, label] : llvm::enumerate(list->targets))
    choice->addCase(op.builder().getInt32(index), routine.blockOf(label));
  op.builder().SetInsertPoint(outOfRange);
  routine.trap(Status::IllegalInstruction);
}

void exit(Operation& op) {
  Routine& routine = op.routine();
  if (routine.source().isKernel)
    return ret(op);
  leaveCluster(routine);
  op.builder().CreateCall(routine.program().result().module->getOrInsertFunction(
      exitFunction, op.builder().getVoidTy()));
  op.builder().CreateUnreachable();
  routine.skipToNextLabel();
}

void trap(Operation& op) {
  op.routine().trap(Status::LaunchFailed);
}

void nanosleep(Operation& op) {
  op.invoke(Intrinsic::Sleep, op.read(0, op.type("u32")));
}

/// There is no performance monitor to tell.
void pmevent(Operation& op) {
  op.has("mask");
  op.readConstant(0);
}

/// Registers are not handed from warp to warp here.
void setmaxnreg(Operation& op) {
  op.require("inc dec");
  op.require("sync");
  op.require("aligned");
  op.type("u32");
  op.readConstant(0);
}

void stacksave(Operation& op) {
  op.result(op.routine().read(op.routine().stackTop()).resize(bitsOf(op.type("u32 u64"))));
}

void stackrestore(Operation& op) {
  op.routine().write(op.routine().stackTop(), op.read(0, op.type("u32 u64")).resize(32));
}

void allocate(Operation& op) {
  Routine& routine = op.routine();
  const Type type = op.type("u32 u64");
  const std::uint64_t alignment = op.operandCount() > 2 ? op.readConstant(2) : frameAlignment;
  if (!llvm::isPowerOf2_64(alignment) || alignment > mostLocalBytes)
    fail(Status::InvalidPtx, "the alignment must be a power of two");
  const Term start = (routine.read(routine.stackTop()).resize(64) + (alignment - 1)) & -alignment;
  const Term bytes = minimum(op.read(1, type).resize(64), start.like(mostLocalBytes + 1));
  const Term end = (start + bytes + (frameAlignment - 1)) & ~std::uint64_t{frameAlignment - 1};
  const Term needed = end + routine.program().calleeBytes(op.builder()).resize(64);
  routine.when(needed > op.invoke(Intrinsic::LocalBytes).resize(64),
               [&] { routine.trap(Status::StackOverflow); });
  routine.program().result().info.usesStack = true;
  routine.write(routine.stackTop(), end.resize(32));
  op.result(start.resize(bitsOf(type)));
}

} // namespace

Rows flowRows() {
  return {
      {"bra", bra},
      {"brx", brx},
      {"ret", ret},
      {"exit", exit},
      {"trap", trap},
      {"brkpt", trap},
      {"nanosleep", nanosleep},
      {"pmevent", pmevent},
      {"setmaxnreg", setmaxnreg},
      {"stacksave", stacksave},
      {"stackrestore", stackrestore},
      {"alloca", allocate},
  };
}

} // namespace cudaway::compiler
