#include "compiler/lift/instructions/access.h"

#include "abi/locks.h"
#include "compiler/lift/program.h"

#include <map>

namespace cudaway::compiler {

using Ordering = llvm::AtomicOrdering;

AddressSpace takeSpace(Operation& op) {
  if (op.has("global"))
    return GlobalSpace;
  if (op.has(sharedSpaces))
    return SharedSpace;
  if (op.has("local"))
    return LocalSpace;
  return op.has("const") ? ConstantSpace : GenericSpace;
}

AddressSpace spaceOfParameters(Operation& op, std::string_view modifier) {
  return op.routine().source().isKernel || modifier == "param::entry" ? ConstantSpace : LocalSpace;
}

Ordering orderingNamed(std::string_view modifier, Ordering otherwise) {
  static const std::map<std::string_view, Ordering> orderings{
      {"relaxed", Ordering::Monotonic},         {"acquire", Ordering::Acquire},
      {"release", Ordering::Release},           {"acq_rel", Ordering::AcquireRelease},
      {"sc", Ordering::SequentiallyConsistent},
  };
  return modifier.empty() ? otherwise : orderings.at(modifier);
}

llvm::SyncScope::ID scopeNamed(llvm::IRBuilderBase& builder, std::string_view modifier) {
  if (modifier == "sys")
    return llvm::SyncScope::System;
  const bool isBlock = modifier == "cta" || modifier == "cluster";
  return builder.getContext().getOrInsertSyncScopeID(isBlock ? blockScope : deviceScope);
}

llvm::SyncScope::ID takeScope(Operation& op) {
  return scopeNamed(op.builder(), op.choose("cta cluster gpu sys"));
}

void skipCacheHints(Operation& op, std::size_t policyIndex) {
  while (op.has("ca cg cs lu wb wt L2::64B L2::128B L2::256B L1::no_allocate L1::evict_normal "
                "L1::evict_unchanged L1::evict_first L1::evict_last L2::evict_normal "
                "L2::evict_first L2::evict_last")) {
  }
  if (op.has("L2::cache_hint"))
    op.read(policyIndex, Type::B64);
}

unsigned takeVectorLength(Operation& op) {
  const std::string_view modifier = op.choose("v2 v4 v8");
  return modifier.empty() ? 1 : modifier[1] - '0';
}

Term isInWindow(Operation& op, AddressSpace space, Term address) {
  const Term bytes = space == LocalSpace ? op.invoke(Intrinsic::LocalBytes)
                                         : op.routine().program().staticSharedBytes(op.builder()) +
                                               op.invoke(Intrinsic::DynamicSharedBytes);
  return address - Place(space, op.word(0)).generic() < bytes.resize(64);
}

Term atomicUpdate(Place place, llvm::AtomicRMWInst::BinOp operation, Term value, Ordering ordering,
                  llvm::SyncScope::ID scope) {
  llvm::IRBuilderBase& builder = value.builder();
  return {builder,
          builder.CreateAtomicRMW(operation, place.pointer(), value.value(), {}, ordering, scope)};
}

Swap compareAndSwap(Place place, Term expected, Term replacement, Ordering ordering,
                    llvm::SyncScope::ID scope) {
  llvm::IRBuilderBase& builder = expected.builder();
  llvm::Value* outcome = builder.CreateAtomicCmpXchg(
      place.pointer(), expected.value(), replacement.value(), {}, ordering,
      llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
  return {{builder, builder.CreateExtractValue(outcome, 0)},
          {builder, builder.CreateExtractValue(outcome, 1)}};
}

/// The loop has the form that ir/spin_loops.h does not take for a wait.
Term swapUntilDone(Routine& routine, Place place, unsigned bits, Ordering ordering,
                   llvm::SyncScope::ID scope, llvm::function_ref<Term(Term)> update) {
  llvm::Type* type = routine.builder().getIntNTy(bits);
  llvm::AllocaInst* seen = routine.newCell(type);
  routine.write(seen, place.load(type, true));
  routine.retry([&] {
    const Term old = routine.read(seen);
    const Swap swap = compareAndSwap(place, old, update(old), ordering, scope);
    routine.write(seen, swap.found);
    return swap.isDone;
  });
  return routine.read(seen);
}

void whileLocked(Routine& routine, Place place, llvm::function_ref<void()> access) {
  static const ptx::Variable locks{.name = abi::locksSymbol, .space = ptx::Space::Global};
  llvm::IRBuilderBase& builder = routine.builder();
  const Term index = place.generic() >> 4 & (abi::Locks::count - 1);
  const Place lock = routine.program().placeOf(builder, locks) + index * sizeof(std::uint32_t);
  const llvm::SyncScope::ID device = scopeNamed(builder, "gpu");
  const Term free = integer(builder, 0);
  routine.retry([&] {
    const Term isOurs = compareAndSwap(lock, free, free + 1, Ordering::Acquire, device).isDone;
    routine.when(isOurs, [&] {
      access();
      atomicUpdate(lock, llvm::AtomicRMWInst::Xchg, free, Ordering::Release, device);
    });
    return isOurs;
  });
}

} // namespace cudaway::compiler
