// cuDNN's batch normalization. The functions of that name are special cases of cudnnNormalization*.
#include "libraries/dnn/normalization.h"
#include "api/cudnn/tensors.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/walks.h"

#include <host/dnn/normalization.h>

namespace cudaway::api::cudnn {
namespace {

using Described = cudnnTensorDescriptor_t;

/// The persistent algorithm is the ordinary one.
int plainMode(int mode) {
  const auto given = choiceOf(mode, CUDNN_BATCHNORM_SPATIAL_PERSISTENT, "a mode of normalization");
  return given == CUDNN_BATCHNORM_PER_ACTIVATION ? CUDNN_NORM_PER_ACTIVATION
                                                 : CUDNN_NORM_PER_CHANNEL;
}

/// Of the scale, the bias and the statistics.
dnn::Tensor parameterShapeOf(const dnn::Tensor& input, int mode, int groups) {
  expectSupport(groups == 1, "a normalization cannot have groups");
  dnn::Tensor shape = dnn::collapsed(input, 0, 1);
  if (choiceOf(mode, CUDNN_NORM_PER_CHANNEL, "a mode of normalization") == CUDNN_NORM_PER_CHANNEL)
    shape = dnn::collapsed(shape, 2, input.rank - 2);
  shape.type = input.type == Type::Double ? Type::Double : Type::Float;
  return shape;
}

void deriveBoth(Described parameters, Described statistics, Described xTensor, int mode,
                int groups) {
  const dnn::Tensor shape = parameterShapeOf(tensorAt(xTensor), mode, groups);
  const dnn::Tensor packed = dnn::packed(shape);
  for (const Described result : {parameters, statistics})
    descriptorAt<TensorDescriptor>(result) = {.type = shape.type == Type::Double ? CUDNN_DATA_DOUBLE
                                                                                 : CUDNN_DATA_FLOAT,
                                              .layout = packed};
}

void deriveParameters(Described parameters, Described xTensor, int mode) {
  deriveBoth(parameters, parameters, xTensor, plainMode(mode), 1);
}

/// What every call says of its problem.
struct Call {
  Call(int mode, int fusionCode, int algorithm, int groups, const dnn::Tensor& input,
       const void* activation, double epsilon)
      : fusion(choiceOf(fusionCode, CUDNN_NORM_OPS_NORM_ADD_ACTIVATION, "a fusion")),
        shape(parameterShapeOf(input, mode, groups)),
        problem{.input = input, .rectifies = fusion != CUDNN_NORM_OPS_NORM, .epsilon = epsilon} {
    choiceOf(algorithm, CUDNN_NORM_ALGO_PERSIST, "an algorithm of normalization");
    expect(epsilon >= CUDNN_BN_MIN_EPSILON, "epsilon is {}", epsilon);
    expectSupport(!problem.rectifies ||
                      descriptorAt<ActivationDescriptor>(activation).mode == CUDNN_ACTIVATION_RELU,
                  "only ReLU can be fused with a normalization");
  }

  [[nodiscard]] bool adds() const { return fusion == CUDNN_NORM_OPS_NORM_ADD_ACTIVATION; }

  [[nodiscard]] dnn::Tensor parameter(Described descriptor, const void* data) const {
    return twinOf(shape, descriptor, data);
  }
  [[nodiscard]] dnn::Tensor optional(Described descriptor, const void* data) const {
    return data == nullptr ? dnn::Tensor{} : parameter(descriptor, data);
  }

  /// Both may be null.
  void setSaved(Described descriptor, const void* mean, const void* inverseDeviation) {
    expect((mean == nullptr) == (inverseDeviation == nullptr), "only one saved statistic is null");
    const dnn::Tensor layout = parameter(descriptor, problem.input.data);
    problem.mean = layout.at(mean);
    problem.inverseDeviation = layout.at(inverseDeviation);
  }

  void setForward(const void* alpha, const void* beta, Described parameters, const void* scale,
                  const void* bias, Described zTensor, const void* z, Described yTensor, void* y) {
    problem.blend = blendAt(alpha, beta, problem.input.type);
    problem.scale = parameter(parameters, scale);
    problem.bias = parameter(parameters, bias);
    problem.output = twinOf(problem.input, yTensor, y);
    if (adds())
      problem.residual = twinOf(problem.input, zTensor, z);
  }

