#pragma once

#include <llvm/IR/Module.h>

namespace cudaway::compiler::cpu {

/// For a processor without mask registers. LLVM would turn a mask's bits into conditions one at a
/// time, and carry those from block to block as bytes. This has each use test the bits of a splat.
void spreadMasks(llvm::Module& module);

} // namespace cudaway::compiler::cpu
