// cuDNN's descriptors of tensors, filters and activations, as the operands of libraries/dnn.
#pragma once

#include "api/cudnn/handle.h"

#include <span>

namespace cudaway::api::cudnn {

/// Refuses a type that we cannot compute on.
Type storageOf(cudnnDataType_t type);

struct TensorDescriptor {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW; ///< Also where strides were given.
  dnn::Tensor layout;                             ///< Only its rank, extents and strides count.

  /// Checks the arguments, as cudnnSetTensorNdDescriptor does.
  void set(int dataType, int rank, const int* extents, const int* strides);
  /// As cudnnSetTensorNdDescriptorEx does.
  void setPacked(int tensorFormat, int dataType, int rank, const int* extents);

  /// Refuses a descriptor that was never set, or whose type or format we cannot compute on.
  [[nodiscard]] dnn::Tensor operand() const;
  [[nodiscard]] Size bytes() const;
};

/// Its axes are output channel, input channel, then space. It is always packed.
struct FilterDescriptor : TensorDescriptor {};

struct ActivationDescriptor {
  cudnnActivationMode_t mode = CUDNN_ACTIVATION_SIGMOID;
  cudnnNanPropagation_t nans = CUDNN_NOT_PROPAGATE_NAN;
  double coefficient = 0; ///< The clipped ReLU's ceiling, or ELU's alpha.
  double swishBeta = 1;
};

/// Without data, for a question about shapes.
dnn::Tensor tensorAt(cudnnTensorDescriptor_t descriptor);
dnn::Tensor filterAt(cudnnFilterDescriptor_t descriptor);

/// These refuse null data.
dnn::Tensor tensorAt(cudnnTensorDescriptor_t descriptor, const void* data);
dnn::Tensor filterAt(cudnnFilterDescriptor_t descriptor, const void* data);

/// Also refuses a type other than that of `model`.
dnn::Tensor tensorLike(const dnn::Tensor& model, cudnnTensorDescriptor_t descriptor,
                       const void* data);
/// Also refuses other extents.
dnn::Tensor twinOf(const dnn::Tensor& model, cudnnTensorDescriptor_t descriptor, const void* data);

inline cudnnNanPropagation_t nanRuleOf(int rule) {
  return choiceOf(rule, CUDNN_PROPAGATE_NAN, "a rule for NaNs");
}

/// A factor in host memory: a double for a tensor of doubles, and a float for any other `type`.
double factorAt(const void* factor, Type type);

inline dnn::Blend blendAt(const void* alpha, const void* beta, Type type) {
  return {factorAt(alpha, type), factorAt(beta, type)};
}

inline std::span<const Size> extentsOf(const dnn::Tensor& tensor) {
  return {tensor.extents, static_cast<std::size_t>(tensor.rank)};
}

/// Such as "2x3x8x8", for messages.
std::string shapeOf(const dnn::Tensor& tensor);

} // namespace cudaway::api::cudnn
