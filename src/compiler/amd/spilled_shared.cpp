#include "compiler/amd/spilled_shared.h"

#include "abi/environment.h"
#include "abi/spilled_shared.h"
#include "abi/warp_slots.h"
#include "compiler/gpu/entry.h"

#include <llvm/IR/InstIterator.h>

namespace cudaway::compiler::amd {
namespace {

using gpu::Builder;
using llvm::Value;

Value* areaOfBlock(Builder& builder, const ThreadProgram& program) {
  const auto read = [&](Value* address, std::size_t offset, unsigned bits) -> Value* {
    return builder.CreateLoad(
        builder.getIntNTy(bits),
        builder.CreateIntToPtr(builder.CreateAdd(address, builder.getInt64(offset)),
                               builder.getPtrTy(GlobalSpace)));
  };
  Value* environment =
      gpu::launchField(builder, program, offsetof(abi::GpuLaunch, environment), 64);
  Value* slots = read(environment, offsetof(abi::Environment, warpSlots), 64);
  Value* multiprocessors = read(slots, offsetof(abi::WarpSlots, multiprocessors), 32);
  Value* stretch = builder.CreateUDiv(callIntrinsic(builder, Intrinsic::FirstWarpSlot),
                                      builder.getInt32(abi::slotsPerSharedArea));
  Value* first = builder.CreateMul(stretch, multiprocessors);
  Value* index = builder.CreateAdd(first, callIntrinsic(builder, Intrinsic::Multiprocessor));
  Value* offset = builder.CreateZExt(
      builder.CreateMul(index, builder.getInt32(abi::sharedAreaBytes)), builder.getInt64Ty());
  return builder.CreateAdd(read(environment, offsetof(abi::Environment, sharedAreas), 64), offset);
}

} // namespace

void spillSharedMemory(ThreadProgram& program) {
  llvm::Function& kernel = *program.kernel;
  Builder builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* address = areaOfBlock(builder, program);
  Value* area = builder.CreateIntToPtr(address, builder.getPtrTy(GlobalSpace));
  gpu::replace(*program.module, Intrinsic::SharedWindow,
               [&](Builder&, gpu::Values) { return address; });

  llvm::PointerType* shared = builder.getPtrTy(SharedSpace);
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (!instruction.mayReadOrWriteMemory())
      continue;
    builder.SetInsertPoint(&instruction);
    // Thread IR stores no pointer, so such an operand is the address.
    for (llvm::Use& operand : instruction.operands())
      if (operand->getType() == shared)
        operand.set(
            builder.CreatePtrAdd(area, builder.CreatePtrToInt(operand, builder.getInt64Ty())));
  }
  gpu::placeWindow(program, SharedSpace, llvm::ConstantPointerNull::get(shared));
  program.info.sharedBytes = 0;
  program.info.spillsShared = program.info.usesWarpSlots = true;
}

} // namespace cudaway::compiler::amd
