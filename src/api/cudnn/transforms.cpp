// cuDNN's transforms, which pad a tensor and fold its spatial axes into its channels.
#include "api/cudnn/tensors.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/walks.h"

#include <algorithm>
#include <host/dnn/operations.h>

namespace cudaway::api::cudnn {
namespace {

constexpr int mostAxes = 5;

struct Transform {
  int rank = 0;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
  int before[CUDNN_DIM_MAX] = {}; ///< Negative padding crops.
  int after[CUDNN_DIM_MAX] = {};
  std::uint32_t folds[CUDNN_DIM_MAX - 2] = {};
  cudnnFoldingDirection_t direction = CUDNN_TRANSFORM_FOLD;
};

/// The shapes that a tensor goes through. Space is padded while it is unfolded, and the batch and
/// the channels last.
struct Stages {
  dnn::Tensor unfolded;
  dnn::Tensor folded;
  dnn::Tensor result;
};

void setTransform(const void* handle, int rank, int format, const int* before, const int* after,
                  const std::uint32_t* folds, int direction) {
  expect(rank >= 3 && rank <= CUDNN_DIM_MAX, "a transform cannot have {} axes", rank);
  Transform transform{.rank = rank,
                      .format = choiceOf(format, CUDNN_TENSOR_NCHW_VECT_C, "a tensor format"),
                      .direction =
                          choiceOf(direction, CUDNN_TRANSFORM_UNFOLD, "a direction of folding")};
  for (int axis = 0; axis < rank; ++axis) {
    transform.before[axis] = before == nullptr ? 0 : before[axis];
    transform.after[axis] = after == nullptr ? 0 : after[axis];
  }
  Size product = 1;
  for (int axis = 0; axis < rank - 2; ++axis) {
    product *= transform.folds[axis] = folds == nullptr ? 1 : folds[axis];
    expect(product > 0 && product <= INT32_MAX, "a fold of {} is not possible",
           transform.folds[axis]);
  }
  descriptorAt<Transform>(handle) = transform;
}

void getTransform(const void* handle, int capacity, cudnnTensorFormat_t* format, int* before,
                  int* after, std::uint32_t* folds, cudnnFoldingDirection_t* direction) {
  const auto& transform = descriptorAt<Transform>(handle);
  require(capacity >= 0);
  const auto give = [](const auto* values, int count, auto* results) {
    if (results != nullptr)
      std::copy_n(values, count, results);
  };
  const int count = std::min(capacity, transform.rank);
  give(transform.before, count, before);
  give(transform.after, count, after);
  give(transform.folds, count - 2, folds);
  outIfWanted(format, transform.format);
  outIfWanted(direction, transform.direction);
}

Stages stagesOf(const Transform& transform, const dnn::Tensor& source) {
  expect(source.rank == transform.rank, "the transform and the tensor have different ranks");
  expectSupport(source.rank <= mostAxes, "a transform takes at most 5 axes");
  const bool folds = transform.direction == CUDNN_TRANSFORM_FOLD;
  const auto paddingOf = [&](int axis) {
    return Size{transform.before[axis]} + transform.after[axis];
  };
  Stages stages{source, source, source};
  for (int axis = 2; axis < source.rank; ++axis) {
    const Size fold = transform.folds[axis - 2];
    if (folds) {
      stages.folded.extents[axis] =
          libraries::divideUp(source.extents[axis] + paddingOf(axis), fold);
      stages.folded.extents[1] *= fold;
    } else {
      expect(stages.unfolded.extents[1] % fold == 0, "the folds do not divide the channels");
      stages.unfolded.extents[1] /= fold;
    }
    stages.unfolded.extents[axis] = stages.folded.extents[axis] * fold;
  }
  const Size allFolds = stages.folded.extents[1] / stages.unfolded.extents[1];
  expectSupport(allFolds == 1 || (transform.before[1] == 0 && (folds || transform.after[1] == 0)),
                "of channels that are folded, only the end may be padded");
  stages.result = folds ? stages.folded : stages.unfolded;
  for (int axis = 0; axis < source.rank; ++axis) {
    Size& extent = stages.result.extents[axis];
    extent += folds && axis >= 2 ? 0 : paddingOf(axis) * (axis == 1 ? allFolds : 1);
    expect(extent > 0 && extent <= INT32_MAX, "the transform gives an extent of {}", extent);
  }
  return stages;
}

void describeResult(const void* descriptor, cudnnTensorDescriptor_t source, const void* target,
                    std::size_t* bytes) {
  const auto& transform = descriptorAt<Transform>(descriptor);
  const dnn::Tensor shape = stagesOf(transform, tensorAt(source)).result;
  int extents[CUDNN_DIM_MAX];
  std::ranges::copy(shape.extents, extents);
  auto& result = descriptorAt<TensorDescriptor>(target);
  result.setPacked(transform.format, descriptorAt<TensorDescriptor>(source).type, shape.rank,
                   extents);
  outIfWanted(bytes, result.bytes());
}

/// Writes `source` moved by `shifts` from `firstAxis` up to `endAxis`, and zeros around it.
void place(Stream& stream, dnn::Tensor source, dnn::Tensor target, const int* shifts, int firstAxis,
           int endAxis) {
  dnn::fill(stream, target, 0);
  const auto skip = [](dnn::Tensor& tensor, int axis, Size count) {
    tensor.data =
        static_cast<char*>(tensor.data) + count * tensor.strides[axis] * bytesOf(tensor.type);
    tensor.extents[axis] -= count;
  };
  for (int axis = firstAxis; axis < endAxis; ++axis) {
    skip(shifts[axis] < 0 ? source : target, axis, std::abs(Size{shifts[axis]}));
    source.extents[axis] = target.extents[axis] =
        std::min(source.extents[axis], target.extents[axis]);
    if (source.extents[axis] <= 0)
      return;
  }
  dnn::copy(stream, source, target);
}

/// Two views with the same extents, where each fold is an axis of its own.
std::pair<dnn::Tensor, dnn::Tensor> matched(const Transform& transform, dnn::Tensor unfolded,
                                            dnn::Tensor folded) {
  Size step = (folded.extents[1] = unfolded.extents[1]) * folded.strides[1];
  for (int axis = transform.rank - 1; axis >= 2; --axis) {
    const Size fold = transform.folds[axis - 2];
    const int added = folded.rank++;
    folded.extents[added] = unfolded.extents[unfolded.rank++] = fold;
    folded.strides[added] = std::exchange(step, step * fold);
    unfolded.strides[added] = std::exchange(unfolded.strides[axis], unfolded.strides[axis] * fold);
    unfolded.extents[axis] = folded.extents[axis];
  }
  return {unfolded, folded};
}

template <class Descriptor>
void transform(cudnnHandle_t handle, const void* descriptor, const void* alpha, const void* xTensor,
               const void* x, const void* beta, const void* yTensor, void* y) {
  const auto& transform = descriptorAt<Transform>(descriptor);
  expect(x != nullptr && y != nullptr, "a tensor's data is null");
  const dnn::Tensor source = descriptorAt<Descriptor>(xTensor).operand().at(x);
  const dnn::Tensor target = descriptorAt<Descriptor>(yTensor).operand().at(y);
  const dnn::Blend blend = blendAt(alpha, beta, source.type);
  const Stages stages = stagesOf(transform, source);
  dnn::checkExtents(target, stages.result, "a transform's result");

  const auto stream = streamOf(handle);
  const dnn::ScratchTensor unfolded(*stream, source.type, stages.unfolded);
  const dnn::ScratchTensor result(*stream, source.type, stages.result);
  if (transform.direction == CUDNN_TRANSFORM_FOLD) {
    const dnn::ScratchTensor folded(*stream, source.type, stages.folded);
    place(*stream, source, unfolded.view, transform.before, 2, source.rank);
    const auto [from, to] = matched(transform, unfolded.view, folded.view);
    dnn::copy(*stream, from, to);
    place(*stream, folded.view, result.view, transform.before, 0, 2);
  } else {
    const auto [to, from] = matched(transform, unfolded.view, source);
    dnn::copy(*stream, from, to);
    place(*stream, unfolded.view, result.view, transform.before, 0, source.rank);
  }
  dnn::copy(*stream, result.view, target, blend);
}

} // namespace

#include "api/cudnn/symbols_transforms.def"

} // namespace cudaway::api::cudnn
