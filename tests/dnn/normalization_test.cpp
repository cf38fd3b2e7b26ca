// Batch normalization, against the formulas of Ioffe and Szegedy.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr double epsilon = 0x1p-10;
constexpr double momentum = 0.25;

/// One layer's tensors. Each function puts its expected results in their `values`.
struct Layer {
  Layer(const Storage& storage, const Axes& extents, cudnnBatchNormMode_t mode)
      : type(storage.type), layout(storage.layout), mode(mode), x(type, extents, layout) {}

  [[nodiscard]] Tensor image() const { return {type, x.extents, layout}; }
  [[nodiscard]] Tensor parameter() const {
    Axes extents = x.extents;
    extents[0] = 1;
    if (mode != CUDNN_BATCHNORM_PER_ACTIVATION)
      std::fill(extents.begin() + 2, extents.end(), 1);
    const Tensor tensor(type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT, extents);
    EXPECT_EQ(cudnnDeriveBNTensorDescriptor(tensor.descriptor, x.descriptor, mode),
              CUDNN_STATUS_SUCCESS);
    return tensor;
  }
  [[nodiscard]] double count() const {
    return static_cast<double>(x.values.size()) / static_cast<double>(scale.values.size());
  }
  [[nodiscard]] Tensor meanOf(const std::function<double(const Axes&)>& term) const {
    Tensor sums = scale;
    std::ranges::fill(sums.values, 0);
    forPositions(x.extents, [&](const Axes& at) { sums[at] += term(at); });
    sums.expect([&](const Axes& at) { return sums[at] / count(); });
    return sums;
  }
  [[nodiscard]] double standardized(const Axes& at) const {
    return (x[at] - mean[at]) * inverse[at];
  }
  [[nodiscard]] double output(const Axes& at) const {
    return standardized(at) * scale[at] + bias[at];
  }

  void expectStatistics() {
    mean.values = meanOf([&](const Axes& at) { return x[at]; }).values;
    const Tensor variance = meanOf([&](const Axes& at) { return std::pow(x[at] - mean[at], 2); });
    inverse.expect([&](const Axes& at) { return 1 / std::sqrt(variance[at] + epsilon); });
    runningMean.expect([&](const Axes& at) { return mean[at]; }, momentum, 1 - momentum);
    runningVariance.expect([&](const Axes& at) { return variance[at] * count() / (count() - 1); },
                           momentum, 1 - momentum);
  }

  void checkGradients(const Tensor& passed, double alpha, double beta) {
    const Tensor plain = meanOf([&](const Axes& at) { return passed[at]; });
    const Tensor weighted = meanOf([&](const Axes& at) { return passed[at] * standardized(at); });
    dBias.expect([&](const Axes& at) { return plain[at] * count(); }, alpha, beta);
    dScale.expect([&](const Axes& at) { return weighted[at] * count(); }, alpha, beta);
    dx.expect(
        [&](const Axes& at) {
          return scale[at] * inverse[at] *
                 (passed[at] - plain[at] - standardized(at) * weighted[at]);
        },
        alpha, beta);
    for (const Tensor* gradient : {&dx, &dScale, &dBias})
      EXPECT_TRUE(gradient->matches(64));
  }

  void train() {
    ASSERT_OK(cudnnBatchNormalizationForwardTraining(
        dnnHandle(), mode, Factor(type, 2), Factor(type, 0.5), BOTH_OF(x), BOTH_OF(y),
        BOTH_OF(scale), bias.data(), momentum, runningMean.data(), runningVariance.data(), epsilon,
        mean.data(), inverse.data()));
    expectStatistics();
    y.expect([&](const Axes& at) { return output(at); }, 2, 0.5);
  }

  cudnnDataType_t type;
  Layout layout;
  cudnnBatchNormMode_t mode;
  Tensor x;
  Tensor y = image();
  Tensor dy = image();
  Tensor dx = image();
  Tensor scale = parameter();
  Tensor bias = parameter();
  Tensor mean = parameter();
  Tensor inverse = parameter();
  Tensor runningMean = parameter();
  Tensor runningVariance = parameter();
  Tensor dScale = parameter();
  Tensor dBias = parameter();
};

void forLayers(const std::function<void(Layer)>& check) {
  for (const Storage& storage : storages)
    check({storage, {3, 18, 5, 7}, CUDNN_BATCHNORM_SPATIAL});
  check({storages[0], {9, 3, 2, 7}, CUDNN_BATCHNORM_PER_ACTIVATION});
  check({storages[0], {1, 2, 3, 20, 21}, CUDNN_BATCHNORM_SPATIAL});
  check({storages[1], {2, 4, 9, 9}, CUDNN_BATCHNORM_SPATIAL_PERSISTENT});
}

