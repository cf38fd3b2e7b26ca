// Sets random elements to zero, and scales the others so that the mean stays. Kernels include this
// file too.
#pragma once

#include "libraries/dnn/tensor.h"

namespace cudaway::runtime {
class Stream;
}

namespace cudaway::libraries::dnn {

/// It lives in device memory and advances there, so each launch of a graph draws a new mask.
struct DropoutState {
  std::uint64_t seed;
  std::uint64_t masksDrawn;
};

struct Dropout {
  float probability = 0;
  DropoutState* state = nullptr; ///< Needed only to draw with a probability above 0.
};

/// A word of a mask has a bit for each of 32 elements, which is set where the element is kept.
constexpr Size maskWordsFor(Size elements) {
  return divideUp(elements, 32);
}

struct Masking {
  /// Philox gives four numbers at a time.
  static constexpr int elementsPerThread = 4;

  Dropout dropout;
  Tensor input;
  Tensor output; ///< With as many elements as the input, which it may replace.
  std::uint32_t* mask;
};

void seedDropout(runtime::Stream& stream, DropoutState* state, std::uint64_t seed);
/// The forward pass: draws the mask, and applies it.
void drawMask(runtime::Stream& stream, const Masking& masking);
/// The backward pass: applies the mask that was drawn.
void applyMask(runtime::Stream& stream, const Masking& masking);

} // namespace cudaway::libraries::dnn
