#include "libraries/dnn/sampling.h"

#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/reduction.h"
#include "libraries/dnn/sampling_details.h"
#include "libraries/dnn/walks.h"

#include <bit>

namespace cudaway::libraries::dnn {
namespace {

Walker walkerNamed(std::string_view name) {
  return {"dnn_sampling", name, false};
}

/// One position of the last axis.
Tensor sliceOf(Tensor tensor, Size index) {
  const int last = tensor.rank - 1;
  tensor.extents[last] = 1;
  return tensor.at(static_cast<char*>(tensor.data) +
                   index * tensor.strides[last] * bytesOf(tensor.type));
}

/// The x or y of each point, as an image of one channel.
Tensor planeOf(const Tensor& grid, Size index) {
  const Tensor slice = sliceOf(grid, index);
  return {slice.data,
          grid.type,
          4,
          {grid.extents[0], 1, grid.extents[1], grid.extents[2]},
          {grid.strides[0], 0, grid.strides[1], grid.strides[2]}};
}

/// Both passes sum products over some of the axes batch, row, column, x or y, and matrix column.
void multiplyByPoints(Stream& stream, const Tensor& matrices, const Tensor& grid, bool isBackward) {
  Tensor wideGrid = grid;
  wideGrid.rank = 5;
  wideGrid.extents[4] = 1;
  const Tensor wideMatrices{matrices.data,
                            matrices.type,
                            5,
                            {matrices.extents[0], 1, 1, 2, 3},
                            {matrices.strides[0], 0, 0, matrices.strides[1], matrices.strides[2]}};

  // Each output pixel's own x, y and 1.
  const ScratchTensor points(stream, arithmeticFor({grid}),
                             {.rank = 5, .extents = {1, grid.extents[1], grid.extents[2], 1, 3}});
  fill(stream, points.view, 1);
  for (const int axis : {2, 1}) {
    const double step = 2 / std::max(static_cast<double>(grid.extents[axis] - 1), 1.0);
    apply(stream, {.function = Function::Index,
                   .output = sliceOf(points.view, 2 - axis),
                   .blend = {step, -1},
                   .axis = axis});
  }

  Tensor factors = isBackward ? wideGrid : wideMatrices;
  const Tensor& result = isBackward ? wideMatrices : wideGrid;
  for (int axis = 0; axis < factors.rank; ++axis)
    if (factors.extents[axis] == 1) {
      factors.extents[axis] = result.extents[axis];
      factors.strides[axis] = 0;
    }
  reduce(stream,
         Sums{.terms = Terms::Weights, .input = factors, .weight = points.view, .second = result});
}

void check(const Sampling& problem) {
  if (problem.input.rank != 4 || problem.output.rank != 4)
    fail(Status::InvalidValue, "the images of a spatial transformer need 4 axes");
  checkExtents(collapsed(problem.output, 2, 2), collapsed(problem.input, 2, 2),
               "the sampled batch and channels");
  checkExtents(planeOf(problem.grid, 0), collapsed(problem.output, 1, 1), "the grid");
}

} // namespace

void makeGrid(Stream& stream, const Tensor& matrices, const Tensor& grid) {
  multiplyByPoints(stream, matrices, grid, false);
}

void makeGridBackward(Stream& stream, const Tensor& gridGradient, const Tensor& matrixGradients) {
  multiplyByPoints(stream, matrixGradients, gridGradient, true);
}

void sample(Stream& stream, const Sampling& problem, const Blend& blend) {
  check(problem);
  launchOver(stream, walkerNamed("sample"),
             {problem.output, collapsed(problem.input, 2, 2), planeOf(problem.grid, 0),
              planeOf(problem.grid, 1)},
             SamplingDetails{problem.input, blend});
}

void sampleBackwardInput(Stream& stream, const Sampling& problem, const Tensor& gradient,
                         const Blend& blend) {
  check(problem);
  checkExtents(gradient, problem.input, "the gradient of the sampled images");
  const Tensor& output = problem.output;
  const ScratchTensor largest(stream, arithmeticFor({output}), collapsed(output, 2, 2));
  reduce(stream, Reduction{Reducer::FiniteAbsoluteMaximum, output, largest.view});

  const Size bytes = gradient.elementCount() * Size{sizeof(Tally)};
  const Scratch tallies(stream, bytes);
  clear(stream, tallies.data(), bytes);
  const auto terms = static_cast<std::uint64_t>(output.extents[2] * output.extents[3]);
  const SamplingDetails details{.image = packedLike(gradient, gradient),
                                .blend = blend,
                                .tallies = static_cast<Tally*>(tallies.data()),
                                .bits = 62 - static_cast<int>(std::bit_width(terms))};
  launchOver(stream, walkerNamed("fillTallies"),
             {output, collapsed(details.image, 2, 2), planeOf(problem.grid, 0),
              planeOf(problem.grid, 1), largest.view},
             details);
  launchOver(stream, walkerNamed("emptyTallies"), {gradient, details.image, {}, {}, largest.view},
             details);
}

void sampleBackwardGrid(Stream& stream, const Sampling& problem, const Tensor& gradient,
                        const Blend& blend) {
  check(problem);
  launchOver(stream, walkerNamed("gridGradient"),
             {planeOf(gradient, 0), collapsed(problem.input, 1, 3), planeOf(problem.grid, 0),
              planeOf(problem.grid, 1), collapsed(problem.output, 1, 1), planeOf(gradient, 1)},
             SamplingDetails{problem.input, blend, problem.output.strides[1]});
}

} // namespace cudaway::libraries::dnn
