// Shared memory that lies in global memory. Most AMD GPUs give a block 64 KiB, and say so. But many
// programs, FlashAttention among them, go by the compute capability and ask for up to 99 KiB. Such
// a launch gets a slower version of its kernel, whose blocks each borrow an area of global memory.
#pragma once

#include "abi/dimensions.h"

namespace cudaway::abi {

/// What a block can have at compute capability 8.6.
constexpr std::uint32_t sharedAreaBytes = 99 << 10;

/// A block holds at least this many of its multiprocessor's `WarpSlots`, and each such stretch of
/// slots has an area. The areas of the first stretch of every multiprocessor come first.
constexpr std::uint32_t slotsPerSharedArea = 16;

/// No launch has this shape. A request for it gives the version described here, for any shape.
constexpr Dimensions spillingBlock{1, 0, 0};

} // namespace cudaway::abi
