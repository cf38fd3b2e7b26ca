#include "compiler/cpu/widen/operations.h"

#include "compiler/cpu/widen/bounds.h"
#include "compiler/cpu/widen/byte_products.h"
#include "compiler/cpu/widen/native.h"
#include "support/error.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

[[noreturn]] void failToWiden(const Instruction& operation) {
  std::string text;
  llvm::raw_string_ostream(text) << operation;
  fail(Status::NotSupported, "the CPU back end cannot vectorise{}", text);
}

/// x86 divides no integer vectors, but a double holds any quotient of 32-bit numbers closely
/// enough.
Value* divideAsDoubles(Builder& builder, Instruction::BinaryOps opcode, Value* left, Value* right) {
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  llvm::Type* doubles = laneVector(builder.getDoubleTy());
  const auto toReal = isSigned ? Instruction::SIToFP : Instruction::UIToFP;
  Value* ratio = builder.CreateFDiv(builder.CreateCast(toReal, left, doubles),
                                    builder.CreateCast(toReal, right, doubles));
  Value* quotient = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, ratio,
                                       left->getType());
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
    return quotient;
  return builder.CreateSub(left, builder.CreateMul(quotient, right));
}

Value* widenBinary(Warp& warp, llvm::BinaryOperator& operation) {
  Builder& builder = warp.builder;
  Value* left = warp.vector(operation.getOperand(0));
  Value* right = warp.vector(operation.getOperand(1));
  const bool byOneConstant = llvm::isa<llvm::Constant>(operation.getOperand(1));
  if (operation.isIntDivRem() && !byOneConstant) {
    if (operation.getType()->getIntegerBitWidth() <= 32)
      return divideAsDoubles(builder, operation.getOpcode(), left, right);
    right =
        builder.CreateSelect(warp.conditions(), right, llvm::ConstantInt::get(right->getType(), 1));
  }
  return builder.CreateBinOp(operation.getOpcode(), left, right);
}

/// LLVM would convert lane by lane.
Value* convertSaturating(Builder& builder, Value* value, llvm::Type* type, bool isSigned) {
  if (value->getType()->getScalarSizeInBits() < 32)
    value = builder.CreateFPExt(value, laneVector(builder.getFloatTy()));
  const unsigned width = type->getScalarSizeInBits();
  const double limit = std::ldexp(1.0, static_cast<int>(isSigned ? width - 1 : width));
  const auto real = [&](double number) { return llvm::ConstantFP::get(value->getType(), number); };
  const auto lowest =
      isSigned ? llvm::APInt::getSignedMinValue(width) : llvm::APInt::getZero(width);
  Value* result = isSigned ? builder.CreateFPToSI(value, type) : builder.CreateFPToUI(value, type);
  result = builder.CreateSelect(builder.CreateFCmpOGE(value, real(limit)),
                                llvm::ConstantInt::get(type, lowest - 1), result);
  result = builder.CreateSelect(builder.CreateFCmpULT(value, real(isSigned ? -limit : 0)),
                                llvm::ConstantInt::get(type, lowest), result);
  if (!isSigned)
    return result;
  return builder.CreateSelect(builder.CreateFCmpUNO(value, value),
                              llvm::Constant::getNullValue(type), result);
}

