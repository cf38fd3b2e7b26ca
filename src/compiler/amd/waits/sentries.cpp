#include "compiler/amd/waits/sentries.h"

#include "compiler/amd/waits/partings.h"

#include <llvm/IR/Dominators.h>

namespace cudaway::compiler::amd {
namespace {

bool isSeen(const llvm::Instruction& instruction) {
  return waitOf(instruction) != Wait::Nothing ||
         (instruction.mayWriteToMemory() && !llvm::isa<llvm::FenceInst>(instruction));
}

bool comesStraightToBarrier(const llvm::BasicBlock* block) {
  for (Blocks seen; block != nullptr && seen.insert(block).second;
       block = block->getUniqueSuccessor())
    if (const auto first = llvm::find_if(*block, isSeen); first != block->end())
      return waitOf(*first) == Wait::Barrier;
  return false;
}

} // namespace

bool holdsUpNothing(const llvm::Loop& loop, const Divergence& divergence,
                    const llvm::DominatorTree& dominators) {
  if (!divergence.blocks.contains(loop.getHeader()))
    return true;
  for (const llvm::Loop* outer = loop.getParentLoop(); outer; outer = outer->getParentLoop())
    if (divergence.blocks.contains(outer->getHeader()))
      return false;
  const auto isDoneOrIdle = [&](const llvm::BasicBlock* block) {
    // Every lane that runs a block on the only way to the loop does so before the loop starts.
    return loop.contains(block) || llvm::none_of(*block, isSeen) ||
           dominators.dominates(block, loop.getHeader());
  };
  return llvm::all_of(divergence.blocks.keys(), isDoneOrIdle) &&
         comesStraightToBarrier(divergence.join);
}

} // namespace cudaway::compiler::amd
