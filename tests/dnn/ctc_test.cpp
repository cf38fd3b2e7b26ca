#include "dnn/networks.h"
#include "dnn/tape.h"

namespace cudaway::tests {
namespace {

using Values = std::vector<Value>;

/// The probability of all paths that spell `label`, where `p` has each step's symbols in turn.
Value likelihoodOf(Tape& tape, const std::vector<Values>& p, const Axes& label) {
  // For each prefix of the label, the paths that spell it and end in a blank, or in its last
  // symbol.
  Values blank(label.size() + 1, tape(0));
  Values symbol = blank;
  blank[0] = tape(1);
  for (const Values& step : p)
    for (std::size_t length = label.size() + 1; length-- > 0;) {
      blank[length] = (blank[length] + symbol[length]) * step[0];
      if (length == 0)
        continue;
      const bool repeats = length > 1 && label[length - 1] == label[length - 2];
      symbol[length] =
          (symbol[length] + blank[length - 1] + (repeats ? tape(0) : symbol[length - 1])) *
          step[label[length - 1]];
    }
  return blank.back() + symbol.back();
}

struct Sample {
  Axes label;
  int steps;
};

struct Settings {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnLossNormalizationMode_t normalization = CUDNN_LOSS_NORMALIZATION_SOFTMAX;
  cudnnCTCGradMode_t mode = CUDNN_CTC_ZERO_OOB_GRADIENTS;
  bool areLabelsOnDevice = false;
  bool wantsGradients = true;
  int steps = 7;
  int symbols = 5;
  std::vector<Sample> samples = {{{1, 2, 2, 1}, 7}, {{4}, 7}, {{3, 3, 3, 3}, 7}, {{2, 4, 1}, 7}};
};

Array onDevice(const Axes& numbers) {
  return {CUDA_R_32I, std::vector<Number>(numbers.begin(), numbers.end())};
}

struct Loss {
  explicit Loss(const Settings& settings)
      : settings(settings),
        scores(settings.type,
               {settings.steps, static_cast<int>(settings.samples.size()), settings.symbols}),
        gradients(settings.type, scores.extents), costs(settings.type, {scores.extents[1], 1}) {
    for (const Sample& sample : settings.samples) {
      labels.insert(labels.end(), sample.label.begin(), sample.label.end());
      lengths.push_back(static_cast<int>(sample.label.size()));
      steps.push_back(sample.steps);
    }
    if (settings.normalization == CUDNN_LOSS_NORMALIZATION_NONE)
      normalize();
    cudnnSetCTCLossDescriptor_v9(descriptor, settings.type, settings.normalization, settings.mode,
                                 std::ranges::max(lengths));
  }

  void normalize() {
    Tensor sums(CUDNN_DATA_DOUBLE, {scores.extents[0], scores.extents[1], 1});
    std::ranges::fill(sums.values, 0);
    forPositions(scores.extents, [&](const Axes& at) { sums[at] += std::exp(scores[at]); });
    scores.expect([&](const Axes& at) { return std::exp(scores[at]) / sums[at]; });
    scores.upload();
  }

  cudnnStatus_t run(cudnnCTCLossAlgo_t algorithm = CUDNN_CTC_LOSS_ALGO_DETERMINISTIC) {
    cudnnTensorDescriptor_t layout = scores.descriptor;
    void* results = settings.wantsGradients ? gradients.data() : nullptr;
    std::size_t bytes = 0;
    if (settings.areLabelsOnDevice) {
      cudnnGetCTCLossWorkspaceSize_v8(dnnHandle(), algorithm, descriptor, layout, layout, &bytes);
      return cudnnCTCLoss_v8(dnnHandle(), algorithm, descriptor, layout, scores.data(),
                             onDevice(labels), onDevice(lengths), onDevice(steps), costs.data(),
                             layout, results, bytes, Space(bytes).memory);
    }
    cudnnGetCTCLossWorkspaceSize(dnnHandle(), layout, layout, labels.data(), lengths.data(),
                                 steps.data(), algorithm, descriptor, &bytes);
    return cudnnCTCLoss(dnnHandle(), layout, scores.data(), labels.data(), lengths.data(),
                        steps.data(), costs.data(), layout, results, algorithm, descriptor,
                        Space(bytes).memory, bytes);
  }

  void expectReference(int number) {
    const Sample& sample = settings.samples[number];
    Tape tape;
    std::vector<Values> inputs(settings.steps);
    forPositions({settings.steps, settings.symbols}, [&](const Axes& at) {
      inputs[at[0]].push_back(tape(scores[{at[0], number, at[1]}]));
    });
    std::vector<Values> p(inputs.begin(), inputs.begin() + sample.steps);
    if (settings.normalization == CUDNN_LOSS_NORMALIZATION_SOFTMAX)
      for (Values& step : p) {
        Value sum = tape(0);
        for (Value& value : step)
          sum = sum + (value = expOf(value));
        for (Value& value : step)
          value = value * inverseOf(sum);
      }
    const Value likelihood = likelihoodOf(tape, p, sample.label);
    const bool isPossible = likelihood.number > 0;
    const Value cost =
        isPossible ? likelihood.becomes(-std::log(likelihood.number), -1 / likelihood.number)
                   : tape(0);
    costs.values[number] = cost.number;
    tape.differentiate(cost);
    if (settings.wantsGradients && (isPossible || settings.mode == CUDNN_CTC_ZERO_OOB_GRADIENTS))
      forPositions({settings.steps, settings.symbols}, [&](const Axes& at) {
        gradients[{at[0], number, at[1]}] = tape.gradientOf(inputs[at[0]][at[1]]);
      });
  }

