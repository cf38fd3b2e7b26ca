#include "compiler/gpu/rewrite.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cudaway::compiler::gpu {
namespace {

llvm::Value* rewritten(llvm::CallInst& call, Rewrite rewrite) {
  Builder builder(&call);
  return rewrite(builder, llvm::SmallVector<llvm::Value*>(call.args()));
}

} // namespace

void replace(llvm::Module& module, Intrinsic intrinsic, Rewrite rewrite) {
  for (llvm::CallInst* call : callsOf(module, intrinsic)) {
    llvm::Value* result = rewritten(*call, rewrite);
    if (!call->use_empty())
      call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

void overrideBuiltin(llvm::Module& module, const llvm::Twine& name, Rewrite rewrite) {
  llvm::Function* builtin = module.getFunction(("cudaway_" + name).str());
  if (builtin == nullptr)
    return;
  for (llvm::User* user : llvm::to_vector(builtin->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    if (llvm::Value* result = rewritten(*call, rewrite)) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
  if (builtin->use_empty())
    builtin->eraseFromParent();
}

void when(Builder& builder, llvm::Value* condition, llvm::function_ref<void()> body) {
  llvm::Instruction* next = &*builder.GetInsertPoint();
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, next, false));
  body();
  builder.SetInsertPoint(next);
}

llvm::Value* repeat(Builder& builder, llvm::Value* first,
                    llvm::function_ref<llvm::Value*(llvm::Value*& carried)> body) {
  llvm::Instruction* next = &*builder.GetInsertPoint();
  llvm::BasicBlock* before = next->getParent();
  llvm::BasicBlock* header = before->splitBasicBlock(next, "repeat");
  llvm::BasicBlock* after = header->splitBasicBlock(next, "repeated");
  llvm::Instruction* end = header->getTerminator();
  builder.SetInsertPoint(end);
  llvm::PHINode* phi = builder.CreatePHI(first->getType(), 2);
  llvm::Value* carried = phi;
  builder.CreateCondBr(body(carried), after, header);
  phi->addIncoming(first, before);
  phi->addIncoming(carried, end->getParent());
  end->eraseFromParent();
  builder.SetInsertPoint(next);
  return carried;
}

} // namespace cudaway::compiler::gpu
