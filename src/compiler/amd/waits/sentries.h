// A loop that spins needs the resumable form because it holds up the wave's other lanes, which may
// be the ones that would end it. It does not if those have nothing to do before a barrier:
//
//   if (threadIdx.x == 0)
//     while (atomicCAS(lock, 0, 1) != 0) {}
//   __syncthreads();
//
// There they would wait for the loop on NVIDIA's GPUs too. We call such a loop a sentry.
#pragma once

#include "compiler/amd/waits/sides.h"

namespace cudaway::compiler::amd {

/// Whether the lanes that `divergence` keeps out of `loop` can do nothing that others see until all
/// have met at a barrier.
bool holdsUpNothing(const llvm::Loop& loop, const Divergence& divergence,
                    const llvm::DominatorTree& dominators);

} // namespace cudaway::compiler::amd
