// Barriers that are objects in shared memory.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

/// The modifier of an asynchronous write that tells an mbarrier of its bytes.
constexpr std::string_view transactionCompletion = "mbarrier::complete_tx::bytes";

/// A phase ends when no arrival is pending and every expected byte has been completed. Counts have
/// 32 bits. A token is the barrier's state before an arrival.
class Mbarrier {
public:
  Mbarrier(Routine& routine, Place place) : routine_(routine), place_(place) {}

  void initialise(Term count) const;
  void expectBytes(Term bytes) const;
  void completeBytes(Term bytes) const { expectBytes(-bytes); }
  /// With `drops`, later phases expect that many fewer. Returns the token.
  Term arrive(Term count, bool drops = false) const;
  /// Has later phases expect one fewer, and this one too unless it is the phase of `token`.
  void leave(Term token) const;
  [[nodiscard]] Term hasEnded(Term token) const;

  /// A token for the phase whose number has this lowest bit.
  static Term tokenOfParity(Term parity);

private:
  Term add(Term change) const;
  void endPhaseIfDue(Term state) const;
  [[nodiscard]] llvm::SyncScope::ID scope() const;

  Routine& routine_;
  Place place_;
};

void mbarrier(Operation& op);

/// cp.async.mbarrier.arrive
void arriveAfterCopies(Operation& op);

} // namespace cudaway::compiler
