#include "compiler/lift/instructions/cluster.h"

#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

bool isBarrier(const ptx::Statement& statement, std::initializer_list<std::string_view> modifiers) {
  const auto* instruction = std::get_if<ptx::Instruction>(&statement);
  return instruction != nullptr &&
         (instruction->opcode == "bar" || instruction->opcode == "barrier") &&
         llvm::all_of(modifiers, [&](std::string_view modifier) {
           return llvm::is_contained(instruction->modifiers, modifier);
         });
}

bool hasThreadCount(const ptx::Statement& statement) {
  return isBarrier(statement, {}) && std::get<ptx::Instruction>(statement).operands.size() ==
                                         (isBarrier(statement, {"red"}) ? 4 : 2);
}

/// Whether it is an arrival that a wait follows at once, with no guard on either.
bool startsWholeBarrier(llvm::ArrayRef<ptx::Statement> rest) {
  return rest.size() >= 2 && isBarrier(rest[0], {"cluster", "arrive"}) &&
         isBarrier(rest[1], {"cluster", "wait"}) && !std::get<ptx::Instruction>(rest[0]).guard &&
         !std::get<ptx::Instruction>(rest[1]).guard;
}

Mbarrier countedBarrier(Routine& routine) {
  static const ptx::Variable barrier{
      .name = "barrier.cluster", .space = ptx::Space::Shared, .alignment = 8, .bytes = 8};
  return {routine, routine.program().placeOf(routine.builder(), barrier)};
}

/// The token of the thread's last arrival is the first thing in the kernel's frame.
Place tokenPlace(Routine& routine) {
  return {LocalSpace, integer(routine.builder(), 0)};
}

Term lastToken(Routine& routine) {
  return tokenPlace(routine).load(routine.builder().getInt64Ty());
}

void meetBlock(llvm::IRBuilderBase& builder) {
  invoke(builder, Intrinsic::Barrier, {integer(builder, 0), integer(builder, 0)});
}

/// The only rank is 0, whose address is the one given.
void mapa(Operation& op) {
  op.has(sharedSpaces);
  op.read(2, Type::U32);
  op.result(op.read(1, op.type("u32 u64")));
}

void getctarank(Operation& op) {
  op.has(sharedSpaces);
  op.read(1, op.type("u32 u64"));
  op.result(op.word(0));
}

/// A request to take over a block that has not started may fail, and ours always does.
void tryCancel(Operation& op) {
  op.require("async");
  op.require(transactionCompletion);
  op.has("multicast::cluster::all");
  const AddressSpace space = takeSpace(op);
  const Term response = integer(op.builder(), 0, 128);
  op.readAddress(0, space).store(response);
  Mbarrier(op.routine(), op.readAddress(1, space)).completeBytes(op.word(response.bits() / 8));
}

void queryCancel(Operation& op) {
  op.read(1, Type::B128);
  op.require(
      "is_canceled get_first_ctaid get_first_ctaid::x get_first_ctaid::y get_first_ctaid::z");
  const unsigned length = takeVectorLength(op);
  op.writeVector(0, Terms(length, integer(op.builder(), 0, bitsOf(op.type("pred b32")))));
}

void clusterlaunchcontrol(Operation& op) {
  op.type("b128");
  (op.require("try_cancel query_cancel") == "try_cancel" ? tryCancel : queryCancel)(op);
}

} // namespace

bool needsCountedClusterBarrier(const ptx::Module& module) {
  bool hasWholeBarrier = false;
  bool hasPartialBarrier = false;
  for (const ptx::Function& function : module.functions) {
    for (llvm::ArrayRef rest = function.body; !rest.empty(); rest = rest.drop_front()) {
      hasPartialBarrier |= hasThreadCount(rest.front());
      if (!isBarrier(rest.front(), {"cluster"}))
        continue;
      if (!startsWholeBarrier(rest))
        return true;
      hasWholeBarrier = true;
      rest = rest.drop_front();
    }
  }
  return hasWholeBarrier && hasPartialBarrier;
}

void joinCluster(Routine& kernel) {
  if (!kernel.program().countsClusterArrivals())
    return;
  llvm::IRBuilderBase& builder = kernel.builder();
  kernel.allocate({.alignment = 8, .bytes = 8}).store(Mbarrier::tokenOfParity(integer(builder, 1)));
  Term place = integer(builder, 0);
  Term threads = integer(builder, 1);
  for (const unsigned axis : {0, 1, 2}) {
    place = place | invoke(builder, Intrinsic::ThreadIndex, integer(builder, axis));
    threads = threads * invoke(builder, Intrinsic::BlockSize, integer(builder, axis));
  }
  kernel.when(place == 0, [&] { countedBarrier(kernel).initialise(threads); });
  meetBlock(builder);
}

void leaveCluster(Routine& routine) {
  if (routine.program().countsClusterArrivals())
    countedBarrier(routine).leave(lastToken(routine));
}

void clusterBarrier(Operation& op) {
  const bool waits = op.require("arrive wait") == "wait";
  op.has(waits ? "acquire" : "release relaxed");
  op.has("aligned");
  Routine& routine = op.routine();
  if (!routine.program().countsClusterArrivals()) {
    if (waits)
      meetBlock(op.builder());
  } else if (waits) {
    const Term token = lastToken(routine);
    routine.retry([&] { return countedBarrier(routine).hasEnded(token); });
  } else {
    tokenPlace(routine).store(countedBarrier(routine).arrive(op.word(1)));
  }
}

Rows clusterRows() {
  return {
      {"mapa", mapa},
      {"getctarank", getctarank},
      {"clusterlaunchcontrol", clusterlaunchcontrol},
  };
}

} // namespace cudaway::compiler
