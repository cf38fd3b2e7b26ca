// cuDNN's dropout, recurrent networks and CTC loss.
#pragma once

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

// Dropout

typedef struct cudnnDropoutStruct* cudnnDropoutDescriptor_t;

cudnnStatus_t cudnnCreateDropoutDescriptor(cudnnDropoutDescriptor_t* dropout);
cudnnStatus_t cudnnDestroyDropoutDescriptor(cudnnDropoutDescriptor_t dropout);
cudnnStatus_t cudnnDropoutGetStatesSize(cudnnHandle_t handle, size_t* bytes);
cudnnStatus_t cudnnDropoutGetReserveSpaceSize(cudnnTensorDescriptor_t x, size_t* bytes);
cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float probability, void* states, size_t stateBytes,
                                        unsigned long long seed);
cudnnStatus_t cudnnRestoreDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                            float probability, void* states, size_t stateBytes,
                                            unsigned long long seed);
cudnnStatus_t cudnnGetDropoutDescriptor(cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle,
                                        float* probability, void** states,
                                        unsigned long long* seed);
cudnnStatus_t cudnnDropoutForward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                  cudnnTensorDescriptor_t xLayout, const void* x,
                                  cudnnTensorDescriptor_t yLayout, void* y, void* reserve,
                                  size_t reserveBytes);
cudnnStatus_t cudnnDropoutBackward(cudnnHandle_t handle, cudnnDropoutDescriptor_t dropout,
                                   cudnnTensorDescriptor_t dyLayout, const void* dy,
                                   cudnnTensorDescriptor_t dxLayout, void* dx, void* reserve,
                                   size_t reserveBytes);

// Recurrent networks

typedef struct cudnnRNNStruct* cudnnRNNDescriptor_t;
typedef struct cudnnRNNDataStruct* cudnnRNNDataDescriptor_t;

typedef enum {
  CUDNN_RNN_ALGO_STANDARD = 0,
  CUDNN_RNN_ALGO_PERSIST_STATIC = 1,
  CUDNN_RNN_ALGO_PERSIST_DYNAMIC = 2,
  CUDNN_RNN_ALGO_PERSIST_STATIC_SMALL_H = 3,
  CUDNN_RNN_ALGO_COUNT = 4
} cudnnRNNAlgo_t;

typedef enum { CUDNN_FWD_MODE_INFERENCE = 0, CUDNN_FWD_MODE_TRAINING = 1 } cudnnForwardMode_t;
typedef enum { CUDNN_WGRAD_MODE_ADD = 0, CUDNN_WGRAD_MODE_SET = 1 } cudnnWgradMode_t;
typedef enum {
  CUDNN_RNN_RELU = 0,
  CUDNN_RNN_TANH = 1,
  CUDNN_LSTM = 2,
  CUDNN_GRU = 3
} cudnnRNNMode_t;
typedef enum { CUDNN_UNIDIRECTIONAL = 0, CUDNN_BIDIRECTIONAL = 1 } cudnnDirectionMode_t;
typedef enum { CUDNN_LINEAR_INPUT = 0, CUDNN_SKIP_INPUT = 1 } cudnnRNNInputMode_t;
typedef enum { CUDNN_RNN_CLIP_NONE = 0, CUDNN_RNN_CLIP_MINMAX = 1 } cudnnRNNClipMode_t;

typedef enum {
  CUDNN_RNN_NO_BIAS = 0,
  CUDNN_RNN_SINGLE_INP_BIAS = 1,
  CUDNN_RNN_DOUBLE_BIAS = 2,
  CUDNN_RNN_SINGLE_REC_BIAS = 3
} cudnnRNNBiasMode_t;

typedef enum {
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED = 0,
  CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED = 1,
  CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED = 2
} cudnnRNNDataLayout_t;

#define CUDNN_RNN_PADDED_IO_DISABLED 0
#define CUDNN_RNN_PADDED_IO_ENABLED 1U

cudnnStatus_t cudnnCreateRNNDescriptor(cudnnRNNDescriptor_t* network);
cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t network);
cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNDescriptor_t network, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell, cudnnRNNBiasMode_t biases,
                                       cudnnDirectionMode_t directions, cudnnRNNInputMode_t input,
                                       cudnnDataType_t type, cudnnDataType_t arithmetic,
                                       cudnnMathType_t math, int32_t inputSize, int32_t hiddenSize,
                                       int32_t projectedSize, int32_t layers,
                                       cudnnDropoutDescriptor_t dropout, uint32_t flags);
