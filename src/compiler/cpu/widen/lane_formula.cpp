#include "compiler/cpu/widen/lane_formula.h"

#include "compiler/cpu/analysis/shape_rules.h"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

/// Those before it hold what the lanes load or store.
constexpr unsigned firstFreeBuffer = 2;

} // namespace

LaneFormula::LaneFormula(Warp& warp, Value* value) : warp_(warp), whole_(termOf(value)) {}

llvm::IntegerType* LaneFormula::integerOf(const Value* value) const {
  return warp_.builder.getIntNTy(
      shapeWidth(*value->getType(), warp_.builder.function().getDataLayout()));
}

LaneFormula::Term LaneFormula::termOf(Value* value) {
  const Shape shape = warp_.shapeOf(value);
  name_ += fmt::format("i{}", integerOf(value)->getBitWidth());
  if (shape.isExact())
    return ofForm(value, nullptr);
  if (!shape.isRegular || (shape.origin == value && llvm::isa<llvm::PHINode>(value)))
    return ofVector(value);
  if (shape.origin == value)
    return ofOperation(*llvm::cast<llvm::Instruction>(value));
  name_ += "sum";
  auto* origin = const_cast<Value*>(shape.origin);
  return [actual = termOf(origin), rest = ofForm(value, origin)](Builder& builder,
                                                                 const Parts& given, Value* lane) {
    Value* left = actual(builder, given, lane);
    return builder.CreateAdd(left, rest(builder, given, lane));
  };
}

LaneFormula::Term LaneFormula::ofOperation(llvm::Instruction& operation) {
  const auto* clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&operation);
  name_ += clamp != nullptr ? llvm::CmpInst::getPredicateName(clamp->getPredicate())
                            : operation.getOpcodeName();
  Term first = termOf(operation.getOperand(0));
  if (!operation.isBinaryOp() && clamp == nullptr)
    return [first, type = integerOf(&operation), isSigned = llvm::isa<llvm::SExtInst>(operation)](
               Builder& builder, const Parts& given, Value* lane) {
      return builder.CreateIntCast(first(builder, given, lane), type, isSigned);
    };
  return [first, second = termOf(operation.getOperand(1)),
          &operation](Builder& builder, const Parts& given, Value* lane) {
    llvm::Instruction* copy = operation.clone();
    copy->setOperand(0, first(builder, given, lane));
    copy->setOperand(1, second(builder, given, lane));
    return builder.Insert(copy);
  };
}

LaneFormula::Term LaneFormula::ofVector(Value* value) {
  Builder& builder = warp_.builder;
  Value* lanes = builder.CreateBitOrPointerCast(warp_.vector(value), laneVector(integerOf(value)));
  return lookUp(builder.spill(firstFreeBuffer + arguments_.size(), lanes), integerOf(value));
}

/// The regular form of `value`, less that of another value if there is one.
LaneFormula::Term LaneFormula::ofForm(Value* value, Value* less) {
  Builder& builder = warp_.builder;
  llvm::IntegerType* type = integerOf(value);
  const Shape shape = warp_.shapeOf(value);
  const auto scalarOf = [&](Value* source, unsigned lane) {
    return source == nullptr ? llvm::ConstantInt::get(type, 0)
                             : builder.CreateBitOrPointerCast(warp_.scalar(source, lane), type);
  };
  const unsigned start = arguments_.size();
  for (unsigned lane = 0; lane < laneCount; lane += shape.groupSize) {
    Value* scalar = scalarOf(value, lane);
    arguments_.push_back(builder.CreateSub(scalar, scalarOf(less, lane)));
  }
  name_ += fmt::format("g{}", shape.groups());
  Value* deltas = warp_.deltasOf(shape);
  if (less != nullptr)
    deltas =
        builder.CreateSub(deltas, warp_.deltasOf(warp_.shapeOf(less).inGroupsOf(shape.groupSize)));
  auto* table = llvm::cast<llvm::Constant>(deltas);
  const Term delta = table->isNullValue() ? Term() : lookUp(builder.table(table), type);
  return [=, size = shape.groupSize](Builder& inner, const Parts& given, Value* lane) {
    Value* result = given[start];
    for (unsigned first = size; first < laneCount; first += size)
      result = inner.CreateSelect(
          inner.CreateICmpUGE(lane, llvm::ConstantInt::get(lane->getType(), first)),
          given[start + first / size], result);
    return delta ? inner.CreateAdd(result, delta(inner, given, lane)) : result;
  };
}

LaneFormula::Term LaneFormula::lookUp(Value* table, llvm::Type* type) {
  name_ += 't';
  arguments_.push_back(table);
  return [index = arguments_.size() - 1, type](Builder& builder, const Parts& given, Value* lane) {
    return builder.loadAt(type, given[index], lane);
  };
}

} // namespace cudaway::compiler::cpu
