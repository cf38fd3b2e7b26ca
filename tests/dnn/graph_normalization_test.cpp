#include "dnn/graphs.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr double epsilon = 0.0625;
constexpr double momentum = 0.25;
/// NVIDIA's kernels take an approximate reciprocal square root.
constexpr double slack = 64;

struct Kind {
  const char* name;
  cudnnBackendNormMode_t mode;
  Axes statistics;
  Axes parameters;
};

Axes images() {
  return {4, 8, 2, 4};
}

Axes channels() {
  return {1, 8, 1, 1};
}

std::vector<Kind> kinds() {
  return {{"Batch", CUDNN_BATCH_NORM, channels(), channels()},
          {"Instance", CUDNN_INSTANCE_NORM, {4, 8, 1, 1}, channels()},
          {"Layer", CUDNN_LAYER_NORM, {4, 1, 1, 1}, {1, 8, 2, 4}},
          {"Rms", CUDNN_RMS_NORM, {4, 1, 1, 1}, {1, 8, 2, 4}}};
}

Tensor floats(const Axes& extents) {
  return {CUDNN_DATA_FLOAT, extents, Layout::ChannelsLast};
}

Tensor halves() {
  return {CUDNN_DATA_HALF, images(), Layout::ChannelsLast};
}

/// Of `term` over the images, along the axes where `extents` has a 1.
Tensor sumsOf(const Axes& extents, const std::function<double(const Axes&)>& term) {
  Tensor sums = floats(extents);
  std::ranges::fill(sums.values, 0);
  forPositions(images(), [&](const Axes& at) { sums[at] += term(at); });
  return sums;
}

/// Each result's values are what the definition gives. Its memory is still random.
struct Normalized {
  explicit Normalized(const Kind& kind) : kind(kind) {
    inverseDeviation.expect([&](const Axes& at) { return 1 / std::sqrt(variance[at] + epsilon); });
    y.expect([&](const Axes& at) { return standard(at) * scale[at] + bias[at]; });
    const Tensor drift = sumsOf(kind.statistics, [&](const Axes& at) {
      return isCentred ? dy[at] * scale[at] / count : 0;
    });
    const Tensor stretch = sumsOf(
        kind.statistics, [&](const Axes& at) { return dy[at] * scale[at] * standard(at) / count; });
    dx.expect([&](const Axes& at) {
      return (dy[at] * scale[at] - drift[at] - standard(at) * stretch[at]) * inverseDeviation[at];
    });
    dScale = sumsOf(kind.parameters, [&](const Axes& at) { return dy[at] * standard(at); });
    nextMean.expect(
        [&](const Axes& at) { return std::lerp(previousMean[at], mean[at], momentum); });
    nextVariance.expect([&](const Axes& at) {
      return std::lerp(previousVariance[at], variance[at] * count / (count - 1), momentum);
    });
  }

  [[nodiscard]] double standard(const Axes& at) const {
    return (x[at] - mean[at]) * inverseDeviation[at];
  }

  void addForward(cudnnBackendNormFwdPhase_t phase, const Attributes& more) {
    graph.add(OPERATION(NORM_FORWARD),
              Attributes{{OPERAND(NORM_FWD_MODE), CUDNN_TYPE_NORM_MODE, kind.mode},
                         {OPERAND(NORM_FWD_PHASE), CUDNN_TYPE_NORM_FWD_PHASE, phase},
                         {OPERAND(NORM_FWD_XDESC), graph(x)},
                         {OPERAND(NORM_FWD_SCALE_DESC), graph(scale)},
                         {OPERAND(NORM_FWD_BIAS_DESC), graph(bias)},
                         {OPERAND(NORM_FWD_YDESC), graph(y)}} +
                  more);
  }

  Attributes statisticsAs(cudnnBackendAttributeName_t meanName,
                          cudnnBackendAttributeName_t deviationName) {
    Attributes statistics = {{deviationName, graph(inverseDeviation)}};
    if (isCentred)
      statistics.emplace_back(meanName, graph(mean));
    return statistics;
  }

  void uploadStatistics() {
    mean.upload();
    inverseDeviation.upload();
  }