cudnnStatus_t cudnnGetRNNDescriptor_v8(cudnnRNNDescriptor_t network, cudnnRNNAlgo_t* algorithm,
                                       cudnnRNNMode_t* cell, cudnnRNNBiasMode_t* biases,
                                       cudnnDirectionMode_t* directions, cudnnRNNInputMode_t* input,
                                       cudnnDataType_t* type, cudnnDataType_t* arithmetic,
                                       cudnnMathType_t* math, int32_t* inputSize,
                                       int32_t* hiddenSize, int32_t* projectedSize, int32_t* layers,
                                       cudnnDropoutDescriptor_t* dropout, uint32_t* flags);
cudnnStatus_t cudnnRNNSetClip_v8(cudnnRNNDescriptor_t network, cudnnRNNClipMode_t mode,
                                 cudnnNanPropagation_t nans, double lowest, double highest);
cudnnStatus_t cudnnRNNSetClip_v9(cudnnRNNDescriptor_t network, cudnnRNNClipMode_t mode,
                                 double lowest, double highest);
cudnnStatus_t cudnnRNNGetClip_v8(cudnnRNNDescriptor_t network, cudnnRNNClipMode_t* mode,
                                 cudnnNanPropagation_t* nans, double* lowest, double* highest);
cudnnStatus_t cudnnRNNGetClip_v9(cudnnRNNDescriptor_t network, cudnnRNNClipMode_t* mode,
                                 double* lowest, double* highest);
cudnnStatus_t cudnnBuildRNNDynamic(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                                   int batchSize);

cudnnStatus_t cudnnGetRNNWeightSpaceSize(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                                         size_t* bytes);
cudnnStatus_t cudnnGetRNNWeightParams(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                                      int32_t pseudoLayer, size_t weightBytes, const void* weights,
                                      int32_t part, cudnnTensorDescriptor_t matrixLayout,
                                      void** matrix, cudnnTensorDescriptor_t biasLayout,
                                      void** bias);

cudnnStatus_t cudnnCreateRNNDataDescriptor(cudnnRNNDataDescriptor_t* data);
cudnnStatus_t cudnnDestroyRNNDataDescriptor(cudnnRNNDataDescriptor_t data);
cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int steps, int batchSize,
                                        int width, const int lengths[], void* padding);
cudnnStatus_t cudnnGetRNNDataDescriptor(cudnnRNNDataDescriptor_t data, cudnnDataType_t* type,
                                        cudnnRNNDataLayout_t* layout, int* steps, int* batchSize,
                                        int* width, int capacity, int lengths[], void* padding);

cudnnStatus_t cudnnGetRNNTempSpaceSizes(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                                        cudnnForwardMode_t mode, cudnnRNNDataDescriptor_t x,
                                        size_t* workspaceBytes, size_t* reserveBytes);
cudnnStatus_t cudnnRNNForward(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                              cudnnForwardMode_t mode, const int32_t deviceLengths[],
                              cudnnRNNDataDescriptor_t xLayout, const void* x,
                              cudnnRNNDataDescriptor_t yLayout, void* y,
                              cudnnTensorDescriptor_t hLayout, const void* hx, void* hy,
                              cudnnTensorDescriptor_t cLayout, const void* cx, void* cy,
                              size_t weightBytes, const void* weights, size_t workspaceBytes,
                              void* workspace, size_t reserveBytes, void* reserve);
cudnnStatus_t
cudnnRNNBackwardData_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                        const int32_t deviceLengths[], cudnnRNNDataDescriptor_t yLayout,
                        const void* y, const void* dy, cudnnRNNDataDescriptor_t xLayout, void* dx,
                        cudnnTensorDescriptor_t hLayout, const void* hx, const void* dhy, void* dhx,
                        cudnnTensorDescriptor_t cLayout, const void* cx, const void* dcy, void* dcx,
                        size_t weightBytes, const void* weights, size_t workspaceBytes,
                        void* workspace, size_t reserveBytes, void* reserve);
cudnnStatus_t cudnnRNNBackwardWeights_v8(cudnnHandle_t handle, cudnnRNNDescriptor_t network,
                                         cudnnWgradMode_t mode, const int32_t deviceLengths[],
                                         cudnnRNNDataDescriptor_t xLayout, const void* x,
                                         cudnnTensorDescriptor_t hLayout, const void* hx,
                                         cudnnRNNDataDescriptor_t yLayout, const void* y,
                                         size_t weightBytes, void* gradients, size_t workspaceBytes,
                                         void* workspace, size_t reserveBytes, void* reserve);

