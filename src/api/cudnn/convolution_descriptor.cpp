#include "api/cudnn/convolution_descriptor.h"

#include <algorithm>
#include <climits>

namespace cudaway::api::cudnn {
namespace {

constexpr int mostAxes = std::tuple_size_v<ConvolutionDescriptor::Numbers>;

void expectRank(int rank) {
  expect(rank >= 0, "a convolution cannot have {} spatial axes", rank);
  expectSupport(rank <= mostAxes, "a convolution has at most {} spatial axes", mostAxes);
}

void setConvolution(const void* handle, int rank, const int* paddings, const int* strides,
                    const int* dilations, int mode, int computeType) {
  auto& descriptor = descriptorAt<ConvolutionDescriptor>(handle);
  expectRank(rank);
  expect(paddings != nullptr && strides != nullptr && dilations != nullptr,
         "a convolution's paddings, strides or dilations are null");
  for (int axis = 0; axis < rank; ++axis)
    expect(paddings[axis] >= 0 && strides[axis] > 0 && dilations[axis] > 0,
           "axis {} has a padding of {}, a stride of {} and a dilation of {}", axis, paddings[axis],
           strides[axis], dilations[axis]);
  expect(computeType == CUDNN_DATA_FLOAT || computeType == CUDNN_DATA_DOUBLE ||
             computeType == CUDNN_DATA_HALF || computeType == CUDNN_DATA_INT32,
         "a convolution cannot compute in data type {}", computeType);
  descriptor.mode = choiceOf(mode, CUDNN_CROSS_CORRELATION, "a convolution's mode");
  descriptor.computeType = computeType;
  descriptor.rank = rank;
  std::copy_n(paddings, rank, descriptor.paddings.begin());
  std::copy_n(strides, rank, descriptor.strides.begin());
  std::copy_n(dilations, rank, descriptor.dilations.begin());
}

void setPlanar(const void* handle, int paddingH, int paddingW, int strideH, int strideW,
               int dilationH, int dilationW, int mode, int computeType) {
  const int paddings[] = {paddingH, paddingW};
  const int strides[] = {strideH, strideW};
  const int dilations[] = {dilationH, dilationW};
  setConvolution(handle, 2, paddings, strides, dilations, mode, computeType);
}

/// A caller passes null for what it does not want to know.
void tell(int* place, int value, int index = 0) {
  if (place != nullptr)
    place[index] = value;
}

void getConvolution(const void* handle, int capacity, int* rank, int* paddings, int* strides,
                    int* dilations, int* mode, int* computeType) {
  const auto& descriptor = descriptorAt<ConvolutionDescriptor>(handle);
  expectRank(capacity);
  for (int axis = 0; axis < (descriptor.rank == 0 ? capacity : std::min(capacity, descriptor.rank));
       ++axis) {
    tell(paddings, descriptor.paddings[axis], axis);
    tell(strides, descriptor.strides[axis], axis);
    tell(dilations, descriptor.dilations[axis], axis);
  }
  tell(rank, descriptor.rank);
  tell(mode, descriptor.mode);
  tell(computeType, descriptor.computeType);
}

void getPlanar(const void* handle, int* paddingH, int* paddingW, int* strideH, int* strideW,
               int* dilationH, int* dilationW, int* mode, int* computeType) {
  const auto& descriptor = descriptorAt<ConvolutionDescriptor>(handle);
  tell(paddingH, descriptor.paddings[0]);
  tell(paddingW, descriptor.paddings[1]);
  tell(strideH, descriptor.strides[0]);
  tell(strideW, descriptor.strides[1]);
  tell(dilationH, descriptor.dilations[0]);
  tell(dilationW, descriptor.dilations[1]);
  tell(mode, descriptor.mode);
  tell(computeType, descriptor.computeType);
}

void setGroups(const void* handle, int groups) {
  expect(groups > 0, "a convolution cannot have {} groups", groups);
  descriptorAt<ConvolutionDescriptor>(handle).groups = groups;
}

void setMath(const void* handle, int math) {
  descriptorAt<ConvolutionDescriptor>(handle).math = choiceOf(math, CUDNN_FMA_MATH, "a math type");
}

void setReorder(const void* handle, int reorder) {
  descriptorAt<ConvolutionDescriptor>(handle).reorder =
      choiceOf(reorder, CUDNN_NO_REORDER, "a reorder type");
}

template <int ConvolutionDescriptor::* Setting>
void getSetting(const void* handle, int* value) {
  out(value) = descriptorAt<ConvolutionDescriptor>(handle).*Setting;
}

void getOutput(const void* handle, const void* input, const void* filter, int rank, int* extents) {
  const dnn::Convolution problem = descriptorAt<ConvolutionDescriptor>(handle).problemWith(
      descriptorAt<TensorDescriptor>(input).layout, descriptorAt<FilterDescriptor>(filter).layout);
  expect(extents != nullptr && rank >= 0 && rank <= problem.output.rank,
         "the output has {} axes, and not {}", problem.output.rank, rank);
  std::copy_n(problem.output.extents, rank, extents);
}

void getPlanarOutput(const void* handle, const void* input, const void* filter, int* n, int* c,
                     int* h, int* w) {
  int extents[4] = {};
  getOutput(handle, input, filter, 4, extents);
  out(n) = extents[0];
  out(c) = extents[1];
  out(h) = extents[2];
  out(w) = extents[3];
}

} // namespace

dnn::Convolution ConvolutionDescriptor::problemWith(const dnn::Tensor& input,
                                                    const dnn::Tensor& filter) const {
  expect(input.rank == rank + 2 && filter.rank == rank + 2,
         "a convolution over {} axes cannot take an input of {} and a filter of {}", rank,
         shapeOf(input), shapeOf(filter));
  expect(input.extents[1] == filter.extents[1] * groups,
         "an input of {} does not suit a filter of {} in {} groups", shapeOf(input),
         shapeOf(filter), groups);
  dnn::Convolution problem{input, filter, {}, {}, groups, mode == CUDNN_CONVOLUTION};
  problem.output.rank = input.rank;
  problem.output.extents[0] = input.extents[0];
  problem.output.extents[1] = filter.extents[0];
  for (int axis = 0; axis < rank; ++axis) {
    const dnn::Sweep sweep{strides[axis], dilations[axis], paddings[axis], paddings[axis]};
    if (axis < dnn::maxSpatialRank)
      problem.sweeps[axis] = sweep;
    const Size extent = sweep.placesIn(input.extents[2 + axis], filter.extents[2 + axis]);
    expect(extent > 0, "a filter of {} is larger than the padded input of {}", shapeOf(filter),
           shapeOf(input));
    expectSupport(extent <= INT_MAX, "the output would have an extent of {}", extent);
    problem.output.extents[2 + axis] = extent;
  }
  return problem;
}

#include "api/cudnn/symbols_convolution_descriptor.def"

} // namespace cudaway::api::cudnn
