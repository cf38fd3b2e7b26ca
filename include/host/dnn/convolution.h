// cuDNN's convolutions.
#pragma once

#include "types.h"

typedef struct cudnnConvolutionStruct* cudnnConvolutionDescriptor_t;

typedef enum {
  CUDNN_DEFAULT_REORDER,
  CUDNN_NO_REORDER,
} cudnnReorderType_t;

typedef enum {
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_DIRECT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_FWD_ALGO_COUNT,
} cudnnConvolutionFwdAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_1,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
} cudnnConvolutionBwdDataAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD_NONFUSED,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT,
} cudnnConvolutionBwdFilterAlgo_t;

#define CUDAWAY_PERFORMANCE_OF(algorithms)                                                         \
  typedef struct algorithms##PerfStruct {                                                          \
    algorithms##_t algo;                                                                           \
    cudnnStatus_t status;                                                                          \
    float time;                                                                                    \
    size_t memory;                                                                                 \
    cudnnDeterminism_t determinism;                                                                \
    cudnnMathType_t mathType;                                                                      \
    int reserved[3];                                                                               \
  } algorithms##Perf_t

CUDAWAY_PERFORMANCE_OF(cudnnConvolutionFwdAlgo);
CUDAWAY_PERFORMANCE_OF(cudnnConvolutionBwdDataAlgo);
CUDAWAY_PERFORMANCE_OF(cudnnConvolutionBwdFilterAlgo);
#undef CUDAWAY_PERFORMANCE_OF

CUDAWAY_C_BEGIN

cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t* convolution);
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution);
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int paddingH, int paddingW, int strideH, int strideW,
                                              int dilationH, int dilationW,
                                              cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType);
cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int* paddingH, int* paddingW, int* strideH,
                                              int* strideW, int* dilationH, int* dilationW,
                                              cudnnConvolutionMode_t* mode,
                                              cudnnDataType_t* computeType);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int paddings[], const int strides[],
                                              const int dilations[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t computeType);
cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int capacity, int* rank, int paddings[],
                                              int strides[], int dilations[],
                                              cudnnConvolutionMode_t* mode,
                                              cudnnDataType_t* computeType);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups);
cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int* groups);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t math);
cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t* math);
cudnnStatus_t cudnnSetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t reorder);
cudnnStatus_t cudnnGetConvolutionReorderType(cudnnConvolutionDescriptor_t convolution,
                                             cudnnReorderType_t* reorder);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t xDescriptor,
                                                    cudnnFilterDescriptor_t wDescriptor, int* n,
                                                    int* c, int* h, int* w);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    cudnnTensorDescriptor_t xDescriptor,
                                                    cudnnFilterDescriptor_t wDescriptor, int rank,
                                                    int extents[]);

cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnFilterDescriptor_t wDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDescriptor, int capacity,
    int* count, cudnnConvolutionFwdAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnFilterDescriptor_t wDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDescriptor, int capacity,
    int* count, cudnnConvolutionFwdAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnFilterDescriptor_t wDescriptor, const void* w, cudnnConvolutionDescriptor_t convolution,
    cudnnTensorDescriptor_t yDescriptor, void* y, int capacity, int* count,
    cudnnConvolutionFwdAlgoPerf_t* results, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnFilterDescriptor_t wDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t yDescriptor,
    cudnnConvolutionFwdAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t xDescriptor, const void* x,
                                      cudnnFilterDescriptor_t wDescriptor, const void* w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* workspace,
                                      size_t workspaceBytes, const void* beta,
                                      cudnnTensorDescriptor_t yDescriptor, void* y);

cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDescriptor, int capacity,
    int* count, cudnnConvolutionBwdDataAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDescriptor, int capacity,
    int* count, cudnnConvolutionBwdDataAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDescriptor, const void* w,
    cudnnTensorDescriptor_t dyDescriptor, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnTensorDescriptor_t dxDescriptor, void* dx, int capacity, int* count,
    cudnnConvolutionBwdDataAlgoPerf_t* results, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t handle, cudnnFilterDescriptor_t wDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t dxDescriptor,
    cudnnConvolutionBwdDataAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t wDescriptor, const void* w,
                                           cudnnTensorDescriptor_t dyDescriptor, const void* dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* workspace,
                                           size_t workspaceBytes, const void* beta,
                                           cudnnTensorDescriptor_t dxDescriptor, void* dx);

cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int* count);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDescriptor, int capacity,
    int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDescriptor, int capacity,
    int* count, cudnnConvolutionBwdFilterAlgoPerf_t* results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnTensorDescriptor_t dyDescriptor, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnFilterDescriptor_t dwDescriptor, void* dw, int capacity, int* count,
    cudnnConvolutionBwdFilterAlgoPerf_t* results, void* workspace, size_t workspaceBytes);
cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t dyDescriptor,
    cudnnConvolutionDescriptor_t convolution, cudnnFilterDescriptor_t dwDescriptor,
    cudnnConvolutionBwdFilterAlgo_t algorithm, size_t* bytes);
cudnnStatus_t cudnnConvolutionBackwardFilter(
    cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnTensorDescriptor_t dyDescriptor, const void* dy, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionBwdFilterAlgo_t algorithm, void* workspace, size_t workspaceBytes,
    const void* beta, cudnnFilterDescriptor_t dwDescriptor, void* dw);

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void* alpha, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnFilterDescriptor_t wDescriptor, const void* w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void* workspace, size_t workspaceBytes, const void* beta,
    cudnnTensorDescriptor_t zDescriptor, const void* z, cudnnTensorDescriptor_t biasDescriptor,
    const void* bias, cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t yDescriptor,
    void* y);
cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void* alpha,
                                           cudnnTensorDescriptor_t dyDescriptor, const void* dy,
                                           const void* beta, cudnnTensorDescriptor_t dbDescriptor,
                                           void* db);
cudnnStatus_t cudnnIm2Col(cudnnHandle_t handle, cudnnTensorDescriptor_t xDescriptor, const void* x,
                          cudnnFilterDescriptor_t wDescriptor,
                          cudnnConvolutionDescriptor_t convolution, void* matrix);

cudnnStatus_t cudnnReorderFilterAndBias(cudnnHandle_t handle, cudnnFilterDescriptor_t descriptor,
                                        cudnnReorderType_t reordering, const void* filter,
                                        void* reorderedFilter, int hasBias, const void* bias,
                                        void* reorderedBias);

CUDAWAY_C_END
