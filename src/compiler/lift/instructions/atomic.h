// The atomic updates that `atom`, `red` and `cp.reduce` share.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

class Reduction {
public:
  /// Takes the operation, the type, the memory order and the scope.
  explicit Reduction(Operation& op);

  [[nodiscard]] Type type() const { return type_; }
  /// Returns what was at `place`.
  Term apply(Place place, Term value) const;

private:
  [[nodiscard]] Term applyToHalves(Place place, Term value) const;

  Operation& op_;
  std::string_view how_;
  Type type_;
  llvm::AtomicOrdering ordering_;
  llvm::SyncScope::ID scope_;
  /// Of a sum of f32. Without this, global memory flushes them.
  bool keepsSubnormals_ = false;
};

} // namespace cudaway::compiler