  cudnnNormOps_t fusion;
  dnn::Tensor shape;
  dnn::Normalization problem;
};

void infer(cudnnHandle_t handle, int mode, int fusion, int algorithm, const void* alpha,
           const void* beta, Described xTensor, const void* x, Described parameters,
           const void* scale, const void* bias, Described statistics, const void* mean,
           const void* variance, Described zTensor, const void* z, const void* activation,
           Described yTensor, void* y, double epsilon, int groups) {
  Call call(mode, fusion, algorithm, groups, tensorAt(xTensor, x), activation, epsilon);
  call.setForward(alpha, beta, parameters, scale, bias, zTensor, z, yTensor, y);
  call.problem.mean = call.parameter(statistics, mean);
  call.problem.inverseDeviation = call.parameter(statistics, variance);
  dnn::normalizeByVariance(*streamOf(handle), call.problem);
}

void train(cudnnHandle_t handle, int mode, int fusion, int algorithm, const void* alpha,
           const void* beta, Described xTensor, const void* x, Described parameters,
           const void* scale, const void* bias, double momentum, Described statistics,
           void* runningMean, void* runningVariance, double epsilon, void* savedMean,
           void* savedInverse, const void* activation, Described zTensor, const void* z,
           Described yTensor, void* y, void* /*workspace*/, std::size_t /*workspaceBytes*/,
           void* /*reserve*/, std::size_t /*reserveBytes*/, int groups) {
  Call call(mode, fusion, algorithm, groups, tensorAt(xTensor, x), activation, epsilon);
  call.setForward(alpha, beta, parameters, scale, bias, zTensor, z, yTensor, y);
  call.setSaved(statistics, savedMean, savedInverse);
  const dnn::Tensor mean = call.optional(statistics, runningMean);
  const dnn::Tensor variance = call.optional(statistics, runningVariance);
  dnn::measureAndNormalize(*streamOf(handle), call.problem,
                           {mean, mean, variance, variance, momentum});
}

void differentiate(cudnnHandle_t handle, int mode, int fusion, int algorithm, const void* alpha,
                   const void* beta, const void* parameterAlpha, const void* parameterBeta,
                   Described xTensor, const void* x, Described yTensor, const void* y,
                   Described dyTensor, const void* dy, Described dzTensor, void* dz,
                   Described dxTensor, void* dx, Described parameters, const void* scale,
                   const void* bias, void* scaleGradient, void* biasGradient, double epsilon,
                   Described statistics, const void* savedMean, const void* savedInverse,
                   const void* activation, void* /*workspace*/, std::size_t /*workspaceBytes*/,
                   void* /*reserve*/, std::size_t /*reserveBytes*/, int groups) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  Call call(mode, fusion, algorithm, groups, input, activation, epsilon);
  dnn::Normalization& problem = call.problem;
  problem.blend = blendAt(alpha, beta, input.type);
  problem.scale = call.parameter(parameters, scale);
  call.setSaved(statistics, savedMean, savedInverse);
  dnn::NormalizationGradients gradients{twinOf(input, dyTensor, dy), twinOf(input, dxTensor, dx),
                                        call.parameter(parameters, scaleGradient),
                                        call.parameter(parameters, biasGradient),
                                        blendAt(parameterAlpha, parameterBeta, input.type)};