TEST(BatchNormalization, InferenceUsesTheGivenStatistics) {
  forLayers([](Layer layer) {
    Tensor& variance = layer.runningVariance;
    variance.transform([](double value) { return value + 1.5; });
    ASSERT_OK(cudnnBatchNormalizationForwardInference(
        dnnHandle(), layer.mode, Factor(layer.type, 1), Factor(layer.type, 0), BOTH_OF(layer.x),
        BOTH_OF(layer.y), BOTH_OF(layer.scale), layer.bias.data(), layer.mean.data(),
        variance.data(), epsilon));
    layer.inverse.expect([&](const Axes& at) { return 1 / std::sqrt(variance[at] + epsilon); });
    layer.y.expect([&](const Axes& at) { return layer.output(at); });
    EXPECT_TRUE(layer.y.matches());
  });
}

TEST(BatchNormalization, TrainingMeasuresSavesAndAverages) {
  forLayers([](Layer layer) {
    layer.train();
    for (const Tensor* result :
         {&layer.y, &layer.mean, &layer.inverse, &layer.runningMean, &layer.runningVariance})
      EXPECT_TRUE(result->matches(32));
  });
}

TEST(BatchNormalization, GradientsAreTheSameWithAndWithoutSavedStatistics) {
  for (const bool areSaved : {true, false})
    forLayers([&](Layer layer) {
      layer.train();
      const Factor alpha(layer.type, 2);
      const Factor beta(layer.type, 0.5);
      ASSERT_OK(cudnnBatchNormalizationBackward(
          dnnHandle(), layer.mode, alpha, beta, alpha, beta, BOTH_OF(layer.x), BOTH_OF(layer.dy),
          BOTH_OF(layer.dx), BOTH_OF(layer.scale), layer.dScale.data(), layer.dBias.data(), epsilon,
          areSaved ? layer.mean.data() : nullptr, areSaved ? layer.inverse.data() : nullptr));
      layer.checkGradients(layer.dy, 2, 0.5);
    });
}

TEST(BatchNormalization, ALargeMeanDoesNotSwampTheVariance) {
  Layer layer(storages[0], {4, 2, 16, 16}, CUDNN_BATCHNORM_SPATIAL);
  layer.x.transform([](double value) { return value + 4096; });
  layer.train();
  // The inputs are multiples of 2^-12, which is 4096 roundings. Their squares lose the variance.
  EXPECT_TRUE(layer.inverse.matches(4096));
}

TEST(BatchNormalization, AnAdditionAndAReluAreFused) {
  for (const auto fusion :
       {CUDNN_BATCHNORM_OPS_BN_ACTIVATION, CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION}) {
    const bool adds = fusion == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
    Layer layer({CUDNN_DATA_HALF, Layout::ChannelsLast}, {2, 8, 4, 5},
                CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    const DESCRIPTOR(Activation) relu;
    ASSERT_OK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN, 0));
    const Tensor z = layer.image();
    Tensor dz = layer.image();
    std::size_t bytes[3] = {};
    ASSERT_OK(cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
        dnnHandle(), layer.mode, fusion, z.descriptor, z.descriptor, z.descriptor,
        layer.scale.descriptor, relu, &bytes[0]));
    ASSERT_OK(cudnnGetBatchNormalizationBackwardExWorkspaceSize(
        dnnHandle(), layer.mode, fusion, z.descriptor, z.descriptor, z.descriptor, z.descriptor,
        z.descriptor, layer.scale.descriptor, relu, &bytes[1]));
    ASSERT_OK(cudnnGetBatchNormalizationTrainingExReserveSpaceSize(dnnHandle(), layer.mode, fusion,
                                                                   relu, z.descriptor, &bytes[2]));
    const Array workspace(CUDA_R_8I, std::max(bytes[0], bytes[1]));
    const Array reserve(CUDA_R_8I, bytes[2]);
    const Factor one(layer.type, 1);
    const Factor zero(layer.type, 0);

    ASSERT_OK(cudnnBatchNormalizationForwardTrainingEx(
        dnnHandle(), layer.mode, fusion, one, zero, BOTH_OF(layer.x), BOTH_OF(z), BOTH_OF(layer.y),
        BOTH_OF(layer.scale), layer.bias.data(), momentum, nullptr, nullptr, epsilon,
        layer.mean.data(), layer.inverse.data(), relu, workspace, bytes[0], reserve, bytes[2]));
    layer.expectStatistics();
    layer.y.expect(
        [&](const Axes& at) { return std::max(layer.output(at) + (adds ? z[at] : 0), 0.0); });
    EXPECT_TRUE(layer.y.matches());

    ASSERT_OK(cudnnBatchNormalizationBackwardEx(
        dnnHandle(), layer.mode, fusion, one, zero, one, zero, BOTH_OF(layer.x), layer.y.descriptor,
        adds ? layer.y.data() : nullptr, BOTH_OF(layer.dy), BOTH_OF(dz), BOTH_OF(layer.dx),
        BOTH_OF(layer.scale), layer.bias.data(), layer.dScale.data(), layer.dBias.data(), epsilon,
        layer.mean.data(), layer.inverse.data(), relu, workspace, bytes[1], reserve, bytes[2]));
    dz.expect([&](const Axes& at) { return layer.y[at] > 0 ? layer.dy[at] : 0; });
    layer.checkGradients(dz, 1, 0);
    EXPECT_TRUE(!adds || dz.matches());
  }
}

