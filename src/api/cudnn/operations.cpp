// cuDNN's pointwise operations, activations and softmax.
#include "api/cudnn/tensors.h"
#include "libraries/dnn/pointwise.h"
#include "libraries/dnn/softmax.h"

#include <algorithm>
#include <host/dnn/operations.h>

namespace cudaway::api::cudnn {
namespace {

using dnn::Function;

struct Operation {
  cudnnOpTensorOp_t function = CUDNN_OP_TENSOR_ADD;
  cudnnDataType_t arithmetic = CUDNN_DATA_FLOAT;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
};

/// In the order of `cudnnOpTensorOp_t`.
constexpr Function operations[] = {Function::Add,     Function::Multiply,   Function::Minimum,
                                   Function::Maximum, Function::SquareRoot, Function::Complement};

struct Activation {
  cudnnActivationMode_t mode;
  Function forward;
  Function backward;
  bool readsOutput; ///< In the backward pass, as NVIDIA's does.
};

constexpr Activation activations[] = {
    {CUDNN_ACTIVATION_SIGMOID, Function::Sigmoid, Function::SigmoidBackwardByOutput, true},
    {CUDNN_ACTIVATION_RELU, Function::Relu, Function::ReluBackward, false},
    {CUDNN_ACTIVATION_TANH, Function::Tanh, Function::TanhBackwardByOutput, true},
    {CUDNN_ACTIVATION_CLIPPED_RELU, Function::Relu, Function::ReluBackward, false},
    {CUDNN_ACTIVATION_ELU, Function::Elu, Function::EluBackwardByOutput, true},
    {CUDNN_ACTIVATION_SWISH, Function::Swish, Function::SwishBackward, false}};

const Activation& activationOf(const ActivationDescriptor& descriptor) {
  const auto* row = std::ranges::find(activations, descriptor.mode, &Activation::mode);
  expect(row != std::end(activations), "the identity is an activation only of fused convolutions");
  return *row;
}

dnn::FunctionParameters parametersOf(const ActivationDescriptor& activation) {
  dnn::FunctionParameters parameters{.coefficient = activation.coefficient,
                                     .keepsNan = activation.nans == CUDNN_PROPAGATE_NAN};
  if (activation.mode == CUDNN_ACTIVATION_CLIPPED_RELU)
    parameters.upper = activation.coefficient;
  if (activation.mode == CUDNN_ACTIVATION_SWISH)
    parameters.coefficient = activation.swishBeta;
  return parameters;
}

void setOperation(const void* handle, int function, int arithmetic, int nans) {
  descriptorAt<Operation>(handle) = {choiceOf(function, CUDNN_OP_TENSOR_NOT, "an operation"),
                                     choiceOf(arithmetic, CUDNN_DATA_INT64, "a data type"),
                                     nanRuleOf(nans)};
}

void getOperation(const void* handle, cudnnOpTensorOp_t* function, cudnnDataType_t* arithmetic,
                  cudnnNanPropagation_t* nans) {
  const auto& operation = descriptorAt<Operation>(handle);
  outIfWanted(function, operation.function);
  outIfWanted(arithmetic, operation.arithmetic);
  outIfWanted(nans, operation.nans);
}

void operate(cudnnHandle_t handle, const void* descriptor, const void* aScale,
             cudnnTensorDescriptor_t aTensor, const void* a, const void* bScale,
             cudnnTensorDescriptor_t bTensor, const void* b, const void* beta,
             cudnnTensorDescriptor_t cTensor, void* c) {
  const auto& operation = descriptorAt<Operation>(descriptor);
  const dnn::Tensor first = tensorAt(aTensor, a);
  const dnn::Tensor output = tensorAt(cTensor, c);
  expect(std::ranges::equal(extentsOf(first), extentsOf(output)), "only B may be broadcast");
  dnn::apply(
      *streamOf(handle),
      {.function = operations[operation.function],
       .inputs = {first, tensorAt(bTensor, b)},
       .output = output,
       .blend = {1, factorAt(beta, output.type)},
       .scales = {factorAt(aScale, output.type), factorAt(bScale, output.type)},
       .parameters = {.keepsNan = operation.nans == CUDNN_PROPAGATE_NAN},
       .arithmetic = operation.arithmetic == CUDNN_DATA_DOUBLE ? Type::Double : Type::Float});
}

void addTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t aTensor,
               const void* a, const void* beta, cudnnTensorDescriptor_t cTensor, void* c) {
  const dnn::Tensor output = tensorAt(cTensor, c);
  dnn::copy(*streamOf(handle), tensorLike(output, aTensor, a), output,
            blendAt(alpha, beta, output.type));
}

/// The factors go with the input's type.
void transformTensor(cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xTensor,
                     const void* x, const void* beta, cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  const dnn::Tensor output = tensorAt(yTensor, y);
  expect(std::ranges::equal(extentsOf(input), extentsOf(output)), "the tensors' extents differ");
  dnn::copy(*streamOf(handle), input, output, blendAt(alpha, beta, input.type));
}

/// NVIDIA's library reads the value as it reads a factor, whatever its manual says.
void setElements(cudnnHandle_t handle, cudnnTensorDescriptor_t yTensor, void* y,
                 const void* value) {
  const dnn::Tensor output = tensorAt(yTensor, y);
  expectSupport(output.type != Type::Int32 && output.type != Type::Int64,
                "a tensor of 32-bit or 64-bit integers cannot be set");
  dnn::fill(*streamOf(handle), output, factorAt(value, output.type));
}

void scaleElements(cudnnHandle_t handle, cudnnTensorDescriptor_t yTensor, void* y,
                   const void* alpha) {
  const dnn::Tensor tensor = tensorAt(yTensor, y);
  dnn::copy(*streamOf(handle), tensor, tensor, {factorAt(alpha, tensor.type), 0});
}

void activate(cudnnHandle_t handle, const void* descriptor, const void* alpha,
              cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
              cudnnTensorDescriptor_t yTensor, void* y) {
  const auto& activation = descriptorAt<ActivationDescriptor>(descriptor);
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::apply(*streamOf(handle), {.function = activationOf(activation).forward,
                                 .inputs = {input},
                                 .output = twinOf(input, yTensor, y),
                                 .blend = blendAt(alpha, beta, input.type),
                                 .parameters = parametersOf(activation)});
}

void activateBackward(cudnnHandle_t handle, const void* descriptor, const void* alpha,
                      cudnnTensorDescriptor_t yTensor, const void* y,
                      cudnnTensorDescriptor_t dyTensor, const void* dy,
                      cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
                      cudnnTensorDescriptor_t dxTensor, void* dx) {
  const auto& activation = descriptorAt<ActivationDescriptor>(descriptor);
  const Activation& row = activationOf(activation);
  const dnn::Tensor gradient = tensorAt(dyTensor, dy);
  const dnn::Tensor place =
      row.readsOutput ? twinOf(gradient, yTensor, y) : twinOf(gradient, xTensor, x);
  dnn::apply(*streamOf(handle), {.function = row.backward,
                                 .inputs = {gradient, place},
                                 .output = twinOf(gradient, dxTensor, dx),
                                 .blend = blendAt(alpha, beta, gradient.type),
                                 .parameters = parametersOf(activation)});
}

/// The fast algorithm is the accurate one too.
dnn::Softmax softmaxOf(int algorithm, int mode, const dnn::Tensor& input, const dnn::Tensor& output,
                       const void* alpha, const void* beta) {
  const bool isByChannel =
      choiceOf(mode, CUDNN_SOFTMAX_MODE_CHANNEL, "a mode of softmax") == CUDNN_SOFTMAX_MODE_CHANNEL;
  return {.input = input,
          .output = output,
          .axisCount = isByChannel ? 1 : input.rank - 1,
          .isLogarithmic = choiceOf(algorithm, CUDNN_SOFTMAX_LOG, "a softmax") == CUDNN_SOFTMAX_LOG,
          .blend = blendAt(alpha, beta, input.type)};
}

void softmax(cudnnHandle_t handle, int algorithm, int mode, const void* alpha,
             cudnnTensorDescriptor_t xTensor, const void* x, const void* beta,
             cudnnTensorDescriptor_t yTensor, void* y) {
  const dnn::Tensor input = tensorAt(xTensor, x);
  dnn::softmax(*streamOf(handle),
               softmaxOf(algorithm, mode, input, twinOf(input, yTensor, y), alpha, beta));
}

void softmaxBackward(cudnnHandle_t handle, int algorithm, int mode, const void* alpha,
                     cudnnTensorDescriptor_t yTensor, const void* y,
                     cudnnTensorDescriptor_t dyTensor, const void* dy, const void* beta,
                     cudnnTensorDescriptor_t dxTensor, void* dx) {
  const dnn::Tensor output = tensorAt(yTensor, y);
  dnn::softmaxBackward(
      *streamOf(handle),
      softmaxOf(algorithm, mode, twinOf(output, dxTensor, dx), output, alpha, beta),
      twinOf(output, dyTensor, dy));
}

} // namespace

#include "api/cudnn/symbols_operations.def"

} // namespace cudaway::api::cudnn