  const auto stream = streamOf(handle);
  std::optional<dnn::ScratchTensor> scratch;
  if (problem.rectifies) {
    const dnn::Tensor passed = call.adds() ? twinOf(input, dzTensor, dz)
                                           : scratch.emplace(*stream, input.type, input).view;
    dnn::Normalization forward = problem;
    if (y != nullptr || call.adds()) {
      forward.output = twinOf(input, yTensor, y);
    } else {
      forward.output = passed;
      forward.bias = call.parameter(parameters, bias);
      forward.blend = {};
      if (savedMean != nullptr)
        dnn::normalize(*stream, forward);
      else
        dnn::measureAndNormalize(*stream, forward);
    }
    dnn::apply(*stream, {dnn::Function::ReluBackward, {gradients.output, forward.output}, passed});
    gradients.output = passed;
  }
  dnn::normalizeBackward(*stream, problem, gradients);
}

void inferPlainly(cudnnHandle_t handle, int mode, const void* alpha, const void* beta,
                  Described xTensor, const void* x, Described yTensor, void* y,
                  Described parameters, const void* scale, const void* bias, const void* mean,
                  const void* variance, double epsilon) {
  infer(handle, plainMode(mode), CUDNN_NORM_OPS_NORM, CUDNN_NORM_ALGO_STANDARD, alpha, beta,
        xTensor, x, parameters, scale, bias, parameters, mean, variance, nullptr, nullptr, nullptr,
        yTensor, y, epsilon, 1);
}

void trainFused(cudnnHandle_t handle, int mode, int fusion, const void* alpha, const void* beta,
                Described xTensor, const void* x, Described zTensor, const void* z,
                Described yTensor, void* y, Described parameters, const void* scale,
                const void* bias, double momentum, void* runningMean, void* runningVariance,
                double epsilon, void* savedMean, void* savedInverse, const void* activation,
                void* workspace, std::size_t workspaceBytes, void* reserve,
                std::size_t reserveBytes) {
  train(handle, plainMode(mode), fusion, CUDNN_NORM_ALGO_STANDARD, alpha, beta, xTensor, x,
        parameters, scale, bias, momentum, parameters, runningMean, runningVariance, epsilon,
        savedMean, savedInverse, activation, zTensor, z, yTensor, y, workspace, workspaceBytes,
        reserve, reserveBytes, 1);
}

void trainPlainly(cudnnHandle_t handle, int mode, const void* alpha, const void* beta,
                  Described xTensor, const void* x, Described yTensor, void* y,
                  Described parameters, const void* scale, const void* bias, double momentum,
                  void* runningMean, void* runningVariance, double epsilon, void* savedMean,
                  void* savedInverse) {
  trainFused(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, xTensor, x, nullptr, nullptr,
             yTensor, y, parameters, scale, bias, momentum, runningMean, runningVariance, epsilon,
             savedMean, savedInverse, nullptr, nullptr, 0, nullptr, 0);
}

void differentiateFused(cudnnHandle_t handle, int mode, int fusion, const void* alpha,
                        const void* beta, const void* parameterAlpha, const void* parameterBeta,
                        Described xTensor, const void* x, Described yTensor, const void* y,
                        Described dyTensor, const void* dy, Described dzTensor, void* dz,
                        Described dxTensor, void* dx, Described parameters, const void* scale,
                        const void* bias, void* scaleGradient, void* biasGradient, double epsilon,
                        const void* savedMean, const void* savedInverse, const void* activation,
                        void* workspace, std::size_t workspaceBytes, void* reserve,
                        std::size_t reserveBytes) {
  differentiate(handle, plainMode(mode), fusion, CUDNN_NORM_ALGO_STANDARD, alpha, beta,
                parameterAlpha, parameterBeta, xTensor, x, yTensor, y, dyTensor, dy, dzTensor, dz,
                dxTensor, dx, parameters, scale, bias, scaleGradient, biasGradient, epsilon,
                parameters, savedMean, savedInverse, activation, workspace, workspaceBytes, reserve,
                reserveBytes, 1);
}

void differentiatePlainly(cudnnHandle_t handle, int mode, const void* alpha, const void* beta,
                          const void* parameterAlpha, const void* parameterBeta, Described xTensor,
                          const void* x, Described dyTensor, const void* dy, Described dxTensor,
                          void* dx, Described parameters, const void* scale, void* scaleGradient,
                          void* biasGradient, double epsilon, const void* savedMean,
                          const void* savedInverse) {
  differentiateFused(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, parameterAlpha,
                     parameterBeta, xTensor, x, nullptr, nullptr, dyTensor, dy, nullptr, nullptr,
                     dxTensor, dx, parameters, scale, nullptr, scaleGradient, biasGradient, epsilon,
                     savedMean, savedInverse, nullptr, nullptr, 0, nullptr, 0);
}

/// Scratch memory comes from the stream, and the backward pass needs nothing reserved.
void getGroupedReserveBytes(cudnnHandle_t handle, int mode, int fusion, int algorithm,
                            const void* activation, Described xTensor, std::size_t* bytes,
                            int groups) {
  descriptorAt<Handle>(handle);
  [[maybe_unused]] const Call checked(mode, fusion, algorithm, groups, tensorAt(xTensor),
                                      activation, 0);
  out(bytes) = 0;
}

void getGroupedTrainingBytes(cudnnHandle_t handle, int mode, int fusion, int algorithm,
                             Described xTensor, Described /*zTensor*/, Described /*yTensor*/,
                             Described /*parameters*/, const void* activation,
                             Described /*statistics*/, std::size_t* bytes, int groups) {
  getGroupedReserveBytes(handle, mode, fusion, algorithm, activation, xTensor, bytes, groups);
}

void getGroupedBackwardBytes(cudnnHandle_t handle, int mode, int fusion, int algorithm,
                             Described xTensor, Described /*yTensor*/, Described /*dyTensor*/,
                             Described /*dzTensor*/, Described /*dxTensor*/,
                             Described /*parameters*/, const void* activation,
                             Described /*statistics*/, std::size_t* bytes, int groups) {
  getGroupedReserveBytes(handle, mode, fusion, algorithm, activation, xTensor, bytes, groups);
}

void getReserveBytes(cudnnHandle_t handle, int mode, int fusion, const void* activation,
                     Described xTensor, std::size_t* bytes) {
  getGroupedReserveBytes(handle, plainMode(mode), fusion, CUDNN_NORM_ALGO_STANDARD, activation,
                         xTensor, bytes, 1);
}

void getTrainingBytes(cudnnHandle_t handle, int mode, int fusion, Described xTensor,
                      Described /*zTensor*/, Described /*yTensor*/, Described /*parameters*/,
                      const void* activation, std::size_t* bytes) {
  getReserveBytes(handle, mode, fusion, activation, xTensor, bytes);
}

void getBackwardBytes(cudnnHandle_t handle, int mode, int fusion, Described xTensor,
                      Described /*yTensor*/, Described /*dyTensor*/, Described /*dzTensor*/,
                      Described /*dxTensor*/, Described /*parameters*/, const void* activation,
                      std::size_t* bytes) {
  getReserveBytes(handle, mode, fusion, activation, xTensor, bytes);
}

} // namespace

#include "api/cudnn/symbols_normalization.def"

} // namespace cudaway::api::cudnn
