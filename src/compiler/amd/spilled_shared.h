#pragma once

#include "compiler/ir/thread_program.h"

namespace cudaway::compiler::amd {

/// Turns each access to the program's shared memory into one to the block's area of global memory:
/// see abi/spilled_shared.h. The block's warp slots choose the area, so `holdWarpSlots` must
/// follow.
///
/// The fences of a barrier order global memory too, and so nothing else changes.
void spillSharedMemory(ThreadProgram& program);

} // namespace cudaway::compiler::amd
