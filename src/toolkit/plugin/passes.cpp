#include "toolkit/plugin/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cudaway::toolkit {
namespace {

using llvm::GlobalVariable;

void markManaged(GlobalVariable& variable) {
  llvm::LLVMContext& context = variable.getContext();
  llvm::Metadata* words[] = {
      llvm::ValueAsMetadata::get(&variable), llvm::MDString::get(context, "managed"),
      llvm::ValueAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1))};
  variable.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(context, words));
}

llvm::CallInst* registrationOf(GlobalVariable& variable) {
  for (llvm::User* user : variable.users())
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user);
        call != nullptr && call->getCalledOperand()->getName() == "__cudaRegisterVar")
      return call;
  return nullptr;
}

/// The runtime fills in the pointer when it is told that the module is in use.
void defineFinder(llvm::Function& finder, llvm::CallInst& registration) {
  llvm::Module& module = *finder.getParent();
  llvm::IRBuilder<> builder(&registration);
  llvm::PointerType* type = builder.getPtrTy();
  const auto newPointer = [&] {
    return new GlobalVariable(module, type, false, llvm::GlobalValue::PrivateLinkage,
                              llvm::ConstantPointerNull::get(type));
  };
  GlobalVariable* handle = newPointer();
  GlobalVariable* address = newPointer();
  builder.CreateStore(registration.getArgOperand(0), handle);
  registration.setArgOperand(1, address);
  registration.setCalledFunction(
      module.getOrInsertFunction("__cudaRegisterManagedVar", registration.getFunctionType()));

  const auto newBlock = [&] { return llvm::BasicBlock::Create(module.getContext(), "", &finder); };
  builder.SetInsertPoint(newBlock());
  builder.SetCurrentDebugLocation({});
  llvm::BasicBlock* bind = newBlock();
  llvm::BasicBlock* end = newBlock();
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(type, address)), bind, end);
  builder.SetInsertPoint(bind);
  builder.CreateCall(module.getOrInsertFunction("__cudaInitModule", builder.getInt8Ty(), type),
                     builder.CreateLoad(type, handle));
  builder.CreateBr(end);
  builder.SetInsertPoint(end);
  builder.CreateRet(builder.CreateLoad(type, address));
}

/// Such lists only keep a symbol alive.
bool isListOfClangs(const llvm::User& constant) {
  return llvm::isa<llvm::ConstantArray>(constant) &&
         llvm::all_of(constant.users(), [](const llvm::User* holder) {
           return holder->getName().starts_with("__clang_") ||
                  holder->getName().starts_with("llvm.");
         });
}

void redirectUses(GlobalVariable& variable) {
  llvm::Module& module = *variable.getParent();
  llvm::Function* finder =
      llvm::Function::Create(llvm::FunctionType::get(variable.getType(), false),
                             variable.getLinkage(), variable.getName() + ".address", module);
  finder->setDoesNotThrow();
  if (llvm::CallInst* registration = registrationOf(variable))
    defineFinder(*finder, *registration);
  else
    finder->setLinkage(llvm::GlobalValue::ExternalLinkage);

  llvm::convertUsersOfConstantsToInstructions({&variable});
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr && isListOfClangs(*use.getUser()))
      continue;
    if (user == nullptr)
      return module.getContext().emitError("the address of the __managed__ variable " +
                                           variable.getName() + " is no constant");
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(user))
      user = phi->getIncomingBlock(use)->getTerminator();
    use.set(llvm::IRBuilder<>(user).CreateCall(finder));
  }
}

} // namespace

void lowerManagedVariables(llvm::Module& module) {
  for (GlobalVariable* variable : llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    if (variable->getSection() != "cudaway_managed")
      continue;
    variable->setSection("");
    (module.getTargetTriple().isNVPTX() ? markManaged : redirectUses)(*variable);
  }
}

void joinRenamedVariables(llvm::Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    const auto [name, suffix] = variable.getName().rsplit("__static__");
    if (GlobalVariable* old = module.getNamedGlobal(name);
        !suffix.empty() && old != nullptr && old->isDeclaration())
      old->replaceAllUsesWith(&variable);
  }
}

void registerRelocatableCode(llvm::Module& module) {
  llvm::Function* ours = module.getFunction("cudawayRegisterRelocatable");
  for (llvm::Function& function : module) {
    if (ours == nullptr || !function.getName().starts_with("__cudaRegisterLinkedBinary"))
      continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      auto* wrapper = llvm::cast<GlobalVariable>(call->getArgOperand(1));
      llvm::Constant* image = wrapper->getInitializer()->getAggregateElement(2);
      auto* entry = new GlobalVariable(module, image->getType(), false,
                                       llvm::GlobalValue::PrivateLinkage, image);
      entry->setSection("cudaway_images");
      llvm::appendToUsed(module, {entry});
      call->setCalledOperand(ours);
    }
  }
}

} // namespace cudaway::toolkit
