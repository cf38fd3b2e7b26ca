#include "libraries/dnn/local_normalization.h"

#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/windows.h"

#include <algorithm>
#include <cmath>

namespace cudaway::libraries::dnn {
namespace {

/// The tracks of `NeighbourhoodDetails` that the problem does not give.
struct Operands {
  Tensor result;
  Tensor gradient = {};
  Tensor pulls = {};
  Tensor meansGradient = {};
};

void run(Stream& stream, std::string_view name, const LocalNormalization& problem,
         const Operands& operands) {
  const int first = problem.firstAxis;
  const int count = problem.axisCount;
  for (const Tensor& operand :
       {problem.means, operands.result, operands.gradient, operands.meansGradient})
    checkExtents(operand, problem.input, "an operand of local normalization");
  for (int axis = first; axis < first + count; ++axis)
    checkReach(problem.input.extents[axis] + problem.width);

  NeighbourhoodDetails details{{1, 1, 1},
                               problem.offset,
                               problem.scale / std::pow(problem.width, count),
                               problem.exponent,
                               problem.blend,
                               boxOf(problem.input, first, count),
                               boxOf(problem.means, first, count),
                               boxOf(operands.pulls, first, count)};
  std::fill_n(std::end(details.widths) - count, count, problem.width);
  const auto [z, y, x] = countersOf(operands.result, first, count);
  launchOver(stream, {"dnn_windows", name, false},
             {operands.result, z, y, x, problem.input, problem.means, operands.gradient,
              operands.pulls, operands.meansGradient},
             details);
}

} // namespace

void normalizeLocally(Stream& stream, const LocalNormalization& problem, const Tensor& output) {
  LocalNormalization apart = problem;
  std::optional<ScratchTensor> saved;
  if (output.data == problem.input.data) {
    apart.input = saved.emplace(stream, problem.input.type, problem.input).view;
    copy(stream, problem.input, apart.input);
  }
  run(stream, "divideLocally", apart, {output});
}

void normalizeLocallyBackward(Stream& stream, const LocalNormalization& problem,
                              const Tensor& outputGradient, const Tensor& inputGradient,
                              const Tensor& meansGradient) {
  // An input moves its own output directly, and pulls on every output whose window holds it.
  const Type arithmetic = arithmeticFor({problem.input});
  const ScratchTensor direct(stream, arithmetic, problem.input);
  const ScratchTensor pulls(stream, arithmetic, problem.input);
  run(stream, "divideLocally", problem, {direct.view, outputGradient, pulls.view, meansGradient});
  run(stream, "gatherPulls", problem, {inputGradient, direct.view, pulls.view});
}

} // namespace cudaway::libraries::dnn
