// cuDNN's local response normalization and divisive normalization.
#include "libraries/dnn/local_normalization.h"
#include "api/cudnn/tensors.h"

#include <host/dnn/normalization.h>

namespace cudaway::api::cudnn {
namespace {

/// The defaults are those of cuDNN's manual.
struct Neighbourhood {
  unsigned width = 5;
  double scale = 1e-4;
  double exponent = 0.75;
  double offset = 2;
};

void setNeighbourhood(const void* handle, unsigned width, double scale, double exponent,
                      double offset) {
  expect(width >= CUDNN_LRN_MIN_N && width <= CUDNN_LRN_MAX_N,
         "a window must have 1 to 16 elements");
  expect(offset >= CUDNN_LRN_MIN_K && exponent >= CUDNN_LRN_MIN_BETA,
         "k must be at least 0.00001, and beta at least 0.01");
  descriptorAt<Neighbourhood>(handle) = {width, scale, exponent, offset};
}

void getNeighbourhood(const void* handle, unsigned* width, double* scale, double* exponent,
                      double* offset) {
  const auto& neighbourhood = descriptorAt<Neighbourhood>(handle);
  outIfWanted(width, neighbourhood.width);
  outIfWanted(scale, neighbourhood.scale);
  outIfWanted(exponent, neighbourhood.exponent);
  outIfWanted(offset, neighbourhood.offset);
}

/// Across the channels. Each of the two functions has one mode.
dnn::LocalNormalization problemOf(const void* descriptor, int mode, const dnn::Tensor& input,
                                  const void* alpha, const void* beta) {
  const auto& neighbourhood = descriptorAt<Neighbourhood>(descriptor);
  expect(mode == 0, "{} is not a mode of local normalization", mode);
  return {.input = input,
          .width = static_cast<int>(neighbourhood.width),
          .offset = neighbourhood.offset,
          .scale = neighbourhood.scale,
          .exponent = neighbourhood.exponent,
          .blend = blendAt(alpha, beta, input.type)};
}

dnn::LocalNormalization acrossSpace(dnn::LocalNormalization problem, const void* means) {
  problem.firstAxis = 2;
  problem.axisCount = problem.input.rank - 2;
  expect(problem.axisCount == 2 || problem.axisCount == 3, "the tensors need 4 or 5 axes");
  if (means != nullptr)
    problem.means = problem.input.at(means);
  return problem;
}

void normalizeChannels(cudnnHandle_t handle, const void* descriptor, int mode, const void* alpha,
                       cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
                       cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::normalizeLocally(*streamOf(handle), problemOf(descriptor, mode, input, alpha, beta),
                        twinOf(input, yTensor, y));
}

void normalizeChannelsBackward(cudnnHandle_t handle, const void* descriptor, int mode,
                               const void* alpha, cudnnTensorDescriptor_t yTensor, const void* y,
                               cudnnTensorDescriptor_t dyTensor, const void* dy,
                               cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
                               cudnnTensorDescriptor_t dxTensor, void* dx) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  twinOf(input, yTensor, y);
  dnn::normalizeLocallyBackward(*streamOf(handle), problemOf(descriptor, mode, input, alpha, beta),
                                twinOf(input, dyTensor, dy), twinOf(input, dxTensor, dx), {});
}

void normalizeSpace(cudnnHandle_t handle, const void* descriptor, int mode, const void* alpha,
                    cudnnTensorDescriptor_t xTensor, const void* x, const void* means,
                    void* /*temporary*/, void* /*otherTemporary*/, const void* beta,
                    cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::normalizeLocally(*streamOf(handle),
                        acrossSpace(problemOf(descriptor, mode, input, alpha, beta), means),
                        twinOf(input, yTensor, y));
}

void normalizeSpaceBackward(cudnnHandle_t handle, const void* descriptor, int mode,
                            const void* alpha, cudnnTensorDescriptor_t xTensor, const void* x,
                            const void* means, const void* dy, void* /*temporary*/,
                            void* /*otherTemporary*/, const void* beta,
                            cudnnTensorDescriptor_t dxTensor, void* dx, void* meansGradient) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  const dnn::Tensor gradient = twinOf(input, dxTensor, dx);
  dnn::normalizeLocallyBackward(
      *streamOf(handle), acrossSpace(problemOf(descriptor, mode, input, alpha, beta), means),
      tensorAt(xTensor, dy), gradient,
      meansGradient == nullptr ? dnn::Tensor{} : gradient.at(meansGradient));
}

} // namespace

#include "api/cudnn/symbols_local_normalization.def"

} // namespace cudaway::api::cudnn
