#include "compiler/cpu/masks.h"

#include "compiler/cpu/widen/native.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::Value;

constexpr const char* veilName = "cudaway.cpu.mask";

/// Conditions that are the bits `places` of `mask`. A negative place is false.
struct Bits {
  Value* mask;
  llvm::SmallVector<int, 32> places;
};

std::optional<Bits> bitsOf(Value* conditions) {
  const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(conditions->getType());
  if (type == nullptr || !type->getElementType()->isIntegerTy(1))
    return std::nullopt;
  if (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(conditions);
      cast != nullptr && cast->getSrcTy()->isIntegerTy() && type->getNumElements() <= 32)
    return Bits{cast->getOperand(0),
                llvm::to_vector<32>(llvm::seq(static_cast<int>(type->getNumElements())))};

  auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(conditions);
  auto* other =
      shuffle != nullptr ? llvm::dyn_cast<llvm::Constant>(shuffle->getOperand(1)) : nullptr;
  const std::optional<Bits> source =
      other != nullptr ? bitsOf(shuffle->getOperand(0)) : std::nullopt;
  if (!source)
    return std::nullopt;
  Bits result{source->mask, {}};
  for (const int index : shuffle->getShuffleMask()) {
    const int beyond = index - static_cast<int>(source->places.size());
    if (beyond >= 0 && other->getAggregateElement(beyond)->isOneValue())
      return std::nullopt;
    result.places.push_back(index >= 0 && beyond < 0 ? source->places[index] : -1);
  }
  return result;
}

Value* spread(const Bits& bits, llvm::Instruction& before) {
  llvm::IRBuilder<> builder(&before);
  llvm::SmallVector<std::uint32_t, 32> singles;
  for (const int place : bits.places)
    singles.push_back(place < 0 ? 0 : 1U << place);
  Value* splat = builder.CreateVectorSplat(singles.size(),
                                           builder.CreateZExt(bits.mask, builder.getInt32Ty()));
  return builder.CreateIsNotNull(
      builder.CreateAnd(splat, llvm::ConstantDataVector::get(builder.getContext(), singles)));
}

/// Those made from conditions, and from such masks.
llvm::SetVector<Value*> findMasks(llvm::Function& function) {
  llvm::SetVector<Value*> masks;
  for (llvm::Instruction& cast : llvm::instructions(function))
    if (llvm::isa<llvm::BitCastInst>(cast) && cast.getType()->isIntegerTy(32) &&
        cast.getOperand(0)->getType()->isIntOrIntVectorTy(1))
      masks.insert(&cast);
  for (std::size_t index = 0; index < masks.size(); ++index)
    for (llvm::User* user : masks[index]->users())
      if (llvm::cast<llvm::Instruction>(user)->isBitwiseLogicOp())
        masks.insert(user);
  return masks;
}

/// A single comparison is not carried, but made again.
bool wouldCarryConditions(const llvm::Instruction& mask, const llvm::Use& use) {
  const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  return user->getParent() != mask.getParent() &&
         (user->isBitwiseLogicOp() ||
          (llvm::isa<llvm::BitCastInst>(user) && mask.isBitwiseLogicOp() &&
           !llvm::isa<llvm::Constant>(mask.getOperand(1))));
}

} // namespace

void hideMasks(llvm::Module& module) {
  llvm::Type* word = llvm::Type::getInt32Ty(module.getContext());
  auto& veil =
      *llvm::cast<llvm::Function>(module.getOrInsertFunction(veilName, word, word).getCallee());
  makePure(veil);
  for (llvm::Function& function : module)
    for (Value* mask : findMasks(function))
      for (llvm::Use& use : llvm::make_early_inc_range(mask->uses()))
        if (wouldCarryConditions(*llvm::cast<llvm::Instruction>(mask), use))
          use.set(llvm::IRBuilder<>(llvm::cast<llvm::Instruction>(use.getUser()))
                      .CreateCall(&veil, mask));
}

void spreadMasks(llvm::Module& module) {
  if (llvm::Function* veil = module.getFunction(veilName))
    for (llvm::User* user : llvm::make_early_inc_range(veil->users())) {
      user->replaceAllUsesWith(user->getOperand(0));
      llvm::cast<llvm::Instruction>(user)->eraseFromParent();
    }
  for (llvm::Function& function : module)
    for (llvm::Instruction& user : llvm::instructions(function))
      if (!llvm::isa<llvm::PHINode>(user) && !bitsOf(&user))
        for (llvm::Use& operand : user.operands())
          if (const std::optional<Bits> bits = bitsOf(operand))
            operand.set(spread(*bits, user));
}

} // namespace cudaway::compiler::cpu
