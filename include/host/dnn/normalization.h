// cuDNN's batch, local response and divisive normalization.
#pragma once

#include "types.h"

#define CUDNN_BN_MIN_EPSILON 0.0
#define CUDNN_LRN_MIN_N 1
#define CUDNN_LRN_MAX_N 16
#define CUDNN_LRN_MIN_K 1e-5
#define CUDNN_LRN_MIN_BETA 0.01

typedef struct cudnnLRNStruct* cudnnLRNDescriptor_t;

typedef enum {
  CUDNN_LRN_CROSS_CHANNEL_DIM1,
} cudnnLRNMode_t;

typedef enum {
  CUDNN_DIVNORM_PRECOMPUTED_MEANS,
} cudnnDivNormMode_t;

typedef enum {
  CUDNN_BATCHNORM_PER_ACTIVATION,
  CUDNN_BATCHNORM_SPATIAL,
  CUDNN_BATCHNORM_SPATIAL_PERSISTENT,
} cudnnBatchNormMode_t;

typedef enum {
  CUDNN_BATCHNORM_OPS_BN,
  CUDNN_BATCHNORM_OPS_BN_ACTIVATION,
  CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION,
} cudnnBatchNormOps_t;

typedef enum {
  CUDNN_NORM_PER_ACTIVATION,
  CUDNN_NORM_PER_CHANNEL,
} cudnnNormMode_t;

typedef enum {
  CUDNN_NORM_OPS_NORM,
  CUDNN_NORM_OPS_NORM_ACTIVATION,
  CUDNN_NORM_OPS_NORM_ADD_ACTIVATION,
} cudnnNormOps_t;

typedef enum {
  CUDNN_NORM_ALGO_STANDARD,
  CUDNN_NORM_ALGO_PERSIST,
} cudnnNormAlgo_t;

CUDAWAY_C_BEGIN

cudnnStatus_t cudnnCreateLRNDescriptor(cudnnLRNDescriptor_t* window);
cudnnStatus_t cudnnDestroyLRNDescriptor(cudnnLRNDescriptor_t window);
cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t window, unsigned width, double alpha,
                                    double beta, double offset);
cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t window, unsigned* width, double* alpha,
                                    double* beta, double* offset);
cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t window,
                                          cudnnLRNMode_t mode, const void* alpha,
                                          cudnnTensorDescriptor_t xDescriptor, const void* x,
                                          const void* beta, cudnnTensorDescriptor_t yDescriptor,
                                          void* y);
cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t window,
                                           cudnnLRNMode_t mode, const void* alpha,
                                           cudnnTensorDescriptor_t yDescriptor, const void* y,
                                           cudnnTensorDescriptor_t dyDescriptor, const void* dy,
                                           cudnnTensorDescriptor_t xDescriptor, const void* x,
                                           const void* beta, cudnnTensorDescriptor_t dxDescriptor,
                                           void* dx);
cudnnStatus_t cudnnDivisiveNormalizationForward(cudnnHandle_t handle, cudnnLRNDescriptor_t window,
                                                cudnnDivNormMode_t mode, const void* alpha,
                                                cudnnTensorDescriptor_t xDescriptor, const void* x,
                                                const void* means, void* temp, void* temp2,
                                                const void* beta,
                                                cudnnTensorDescriptor_t yDescriptor, void* y);
cudnnStatus_t cudnnDivisiveNormalizationBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t window,
                                                 cudnnDivNormMode_t mode, const void* alpha,
                                                 cudnnTensorDescriptor_t xDescriptor, const void* x,
                                                 const void* means, const void* dy, void* temp,
                                                 void* temp2, const void* beta,
                                                 cudnnTensorDescriptor_t dXdMeansDescriptor,
                                                 void* dx, void* dMeans);

cudnnStatus_t cudnnDeriveBNTensorDescriptor(cudnnTensorDescriptor_t derivedBnDescriptor,
                                            cudnnTensorDescriptor_t xDescriptor,
                                            cudnnBatchNormMode_t mode);
cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t xDescriptor, const void* x, cudnnTensorDescriptor_t yDescriptor,
    void* y, cudnnTensorDescriptor_t parameters, const void* scale, const void* bias,
    const void* mean, const void* variance, double epsilon);
cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    cudnnTensorDescriptor_t xDescriptor, const void* x, cudnnTensorDescriptor_t yDescriptor,
    void* y, cudnnTensorDescriptor_t parameters, const void* scale, const void* bias,
    double momentum, void* runningMean, void* runningVariance, double epsilon, void* savedMean,
    void* savedInverseDeviation);
cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, const void* alpha,
    const void* beta, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnTensorDescriptor_t zDescriptor, const void* z, cudnnTensorDescriptor_t yDescriptor,
    void* y, cudnnTensorDescriptor_t parameters, const void* scale, const void* bias,
    double momentum, void* runningMean, void* runningVariance, double epsilon, void* savedMean,
    void* savedInverseDeviation, cudnnActivationDescriptor_t activation, void* workspace,
    size_t workspaceBytes, void* reserve, size_t reserveBytes);
cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void* alpha, const void* beta,
    const void* parameterAlpha, const void* parameterBeta, cudnnTensorDescriptor_t xDescriptor,
    const void* x, cudnnTensorDescriptor_t dyDescriptor, const void* dy,
    cudnnTensorDescriptor_t dxDescriptor, void* dx, cudnnTensorDescriptor_t parameters,
    const void* scale, void* dScale, void* dBias, double epsilon, const void* savedMean,
    const void* savedInverseDeviation);
cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, const void* alpha,
    const void* beta, const void* parameterAlpha, const void* parameterBeta,
    cudnnTensorDescriptor_t xDescriptor, const void* x, cudnnTensorDescriptor_t yDescriptor,
    const void* y, cudnnTensorDescriptor_t dyDescriptor, const void* dy,
    cudnnTensorDescriptor_t dzDescriptor, void* dz, cudnnTensorDescriptor_t dxDescriptor, void* dx,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias, void* dScale,
    void* dBias, double epsilon, const void* savedMean, const void* savedInverseDeviation,
    cudnnActivationDescriptor_t activation, void* workspace, size_t workspaceBytes, void* reserve,
    size_t reserveBytes);
cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t zDescriptor,
    cudnnTensorDescriptor_t yDescriptor, cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, size_t* bytes);
cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t yDescriptor,
    cudnnTensorDescriptor_t dyDescriptor, cudnnTensorDescriptor_t dzDescriptor,
    cudnnTensorDescriptor_t dxDescriptor, cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, size_t* bytes);
cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t xDescriptor, size_t* bytes);
cudnnStatus_t
cudnnDeriveNormTensorDescriptor(cudnnTensorDescriptor_t derivedNormScaleBiasDescriptor,
                                cudnnTensorDescriptor_t derivedNormMeanVarDescriptor,
                                cudnnTensorDescriptor_t xDescriptor, cudnnNormMode_t mode,
                                int groups);
cudnnStatus_t cudnnNormalizationForwardInference(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    const void* alpha, const void* beta, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias,
    cudnnTensorDescriptor_t statistics, const void* mean, const void* variance,
    cudnnTensorDescriptor_t zDescriptor, const void* z, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t yDescriptor, void* y, double epsilon, int groups);
cudnnStatus_t cudnnNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    const void* alpha, const void* beta, cudnnTensorDescriptor_t xDescriptor, const void* x,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias, double momentum,
    cudnnTensorDescriptor_t statistics, void* runningMean, void* runningVariance, double epsilon,
    void* savedMean, void* savedInverseDeviation, cudnnActivationDescriptor_t activation,
    cudnnTensorDescriptor_t zDescriptor, const void* z, cudnnTensorDescriptor_t yDescriptor,
    void* y, void* workspace, size_t workspaceBytes, void* reserve, size_t reserveBytes,
    int groups);
cudnnStatus_t cudnnNormalizationBackward(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    const void* alpha, const void* beta, const void* parameterAlpha, const void* parameterBeta,
    cudnnTensorDescriptor_t xDescriptor, const void* x, cudnnTensorDescriptor_t yDescriptor,
    const void* y, cudnnTensorDescriptor_t dyDescriptor, const void* dy,
    cudnnTensorDescriptor_t dzDescriptor, void* dz, cudnnTensorDescriptor_t dxDescriptor, void* dx,
    cudnnTensorDescriptor_t parameters, const void* scale, const void* bias, void* dScale,
    void* dBias, double epsilon, cudnnTensorDescriptor_t statistics, const void* savedMean,
    const void* savedInverseDeviation, cudnnActivationDescriptor_t activation, void* workspace,
    size_t workspaceBytes, void* reserve, size_t reserveBytes, int groups);
cudnnStatus_t cudnnGetNormalizationForwardTrainingWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t zDescriptor,
    cudnnTensorDescriptor_t yDescriptor, cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t statistics, size_t* bytes,
    int groups);
cudnnStatus_t cudnnGetNormalizationBackwardWorkspaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    cudnnTensorDescriptor_t xDescriptor, cudnnTensorDescriptor_t yDescriptor,
    cudnnTensorDescriptor_t dyDescriptor, cudnnTensorDescriptor_t dzDescriptor,
    cudnnTensorDescriptor_t dxDescriptor, cudnnTensorDescriptor_t parameters,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t statistics, size_t* bytes,
    int groups);
cudnnStatus_t cudnnGetNormalizationTrainingReserveSpaceSize(
    cudnnHandle_t handle, cudnnNormMode_t mode, cudnnNormOps_t fusion, cudnnNormAlgo_t algorithm,
    cudnnActivationDescriptor_t activation, cudnnTensorDescriptor_t xDescriptor, size_t* bytes,
    int groups);

CUDAWAY_C_END
