// The spatial transformer: an affine grid of points, and bilinear samples of images at those.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/tensor.h"

namespace cudaway::libraries::dnn {

// A grid's axes are batch, row, column, and then x and y. The centres of an image's outermost
// pixels are at -1 and 1. The axes of `matrices` are batch, 2 rows and 3 columns.

void makeGrid(Stream& stream, const Tensor& matrices, const Tensor& grid);
void makeGridBackward(Stream& stream, const Tensor& gridGradient, const Tensor& matrixGradients);

/// What lies outside the input is zero.
struct Sampling {
  Tensor input = {};
  Tensor grid = {};
  Tensor output = {};
};

void sample(Stream& stream, const Sampling& problem, const Blend& blend);

// These read the gradient in `problem.output`.
void sampleBackwardInput(Stream& stream, const Sampling& problem, const Tensor& gradient,
                         const Blend& blend);
void sampleBackwardGrid(Stream& stream, const Sampling& problem, const Tensor& gradient,
                        const Blend& blend);

} // namespace cudaway::libraries::dnn
