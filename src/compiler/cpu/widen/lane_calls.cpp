#include "compiler/cpu/widen/lane_calls.h"

#include "compiler/ir/intrinsics.h"
#include "compiler/lift/flatten/steps.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Function;
using llvm::Value;

/// They use no intrinsic but `Environment`.
constexpr std::array laneBuiltins{"cudaway_vprintf", "cudaway_malloc"};

/// Before a builtin's name. Such a function takes the environment after the builtin's arguments.
constexpr llvm::StringLiteral prefix = "cudaway.lane.";

Parts argumentsOf(Function& function) {
  return llvm::to_vector_of<Value*, 4>(llvm::make_pointer_range(function.args()));
}

/// Makes the rest of `builder`'s function a call of `name`.
llvm::CallInst* forwardTo(llvm::IRBuilderBase& builder, const llvm::Twine& name,
                          const Parts& arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (const Value* argument : arguments)
    types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(builder.getCurrentFunctionReturnType(), types, false);
  llvm::CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name.str(), type), arguments);
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  return call;
}

void lowerForHost(Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (intrinsicOf(instruction) == Intrinsic::Environment) {
      instruction.replaceAllUsesWith(argumentsOf(function).back());
      instruction.eraseFromParent();
    } else if (instruction.isAtomic()) {
      llvm::setAtomicSyncScopeID(&instruction, llvm::SyncScope::System);
    }
  }
}

} // namespace

void setLaneBuiltinsAside(llvm::Module& module) {
  for (const char* name : laneBuiltins) {
    Function* builtin = module.getFunction(name);
    if (builtin == nullptr)
      continue;
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", builtin));
    Parts arguments = argumentsOf(*builtin);
    arguments.push_back(callIntrinsic(builder, Intrinsic::Environment));
    forwardTo(builder, prefix + name, arguments);
  }
}

Function* declareLaneFunction(llvm::Module& module, const llvm::Twine& name,
                              llvm::ArrayRef<llvm::Type*> parameters) {
  auto* type =
      llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), parameters, false);
  auto* function =
      llvm::cast<Function>(module.getOrInsertFunction((prefix + name).str(), type).getCallee());
  function->setLinkage(Function::InternalLinkage);
  function->addFnAttr(llvm::Attribute::AlwaysInline);
  return function;
}

bool isLaneCall(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(prefix);
}

Parts widenLaneCall(Warp& warp, const llvm::CallInst& call) {
  Builder& builder = warp.builder;
  Parts buffers;
  for (Value* argument : call.args())
    buffers.push_back(warp.shapeOf(argument).isUniform()
                          ? nullptr
                          : builder.spill(buffers.size(), warp.vector(argument)));
  llvm::Type* type = call.getType();
  Value* results = type->isVoidTy() ? nullptr : builder.laneBuffer(buffers.size(), type);
  builder.forEachLane(warp.mask, [&](Value* lane) {
    Parts arguments;
    for (const auto& [argument, buffer] : llvm::zip_equal(call.args(), buffers))
      arguments.push_back(buffer == nullptr ? warp.scalar(argument)
                                            : builder.loadAt(argument->getType(), buffer, lane));
    Value* result = builder.CreateCall(call.getCalledFunction(), arguments);
    if (results != nullptr)
      builder.storeAt(result, results, lane);
  });
  if (results == nullptr)
    return {};
  return {builder.CreateAlignedLoad(laneVector(type), results, llvm::Align(64))};
}

void defineLaneBuiltins(llvm::Module& module) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (const char* name : laneBuiltins) {
    Function* function = module.getFunction((prefix + name).str());
    if (function == nullptr)
      continue;
    function->setLinkage(Function::InternalLinkage);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", function));
    Parts arguments = argumentsOf(*function);
    arguments.pop_back();
    calls.push_back(forwardTo(builder, name, arguments));
  }
  linkBuiltins(module);
  for (llvm::CallInst* call : calls) {
    Function& function = *call->getFunction();
    Function& builtin = *call->getCalledFunction();
    llvm::InlineFunctionInfo info;
    llvm::InlineFunction(*call, info);
    builtin.eraseFromParent();
    lowerForHost(function);
  }
}

} // namespace cudaway::compiler::cpu
