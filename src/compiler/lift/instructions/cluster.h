// Clusters of one block.
//
// The cluster's barrier is none of the block's sixteen, and a thread arrives at it before it waits.
// Where no code lies between the two, and every other barrier is for the whole block, barrier 0
// serves. Any other kernel counts the arrivals on an mbarrier, which a thread leaves as it exits.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

bool needsCountedClusterBarrier(const ptx::Module& module);

/// At the kernel's start, before anything else takes room in its frame.
void joinCluster(Routine& kernel);
/// Wherever a thread ends.
void leaveCluster(Routine& routine);

/// barrier.cluster
void clusterBarrier(Operation& op);

} // namespace cudaway::compiler
