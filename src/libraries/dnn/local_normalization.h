// Local response normalization and divisive normalization, which differ in their windows' axes.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

/// output = input / (offset + scale m) ^ exponent, where m is the mean over the element's window of
/// (neighbour - the element's entry in `means`) ^ 2. What lies outside the tensor adds nothing.
struct LocalNormalization {
  Tensor input = {};
  Tensor means = {}; ///< Optional.
  int firstAxis = 1;
  int axisCount = 1; ///< At most 3.
  int width = 1;     ///< An even one has its extra element after the centre.
  double offset = 1;
  double scale = 1;
  double exponent = 1;
  Blend blend = {};
};

void normalizeLocally(Stream& stream, const LocalNormalization& problem, const Tensor& output);

/// `meansGradient` is optional.
void normalizeLocallyBackward(Stream& stream, const LocalNormalization& problem,
                              const Tensor& outputGradient, const Tensor& inputGradient,
                              const Tensor& meansGradient);

} // namespace cudaway::libraries::dnn
