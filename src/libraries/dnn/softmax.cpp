#include "libraries/dnn/softmax.h"

#include "libraries/dnn/normalization_details.h"
#include "libraries/dnn/reduction.h"
#include "libraries/dnn/walks.h"

namespace cudaway::libraries::dnn {
namespace {

constexpr Walker softmaxWalker{"dnn_normalization", "softmax"};

/// One number for each distribution.
ScratchTensor totalsFor(Stream& stream, const Softmax& problem) {
  checkExtents(problem.output, problem.input, "softmax's output");
  return {stream, arithmeticFor({problem.input}),
          collapsed(problem.input, problem.firstAxis, problem.axisCount)};
}

} // namespace

void softmax(Stream& stream, const Softmax& problem) {
  const ScratchTensor largest = totalsFor(stream, problem);
  const ScratchTensor total = totalsFor(stream, problem);
  reduce(stream, Reduction{Reducer::Maximum, problem.input, largest.view});
  reduce(stream, Sums{Terms::Exponentials, problem.input, largest.view, {}, {}, {}, total.view});
  launchOver(stream, softmaxWalker, {problem.output, problem.input, total.view, largest.view},
             SoftmaxDetails{problem.isLogarithmic, false, problem.blend});
}

void softmaxBackward(Stream& stream, const Softmax& problem, const Tensor& outputGradient) {
  checkExtents(outputGradient, problem.output, "softmax's gradient");
  const ScratchTensor total = totalsFor(stream, problem);
  Sums sums{.terms = Terms::Weights, .input = problem.output, .weight = outputGradient};
  (problem.isLogarithmic ? sums.first : sums.second) = total.view;
  reduce(stream, sums);
  launchOver(stream, softmaxWalker, {problem.input, problem.output, total.view, outputGradient},
             SoftmaxDetails{problem.isLogarithmic, true, problem.blend});
}

} // namespace cudaway::libraries::dnn
