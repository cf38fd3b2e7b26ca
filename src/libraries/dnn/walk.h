// How a launch visits the elements of several tensors together. Kernels include this file too.
//
// Axes that follow each other in every tensor are merged into legs. A warp's lanes run along one
// leg, so that their accesses are contiguous, and all other arithmetic on indices is the same for
// the whole warp. Each warp takes a span of that leg in each of several rows. In a reduction, the
// legs of the result are outer ones, on which a warp stays at one position.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

constexpr int lanesPerWarp = 32;
constexpr int warpsPerWalk = 8; ///< In a block.
constexpr int maxTracks = 10;

/// One tensor of a walk. Without data it is absent, or its offset serves as a counter.
struct Track {
  void* data = nullptr;
  Type type = Type::Float;
};

struct Leg {
  Size extent = 1;
  Size steps[maxTracks] = {}; ///< In elements.
};

struct Walk {
  Track tracks[maxTracks];
  Leg lanes;
  Leg legs[maxRank]; ///< The outer ones and then those of the rows, each the fastest first.
  int outerLegs = 0;
  int legCount = 0;
  Size outerCount = 1;
  Size rowCount = 1;
  Size rowsPerGroup = 1;
  Size groupCount = 1;
  Size spanCount = 1;
  int span = lanesPerWarp;
  bool reducesLanes = false;

  [[nodiscard]] constexpr Size warpCount() const { return spanCount * outerCount * groupCount; }
  /// How many warps contribute to each result of a reduction.
  [[nodiscard]] constexpr Size partCount() const {
    return groupCount * (reducesLanes ? spanCount : 1);
  }
};

/// What each kernel that walks receives.
template <class Details>
struct Walking {
  Walk walk;
  Details details;
};

} // namespace cudaway::libraries::dnn
