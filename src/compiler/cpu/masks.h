// For a processor without mask registers. LLVM would turn a mask's bits into conditions one at a
// time, and carry those from block to block as bytes.
#pragma once

#include <llvm/IR/Module.h>

namespace cudaway::compiler::cpu {

/// Keeps the optimiser from turning operations on masks back into operations on conditions.
void hideMasks(llvm::Module& module);

/// Undoes `hideMasks`, and has each use of a mask as conditions test the bits of a splat.
void spreadMasks(llvm::Module& module);

} // namespace cudaway::compiler::cpu