TEST(BatchNormalization, TheGeneralFunctionsAgree) {
  Layer layer(storages[0], {2, 3, 4, 5}, CUDNN_BATCHNORM_SPATIAL);
  constexpr auto mode = CUDNN_NORM_PER_CHANNEL;
  constexpr auto algorithm = CUDNN_NORM_ALGO_STANDARD;
  const Factor one(layer.type, 1);
  const Factor zero(layer.type, 0);
  const Array spare(CUDA_R_8I, 1 << 12);
  ASSERT_OK(cudnnDeriveNormTensorDescriptor(layer.scale.descriptor, layer.mean.descriptor,
                                            layer.x.descriptor, mode, 1));
  ASSERT_OK(cudnnNormalizationForwardTraining(
      dnnHandle(), mode, CUDNN_NORM_OPS_NORM, algorithm, one, zero, BOTH_OF(layer.x),
      BOTH_OF(layer.scale), layer.bias.data(), momentum, BOTH_OF(layer.runningMean),
      layer.runningVariance.data(), epsilon, layer.mean.data(), layer.inverse.data(), nullptr,
      nullptr, nullptr, BOTH_OF(layer.y), spare, spare.values.size(), nullptr, 0, 1));
  layer.expectStatistics();
  layer.y.expect([&](const Axes& at) { return layer.output(at); });
  EXPECT_TRUE(layer.y.matches(32));
  EXPECT_TRUE(layer.runningVariance.matches(32));
  ASSERT_OK(cudnnNormalizationBackward(
      dnnHandle(), mode, CUDNN_NORM_OPS_NORM, algorithm, one, zero, one, zero, BOTH_OF(layer.x),
      nullptr, nullptr, BOTH_OF(layer.dy), nullptr, nullptr, BOTH_OF(layer.dx),
      BOTH_OF(layer.scale), layer.bias.data(), layer.dScale.data(), layer.dBias.data(), epsilon,
      BOTH_OF(layer.mean), layer.inverse.data(), nullptr, spare, spare.values.size(), nullptr, 0,
      1));
  layer.checkGradients(layer.dy, 1, 0);
}

TEST(BatchNormalization, TrainingCanBeCapturedAndReplayed) {
  Layer layer(storages[0], {2, 3, 6, 6}, CUDNN_BATCHNORM_SPATIAL);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_OK(cudnnSetStream(dnnHandle(), cudaStreamPerThread));
  EXPECT_EQ(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal), cudaSuccess);
  layer.train();
  EXPECT_EQ(cudaStreamEndCapture(cudaStreamPerThread, &graph), cudaSuccess);
  ASSERT_OK(cudnnSetStream(dnnHandle(), nullptr));
  ASSERT_OK(cudaGraphInstantiate(&executable, graph, 0));
  ASSERT_OK(cudaGraphLaunch(executable, nullptr));
  ASSERT_OK(cudaGraphLaunch(executable, nullptr));
  layer.expectStatistics();
  EXPECT_TRUE(layer.runningVariance.matches(32));
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

TEST(BatchNormalization, BadArgumentsAreRefused) {
  const Layer layer(storages[0], {2, 3, 4, 5}, CUDNN_BATCHNORM_SPATIAL);
  const auto statusOf = [&](cudnnBatchNormMode_t mode, double offset, void* savedMean) {
    return cudnnBatchNormalizationForwardTraining(
        dnnHandle(), mode, Factor(layer.type, 1), Factor(layer.type, 0), BOTH_OF(layer.x),
        BOTH_OF(layer.y), BOTH_OF(layer.scale), layer.bias.data(), 1, nullptr, nullptr, offset,
        savedMean, nullptr);
  };
  EXPECT_EQ(statusOf(CUDNN_BATCHNORM_PER_ACTIVATION, 0, nullptr), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf(layer.mode, -1, nullptr), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf(layer.mode, 0, layer.mean.data()), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf(layer.mode, 0, nullptr), CUDNN_STATUS_SUCCESS);
}

} // namespace
} // namespace cudaway::tests
