// The 64 bits that a launch adds at `KernelInfo::gridIdOffset`: the grid's number, and a flag.
#pragma once

#include <cstdint>

namespace cudaway::abi {

/// Set where the launch or the kernel names the shape of its clusters.
constexpr std::uint64_t explicitClusterFlag = std::uint64_t{1} << 63;

} // namespace cudaway::abi
