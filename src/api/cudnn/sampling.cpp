// cuDNN's spatial transformer.
#include "libraries/dnn/sampling.h"
#include "api/cudnn/tensors.h"
#include "libraries/dnn/walks.h"

#include <host/dnn/operations.h>

namespace cudaway::api::cudnn {
namespace {

/// It describes the output.
struct Transformer : TensorDescriptor {};

void setTransformer(const void* handle, int sampler, int type, int rank, const int* extents) {
  choiceOf(sampler, CUDNN_SAMPLER_BILINEAR, "a sampler");
  descriptorAt<Transformer>(handle).setPacked(CUDNN_TENSOR_NCHW, type, rank, extents);
}

dnn::Tensor outputOf(const void* transformer) {
  const dnn::Tensor output = descriptorAt<Transformer>(transformer).operand();
  expectSupport(output.rank == 4, "a spatial transformer takes only images, of 4 axes");
  return output;
}

dnn::Tensor packedAt(const void* data, const dnn::Tensor& shape) {
  expect(data != nullptr, "a grid or its matrices are null");
  return dnn::packed(shape).at(data);
}

dnn::Tensor gridAt(const void* data, const dnn::Tensor& output) {
  const Size* extents = output.extents;
  return packedAt(data, {nullptr, output.type, 4, {extents[0], extents[2], extents[3], 2}});
}

dnn::Tensor matricesAt(const void* data, const dnn::Tensor& output) {
  return packedAt(data, {nullptr, output.type, 3, {output.extents[0], 2, 3}});
}

void makeGrid(cudnnHandle_t handle, const void* transformer, const void* matrices, void* grid) {
  const dnn::Tensor output = outputOf(transformer);
  dnn::makeGrid(*streamOf(handle), matricesAt(matrices, output), gridAt(grid, output));
}

void makeGridBackward(cudnnHandle_t handle, const void* transformer, const void* grid,
                      void* matrices) {
  const dnn::Tensor output = outputOf(transformer);
  dnn::makeGridBackward(*streamOf(handle), gridAt(grid, output), matricesAt(matrices, output));
}

/// The output decides the extents of the grid.
dnn::Sampling samplingOf(const void* transformer, const dnn::Tensor& input, const void* grid,
                         cudnnTensorDescriptor_t yTensor, const void* y) {
  outputOf(transformer);
  const dnn::Tensor output = tensorLike(input, yTensor, y);
  return {input, gridAt(grid, output), output};
}

void sample(cudnnHandle_t handle, const void* transformer, const void* alpha,
            cudnnTensorDescriptor_t xTensor, const void* x, const void* grid, const void* beta,
            cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::sample(*streamOf(handle), samplingOf(transformer, input, grid, yTensor, y),
              blendAt(alpha, beta, input.type));
}

void sampleBackward(cudnnHandle_t handle, const void* transformer, const void* alpha,
                    cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
                    cudnnTensorDescriptor_t dxTensor, void* dx, const void* gridAlpha,
                    cudnnTensorDescriptor_t dyTensor, const void* dy, const void* grid,
                    const void* gridBeta, void* gridGradient) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  const dnn::Sampling problem = samplingOf(transformer, input, grid, dyTensor, dy);
  const dnn::Tensor inputGradient = twinOf(input, dxTensor, dx);
  const dnn::Blend blend = blendAt(alpha, beta, input.type);
  const auto stream = streamOf(handle);
  dnn::sampleBackwardGrid(*stream, problem, gridAt(gridGradient, problem.output),
                          blendAt(gridAlpha, gridBeta, input.type));
  dnn::sampleBackwardInput(*stream, problem, inputGradient, blend);
}

} // namespace

#include "api/cudnn/symbols_sampling.def"

} // namespace cudaway::api::cudnn
