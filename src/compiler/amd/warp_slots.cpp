#include "compiler/amd/warp_slots.h"

#include "abi/environment.h"
#include "abi/spilled_shared.h"
#include "abi/warp_slots.h"
#include "compiler/amd/reserved_memory.h"
#include "compiler/gpu/entry.h"

namespace cudaway::compiler::amd {
namespace {

using gpu::Builder;
using llvm::Value;
using Ordering = llvm::AtomicOrdering;

llvm::SyncScope::ID scopeNamed(Builder& builder, const char* name) {
  return builder.getContext().getOrInsertSyncScopeID(name);
}

Value* fieldAt(Builder& builder, Value* address, std::size_t offset) {
  return builder.CreateIntToPtr(builder.CreateAdd(address, builder.getInt64(offset)),
                                builder.getPtrTy(GlobalSpace));
}

Value* along(Builder& builder, Intrinsic query, unsigned axis) {
  return callIntrinsic(builder, query, builder.getInt32(axis));
}

/// The rows that a block of this size can hold. They are numbered across the multiprocessors first.
class Places {
public:
  Places(Builder& builder, const ThreadProgram& program) {
    Value* environment =
        gpu::launchField(builder, program, offsetof(abi::GpuLaunch, environment), 64);
    table_ = builder.CreateLoad(
        builder.getInt64Ty(), fieldAt(builder, environment, offsetof(abi::Environment, warpSlots)));
    const auto field = [&](std::size_t offset) {
      return builder.CreateLoad(builder.getInt32Ty(), fieldAt(builder, table_, offset));
    };
    threads = builder.getInt32(1);
    for (const unsigned axis : {0, 1, 2})
      threads = builder.CreateMul(threads, along(builder, Intrinsic::BlockSize, axis));
    warps_ = builder.CreateUDiv(builder.CreateAdd(threads, builder.getInt32(abi::warpSize - 1)),
                                builder.getInt32(abi::warpSize));
    if (program.info.spillsShared)
      warps_ = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, warps_,
                                             builder.getInt32(abi::slotsPerSharedArea));
    multiprocessors_ = field(offsetof(abi::WarpSlots, multiprocessors));
    count = builder.CreateMul(multiprocessors_,
                              builder.CreateUDiv(field(offsetof(abi::WarpSlots, slots)), warps_));
  }

  Value* multiprocessor(Builder& builder, Value* place) const {
    return builder.CreateURem(place, multiprocessors_);
  }

  Value* firstSlot(Builder& builder, Value* place) const {
    return builder.CreateMul(builder.CreateUDiv(place, multiprocessors_), warps_);
  }

  /// Of `abi::WarpSlots::taken`.
  Value* word(Builder& builder, Value* place) const {
    return builder.CreateGEP(builder.getInt64Ty(),
                             fieldAt(builder, table_, offsetof(abi::WarpSlots, taken)),
                             multiprocessor(builder, place));
  }

  Value* bits(Builder& builder, Value* place) const {
    const auto shifted = [&](Value* value, Value* by) {
      return builder.CreateShl(value, builder.CreateZExt(by, builder.getInt64Ty()));
    };
    return shifted(builder.CreateNot(shifted(builder.getInt64(~0ULL), warps_)),
                   firstSlot(builder, place));
  }

  Value* threads;
  Value* count;

private:
  Value* table_;
  Value* warps_;
  Value* multiprocessors_;
};

/// Tries one place after the other, from one that depends on the block.
Value* takePlace(Builder& builder, const Places& places) {
  return gpu::repeat(builder, along(builder, Intrinsic::BlockIndex, 0), [&](Value*& place) {
    place = builder.CreateURem(builder.CreateAdd(place, builder.getInt32(1)), places.count);
    Value* word = places.word(builder, place);
    Value* bits = places.bits(builder, place);
    Value* others =
        builder.CreateAnd(builder.CreateLoad(builder.getInt64Ty(), word, /*isVolatile=*/true),
                          builder.CreateNot(bits));
    Value* swap = builder.CreateAtomicCmpXchg(word, others, builder.CreateOr(others, bits), {},
                                              Ordering::Acquire, Ordering::Acquire,
                                              scopeNamed(builder, deviceScope));
    return builder.CreateExtractValue(swap, 1);
  });
}

Value* takePlaceForBlock(Builder& builder, const Places& places) {
  Value* placeWord = reservedWord(builder, builder.getInt32(PlaceWord));
  Value* position = builder.CreateOr({along(builder, Intrinsic::ThreadIndex, 0),
                                      along(builder, Intrinsic::ThreadIndex, 1),
                                      along(builder, Intrinsic::ThreadIndex, 2)});
  gpu::when(builder, builder.CreateIsNull(position), [&] {
    builder.CreateStore(builder.getInt32(0), reservedWord(builder, builder.getInt32(EndedWord)));
    builder.CreateStore(takePlace(builder, places), placeWord);
  });
  callIntrinsic(builder, Intrinsic::Barrier, {builder.getInt32(0), builder.getInt32(0)});
  return builder.CreateLoad(builder.getInt32Ty(), placeWord);
}

void giveBackIfLast(Builder& builder, const Places& places, Value* place) {
  Value* one = builder.getInt32(1);
  Value* earlier = builder.CreateAtomicRMW(
      llvm::AtomicRMWInst::Add, reservedWord(builder, builder.getInt32(EndedWord)), one, {},
      Ordering::AcquireRelease, scopeNamed(builder, blockScope));
  gpu::when(builder, builder.CreateICmpEQ(builder.CreateAdd(earlier, one), places.threads), [&] {
    builder.CreateAtomicRMW(llvm::AtomicRMWInst::Sub, places.word(builder, place),
                            places.bits(builder, place), {}, Ordering::Release,
                            scopeNamed(builder, deviceScope));
  });
}

} // namespace

void holdWarpSlots(ThreadProgram& program) {
  llvm::SmallVector<llvm::Instruction*> returns;
  for (llvm::BasicBlock& block : *program.kernel)
    if (llvm::isa<llvm::ReturnInst>(block.getTerminator()))
      returns.push_back(block.getTerminator());
  llvm::BasicBlock& entry = program.kernel->getEntryBlock();
  const auto start = entry.getFirstNonPHIOrDbgOrAlloca();
  // One that no longer stood in the first block would be allocated at run time.
  for (llvm::Instruction& later : llvm::make_early_inc_range(llvm::make_range(start, entry.end())))
    if (llvm::isa<llvm::AllocaInst>(later))
      later.moveBefore(start);

  Builder builder(&*start);
  const Places places(builder, program);
  Value* place = takePlaceForBlock(builder, places);
  gpu::replace(*program.module, Intrinsic::Multiprocessor,
               [&](Builder& at, gpu::Values) { return places.multiprocessor(at, place); });
  gpu::replace(*program.module, Intrinsic::FirstWarpSlot,
               [&](Builder& at, gpu::Values) { return places.firstSlot(at, place); });
  for (llvm::Instruction* end : returns) {
    builder.SetInsertPoint(end);
    giveBackIfLast(builder, places, place);
  }
}

} // namespace cudaway::compiler::amd