  Settings settings;
  Tensor scores, gradients, costs;
  Axes labels, lengths, steps;
  DESCRIPTOR(CTCLoss) descriptor;
};

/// With the labels on the host, and then on the device.
void check(Settings settings, cudnnCTCLossAlgo_t algorithm = CUDNN_CTC_LOSS_ALGO_DETERMINISTIC) {
  for (const bool areLabelsOnDevice : {false, true}) {
    SCOPED_TRACE(areLabelsOnDevice ? "labels on the device" : "labels on the host");
    settings.areLabelsOnDevice = areLabelsOnDevice;
    Loss loss(settings);
    ASSERT_OK(loss.run(algorithm));
    for (int number = 0; number < loss.costs.extents[0]; ++number)
      loss.expectReference(number);
    EXPECT_TRUE(loss.costs.matches());
    // Where the gradient is 0, NVIDIA's library may write nothing, or the symbol's probability.
    if (isNvidiasLibrary())
      std::ranges::transform(loss.gradients.values, loss.gradients.download(),
                             loss.gradients.values.begin(),
                             [](double exact, double found) { return exact == 0 ? found : exact; });
    // A gradient is the exponential of sums as large as the cost, and has their absolute error.
    EXPECT_TRUE(loss.gradients.matches(16 * std::ranges::max(loss.costs.values)));
  }
}

TEST(Ctc, TheLossOfScoresSumsEveryPath) {
  check({});
  check({}, CUDNN_CTC_LOSS_ALGO_NON_DETERMINISTIC);
}

TEST(Ctc, TheLossMayBeInDoublePrecision) {
  check({.type = CUDNN_DATA_DOUBLE});
}

TEST(Ctc, ProbabilitiesAreTakenAsTheyAre) {
  check({.normalization = CUDNN_LOSS_NORMALIZATION_NONE,
         .symbols = 3,
         .samples = {{{1, 2, 2, 1}, 7}, {{2, 1}, 7}}});
}

TEST(Ctc, TheProbabilityOfASymbolOutsideTheLabelHasNoGradient) {
  check({.normalization = CUDNN_LOSS_NORMALIZATION_NONE});
}

TEST(Ctc, TheCostsMayBeAskedForAlone) {
  check({.wantsGradients = false});
}

TEST(Ctc, StepsPastASamplesEndHaveNoGradient) {
  check({.samples = {{{1, 2}, 3}, {{4}, 1}, {{2, 1, 2}, 7}}});
}

TEST(Ctc, AnEmptyLabelIsAllBlanks) {
  if (isNvidiasLibrary())
    GTEST_SKIP() << "NVIDIA's library gives a cost of 0";
  check({.samples = {{{}, 7}, {{4}, 7}}});
}

TEST(Ctc, ALabelWithTooFewStepsCostsNothing) {
  for (const auto mode : {CUDNN_CTC_ZERO_OOB_GRADIENTS, CUDNN_CTC_SKIP_OOB_GRADIENTS})
    check({.mode = mode, .samples = {{{1, 1, 1, 2, 2}, 7}, {{4, 2}, 7}}});
}

TEST(Ctc, LongLabelsAndLargeBatchesSpanSeveralWarps) {
  const auto randomLabel = [](int length, int symbols) {
    Axes label(length);
    std::ranges::generate(label, [&] { return randomBetween(1, symbols - 1); });
    return label;
  };
  check({.steps = 150,
         .symbols = 40,
         .samples = {{randomLabel(130, 40), 150}, {randomLabel(9, 40), 150}}});
  std::vector<Sample> samples(70);
  std::ranges::generate(samples, [&] { return Sample{randomLabel(randomBetween(1, 2), 5), 3}; });
  check({.steps = 3, .samples = samples});
}

TEST(Ctc, TheResultIsTheSameEachTime) {
  Loss loss({});
  ASSERT_OK(loss.run());
  const std::vector<double> first = loss.gradients.download();
  ASSERT_OK(loss.run());
  EXPECT_EQ(loss.gradients.download(), first);
}

TEST(Ctc, ASampleWithTooManyStepsIsRefused) {
  EXPECT_EQ(Loss({.samples = {{{1}, 8}}}).run(), CUDNN_STATUS_BAD_PARAM);
}

TEST(Ctc, ABadLabelIsRefusedOnTheHostAndCostsNanOnTheDevice) {
  if (isNvidiasLibrary())
    GTEST_SKIP() << "NVIDIA's library does not check labels";
  EXPECT_EQ(Loss({.samples = {{{5}, 7}}}).run(), CUDNN_STATUS_BAD_PARAM);
  Loss loss(
      {.areLabelsOnDevice = true, .samples = {{{1 << 30}, 7}, {{1}, 8}, {{-1}, 7}, {{2}, 7}}});
  ASSERT_OK(loss.run());
  std::ranges::fill(loss.costs.values, NAN);
  std::ranges::fill(loss.gradients.values, NAN);
  loss.expectReference(3);
  EXPECT_TRUE(loss.costs.matches());
  EXPECT_TRUE(loss.gradients.matches(256));
}

} // namespace
} // namespace cudaway::tests
