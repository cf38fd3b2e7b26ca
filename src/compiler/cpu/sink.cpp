#include "compiler/cpu/sink.h"

#include "compiler/cpu/frame.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

bool mayMove(const Instruction& instruction) {
  return !instruction.use_empty() && !llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) &&
         !instruction.mayHaveSideEffects() &&
         (!instruction.mayReadFromMemory() ||
          instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load));
}

} // namespace

void sinkIntoBranches(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  const llvm::PostDominatorTree followers(function);
  const llvm::LoopInfo loops(dominators);
  for (BasicBlock* block : llvm::post_order(&function)) {
    for (Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(*block))) {
      if (!mayMove(instruction))
        continue;
      BasicBlock* target = placeOfUse(*instruction.use_begin())->getParent();
      for (const llvm::Use& use : instruction.uses())
        target = dominators.findNearestCommonDominator(target, placeOfUse(use)->getParent());
      // The first block on the way there that runs no more often than the uses do.
      const auto before = [&](BasicBlock* later) {
        return dominators[later]->getIDom()->getBlock();
      };
      while (target != block && (loops.getLoopFor(target) != loops.getLoopFor(block) ||
                                 followers.dominates(target, before(target))))
        target = before(target);
      if (target != block)
        instruction.moveBefore(target->getFirstInsertionPt());
    }
  }
}

} // namespace cudaway::compiler::cpu
