#include "compiler/cpu/widen/builder.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cudaway::compiler::cpu {

using llvm::BasicBlock;
using llvm::Value;

namespace {

llvm::SmallVector<llvm::Type*, 4> typesOf(const Parts& values) {
  return llvm::map_to_vector<4>(values, std::mem_fn(&Value::getType));
}

llvm::Function& writeRoutine(llvm::Module& module, const std::string& name,
                             llvm::ArrayRef<llvm::Type*> parameters,
                             llvm::function_ref<Parts(Builder&, const Parts&)> body) {
  const auto declare = [&](const Parts& results, const std::string& title) {
    llvm::Type* result = llvm::StructType::get(module.getContext(), typesOf(results));
    return llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                  llvm::Function::InternalLinkage, title, module);
  };
  // The type of the result is known only when the body has been written.
  llvm::Function* draft = declare({}, "");
  Builder builder(*draft);
  const Parts results =
      body(builder, llvm::to_vector_of<Value*, 4>(llvm::make_pointer_range(draft->args())));
  llvm::Function* routine = declare(results, name);
  Value* record = llvm::PoisonValue::get(routine->getReturnType());
  for (const auto& [index, result] : llvm::enumerate(results))
    record = builder.CreateInsertValue(record, result, index);
  builder.CreateRet(record);
  builder.promoteVariables();
  routine->splice(routine->end(), draft);
  for (const auto& [old, parameter] : llvm::zip_equal(draft->args(), routine->args()))
    old.replaceAllUsesWith(&parameter);
  draft->eraseFromParent();
  // One that only moves memory is mostly a fallback, which should cost its callers no spills.
  routine->setCallingConv(results.empty() ? llvm::CallingConv::PreserveMost
                                          : llvm::CallingConv::Fast);
  routine->addFnAttr(llvm::Attribute::NoInline);
  return *routine;
}

} // namespace

llvm::SmallVector<llvm::Type*, 4> partTypes(llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return llvm::SmallVector<llvm::Type*, 4>(vector->getNumElements(), vector->getElementType());
  if (const auto* record = llvm::dyn_cast<llvm::StructType>(type))
    return llvm::SmallVector<llvm::Type*, 4>(record->elements());
  return {type};
}

llvm::FixedVectorType* laneVector(llvm::Type* element) {
  return llvm::FixedVectorType::get(element, laneCount);
}

Builder::Builder(llvm::Function& function) : IRBuilder(function.getContext()), function_(function) {
  SetInsertPoint(newBlock("entry"));
}

BasicBlock* Builder::newBlock(const llvm::Twine& name) {
  return BasicBlock::Create(getContext(), name, &function_);
}

Value* Builder::concatenate(llvm::ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : llvm::concatenateVectors(*this, vectors);
}

Value* Builder::conditionsOf(Value* mask) {
  return CreateBitCast(mask, laneVector(getInt1Ty()));
}

Value* Builder::maskOf(Value* conditions) {
  if (const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(conditions))
    return cast->getOperand(0);
  // A lane that is switched off may hold poison, which must not spread to the others' bits.
  if (!llvm::isa<llvm::Constant>(conditions))
    conditions = CreateFreeze(conditions);
  return CreateBitCast(conditions, getInt32Ty());
}

Value* Builder::firstLaneOf(Value* mask) {
  return CreateBinaryIntrinsic(llvm::Intrinsic::cttz, mask, getTrue());
}

Value* Builder::hasLanes(Value* mask, unsigned first, unsigned count) {
  return CreateIsNotNull(CreateAnd(mask, llvm::APInt::getBitsSet(laneCount, first, first + count)));
}

