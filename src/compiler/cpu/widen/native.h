// Vector instructions that LLVM has no portable name for. Thread IR calls them as functions on one
// lane's values, which are then widened to the real instruction.
#pragma once

#include "compiler/cpu/widen/warp.h"

namespace cudaway::compiler::cpu {

/// Lets the optimiser move, merge and drop calls of `function` as it does arithmetic.
void makePure(llvm::Function& function);

/// `id` takes `operands`, a register's worth at a time, and then `constants`. The operands are one
/// lane's values or else whole warps', and have the type of the result.
llvm::Value* callNative(llvm::IRBuilderBase& builder, llvm::Intrinsic::ID id,
                        llvm::ArrayRef<llvm::Value*> operands, llvm::ArrayRef<int> constants = {});

bool isNative(const llvm::Instruction& instruction);

llvm::Value* widenNative(Warp& warp, const llvm::CallInst& call);

} // namespace cudaway::compiler::cpu