// CTC loss

typedef struct cudnnCTCLossStruct* cudnnCTCLossDescriptor_t;

typedef enum {
  CUDNN_CTC_LOSS_ALGO_DETERMINISTIC = 0,
  CUDNN_CTC_LOSS_ALGO_NON_DETERMINISTIC = 1
} cudnnCTCLossAlgo_t;

typedef enum {
  CUDNN_LOSS_NORMALIZATION_NONE = 0,
  CUDNN_LOSS_NORMALIZATION_SOFTMAX = 1
} cudnnLossNormalizationMode_t;

typedef enum {
  CUDNN_CTC_ZERO_OOB_GRADIENTS = 0,
  CUDNN_CTC_SKIP_OOB_GRADIENTS = 1
} cudnnCTCGradMode_t;

cudnnStatus_t cudnnCreateCTCLossDescriptor(cudnnCTCLossDescriptor_t* loss);
cudnnStatus_t cudnnDestroyCTCLossDescriptor(cudnnCTCLossDescriptor_t loss);
cudnnStatus_t cudnnSetCTCLossDescriptor(cudnnCTCLossDescriptor_t loss, cudnnDataType_t type);
cudnnStatus_t cudnnSetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t loss, cudnnDataType_t type,
                                          cudnnLossNormalizationMode_t normalization,
                                          cudnnNanPropagation_t gradients);
cudnnStatus_t cudnnSetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t loss, cudnnDataType_t type,
                                           cudnnLossNormalizationMode_t normalization,
                                           cudnnNanPropagation_t gradients, int longestLabel);
cudnnStatus_t cudnnSetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t loss, cudnnDataType_t type,
                                           cudnnLossNormalizationMode_t normalization,
                                           cudnnCTCGradMode_t gradients, int longestLabel);
cudnnStatus_t cudnnGetCTCLossDescriptor(cudnnCTCLossDescriptor_t loss, cudnnDataType_t* type);
cudnnStatus_t cudnnGetCTCLossDescriptorEx(cudnnCTCLossDescriptor_t loss, cudnnDataType_t* type,
                                          cudnnLossNormalizationMode_t* normalization,
                                          cudnnNanPropagation_t* gradients);
cudnnStatus_t cudnnGetCTCLossDescriptor_v8(cudnnCTCLossDescriptor_t loss, cudnnDataType_t* type,
                                           cudnnLossNormalizationMode_t* normalization,
                                           cudnnNanPropagation_t* gradients, int* longestLabel);
cudnnStatus_t cudnnGetCTCLossDescriptor_v9(cudnnCTCLossDescriptor_t loss, cudnnDataType_t* type,
                                           cudnnLossNormalizationMode_t* normalization,
                                           cudnnCTCGradMode_t* gradients, int* longestLabel);

// The labels and lengths are in host memory.
cudnnStatus_t cudnnGetCTCLossWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t scores,
                                           cudnnTensorDescriptor_t gradients, const int* labels,
                                           const int* labelLengths, const int* inputLengths,
                                           cudnnCTCLossAlgo_t algorithm,
                                           cudnnCTCLossDescriptor_t loss, size_t* bytes);
cudnnStatus_t cudnnCTCLoss(cudnnHandle_t handle, cudnnTensorDescriptor_t scoreLayout,
                           const void* scores, const int labels[], const int labelLengths[],
                           const int inputLengths[], void* costs,
                           cudnnTensorDescriptor_t gradientLayout, void* gradients,
                           cudnnCTCLossAlgo_t algorithm, cudnnCTCLossDescriptor_t loss,
                           void* workspace, size_t workspaceBytes);

// The labels and lengths are in device memory.
cudnnStatus_t cudnnGetCTCLossWorkspaceSize_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                                              cudnnCTCLossDescriptor_t loss,
                                              cudnnTensorDescriptor_t scores,
                                              cudnnTensorDescriptor_t gradients, size_t* bytes);
cudnnStatus_t cudnnCTCLoss_v8(cudnnHandle_t handle, cudnnCTCLossAlgo_t algorithm,
                              cudnnCTCLossDescriptor_t loss, cudnnTensorDescriptor_t scoreLayout,
                              const void* scores, const int labels[], const int labelLengths[],
                              const int inputLengths[], void* costs,
                              cudnnTensorDescriptor_t gradientLayout, void* gradients,
                              size_t workspaceBytes, void* workspace);

#ifdef __cplusplus
}
#endif