  const Kind kind;
  const bool isCentred = kind.mode != CUDNN_RMS_NORM;
  const double count = static_cast<double>(countOf(images())) / countOf(kind.statistics);
  const Tensor x = halves();
  const Tensor dy = halves();
  const Tensor scale = floats(kind.parameters);
  const Tensor bias = floats(kind.parameters);
  const Tensor previousMean = floats(kind.statistics);
  const Tensor previousVariance = floats(kind.statistics);
  Tensor mean =
      sumsOf(kind.statistics, [&](const Axes& at) { return isCentred ? x[at] / count : 0; });
  Tensor variance = sumsOf(kind.statistics,
                           [&](const Axes& at) { return std::pow(x[at] - mean[at], 2) / count; });
  Tensor inverseDeviation = floats(kind.statistics);
  Tensor nextMean = floats(kind.statistics);
  Tensor nextVariance = floats(kind.statistics);
  Tensor y = halves();
  Tensor dx = halves();
  Tensor dScale = floats(kind.parameters);
  Tensor dBias = sumsOf(kind.parameters, [&](const Axes& at) { return dy[at]; });
  Graph graph;
};

struct GraphNormalization : testing::TestWithParam<Kind>, Normalized {
  GraphNormalization() : Normalized(GetParam()) {}
};

TEST_P(GraphNormalization, TrainingSavesTheStatistics) {
  Attributes more = statisticsAs(OPERAND(NORM_FWD_MEAN_DESC), OPERAND(NORM_FWD_INV_VARIANCE_DESC));
  more.emplace_back(OPERAND(NORM_FWD_EPSILON_DESC), graph.number(epsilon));
  const bool isRunning = kind.mode == CUDNN_BATCH_NORM;
  if (isRunning)
    more = more + Attributes{{OPERAND(NORM_FWD_EXP_AVG_FACTOR_DESC), graph.number(momentum)},
                             {OPERAND(NORM_FWD_INPUT_RUNNING_MEAN_DESC), graph(previousMean)},
                             {OPERAND(NORM_FWD_INPUT_RUNNING_VAR_DESC), graph(previousVariance)},
                             {OPERAND(NORM_FWD_OUTPUT_RUNNING_MEAN_DESC), graph(nextMean)},
                             {OPERAND(NORM_FWD_OUTPUT_RUNNING_VAR_DESC), graph(nextVariance)}};
  addForward(CUDNN_NORM_FWD_TRAINING, more);
  graph.expectResults({y, inverseDeviation, isCentred ? mean : y, isRunning ? nextMean : y,
                       isRunning ? nextVariance : y},
                      slack);
}

TEST_P(GraphNormalization, InferenceMeasuresAllButABatch) {
  uploadStatistics();
  addForward(CUDNN_NORM_FWD_INFERENCE,
             kind.mode == CUDNN_BATCH_NORM
                 ? statisticsAs(OPERAND(NORM_FWD_MEAN_DESC), OPERAND(NORM_FWD_INV_VARIANCE_DESC))
                 : Attributes{{OPERAND(NORM_FWD_EPSILON_DESC), graph.number(epsilon)}});
  graph.expectResults({y}, slack);
}

TEST_P(GraphNormalization, TheGradientsFollowFromTheSavedStatistics) {
  uploadStatistics();
  graph.add(OPERATION(NORM_BACKWARD),
            statisticsAs(OPERAND(NORM_BWD_MEAN_DESC), OPERAND(NORM_BWD_INV_VARIANCE_DESC)) +
                Attributes{{OPERAND(NORM_BWD_MODE), CUDNN_TYPE_NORM_MODE, kind.mode},
                           {OPERAND(NORM_BWD_XDESC), graph(x)},
                           {OPERAND(NORM_BWD_DYDESC), graph(dy)},
                           {OPERAND(NORM_BWD_SCALE_DESC), graph(scale)},
                           {OPERAND(NORM_BWD_DXDESC), graph(dx)},
                           {OPERAND(NORM_BWD_DSCALE_DESC), graph(dScale)},
                           {OPERAND(NORM_BWD_DBIAS_DESC), graph(dBias)}});
  graph.expectResults({dx, dScale, dBias}, slack);
}

INSTANTIATE_TEST_SUITE_P(Kinds, GraphNormalization, testing::ValuesIn(kinds()),
                         [](const auto& test) { return test.param.name; });

struct GraphStatistics : testing::Test, Normalized {
  GraphStatistics() : Normalized(kinds()[0]) {}

  Tensor sums = sumsOf(channels(), [&](const Axes& at) { return x[at]; });
  Tensor squares = sumsOf(channels(), [&](const Axes& at) { return x[at] * x[at]; });
  Tensor factor = floats(channels());
  Tensor constant = floats(channels());
};

