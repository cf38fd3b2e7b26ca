#include "compiler/amd/waits/partings.h"

#include "abi/dimensions.h"
#include "compiler/amd/waits/sentries.h"
#include "compiler/ir/intrinsics.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <set>

namespace cudaway::compiler::amd {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

using Test = llvm::function_ref<bool(const Instruction&)>;

/// The blocks from which an instruction that passes `test` can be reached.
Blocks leadingTo(const llvm::Function& kernel, Test test) {
  llvm::df_iterator_default_set<const BasicBlock*> visited;
  Blocks blocks;
  for (const BasicBlock& block : kernel)
    if (llvm::any_of(block, test))
      blocks.insert_range(llvm::inverse_depth_first_ext(&block, visited));
  return blocks;
}

/// Lanes anywhere else do nothing more that others can see, or are bound to trap. They are as good
/// as gone, which lets the common `if (index >= size) return` come before a barrier.
Blocks blocksThatMatter(const llvm::Function& kernel) {
  const Blocks returning = leadingTo(kernel, llvm::IsaPred<llvm::ReturnInst>);
  return leadingTo(kernel, [&](const Instruction& instruction) {
    return waitOf(instruction) != Wait::Nothing ||
           (instruction.mayWriteToMemory() && returning.contains(instruction.getParent()));
  });
}

/// The blocks from which a lane can come to a warp operation of this `kind` without passing a
/// barrier, at which it would wait for the very lanes that wait for it.
Blocks leadingStraightTo(const llvm::Function& kernel, Wait kind) {
  llvm::df_iterator_default_set<const BasicBlock*> visited;
  llvm::SmallVector<const BasicBlock*> ends;
  for (const BasicBlock& block : kernel) {
    const auto first = llvm::find_if(block, [&](const Instruction& instruction) {
      return waitOf(instruction) == kind || waitOf(instruction) == Wait::Barrier;
    });
    if (first != block.end() && waitOf(*first) == kind)
      ends.push_back(&block);
    else if (first != block.end())
      visited.insert(&block);
  }
  Blocks blocks;
  for (const BasicBlock* end : ends)
    blocks.insert_range(llvm::inverse_depth_first_ext(end, visited));
  return blocks;
}

/// Whether lanes that agree on one of these also agree on the other.
bool partAlike(const llvm::Value* first, const llvm::Value* second,
               const llvm::DataLayout& layout) {
  return llvm::isImpliedCondition(first, second, layout, true) &&
         llvm::isImpliedCondition(first, second, layout, false);
}

/// Whether the `members` of a warp operation are sure to take the same side of `branch`.
bool keepTogether(llvm::Value& members, const BasicBlock& branch, const Divergence& divergence) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(&members);
  if (intrinsicOf(members) == Intrinsic::ActiveMask)
    return divergence.blocks.contains(call->getParent());
  const auto* choice = llvm::cast<llvm::BranchInst>(branch.getTerminator());
  return intrinsicOf(members) == Intrinsic::Ballot &&
         partAlike(call->getArgOperand(1), choice->getCondition(), branch.getDataLayout());
}

class Finder {
public:
  Finder(llvm::Function& kernel, const llvm::LoopInfo& loops, Partings& partings)
      : kernel_(kernel), sides_(kernel, loops, blocksThatMatter(kernel)), partings_(partings) {
    for (const Wait kind : {Wait::WarpSync, Wait::Ballot, Wait::Shuffle})
      leadingTo_[kind] = leadingStraightTo(kernel, kind);
  }

  void run(const abi::AmdFamily& family, Rows rows) {
    partWaves_ = branchesThatPartWaves(kernel_, family);
    partWarps_ = branchesThatPartWarps(kernel_, rows);
    partRaggedWarps_ = branchesThatPartWarps(kernel_, Rows::Any);
    for (BasicBlock& block : kernel_)
      if (partWaves_.contains(&block))
        examine(block, family.waveSize > abi::warpSize || partWarps_.contains(&block));
    partings_.needsWholeRows = !llvm::set_is_subset(earlyIfRagged_, partings_.waits);
  }

