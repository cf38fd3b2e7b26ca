// atom and red.
#include "compiler/lift/instructions/atomic.h"

#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/mbarrier.h"
#include "compiler/lift/instructions/real.h"
#include "compiler/lift/instructions/table.h"

#include <map>

namespace cudaway::compiler {
namespace {

using Ordering = llvm::AtomicOrdering;
using Update = llvm::AtomicRMWInst;

struct AtomicForm {
  std::string_view types;
  Update::BinOp ofUnsigned;
  Update::BinOp ofSigned = ofUnsigned;
};

const AtomicForm& formOf(std::string_view how) {
  static const std::map<std::string_view, AtomicForm> forms{
      {"add", {"u32 s32 u64 s64 f16 f16x2 bf16 bf16x2 f32 f64", Update::Add}},
      {"inc", {"u32", Update::UIncWrap}},
      {"dec", {"u32", Update::UDecWrap}},
      {"min", {"u32 s32 u64 s64 f16 f16x2 bf16 bf16x2", Update::UMin, Update::Min}},
      {"max", {"u32 s32 u64 s64 f16 f16x2 bf16 bf16x2", Update::UMax, Update::Max}},
      {"and", {"b32 b64", Update::And}},
      {"or", {"b32 b64", Update::Or}},
      {"xor", {"b32 b64", Update::Xor}},
      {"exch", {"b32 b64 b128", Update::Xchg}},
  };
  return forms.at(how);
}

Ordering takeOrdering(Operation& op) {
  return orderingNamed(op.choose("relaxed acquire release acq_rel"), Ordering::Monotonic);
}

/// In global memory, a sum of floats flushes its operands and its result. That can matter only if
/// the addend is tiny, so any other takes the processor's own atomic and no more.
///
/// A tiny addend's sum is put right afterwards. If another thread has added to it by then, that
/// thread flushes what it found. So there is no loop, which a back end would take for a wait.
Term addFlushing(Operation& op, Place place, Term value, Ordering ordering,
                 llvm::SyncScope::ID scope) {
  Routine& routine = op.routine();
  llvm::AllocaInst* found = routine.newCell(value.type());
  const auto add = [&](Term addend) {
    const Term old = atomicUpdate(place, Update::FAdd, addend, ordering, scope);
    routine.write(found, old);
    return old;
  };
  Term mayFlush = value.magnitude() < 0x1p-100;
  if (place.space() == GenericSpace)
    mayFlush = mayFlush & ~isInWindow(op, SharedSpace, place.address());
  routine.write(found, value);
  routine.when(~mayFlush, [&] { add(value); });
  routine.when(mayFlush, [&] {
    const Term addend = flush(value);
    const Term old = add(addend);
    const Term stored = (old + addend).asBits();
    const Term wanted = flush(flush(old) + addend).asBits();
    routine.when(stored != wanted,
                 [&] { compareAndSwap(place, stored, wanted, Ordering::Monotonic, scope); });
  });
  return routine.read(found);
}

/// Of 128 bits. Returns the old value.
Term updateLocked(Operation& op, Place place, Ordering ordering, llvm::SyncScope::ID scope,
                  llvm::function_ref<Term(Term old)> update) {
  llvm::Type* type = op.builder().getInt128Ty();
  llvm::AllocaInst* found = op.routine().newCell(type);
  if (llvm::isReleaseOrStronger(ordering))
    op.builder().CreateFence(Ordering::Release, scope);
  whileLocked(op.routine(), place, [&] {
    const Term old = place.load(type, true);
    op.routine().write(found, old);
    place.store(update(old), true);
  });
  if (llvm::isAcquireOrStronger(ordering))
    op.builder().CreateFence(Ordering::Acquire, scope);
  return op.routine().read(found);
}

void cas(Operation& op, Place place) {
  const Ordering ordering = takeOrdering(op);
  const llvm::SyncScope::ID scope = takeScope(op);
  const Type type = op.type("b16 b32 b64 b128");
  const Term expected = op.read(2, type);
  const Term replacement = op.read(3, type);
  if (type != Type::B128)
    return op.result(compareAndSwap(place, expected, replacement, ordering, scope).found);
  op.result(updateLocked(op, place, ordering, scope,
                         [&](Term old) { return select(old == expected, replacement, old); }));
}

Place readTarget(Operation& op, std::size_t index, AddressSpace space) {
  const Place place = op.readAddress(index, space);
  if (place.space() == ConstantSpace || place.space() == LocalSpace)
    fail(Status::InvalidPtx, "atomics work on global and shared memory");
  return place;
}

/// Each element of a vector is atomic on its own. Returns the old values.
Terms reduceElements(Operation& op, Place place, std::size_t valueIndex) {
  const Reduction reduction(op);
  skipCacheHints(op, valueIndex + 1);
  Terms values = op.readVector(valueIndex, reduction.type(), takeVectorLength(op));
  for (const auto [index, value] : llvm::enumerate(values))
    value = reduction.apply(place + static_cast<std::int64_t>(index * value.bits() / 8), value);
  return values;
}

void atom(Operation& op) {
  const Place place = readTarget(op, 1, takeSpace(op));
  if (op.has("cas"))
    return cas(op, place);
  const Terms old = reduceElements(op, place, 2);
  if (op.operand(0).kind != ptx::Operand::Kind::Sink)
    op.writeVector(0, old);
}

/// `red.async` is done at once.
void red(Operation& op) {
  const AddressSpace space = takeSpace(op);
  const Term old = reduceElements(op, readTarget(op, 0, space), 1).front();
  if (!op.has("async"))
    return;
  op.has("mmio");
  if (op.has(transactionCompletion) || op.operandCount() > 2)
    Mbarrier(op.routine(), op.readAddress(2, space)).completeBytes(op.word(old.bits() / 8));
}

} // namespace

Reduction::Reduction(Operation& op)
    : op_(op), how_(op.require("add inc dec min max and or xor exch")),
      type_(op.type(formOf(how_).types)), ordering_(takeOrdering(op)), scope_(takeScope(op)) {
  if (elementOf(type_) == Type::F16 || elementOf(type_) == Type::BF16) {
    if (how_ == "add")
      op.require("noftz");
    else
      op.has("noftz");
  }
  // The hardware's bulk reduction keeps them, though the manual says that it does not.
  keepsSubnormals_ = type_ == Type::F32 && (op.has("noftz") || op.opcode() == "cp");
}

Term Reduction::apply(Place place, Term value) const {
  if (type_ == Type::B128)
    return updateLocked(op_, place, ordering_, scope_, [&](Term) { return value; });
  if (!isReal(type_))
    return atomicUpdate(place, isSigned(type_) ? formOf(how_).ofSigned : formOf(how_).ofUnsigned,
                        value, ordering_, scope_);
  if (!value.isReal())
    return applyToHalves(place, value);
  if (keepsSubnormals_) {
    const auto add = [&](Term old) { return (old.asReal() + value).asBits(); };
    return swapUntilDone(op_.routine(), place, 32, ordering_, scope_, add).asReal();
  }
  if (type_ == Type::F32 && place.space() != SharedSpace)
    return addFlushing(op_, place, value, ordering_, scope_);
  return atomicUpdate(place, Update::FAdd, value, ordering_, scope_);
}

Term Reduction::applyToHalves(Place place, Term value) const {
  const Type element = elementOf(type_);
  if (how_ == "add" && element == Type::F16) {
    llvm::Type* pair = llvm::FixedVectorType::get(op_.builder().getHalfTy(), 2);
    const Term addend = type_ == Type::F16 ? value.asReal() : value.as(pair);
    return atomicUpdate(place, Update::FAdd, addend, ordering_, scope_).asBits();
  }
  const auto combine = [&](Term a, Term b) {
    return how_ == "add" ? a + b : extremeOf(how_, a, b);
  };
  return swapUntilDone(op_.routine(), place, value.bits(), ordering_, scope_, [&](Term old) {
    Terms halves;
    for (const auto [a, b] : llvm::zip(split(old, 16), split(value, 16)))
      halves.push_back(narrow(combine(widen(a, element), widen(b, element)), element));
    return join(halves);
  });
}

Rows atomicRows() {
  return {{"atom", atom}, {"red", red}};
}

} // namespace cudaway::compiler
