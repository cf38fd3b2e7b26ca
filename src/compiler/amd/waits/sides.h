// Where lanes that a branch has parted run apart, and where they are together again.
#pragma once

#include "compiler/amd/waits/uniformity.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>

namespace cudaway::compiler::amd {

struct Divergence {
  /// The blocks that run while lanes are elsewhere, with a bit for each side that leads there.
  llvm::MapVector<llvm::BasicBlock*, unsigned> blocks;
  /// Where the last of the lanes go on, or null if all have ended.
  const llvm::BasicBlock* join = nullptr;
};

class Sides {
public:
  /// Lanes that leave the blocks that `matter` are not followed.
  Sides(llvm::Function& kernel, const llvm::LoopInfo& loops, Blocks matter);

  [[nodiscard]] Divergence after(llvm::BasicBlock& branch) const;
  [[nodiscard]] bool matters(const llvm::BasicBlock& block) const {
    return matter_.contains(&block);
  }

private:
  using BlockList = llvm::SmallVector<llvm::BasicBlock*, 2>;

  [[nodiscard]] const llvm::Loop* loopEndingAt(const llvm::BasicBlock& block) const;
  [[nodiscard]] BlockList onwardFrom(llvm::BasicBlock& block) const;

  const llvm::LoopInfo& loops_;
  Blocks matter_;
  /// Each block comes before those that it leads to, and a loop's latch before its exits.
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
  std::vector<llvm::BasicBlock*> order_;
};

} // namespace cudaway::compiler::amd
