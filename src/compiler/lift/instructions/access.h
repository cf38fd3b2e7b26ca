// The modifiers that the instructions on memory share.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

/// A cluster is one block, so its shared memory and its scope are that block's.
constexpr std::string_view sharedSpaces = "shared shared::cta shared::cluster";
constexpr std::string_view parameterSpaces = "param param::entry param::func";

/// `GenericSpace` where the instruction names none.
AddressSpace takeSpace(Operation& op);
/// Where a parameter that is reached by its address lies: a function's are in its frame.
AddressSpace spaceOfParameters(Operation& op, std::string_view modifier);

llvm::AtomicOrdering orderingNamed(std::string_view modifier, llvm::AtomicOrdering otherwise);

llvm::SyncScope::ID scopeNamed(llvm::IRBuilderBase& builder, std::string_view modifier);
/// The device where the instruction names no scope.
llvm::SyncScope::ID takeScope(Operation& op);

/// Takes the hints to caches, which change no result. A policy is the operand at `policyIndex`.
void skipCacheHints(Operation& op, std::size_t policyIndex);

unsigned takeVectorLength(Operation& op);

/// Whether a generic address is in shared or local memory, as `space` says.
Term isInWindow(Operation& op, AddressSpace space, Term address);

Term atomicUpdate(Place place, llvm::AtomicRMWInst::BinOp operation, Term value,
                  llvm::AtomicOrdering ordering, llvm::SyncScope::ID scope);

struct Swap {
  Term found;
  Term isDone;
};
Swap compareAndSwap(Place place, Term expected, Term replacement, llvm::AtomicOrdering ordering,
                    llvm::SyncScope::ID scope);

/// An atomic update that LLVM does not have, of an integer of `bits`. Returns the old value.
Term swapUntilDone(Routine& routine, Place place, unsigned bits, llvm::AtomicOrdering ordering,
                   llvm::SyncScope::ID scope, llvm::function_ref<Term(Term old)> update);

/// Runs `access` while no other thread runs its own for these 128 bits. See abi/locks.h.
void whileLocked(Routine& routine, Place place, llvm::function_ref<void()> access);

} // namespace cudaway::compiler
