// Softmax along neighbouring axes of a tensor, and its gradient.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

/// An input of minus infinity gives a probability of 0, even where all are so.
struct Softmax {
  Tensor input = {};
  Tensor output = {};
  int firstAxis = 1;
  int axisCount = 1;
  bool isLogarithmic = false;
  Blend blend = {};
};

void softmax(Stream& stream, const Softmax& problem);

/// Reads `problem.output`, and writes the gradient of the input to `problem.input`.
void softmaxBackward(Stream& stream, const Softmax& problem, const Tensor& outputGradient);

} // namespace cudaway::libraries::dnn