Parts widenCall(Warp& warp, llvm::CallInst& call) {
  Builder& builder = warp.builder;
  if (isNative(call))
    return {widenNative(warp, call)};
  if (isDotProduct(call))
    return {widenDotProduct(warp, call)};
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  if (id == llvm::Intrinsic::fptosi_sat || id == llvm::Intrinsic::fptoui_sat)
    return {convertSaturating(builder, warp.vector(call.getArgOperand(0)),
                              laneVector(call.getType()), id == llvm::Intrinsic::fptosi_sat)};
  if (!llvm::isTriviallyVectorizable(id) && !llvm::isa<llvm::WithOverflowInst>(call))
    failToWiden(call);
  Parts arguments;
  for (const llvm::Use& argument : call.args())
    arguments.push_back(
        llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr)
            ? warp.ofSomeLane(argument)
            : warp.vector(argument));
  if (!call.getType()->isStructTy())
    return {builder.CreateIntrinsic(laneVector(call.getType()), id, arguments)};
  auto fields = partTypes(call.getType());
  llvm::transform(fields, fields.begin(), laneVector);
  Value* result =
      builder.CreateIntrinsic(llvm::StructType::get(builder.getContext(), fields), id, arguments);
  Parts parts;
  for (unsigned index = 0; index < fields.size(); ++index)
    parts.push_back(builder.CreateExtractValue(result, index));
  return parts;
}

Parts widenSelect(Warp& warp, llvm::SelectInst& select) {
  Value* condition = select.getCondition();
  condition = warp.shapeOf(condition).isUniform() ? warp.scalar(condition) : warp.vector(condition);
  Parts parts = warp.vectors(select.getTrueValue());
  const Parts others = warp.vectors(select.getFalseValue());
  for (auto [part, other] : llvm::zip_equal(parts, others))
    part = warp.builder.CreateSelect(condition, part, other);
  return parts;
}

/// The part that an extraction or insertion names.
unsigned partIndex(const Instruction& move) {
  if (const auto* extraction = llvm::dyn_cast<llvm::ExtractValueInst>(&move))
    return extraction->getIndices().front();
  if (const auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(&move))
    return insertion->getIndices().front();
  const auto* index = llvm::dyn_cast<llvm::ConstantInt>(move.getOperand(move.getNumOperands() - 1));
  if (index == nullptr || index->uge(partTypes(move.getOperand(0)->getType()).size()))
    failToWiden(move);
  return index->getZExtValue();
}

} // namespace

Parts widenOperation(Warp& warp, Instruction& operation) {
  Builder& builder = warp.builder;
  const Builder::FastMathFlagGuard guard(builder);
  builder.setFastMathFlags(llvm::isa<llvm::FPMathOperator>(operation) ? operation.getFastMathFlags()
                                                                      : llvm::FastMathFlags());
  if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&operation))
    return widenSelect(warp, *select);
  if (llvm::isa<llvm::ExtractElementInst, llvm::ExtractValueInst>(operation))
    return {warp.vectors(operation.getOperand(0))[partIndex(operation)]};
  if (llvm::isa<llvm::InsertElementInst, llvm::InsertValueInst>(operation)) {
    Parts parts = warp.vectors(operation.getOperand(0));
    parts[partIndex(operation)] = warp.vector(operation.getOperand(1));
    return parts;
  }
  if (llvm::isa<llvm::FreezeInst>(operation)) {
    Parts parts = warp.vectors(operation.getOperand(0));
    for (Value*& part : parts)
      part = builder.CreateFreeze(part);
    return parts;
  }

  const auto isVector = [](const Value* value) { return value->getType()->isVectorTy(); };
  if (isVector(&operation) || llvm::any_of(operation.operand_values(), isVector))
    failToWiden(operation);
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&operation))
    return widenCall(warp, *call);
  if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&operation))
    return {widenBinary(warp, *binary)};
  if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&operation))
    if (Value* mask = warp.unit.isAvx512() ? nullptr : maskOfBoundsTest(warp, *test))
      return {builder.conditionsOf(mask)};
  Value* first = warp.vector(operation.getOperand(0));
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&operation))
    return {
        builder.CreateCmp(comparison->getPredicate(), first, warp.vector(operation.getOperand(1)))};
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&operation))
    return {builder.CreateCast(cast->getOpcode(), first, laneVector(cast->getType()))};
  if (operation.getOpcode() != Instruction::FNeg)
    failToWiden(operation);
  return {builder.CreateFNeg(first)};
}

} // namespace cudaway::compiler::cpu
