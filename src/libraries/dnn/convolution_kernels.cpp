// Each pass of a convolution, and the unfolding of its input, as contractions.
//
// | Pass            | Rows                  | Columns               | Depth                |
// |-----------------|-----------------------|-----------------------|----------------------|
// | Forward         | Image, output place   | Output channel        | Input channel, tap   |
// | Backward-data   | Image, place in phase | Input channel, phase  | Output channel, tap  |
// | Backward-filter | Input channel, tap    | Output channel        | Image, output place  |
#include "libraries/dnn/contract.h"
#include "libraries/dnn/convolution_passes.h"

#include <numeric>

namespace cudaway::libraries::dnn {
namespace {

/// Among an index's digits, each spatial axis has its own, and then comes the image or channel.
constexpr int plain = maxSpatialRank;

/// How far a digit moves along a spatial axis of the source.
struct Motion {
  Digit& digit;
  Size move;
};

/// Lets two digits move along `axis` of `source`, from `origin`.
void slide(Contraction& contraction, const Tensor& source, int axis, Size origin,
           const Motion (&motions)[2]) {
  const Size stride = source.strides[2 + axis];
  contraction.source.data = operandOf(source.at(contraction.source.data), origin * stride).data;
  Size lowest = origin;
  Size highest = origin;
  for (const auto& [digit, move] : motions) {
    digit.steps.source = move * stride;
    (move < 0 ? lowest : highest) += (digit.extent - 1) * move;
  }
  // An axis that meets no padding needs no check, and may be read in packs.
  if (lowest >= 0 && highest < source.extents[2 + axis])
    return;
  for (const auto& [digit, move] : motions)
    digit.moves[axis] = static_cast<int>(move);
  contraction.origin[axis] = static_cast<int>(origin);
  contraction.bounds[axis] = static_cast<unsigned>(source.extents[2 + axis]);
}

/// The forward and backward-filter passes. They differ in that the output and the filter exchange
/// their roles, as do images and input channels.
Contraction overInput(Pass pass, const Convolution& problem, const ConvolutionTail& tail) {
  const bool isForward = pass == Pass::Forward;
  const Tensor& input = problem.input;
  const Tensor& weights = problem.*rolesOf(pass).weights;
  const Tensor& result = problem.*rolesOf(pass).result;
  const int kept = isForward ? 0 : 1;
  const int summed = 1 - kept;
  Contraction contraction = writing(result, tail);
  contraction.source = operandOf(input);
  contraction.weights = operandOf(weights);

  Digit outputChannels = resultDigit(result, tail, summed);
  outputChannels.steps.weights = weights.strides[kept];
  std::tie(contraction.groups(), contraction.columns.digits[plain]) =
      divided(outputChannels, problem.groups);
  contraction.groups().steps.source = problem.filter.extents[1] * input.strides[1];

  auto& rows = contraction.rows.digits;
  auto& depth = contraction.depth.digits;
  rows[plain] = resultDigit(result, tail, kept);
  rows[plain].steps.source = input.strides[kept];
  depth[plain] = {weights.extents[summed],
                  {.source = input.strides[summed], .weights = weights.strides[summed]}};
  for (int axis = 0; axis < problem.spatialRank(); ++axis) {
    const Sweep& sweep = problem.sweeps[axis];
    rows[axis] = resultDigit(result, tail, 2 + axis);
    depth[axis] = {weights.extents[2 + axis], {.weights = weights.strides[2 + axis]}};
    slide(contraction, input, axis, -sweep.paddingBefore,
          {{(isForward ? rows : depth)[axis], sweep.stride},
           {(isForward ? depth : rows)[axis], sweep.dilation}});
  }
  return contraction;
}

/// Places of the input that lie a stride apart are a *phase*, and meet the same taps of the filter.
/// So each phase is a convolution with a stride of 1, in which no product is a known zero. These
/// are neighbouring phases that read the same gradients, by neighbouring taps.
struct Phases {
  Size first;
  Size count;
  Size places; ///< In each.
  Size firstTap;
  Size taps;   ///< Of each.
  Size origin; ///< The gradient that the first tap brings to the first place.
};

/// From one tap of a phase to the next.
Size tapStepOf(const Sweep& sweep) {
  return sweep.stride / std::gcd(sweep.stride, sweep.dilation);
}

std::vector<Phases> phasesOf(const Convolution& problem, int axis) {
  const auto& [stride, dilation, before, after] = problem.sweeps[axis];
  const Size extent = problem.input.extents[2 + axis];
  const Size allTaps = problem.filter.extents[2 + axis];
  const Size tapStep = tapStepOf(problem.sweeps[axis]);
  std::vector<Size> firstTaps(std::min(stride, extent), allTaps);
  for (Size tap = 0; tap < std::min(allTaps, tapStep); ++tap)
    if (const Size phase = ((tap * dilation - before) % stride + stride) % stride; phase < extent)
      firstTaps[phase] = tap;

  std::vector<Phases> runs;
  for (Size phase = 0; phase < std::ssize(firstTaps); ++phase) {
    const Size tap = firstTaps[phase];
    const Size places = divideUp(extent - phase, stride);
    const Size taps = divideUp(allTaps - tap, tapStep);
    const Size origin = taps == 0 ? 0 : (phase + before - tap * dilation) / stride;
    if (Phases* last = runs.empty() ? nullptr : &runs.back();
        last != nullptr && last->places == places && last->taps == taps && last->origin == origin &&
        (taps == 0 || tap == last->firstTap + last->count))
      ++last->count;
    else
      runs.push_back({phase, 1, places, taps == 0 ? 0 : tap, taps, origin});
  }
  return runs;
}

/// Completes `contraction` for each choice of phases on `axis` and those after it.
void contractPhases(Stream& stream, const Convolution& problem, const ConvolutionTail& tail,
                    const Contraction& contraction, int axis) {
  if (axis == problem.spatialRank())
    return contract(stream, contraction);
  const Sweep& sweep = problem.sweeps[axis];
  const Size tapStride = problem.filter.strides[2 + axis];
  const Size tapStep = tapStepOf(sweep);
  const Digit place = resultDigit(problem.input, tail, 2 + axis);
  const auto advance = [](Operand& operand, Size elements) {
    operand.data = static_cast<char*>(operand.data) + elements * bytesOf(operand.type);
  };
  for (const Phases& phases : phasesOf(problem, axis)) {
    Contraction part = contraction;
    advance(part.result, phases.first * place.steps.result);
    advance(part.residual, phases.first * place.steps.residual);
    advance(part.weights, phases.firstTap * tapStride);
    part.columns.digits[axis] = {phases.count, place.steps};
    part.columns.digits[axis].steps.weights = tapStride;
    Digit& places = part.rows.digits[axis] = {phases.places,
                                              {.result = place.steps.result * sweep.stride,
                                               .residual = place.steps.residual * sweep.stride}};
    Digit& taps = part.depth.digits[axis] = {phases.taps, {.weights = tapStep * tapStride}};
    slide(part, problem.output, axis, phases.origin,
          {{places, 1}, {taps, -tapStep * sweep.dilation / sweep.stride}});
    contractPhases(stream, problem, tail, part, axis + 1);
  }
}

void backwardData(Stream& stream, const Convolution& problem, const ConvolutionTail& tail) {
  const auto& [input, filter, output, sweeps, groups, flipsFilter] = problem;
  Contraction contraction = writing(input, tail);
  contraction.source = operandOf(output);
  contraction.weights = operandOf(filter);
  contraction.rows.digits[plain] = resultDigit(input, tail, 0);
  contraction.rows.digits[plain].steps.source = output.strides[0];
  const auto [filterGroups, filters] = divided(
      {filter.extents[0], {.source = output.strides[1], .weights = filter.strides[0]}}, groups);
  contraction.depth.digits[plain] = filters;
  Digit& channels = contraction.columns.digits[plain];
  std::tie(contraction.groups(), channels) = divided(resultDigit(input, tail, 1), groups);
  channels.steps.weights = filter.strides[1];
  contraction.groups().steps.source = filterGroups.steps.source;
  contraction.groups().steps.weights = filterGroups.steps.weights;
  contractPhases(stream, problem, tail, contraction, 0);
}

} // namespace

void convolveByKernels(Stream& stream, Pass pass, const Convolution& problem,
                       const ConvolutionTail& tail) {
  if (pass == Pass::BackwardData)
    backwardData(stream, problem, tail);
  else
    contract(stream, overInput(pass, problem, tail));
}

void unfold(Stream& stream, const Convolution& problem, void* matrix) {
  check(problem);
  const auto& [input, filter, output, sweeps, groups, flipsFilter] = problem;
  Contraction contraction;
  contraction.source = operandOf(input);
  contraction.result = {matrix, input.type};
  auto& [x, y, image, across, down] = contraction.rows.digits;
  Size step = 1;
  const auto next = [&](Size extent, Size sourceStep = 0) {
    return Digit{extent, {.source = sourceStep, .result = std::exchange(step, step * extent)}};
  };
  x = next(output.extents[3]);
  y = next(output.extents[2]);
  image = next(input.extents[0], input.strides[0]);
  across = next(filter.extents[3]);
  down = next(filter.extents[2]);
  contraction.groups() = next(input.extents[1], input.strides[1]);
  for (const auto& [axis, place, tap] : {std::tuple(0, &y, &down), std::tuple(1, &x, &across)}) {
    const Sweep& sweep = sweeps[axis];
    const Size origin = (flipsFilter ? sweep.reachOf(tap->extent) - 1 : 0) - sweep.paddingBefore;
    slide(contraction, input, axis, origin,
          {{*place, sweep.stride}, {*tap, flipsFilter ? -sweep.dilation : sweep.dilation}});
  }
  contract(stream, contraction);
}

} // namespace cudaway::libraries::dnn
