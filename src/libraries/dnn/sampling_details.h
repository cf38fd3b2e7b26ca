// What the kernels of bilinear sampling get, beside their walk.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

/// A sum in fixed point, which comes out the same in whatever order threads add to it.
struct Tally {
  enum Flag : std::uint8_t { Positive = 1, Negative = 2 };

  unsigned long long high;
  unsigned long long low;
  unsigned infinities; ///< The flags of those that were added. A NaN sets both.
};

struct SamplingDetails {
  /// The track of `Image` stays at the corner of its plane, but in the walk that empties tallies.
  enum Tracks : std::uint8_t { Result, Image, X, Y, Largest, Gradient = Largest, ResultY };

  Tensor image;
  Blend blend = {};
  Size gradientChannelStride = 0;
  Tally* tallies = nullptr; ///< Laid out as `image`.
  int bits = 0;             ///< Of one term, in each word of a tally.
};

} // namespace cudaway::libraries::dnn