/// One of cudnn-frontend's samples describes too few sums, and NVIDIA's library writes them all.
TEST_F(GraphStatistics, EachChannelGetsItsSumsHoweverManyAreDescribed) {
  graph.add(OPERATION(GEN_STATS),
            {{OPERAND(GENSTATS_MODE), CUDNN_TYPE_GENSTATS_MODE, CUDNN_GENSTATS_SUM_SQSUM},
             {OPERAND(GENSTATS_MATH_PREC), CUDNN_DATA_FLOAT},
             {OPERAND(GENSTATS_XDESC), graph(x)},
             {OPERAND(GENSTATS_SUMDESC), graph(sums)},
             {OPERAND(GENSTATS_SQSUMDESC),
              graph(squares, {{ATTRIBUTE(TENSOR_DIMENSIONS), Axes{1, 4, 1, 1}}})}});
  graph.expectResults({sums, squares});
}

TEST_F(GraphStatistics, TheSumsGiveTheFactorsOfABatchNormalization) {
  sums.upload();
  squares.upload();
#define OF(name) OPERAND(BN_FINALIZE_##name##_DESC)
  graph.add(OPERATION(BN_FINALIZE_STATISTICS),
            {{OPERAND(BN_FINALIZE_STATS_MODE), CUDNN_TYPE_BN_FINALIZE_STATS_MODE,
              CUDNN_BN_FINALIZE_STATISTICS_TRAINING},
             {OPERAND(BN_FINALIZE_MATH_PREC), CUDNN_DATA_FLOAT},
             {OF(Y_SUM), graph(sums)},
             {OF(Y_SQ_SUM), graph(squares)},
             {OF(SCALE), graph(scale)},
             {OF(BIAS), graph(bias)},
             {OF(PREV_RUNNING_MEAN), graph(previousMean)},
             {OF(PREV_RUNNING_VAR), graph(previousVariance)},
             {OF(UPDATED_RUNNING_MEAN), graph(nextMean)},
             {OF(UPDATED_RUNNING_VAR), graph(nextVariance)},
             {OF(SAVED_MEAN), graph(mean)},
             {OF(SAVED_INV_STD), graph(inverseDeviation)},
             {OF(EQ_SCALE), graph(factor)},
             {OF(EQ_BIAS), graph(constant)},
             {OF(ACCUM_COUNT), graph.number(count, CUDNN_DATA_INT64)},
             {OF(EPSILON), graph.number(epsilon, CUDNN_DATA_DOUBLE)},
             {OF(EXP_AVERATE_FACTOR), graph.number(momentum, CUDNN_DATA_DOUBLE)}});
#undef OF
  factor.expect([&](const Axes& at) { return scale[at] * inverseDeviation[at]; });
  constant.expect([&](const Axes& at) { return bias[at] - mean[at] * factor[at]; });
  graph.expectResults({mean, inverseDeviation, nextMean, nextVariance, factor, constant}, slack);
}

TEST_F(GraphStatistics, ThreeFactorsGiveTheGradientOfABatchNormalization) {
  uploadStatistics();
  const Tensor inputFactor = floats(channels());
#define OF(name) OPERAND(BN_BWD_WEIGHTS_##name)
  graph.add(OPERATION(BN_BWD_WEIGHTS), {{OF(MATH_PREC), CUDNN_DATA_FLOAT},
                                        {OF(X_DESC), graph(x)},
                                        {OF(DY_DESC), graph(dy)},
                                        {OF(MEAN_DESC), graph(mean)},
                                        {OF(INVSTD_DESC), graph(inverseDeviation)},
                                        {OF(BN_SCALE_DESC), graph(scale)},
                                        {OF(DBN_SCALE_DESC), graph(dScale)},
                                        {OF(DBN_BIAS_DESC), graph(dBias)},
                                        {OF(EQ_DY_SCALE_DESC), graph(factor)},
                                        {OF(EQ_X_SCALE_DESC), graph(inputFactor)},
                                        {OF(EQ_BIAS), graph(constant)}});
#undef OF
  if (!graph.run())
    return;
  EXPECT_TRUE(dScale.matches(slack));
  EXPECT_TRUE(dBias.matches(slack));
  const std::vector<double> found[] = {factor.download(), inputFactor.download(),
                                       constant.download()};
  forPositions(images(), [&](const Axes& at) {
    EXPECT_NEAR(found[0][at[1]] * dy[at] + found[1][at[1]] * x[at] + found[2][at[1]], dx[at], 1e-5);
  });
}

} // namespace
} // namespace cudaway::tests
