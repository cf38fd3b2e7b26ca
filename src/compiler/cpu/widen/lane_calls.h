// printf and malloc gain nothing from vectors. They stay ordinary functions that each lane calls
// in turn, so that their size and their loops do not weigh on the kernel around them.
#pragma once

#include "compiler/cpu/widen/warp.h"

namespace cudaway::compiler::cpu {

/// Hides these builtins from `flatten`.
void setLaneBuiltinsAside(llvm::Module& module);

/// Another function that each lane calls in turn. It returns nothing, and gets its body from the
/// caller.
llvm::Function* declareLaneFunction(llvm::Module& module, const llvm::Twine& name,
                                    llvm::ArrayRef<llvm::Type*> parameters);

bool isLaneCall(const llvm::Instruction& instruction);

Parts widenLaneCall(Warp& warp, const llvm::CallInst& call);

/// Gives their bodies to those that the widened kernel calls.
void defineLaneBuiltins(llvm::Module& module);

} // namespace cudaway::compiler::cpu