llvm::AllocaInst* Builder::allocate(llvm::Type* type) {
  BasicBlock& entry = function_.getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::AllocaInst* Builder::variable(llvm::Type* type) {
  return variables_.emplace_back(allocate(type));
}

Value* Builder::read(llvm::AllocaInst* variable) {
  return CreateLoad(variable->getAllocatedType(), variable);
}

void Builder::promoteVariables() {
  llvm::DominatorTree dominators(function_);
  llvm::PromoteMemToReg(variables_, dominators);
  variables_.clear();
}

Value* Builder::laneBuffer(unsigned index, llvm::Type* element) {
  const std::uint64_t bytes = function_.getDataLayout().getTypeAllocSize(element) * laneCount;
  llvm::AllocaInst*& buffer = buffers_[{index, bytes}];
  if (buffer == nullptr) {
    buffer = allocate(llvm::ArrayType::get(getInt8Ty(), bytes));
    buffer->setAlignment(llvm::Align(64));
  }
  return buffer;
}

Value* Builder::spill(unsigned index, Value* vector) {
  Value* buffer = laneBuffer(index, vector->getType()->getScalarType());
  CreateAlignedStore(vector, buffer, llvm::Align(64));
  return buffer;
}

Value* Builder::table(llvm::Constant* vector) {
  llvm::GlobalVariable*& table = tables_[vector];
  if (table == nullptr)
    table = new llvm::GlobalVariable(*function_.getParent(), vector->getType(), true,
                                     llvm::GlobalValue::PrivateLinkage, vector, "table");
  return table;
}

Value* Builder::loadAt(llvm::Type* type, Value* buffer, Value* lane) {
  return CreateLoad(type, CreateGEP(type, buffer, CreateZExt(lane, getInt64Ty())));
}

void Builder::storeAt(Value* value, Value* buffer, Value* lane) {
  CreateStore(value, CreateGEP(value->getType(), buffer, CreateZExt(lane, getInt64Ty())));
}

Value* Builder::field(Value* record, std::size_t offset) {
  return CreateInBoundsPtrAdd(record, getInt64(offset));
}

Value* Builder::constantField(llvm::Type* type, Value* record, std::size_t offset) {
  llvm::LoadInst* load = CreateLoad(type, field(record, offset));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
  return load;
}

void Builder::branchAround(Value* condition, llvm::MDNode* weights,
                           llvm::function_ref<void()> body) {
  BasicBlock* then = newBlock();
  BasicBlock* after = newBlock();
  CreateCondBr(condition, then, after, weights);
  SetInsertPoint(then);
  body();
  if (GetInsertBlock()->getTerminator() == nullptr)
    CreateBr(after);
  SetInsertPoint(after);
}

void Builder::when(Value* condition, llvm::function_ref<void()> body) {
  branchAround(condition, nullptr, body);
}

void Builder::seldom(Value* condition, llvm::function_ref<void()> body) {
  branchAround(condition, llvm::MDBuilder(getContext()).createUnlikelyBranchWeights(), body);
}

Parts Builder::either(Value* condition, llvm::function_ref<Parts()> usual,
                      llvm::function_ref<Parts()> otherwise) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(condition))
    return constant->isOne() ? usual() : otherwise();
  BasicBlock* first = newBlock();
  BasicBlock* second = newBlock();
  BasicBlock* after = newBlock();
  CreateCondBr(condition, first, second, llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  const auto side = [&](BasicBlock*& block, llvm::function_ref<Parts()> body) {
    SetInsertPoint(block);
    Parts parts = body();
    block = GetInsertBlock();
    CreateBr(after);
    return parts;
  };
  Parts results = side(first, usual);
  const Parts others = side(second, otherwise);
  SetInsertPoint(after);
  for (auto [result, other] : llvm::zip_equal(results, others)) {
    llvm::PHINode* phi = CreatePHI(result->getType(), 2);
    phi->addIncoming(result, first);
    phi->addIncoming(other, second);
    result = phi;
  }
  return results;
}

void Builder::repeat(llvm::function_ref<Value*()> body) {
  BasicBlock* loop = newBlock();
  CreateBr(loop);
  SetInsertPoint(loop);
  Value* again = body();
  BasicBlock* after = newBlock();
  CreateCondBr(again, loop, after);
  SetInsertPoint(after);
}

void Builder::forRange(Value* count, llvm::function_ref<void(Value*)> body) {
  llvm::AllocaInst* counter = variable(count->getType());
  CreateStore(llvm::ConstantInt::get(count->getType(), 0), counter);
  repeat([&] {
    Value* index = read(counter);
    body(index);
    Value* next = CreateNUWAdd(index, llvm::ConstantInt::get(count->getType(), 1));
    CreateStore(next, counter);
    return CreateICmpULT(next, count);
  });
}

void Builder::forEachLane(Value* mask, llvm::function_ref<void(Value*)> body) {
  llvm::AllocaInst* left = variable(getInt32Ty());
  CreateStore(mask, left);
  repeat([&] {
    Value* lanes = read(left);
    body(firstLaneOf(lanes));
    Value* rest = CreateAnd(lanes, CreateSub(lanes, getInt32(1)));
    CreateStore(rest, left);
    return CreateIsNotNull(rest);
  });
}

void Builder::forEachLaneQuickly(Value* mask, llvm::function_ref<void(Value*)> body) {
  constexpr unsigned atOnce = 8;
  either(
      CreateICmpEQ(mask, getInt32(-1)),
      [&] {
        forRange(getInt64(laneCount / atOnce), [&](Value* round) {
          for (unsigned index = 0; index < atOnce; ++index)
            body(CreateAdd(CreateMul(round, getInt64(atOnce)), getInt64(index)));
        });
        return Parts();
      },
      [&] {
        forEachLane(mask, body);
        return Parts();
      });
}

Parts Builder::callRoutine(const llvm::Twine& name, const Parts& arguments,
                           llvm::function_ref<Parts(Builder&, const Parts&)> body) {
  llvm::Module& module = *function_.getParent();
  const std::string fullName = ("routine." + name).str();
  llvm::Function* routine = module.getFunction(fullName);
  if (routine == nullptr)
    routine = &writeRoutine(module, fullName, typesOf(arguments), body);
  llvm::CallInst* call = CreateCall(routine, arguments);
  call->setCallingConv(routine->getCallingConv());
  Parts results;
  for (unsigned index = 0; index < call->getType()->getStructNumElements(); ++index)
    results.push_back(CreateExtractValue(call, index));
  return results;
}

} // namespace cudaway::compiler::cpu
