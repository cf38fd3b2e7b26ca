// cuDNN's pointwise operations, reductions, softmax, pooling and spatial transformer.
#pragma once

#include "types.h"

typedef struct cudnnOpTensorStruct* cudnnOpTensorDescriptor_t;
typedef struct cudnnReduceTensorStruct* cudnnReduceTensorDescriptor_t;
typedef struct cudnnPoolingStruct* cudnnPoolingDescriptor_t;
typedef struct cudnnTensorTransformStruct* cudnnTensorTransformDescriptor_t;
typedef struct cudnnSpatialTransformerStruct* cudnnSpatialTransformerDescriptor_t;

typedef enum {
  CUDNN_OP_TENSOR_ADD,
  CUDNN_OP_TENSOR_MUL,
  CUDNN_OP_TENSOR_MIN,
  CUDNN_OP_TENSOR_MAX,
  CUDNN_OP_TENSOR_SQRT,
  CUDNN_OP_TENSOR_NOT,
} cudnnOpTensorOp_t;

typedef enum {
  CUDNN_REDUCE_TENSOR_NO_INDICES,
  CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
} cudnnReduceTensorIndices_t;

typedef enum {
  CUDNN_32BIT_INDICES,
  CUDNN_64BIT_INDICES,
  CUDNN_16BIT_INDICES,
  CUDNN_8BIT_INDICES,
} cudnnIndicesType_t;

typedef enum {
  CUDNN_SOFTMAX_FAST,
  CUDNN_SOFTMAX_ACCURATE,
  CUDNN_SOFTMAX_LOG,
} cudnnSoftmaxAlgorithm_t;

typedef enum {
  CUDNN_SOFTMAX_MODE_INSTANCE,
  CUDNN_SOFTMAX_MODE_CHANNEL,
} cudnnSoftmaxMode_t;

typedef enum {
  CUDNN_POOLING_MAX,
  CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
  CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING,
  CUDNN_POOLING_MAX_DETERMINISTIC,
} cudnnPoolingMode_t;

typedef enum {
  CUDNN_TRANSFORM_FOLD,
  CUDNN_TRANSFORM_UNFOLD,
} cudnnFoldingDirection_t;

typedef enum {
  CUDNN_SAMPLER_BILINEAR,
} cudnnSamplerType_t;

CUDAWAY_C_BEGIN

cudnnStatus_t cudnnCreateOpTensorDescriptor(cudnnOpTensorDescriptor_t* operation);
cudnnStatus_t cudnnDestroyOpTensorDescriptor(cudnnOpTensorDescriptor_t operation);
cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation,
                                         cudnnOpTensorOp_t function, cudnnDataType_t arithmetic,
                                         cudnnNanPropagation_t nans);
cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation,
                                         cudnnOpTensorOp_t* function, cudnnDataType_t* arithmetic,
                                         cudnnNanPropagation_t* nans);
cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t operation,
                            const void* alpha1, cudnnTensorDescriptor_t aDescriptor, const void* A,
                            const void* alpha2, cudnnTensorDescriptor_t bDescriptor, const void* B,
                            const void* beta, cudnnTensorDescriptor_t cDescriptor, void* C);
cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void* alpha,
                             cudnnTensorDescriptor_t aDescriptor, const void* A, const void* beta,
                             cudnnTensorDescriptor_t cDescriptor, void* C);
cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDescriptor, void* y,
                             const void* value);
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t yDescriptor, void* y,
                               const void* alpha);
cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void* alpha,
                                   cudnnTensorDescriptor_t xDescriptor, const void* x,
                                   const void* beta, cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void* alpha, cudnnTensorDescriptor_t xDescriptor,
                                     const void* x, const void* beta,
                                     cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void* alpha, cudnnTensorDescriptor_t yDescriptor,
                                      const void* y, cudnnTensorDescriptor_t dyDescriptor,
                                      const void* dy, cudnnTensorDescriptor_t xDescriptor,
                                      const void* x, const void* beta,
                                      cudnnTensorDescriptor_t dxDescriptor, void* dx);
cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void* alpha,
                                  cudnnTensorDescriptor_t xDescriptor, const void* x,
                                  const void* beta, cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void* alpha,
                                   cudnnTensorDescriptor_t yDescriptor, const void* y,
                                   cudnnTensorDescriptor_t dyDescriptor, const void* dy,
                                   const void* beta, cudnnTensorDescriptor_t dxDescriptor,
                                   void* dx);

cudnnStatus_t cudnnCreateReduceTensorDescriptor(cudnnReduceTensorDescriptor_t* reduction);
cudnnStatus_t cudnnDestroyReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction);
cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction,
                                             cudnnReduceTensorOp_t function,
                                             cudnnDataType_t arithmetic, cudnnNanPropagation_t nans,
                                             cudnnReduceTensorIndices_t indices,
                                             cudnnIndicesType_t indexType);
cudnnStatus_t cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction,
                                             cudnnReduceTensorOp_t* function,
                                             cudnnDataType_t* arithmetic,
                                             cudnnNanPropagation_t* nans,
                                             cudnnReduceTensorIndices_t* indices,
                                             cudnnIndicesType_t* indexType);
cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle,
                                           cudnnReduceTensorDescriptor_t reduction,
                                           cudnnTensorDescriptor_t aDescriptor,
                                           cudnnTensorDescriptor_t cDescriptor, size_t* bytes);
cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle,
                                             cudnnReduceTensorDescriptor_t reduction,
                                             cudnnTensorDescriptor_t aDescriptor,
                                             cudnnTensorDescriptor_t cDescriptor, size_t* bytes);
cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduction,
                                void* indices, size_t indexBytes, void* workspace,
                                size_t workspaceBytes, const void* alpha,
                                cudnnTensorDescriptor_t aDescriptor, const void* A,
                                const void* beta, cudnnTensorDescriptor_t cDescriptor, void* C);

cudnnStatus_t cudnnCreatePoolingDescriptor(cudnnPoolingDescriptor_t* pooling);
cudnnStatus_t cudnnDestroyPoolingDescriptor(cudnnPoolingDescriptor_t pooling);
cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int windowHeight,
                                          int windowWidth, int verticalPadding,
                                          int horizontalPadding, int verticalStride,
                                          int horizontalStride);
cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling,
                                          cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nans,
                                          int* windowHeight, int* windowWidth, int* verticalPadding,
                                          int* horizontalPadding, int* verticalStride,
                                          int* horizontalStride);
cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int rank, const int window[],
                                          const int paddings[], const int strides[]);
cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, int capacity,
                                          cudnnPoolingMode_t* mode, cudnnNanPropagation_t* nans,
                                          int* rank, int window[], int paddings[], int strides[]);
cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t inputTensorDescriptor,
                                                int* n, int* c, int* h, int* w);
cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling,
                                                cudnnTensorDescriptor_t inputTensorDescriptor,
                                                int rank, int outputTensorDims[]);
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                  const void* alpha, cudnnTensorDescriptor_t xDescriptor,
                                  const void* x, const void* beta,
                                  cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                   const void* alpha, cudnnTensorDescriptor_t yDescriptor,
                                   const void* y, cudnnTensorDescriptor_t dyDescriptor,
                                   const void* dy, cudnnTensorDescriptor_t xDescriptor,
                                   const void* x, const void* beta,
                                   cudnnTensorDescriptor_t dxDescriptor, void* dx);

cudnnStatus_t
cudnnCreateTensorTransformDescriptor(cudnnTensorTransformDescriptor_t* transformDescriptor);
cudnnStatus_t
cudnnDestroyTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transformDescriptor);
cudnnStatus_t
cudnnSetTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transformDescriptor,
                                  uint32_t rank, cudnnTensorFormat_t destFormat,
                                  const int32_t padBefores[], const int32_t padAfters[],
                                  const uint32_t folds[], cudnnFoldingDirection_t direction);
cudnnStatus_t
cudnnGetTensorTransformDescriptor(cudnnTensorTransformDescriptor_t transformDescriptor,
                                  uint32_t capacity, cudnnTensorFormat_t* destFormat,
                                  int32_t padBefores[], int32_t padAfters[], uint32_t folds[],
                                  cudnnFoldingDirection_t* direction);
cudnnStatus_t cudnnInitTransformDest(cudnnTensorTransformDescriptor_t transformDescriptor,
                                     cudnnTensorDescriptor_t srcDescriptor,
                                     cudnnTensorDescriptor_t destDescriptor,
                                     size_t* destSizeInBytes);
cudnnStatus_t cudnnTransformTensorEx(cudnnHandle_t handle,
                                     cudnnTensorTransformDescriptor_t transDescriptor,
                                     const void* alpha, cudnnTensorDescriptor_t srcDescriptor,
                                     const void* srcData, const void* beta,
                                     cudnnTensorDescriptor_t destDescriptor, void* destData);
cudnnStatus_t cudnnTransformFilter(cudnnHandle_t handle,
                                   cudnnTensorTransformDescriptor_t transDescriptor,
                                   const void* alpha, cudnnFilterDescriptor_t srcDescriptor,
                                   const void* srcData, const void* beta,
                                   cudnnFilterDescriptor_t destDescriptor, void* destData);

cudnnStatus_t
cudnnCreateSpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t* transformer);
cudnnStatus_t
cudnnDestroySpatialTransformerDescriptor(cudnnSpatialTransformerDescriptor_t transformer);
cudnnStatus_t
cudnnSetSpatialTransformerNdDescriptor(cudnnSpatialTransformerDescriptor_t transformer,
                                       cudnnSamplerType_t samplerType, cudnnDataType_t type,
                                       int rank, const int extents[]);
cudnnStatus_t cudnnSpatialTfGridGeneratorForward(cudnnHandle_t handle,
                                                 cudnnSpatialTransformerDescriptor_t transformer,
                                                 const void* theta, void* grid);
cudnnStatus_t cudnnSpatialTfGridGeneratorBackward(cudnnHandle_t handle,
                                                  cudnnSpatialTransformerDescriptor_t transformer,
                                                  const void* dgrid, void* dtheta);
cudnnStatus_t cudnnSpatialTfSamplerForward(cudnnHandle_t handle,
                                           cudnnSpatialTransformerDescriptor_t transformer,
                                           const void* alpha, cudnnTensorDescriptor_t xDescriptor,
                                           const void* x, const void* grid, const void* beta,
                                           cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t
cudnnSpatialTfSamplerBackward(cudnnHandle_t handle, cudnnSpatialTransformerDescriptor_t transformer,
                              const void* alpha, cudnnTensorDescriptor_t xDescriptor, const void* x,
                              const void* beta, cudnnTensorDescriptor_t dxDescriptor, void* dx,
                              const void* alphaDgrid, cudnnTensorDescriptor_t dyDescriptor,
                              const void* dy, const void* grid, const void* betaDgrid, void* dgrid);

CUDAWAY_C_END