  /// Call it after `run`. See sentries.h.
  [[nodiscard]] bool isSentry(const llvm::Loop& loop, const llvm::DominatorTree& dominators) const {
    return sides_.matters(*loop.getHeader()) && llvm::all_of(kernel_, [&](BasicBlock& branch) {
             return !partWaves_.contains(&branch) ||
                    holdsUpNothing(loop, sides_.after(branch), dominators);
           });
  }

private:
  /// Unless it `partsWholeRows`, the branch parts a wave only in a block with ragged rows.
  void examine(BasicBlock& branch, bool partsWholeRows) {
    const Divergence divergence = sides_.after(branch);
    llvm::SmallVector<llvm::CallInst*> waits;
    std::map<Wait, std::set<unsigned>> sidesWith;
    for (const auto& [block, sides] : divergence.blocks) {
      for (Instruction& instruction : *block) {
        if (waitOf(instruction) == Wait::Nothing)
          continue;
        waits.push_back(llvm::cast<llvm::CallInst>(&instruction));
        sidesWith[waitOf(instruction)].insert(sides);
      }
    }
    for (llvm::CallInst* call : waits) {
      const Wait kind = waitOf(*call);
      // Lanes on the other side may be at an operation of the same kind, which is the same to PTX.
      const bool hasTwin = sidesWith[kind].size() > 1;
      // Or they may come to one only later, as in another round of a loop.
      const bool mayBeEarly = leadingTo_[kind].contains(divergence.join) &&
                              !keepTogether(*call->getArgOperand(0), branch, divergence);
      const bool needsOtherSide = kind == Wait::Barrier || hasTwin;
      if ((needsOtherSide && partsWholeRows) || (mayBeEarly && partWarps_.contains(&branch)))
        partings_.waits.insert(call);
      else if (needsOtherSide || (mayBeEarly && partRaggedWarps_.contains(&branch)))
        earlyIfRagged_.insert(call);
    }
  }

  llvm::Function& kernel_;
  Sides sides_;
  Partings& partings_;
  std::map<Wait, Blocks> leadingTo_;
  Blocks partWaves_;
  Blocks partWarps_;
  Blocks partRaggedWarps_;
  llvm::SetVector<llvm::CallInst*> earlyIfRagged_;
};

} // namespace

Wait waitOf(const Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = intrinsicOf(instruction);
  return intrinsic == Intrinsic::Barrier    ? Wait::Barrier
         : intrinsic == Intrinsic::WarpSync ? Wait::WarpSync
         : intrinsic == Intrinsic::Ballot   ? Wait::Ballot
         : intrinsic == Intrinsic::Shuffle  ? Wait::Shuffle
                                            : Wait::Nothing;
}

Partings findPartings(llvm::Function& kernel, const abi::AmdFamily& family, Rows rows) {
  const llvm::DominatorTree dominators(kernel);
  const llvm::LoopInfo loops(dominators);
  Partings partings;
  auto spinning = loops.getLoopsInPreorder();
  llvm::erase_if(spinning, [](const llvm::Loop* loop) { return !maySpin(*loop); });
  if (llvm::any_of(llvm::instructions(kernel),
                   [](const Instruction& at) { return waitOf(at) != Wait::Nothing; })) {
    Finder finder(kernel, loops, partings);
    finder.run(family, rows);
    // A lane that is bound to trap is not followed, yet its trap must end the loop.
    if (partings.waits.empty() && callsOf(*kernel.getParent(), Intrinsic::Trap).empty() &&
        llvm::all_of(spinning, [&](auto* loop) { return finder.isSentry(*loop, dominators); }))
      spinning.clear();
  }
  for (const llvm::Loop* loop : spinning)
    partings.spinningLoops.emplace_back(*loop);
  return partings;
}

} // namespace cudaway::compiler::amd
