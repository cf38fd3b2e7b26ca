// The manual leaves an mbarrier's 64 bits opaque. From the lowest, ours are the expected arrivals,
// the pending ones, the phase, and the pending bytes. Those may be negative, and so come last. Each
// operation is then one addition.
#include "compiler/lift/instructions/mbarrier.h"

#include "compiler/lift/instructions/access.h"

namespace cudaway::compiler {
namespace {

constexpr unsigned countBits = 20;
constexpr std::uint64_t countMask = (1 << countBits) - 1;
constexpr unsigned pendingShift = countBits;
constexpr unsigned phaseShift = 2 * countBits;
constexpr std::uint64_t phaseBit = std::uint64_t{1} << phaseShift;
constexpr unsigned bytesShift = phaseShift + 1;

constexpr llvm::AtomicOrdering ordering = llvm::AtomicOrdering::AcquireRelease;

Term differInPhase(Term a, Term b) {
  return ((a ^ b) & phaseBit) != 0;
}

Mbarrier barrierAt(Operation& op, std::size_t index) {
  op.type("b64");
  return {op.routine(), op.readAddress(index, op.has(sharedSpaces) ? SharedSpace : GenericSpace)};
}

void testWait(Operation& op, bool takesTimeLimit) {
  op.has("phase_type::primary");
  const Term token =
      op.has("parity") ? Mbarrier::tokenOfParity(op.read(2, Type::U32)) : op.read(2, Type::B64);
  if (takesTimeLimit && op.operandCount() > 3)
    op.read(3, Type::U32);
  op.result(barrierAt(op, 1).hasEnded(token));
}

void arrive(Operation& op, bool drops) {
  const Mbarrier barrier = barrierAt(op, 1);
  Term count = op.word(1);
  if (op.has("expect_tx"))
    barrier.expectBytes(op.read(2, Type::U32));
  else if (op.has("noComplete") || op.operandCount() > 2)
    count = op.read(2, Type::U32);
  op.result(barrier.arrive(count, drops));
}

} // namespace

void Mbarrier::initialise(Term count) const {
  count = count.resize(64);
  place_.store(count << pendingShift | count, true);
}

void Mbarrier::expectBytes(Term bytes) const {
  add(bytes.resize(64) << bytesShift);
}

Term Mbarrier::arrive(Term count, bool drops) const {
  count = count.resize(64);
  return add(-(count << pendingShift) - (drops ? count : count.like(0)));
}

void Mbarrier::leave(Term token) const {
  const auto without = [&](Term state) {
    return state - 1 - (differInPhase(state, token).resize(64) << pendingShift);
  };
  endPhaseIfDue(without(swapUntilDone(routine_, place_, 64, ordering, scope(), without)));
}

Term Mbarrier::hasEnded(Term token) const {
  const Term state = place_.load(token.type(), true);
  routine_.builder().CreateFence(llvm::AtomicOrdering::Acquire, scope());
  return differInPhase(state, token);
}

Term Mbarrier::tokenOfParity(Term parity) {
  return parity.resize(64) << phaseShift;
}

Term Mbarrier::add(Term change) const {
  const Term state = atomicUpdate(place_, llvm::AtomicRMWInst::Add, change, ordering, scope());
  endPhaseIfDue(state + change);
  return state;
}

/// If another thread has changed the state since, it falls to that one to end the phase.
void Mbarrier::endPhaseIfDue(Term state) const {
  routine_.when((state & ~(phaseBit | countMask)) == 0, [&] {
    const Term next = (state ^ phaseBit) | (state & countMask) << pendingShift;
    compareAndSwap(place_, state, next, ordering, scope());
  });
}

llvm::SyncScope::ID Mbarrier::scope() const {
  return scopeNamed(routine_.builder(), "cta");
}

void mbarrier(Operation& op) {
  const std::string_view action = op.require(
      "init inval arrive arrive_drop expect_tx complete_tx test_wait try_wait pending_count");
  op.has("release acquire relaxed");
  op.has("cta cluster");
  op.has("layout::v0");
  if (action == "init")
    barrierAt(op, 0).initialise(op.read(1, Type::U32));
  else if (action == "inval")
    barrierAt(op, 0);
  else if (action == "expect_tx")
    barrierAt(op, 0).expectBytes(op.read(1, Type::U32));
  else if (action == "complete_tx")
    barrierAt(op, 0).completeBytes(op.read(1, Type::U32));
  else if (action == "pending_count")
    op.result((op.read(1, op.type("b64")) >> pendingShift & countMask).resize(32));
  else if (action.ends_with("wait"))
    testWait(op, action == "try_wait");
  else
    arrive(op, action == "arrive_drop");
}

/// The copies are already done. Without `.noinc`, the arrival only undoes its own increment.
void arriveAfterCopies(Operation& op) {
  op.require("arrive");
  const Mbarrier barrier = barrierAt(op, 0);
  if (op.has("noinc"))
    barrier.arrive(op.word(1));
}

} // namespace cudaway::compiler
