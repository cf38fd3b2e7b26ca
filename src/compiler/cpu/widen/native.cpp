#include "compiler/cpu/widen/native.h"

#include <llvm/Analysis/VectorUtils.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

/// The rest of the name is the intrinsic's, and then the constants, each after a comma.
constexpr llvm::StringLiteral prefix = "cudaway.native.";

Value* callForLane(llvm::IRBuilderBase& builder, llvm::Intrinsic::ID id,
                   llvm::ArrayRef<Value*> operands, llvm::ArrayRef<int> constants) {
  std::string name = (prefix + llvm::Intrinsic::getName(id)).str();
  for (const int constant : constants)
    name += "," + std::to_string(constant);
  llvm::Type* type = operands.front()->getType();
  const llvm::SmallVector<llvm::Type*> parameters(operands.size(), type);
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(type, parameters, false));
  makePure(*llvm::cast<llvm::Function>(callee.getCallee()));
  return builder.CreateCall(callee, operands);
}

Value* callForWarp(llvm::IRBuilderBase& builder, llvm::Intrinsic::ID id,
                   llvm::ArrayRef<Value*> operands, llvm::ArrayRef<int> constants) {
  llvm::Function* instruction =
      llvm::Intrinsic::getOrInsertDeclaration(builder.GetInsertBlock()->getModule(), id);
  llvm::Type* element = operands.front()->getType()->getScalarType();
  const unsigned lanes =
      instruction->getReturnType()->getPrimitiveSizeInBits() / element->getPrimitiveSizeInBits();
  Parts pieces;
  for (unsigned first = 0; first < laneCount; first += lanes) {
    Parts arguments;
    const auto nextType = [&] { return instruction->getArg(arguments.size())->getType(); };
    for (Value* operand : operands) {
      Value* piece =
          builder.CreateShuffleVector(operand, llvm::createSequentialMask(first, lanes, 0));
      arguments.push_back(builder.CreateBitCast(piece, nextType()));
    }
    for (const int constant : constants)
      arguments.push_back(llvm::ConstantInt::getSigned(nextType(), constant));
    pieces.push_back(builder.CreateBitCast(builder.CreateCall(instruction, arguments),
                                           llvm::FixedVectorType::get(element, lanes)));
  }
  return llvm::concatenateVectors(builder, pieces);
}

} // namespace

void makePure(llvm::Function& function) {
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setSpeculatable();
}

Value* callNative(llvm::IRBuilderBase& builder, llvm::Intrinsic::ID id,
                  llvm::ArrayRef<Value*> operands, llvm::ArrayRef<int> constants) {
  return operands.front()->getType()->isVectorTy() ? callForWarp(builder, id, operands, constants)
                                                   : callForLane(builder, id, operands, constants);
}

bool isNative(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(prefix);
}

Value* widenNative(Warp& warp, const llvm::CallInst& call) {
  llvm::SmallVector<llvm::StringRef> words;
  call.getCalledOperand()->getName().drop_front(prefix.size()).split(words, ',');
  Parts operands;
  for (Value* operand : call.args())
    operands.push_back(warp.vector(operand));
  llvm::SmallVector<int> constants;
  for (const llvm::StringRef constant : llvm::drop_begin(words))
    constants.push_back(std::stoi(constant.str()));
  return callForWarp(warp.builder, llvm::Intrinsic::lookupIntrinsicID(words.front()), operands,
                     constants);
}

} // namespace cudaway::compiler::cpu
