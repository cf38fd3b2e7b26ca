// Checks a convolution, brings it to a plain form, and chooses who computes it.
#include "libraries/dnn/contract.h"
#include "libraries/dnn/convolution_passes.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/walks.h"

#include <algorithm>
#include <climits>
#include <list>

namespace cudaway::libraries::dnn {
namespace {

/// More than any memory holds, and few enough that no product of sizes overflows.
constexpr double mostElements = 0x1p56;

constexpr bool isConvolved(Type type) {
  return type == Type::Float || type == Type::Double || type == Type::Half ||
         type == Type::Bfloat16;
}

void checkOperand(const Tensor& tensor, const char* name, const Convolution& problem) {
  if (tensor.rank != problem.input.rank)
    fail(Status::InvalidValue, "a convolution's {} has {} axes, but its input has {}", name,
         tensor.rank, problem.input.rank);
  double elements = 1;
  for (const Size extent : std::span(tensor.extents, tensor.rank)) {
    if (extent < 1)
      fail(Status::InvalidValue, "a convolution's {} has an extent of {}", name, extent);
    elements *= static_cast<double>(extent);
    if (extent > INT_MAX || elements > mostElements)
      fail(Status::NotSupported, "a convolution's {} is too large", name);
  }
  if (!isConvolved(tensor.type) || arithmeticOf(tensor.type) != arithmeticOf(problem.input.type))
    fail(Status::NotSupported,
         "a convolution's tensors must all be double, or each be float, half or bfloat16");
}

void checkAxis(const Convolution& problem, int axis) {
  const auto& [stride, dilation, before, after] = problem.sweeps[axis];
  if (stride < 1 || dilation < 1 || before < 0 || after < 0)
    fail(Status::InvalidValue,
         "a convolution has a stride of {}, a dilation of {} and paddings of {} and {}", stride,
         dilation, before, after);
  if (std::max({stride, dilation, before, after}) > INT_MAX ||
      problem.input.extents[2 + axis] + before + after > INT_MAX)
    fail(Status::NotSupported, "a convolution's padded input has an extent of 2^31 or more");
  if (const Size extent = problem.output.extents[2 + axis]; extent != outputExtentOf(problem, axis))
    fail(Status::InvalidValue, "a convolution's output has an extent of {} on axis {}, and not {}",
         extent, 2 + axis, outputExtentOf(problem, axis));
}

void checkTail(const Tensor& result, const ConvolutionTail& tail) {
  const auto& [blend, residual, bias, rectifier] = tail;
  checkExtents(residual, result, "a convolution's residual");
  if (bias.data != nullptr && (bias.rank < 2 || bias.extents[1] != result.extents[1] ||
                               bias.elementCount() != result.extents[1]))
    fail(Status::InvalidValue, "a convolution's bias must have one number for each of {} channels",
         result.extents[1]);
  for (const Tensor* tensor : {&residual, &bias})
    if (tensor->data != nullptr &&
        (!isConvolved(tensor->type) || arithmeticOf(tensor->type) != arithmeticOf(result.type)))
      fail(Status::NotSupported, "a convolution's residual and bias must suit its result's type");
}

/// A convolution is a cross-correlation that reads its filter backwards.
Convolution asCrossCorrelation(Convolution problem) {
  Tensor& filter = problem.filter;
  for (int axis = 2; axis < filter.rank && problem.flipsFilter; ++axis) {
    filter.data = operandOf(filter, (filter.extents[axis] - 1) * filter.strides[axis]).data;
    filter.strides[axis] = -filter.strides[axis];
  }
  problem.flipsFilter = false;
  return problem;
}

void run(Stream& stream, Pass pass, const Convolution& given, ConvolutionTail tail) {
  check(given);
  Convolution problem = asCrossCorrelation(given);
  const auto [source, weights, result] = rolesOf(pass);
  if (tail.residual.data == nullptr)
    tail.residual = problem.*result;
  checkTail(problem.*result, tail);

  if (propertiesOf(stream).target.architecture == abi::Architecture::Cpu && !areKernelsForced() &&
      problem.input.type != Type::Double && tail.blend.alpha != 0 &&
      convolveByOneDnn(stream, pass, problem, tail))
    return;

  // Our kernels multiply numbers of one type.
  std::list<ScratchTensor> copies;
  if ((problem.*source).type != (problem.*weights).type)
    for (Tensor* factor : {&(problem.*source), &(problem.*weights)})
      if (factor->type != Type::Float) {
        const Tensor& wide = copies.emplace_back(stream, Type::Float, *factor).view;
        copy(stream, std::exchange(*factor, wide), wide);
      }
  convolveByKernels(stream, pass, problem, tail);
}

} // namespace

Size outputExtentOf(const Convolution& problem, int axis) {
  return problem.sweeps[axis].placesIn(problem.input.extents[2 + axis],
                                       problem.filter.extents[2 + axis]);
}

void check(const Convolution& problem) {
  const auto& [input, filter, output, sweeps, groups, flipsFilter] = problem;
  if (problem.spatialRank() < 1 || problem.spatialRank() > maxSpatialRank)
    fail(Status::NotSupported, "a convolution has 1 to 3 spatial axes, and not {}",
         problem.spatialRank());
  checkOperand(input, "input", problem);
  checkOperand(filter, "filter", problem);
  checkOperand(output, "output", problem);
  if (input.extents[0] != output.extents[0])
    fail(Status::InvalidValue, "a convolution's input has a batch of {}, and its output of {}",
         input.extents[0], output.extents[0]);
  if (groups < 1 || filter.extents[0] % groups != 0 || filter.extents[0] != output.extents[1] ||
      filter.extents[1] * groups != input.extents[1])
    fail(Status::InvalidValue,
         "{} filters of {} channels, in {} groups, cannot turn {} channels into {}",
         filter.extents[0], filter.extents[1], groups, input.extents[1], output.extents[1]);
  for (int axis = 0; axis < problem.spatialRank(); ++axis)
    checkAxis(problem, axis);
}

void convolve(Stream& stream, const Convolution& problem, const ConvolutionTail& tail) {
  run(stream, Pass::Forward, problem, tail);
}

void convolveBackwardData(Stream& stream, const Convolution& problem, const ConvolutionTail& tail) {
  run(stream, Pass::BackwardData, problem, tail);
}

void convolveBackwardFilter(Stream& stream, const Convolution& problem, const Blend& blend) {
  run(stream, Pass::BackwardFilter, problem, {blend});
}

} // namespace cudaway::libraries::dnn
