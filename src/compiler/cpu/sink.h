#pragma once

#include <llvm/IR/Function.h>

namespace cudaway::compiler::cpu {

/// Moves computations into the branch that uses them, if that branch may be skipped. LLVM's passes
/// also move them to blocks that always follow, which only keeps their operands alive for longer.
void sinkIntoBranches(llvm::Function& function);

} // namespace cudaway::compiler::cpu
