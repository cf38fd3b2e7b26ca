// Replacing calls, which is most of what a GPU back end does.
#pragma once

#include "compiler/ir/intrinsics.h"

namespace cudaway::compiler::gpu {

using Builder = llvm::IRBuilder<>;
using Values = llvm::ArrayRef<llvm::Value*>;
/// Emits what a call with these arguments stands for.
using Rewrite = llvm::function_ref<llvm::Value*(Builder&, Values)>;

/// What `rewrite` returns is ignored where the intrinsic has no result.
void replace(llvm::Module& module, Intrinsic intrinsic, Rewrite rewrite);

/// A call for which `rewrite` returns null keeps the builtin's portable form.
void overrideBuiltin(llvm::Module& module, const llvm::Twine& name, Rewrite rewrite);

/// Of an argument that is a constant at every call.
template <class Result = unsigned>
Result constantOf(const llvm::Value* value) {
  return static_cast<Result>(llvm::cast<llvm::ConstantInt>(value)->getZExtValue());
}

/// Emits `body` to run where `condition` holds. `builder` must stand before an instruction.
void when(Builder& builder, llvm::Value* condition, llvm::function_ref<void()> body);

/// Emits a loop that runs `body` until it returns true, and carries one value from round to round.
/// `body` updates `carried`, whose last value is returned.
llvm::Value* repeat(Builder& builder, llvm::Value* first,
                    llvm::function_ref<llvm::Value*(llvm::Value*& carried)> body);

} // namespace cudaway::compiler::gpu
