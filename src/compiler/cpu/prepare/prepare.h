// The steps that bring thread IR into the form that the vectoriser takes, in their order.
#pragma once

#include "abi/dimensions.h"
#include "compiler/ir/thread_program.h"

#include <optional>

namespace cudaway::compiler::cpu {

/// Derives thread indices from the warp and lane, with constants where `block` is given. After it,
/// `Intrinsic::LocalWindow` is the address of the whole warp's local memory.
void specialise(ThreadProgram& program, std::optional<abi::Dimensions> block);

/// Leaves no vector type but in loads and stores, and in the moves to and from their elements.
void scalarise(llvm::Function& kernel);

/// Turns pointer arithmetic into integer arithmetic, and drops the promises of no overflow, which
/// do not hold in lanes that are switched off.
void lowerAddresses(llvm::Function& kernel);

/// Makes each local address an offset into the warp's local memory.
void layOutLocalMemory(llvm::Function& kernel);

/// Writes an address that a loop advances as its start plus a distance. The distance is then a
/// scalar, even where the start differs from lane to lane.
void separateInductions(llvm::Function& kernel);

/// Leaves `Intrinsic::Sleep` just in the loops that may wait for another thread, where it is
/// reached now and then.
void yieldInSpinLoops(llvm::Function& kernel);

/// Starts a block at each wait.
void isolateWaits(llvm::Function& kernel);

/// Makes one load of those that read neighbouring bytes, where the warp then needs fewer shuffles.
void mergeLoads(llvm::Function& kernel);

} // namespace cudaway::compiler::cpu
