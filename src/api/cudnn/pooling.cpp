// cuDNN's pooling.
#include "libraries/dnn/pooling.h"
#include "api/cudnn/tensors.h"

#include <algorithm>
#include <host/dnn/operations.h>

namespace cudaway::api::cudnn {
namespace {

struct Pooler {
  cudnnPoolingMode_t mode = CUDNN_POOLING_MAX;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  std::vector<dnn::Window> windows = {};
};

/// In the order of `cudnnPoolingMode_t`.
constexpr dnn::Pool pools[] = {dnn::Pool::Maximum, dnn::Pool::MeanWithPadding,
                               dnn::Pool::MeanOfElements, dnn::Pool::Maximum};

void setPooler(const void* handle, int mode, int nans, int rank, const int* sizes,
               const int* paddings, const int* strides) {
  Pooler pooler{choiceOf(mode, CUDNN_POOLING_MAX_DETERMINISTIC, "a mode of pooling"),
                nanRuleOf(nans)};
  require(rank > 0 && sizes != nullptr && paddings != nullptr && strides != nullptr);
  expectSupport(rank <= CUDNN_DIM_MAX - 2, "a window has {} axes, and the limit is 6", rank);
  for (int axis = 0; axis < rank; ++axis) {
    expect(sizes[axis] > 0 && strides[axis] > 0 && paddings[axis] >= 0,
           "a window of {} with a stride of {} and a padding of {} is not possible", sizes[axis],
           strides[axis], paddings[axis]);
    pooler.windows.push_back({sizes[axis], strides[axis], paddings[axis], paddings[axis]});
  }
  descriptorAt<Pooler>(handle) = std::move(pooler);
}

void setImagePooler(const void* handle, int mode, int nans, int height, int width, int paddingY,
                    int paddingX, int strideY, int strideX) {
  setPooler(handle, mode, nans, 2, std::array{height, width}.data(),
            std::array{paddingY, paddingX}.data(), std::array{strideY, strideX}.data());
}

void getPooler(const void* handle, int capacity, cudnnPoolingMode_t* mode,
               cudnnNanPropagation_t* nans, int* rank, int* sizes, int* paddings, int* strides) {
  const auto& pooler = descriptorAt<Pooler>(handle);
  const int count = static_cast<int>(pooler.windows.size());
  require(capacity >= 0 && sizes != nullptr && paddings != nullptr && strides != nullptr);
  outIfWanted(mode, pooler.mode);
  outIfWanted(nans, pooler.nans);
  outIfWanted(rank, count);
  for (int axis = 0; axis < std::min(capacity, count); ++axis) {
    sizes[axis] = pooler.windows[axis].size;
    paddings[axis] = pooler.windows[axis].paddingBefore;
    strides[axis] = pooler.windows[axis].stride;
  }
}

void getImagePooler(const void* handle, cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nans,
                    int* height, int* width, int* paddingY, int* paddingX, int* strideY,
                    int* strideX) {
  int values[6] = {};
  getPooler(handle, 2, mode, nans, nullptr, values, values + 2, values + 4);
  const int* next = values;
  for (int* result : {height, width, paddingY, paddingX, strideY, strideX})
    outIfWanted(result, *next++);
}

const Pooler& poolerFor(const void* handle, const dnn::Tensor& input) {
  const auto& pooler = descriptorAt<Pooler>(handle);
  expect(!pooler.windows.empty() && input.rank == std::ssize(pooler.windows) + 2,
         "a window of {} axes does not fit a tensor of {}", pooler.windows.size(), input.rank);
  return pooler;
}

void getPooledExtents(const void* handle, cudnnTensorDescriptor_t xTensor, int rank, int* extents) {
  dnn::Tensor shape = tensorAt(xTensor);
  Size* extent = shape.extents + 2;
  for (const dnn::Window& window : poolerFor(handle, shape).windows) {
    const Size room = *extent + 2 * Size{window.paddingBefore} - window.size;
    expect(room >= 0, "a window of {} is larger than the padded input", window.size);
    *extent = room / window.stride + 1;
    expect(*extent++ <= INT32_MAX, "the output's extents do not fit in an int");
  }
  require(rank == shape.rank && extents != nullptr);
  std::ranges::copy(extentsOf(shape), extents);
}

void getPooledImages(const void* handle, cudnnTensorDescriptor_t xTensor, int* n, int* c, int* h,
                     int* w) {
  int extents[4] = {};
  getPooledExtents(handle, xTensor, 4, extents);
  const int* next = extents;
  for (int* result : {n, c, h, w})
    out(result) = *next++;
}

dnn::Pooling poolingOf(const void* descriptor, const dnn::Tensor& input, const dnn::Tensor& output,
                       const void* alpha, const void* beta) {
  const Pooler& pooler = poolerFor(descriptor, input);
  expectSupport(pooler.windows.size() <= dnn::maxPooledAxes, "pooling takes at most 3 axes");
  dnn::Pooling problem{.pool = pools[pooler.mode],
                       .input = input,
                       .output = output,
                       .blend = blendAt(alpha, beta, input.type),
                       .keepsNan = pooler.nans == CUDNN_PROPAGATE_NAN};
  std::ranges::copy(pooler.windows, problem.windows);
  return problem;
}

void pool(cudnnHandle_t handle, const void* descriptor, const void* alpha,
          cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
          cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::pool(*streamOf(handle),
            poolingOf(descriptor, input, tensorLike(input, yTensor, y), alpha, beta));
}

/// No mode reads the output, and a mean does not read the input, so those may be null.
void poolBackward(cudnnHandle_t handle, const void* descriptor, const void* alpha,
                  cudnnTensorDescriptor_t /*yTensor*/, const void* /*y*/,
                  cudnnTensorDescriptor_t dyTensor, const void* dy, cudnnTensorDescriptor_t xTensor,
                  const void* x, const void* beta, cudnnTensorDescriptor_t dxTensor, void* dx) {
  const dnn::Tensor gradient = tensorAt(dxTensor, dx);
  dnn::Pooling problem =
      poolingOf(descriptor, gradient, tensorLike(gradient, dyTensor, dy), alpha, beta);
  if (problem.pool == dnn::Pool::Maximum)
    problem.input = twinOf(gradient, xTensor, x);
  dnn::poolBackward(*streamOf(handle), problem, gradient);
}

} // namespace

#include "api/cudnn/symbols_pooling.def"

} // namespace cudaway::api::cudnn
