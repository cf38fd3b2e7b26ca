#include "dnn/dropouts.h"

#include <numeric>

namespace cudaway::tests {
namespace {

constexpr cudnnRNNMode_t cells[] = {CUDNN_RNN_RELU, CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU};
constexpr cudnnRNNDataLayout_t paddedLayouts[] = {CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
                                                  CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED};

void train(Network& network) {
  ASSERT_OK(network.forward());
  ASSERT_OK(network.backwardData());
  ASSERT_OK(network.backwardWeights());
}

void check(const NetworkShape& shape) {
  SCOPED_TRACE(testing::Message() << "cell " << shape.cell << ", layout " << shape.layout
                                  << ", biases " << shape.biases << ", directions "
                                  << shape.directions);
  Network inferring(shape);
  inferring.expectReference();
  ASSERT_OK(inferring.forward(CUDNN_FWD_MODE_INFERENCE));
  inferring.checkForward();

  Network training(shape);
  training.expectReference();
  train(training);
  training.checkForward();
  training.checkBackward();
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

TEST(Recurrent, EachCellInEachTypeFollowsItsFormula) {
  for (const cudnnRNNMode_t cell : cells)
    for (const cudnnDataType_t type : realTypes)
      check({.cell = cell, .type = type});
}

TEST(Recurrent, EitherBiasMayBeLeftOut) {
  for (const auto biases :
       {CUDNN_RNN_NO_BIAS, CUDNN_RNN_SINGLE_INP_BIAS, CUDNN_RNN_SINGLE_REC_BIAS})
    for (const cudnnRNNMode_t cell : {CUDNN_RNN_TANH, CUDNN_LSTM, CUDNN_GRU})
      check({.cell = cell, .biases = biases, .layers = 3, .directions = 1});
}

TEST(Recurrent, ASkippedInputIsAddedToEachGate) {
  for (const cudnnRNNMode_t cell : cells)
    for (const int directions : {1, 2})
      check({.cell = cell, .input = CUDNN_SKIP_INPUT, .inputSize = 5, .directions = directions});
}

TEST(Recurrent, NullStatesAreZeroAndAreNotWritten) {
  for (const cudnnRNNMode_t cell : cells)
    check({.cell = cell, .hasStates = false});
}

TEST(Recurrent, AnLstmMayProjectItsOutput) {
  for (const cudnnDataType_t type : {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF})
    for (const int projection : {1, 3})
      check({.type = type, .projection = projection});
}

TEST(Recurrent, AnLstmMayClipItsCellState) {
  check({.clip = 0.25});
  check({.projection = 2, .clip = 0.25});
}

TEST(Recurrent, PaddedSequencesMayComeInAnyOrder) {
  for (const cudnnRNNDataLayout_t layout : paddedLayouts)
    for (const cudnnRNNMode_t cell : cells)
      check({.cell = cell, .layout = layout, .steps = 5, .lengths = {2, 4, 1, 4, 3}});
}

TEST(Recurrent, PaddingGetsTheDescriptorsFill) {
  for (const cudnnRNNDataLayout_t layout : paddedLayouts)
    for (const cudnnDataType_t type : realTypes)
      check({.type = type, .layout = layout, .lengths = {2, 4, 1}, .padding = -1.5});
}

TEST(Recurrent, TheStatesOfAnEmptySequenceArePadding) {
  for (const cudnnRNNDataLayout_t layout : paddedLayouts)
    check({.layout = layout, .lengths = {2, 0, 4}, .padding = 3});
}

TEST(Recurrent, EachSizeMayBeOne) {
  for (const cudnnRNNMode_t cell : cells)
    check({.cell = cell, .inputSize = 1, .hiddenSize = 1, .layers = 1, .steps = 1, .lengths = {1}});
}

TEST(Recurrent, WideLayersAndLargeBatchesSpanSeveralBlocks) {
  check({.inputSize = 9, .hiddenSize = 70, .layers = 1, .directions = 1});
  Axes lengths(500);
  std::ranges::generate(lengths, [] { return randomBetween(1, 2); });
  check({.cell = CUDNN_RNN_TANH,
         .layout = CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED,
         .hiddenSize = 2,
         .layers = 1,
         .steps = 2,
         .lengths = lengths});
}

TEST(Recurrent, TheWeightsGradientMayReplaceWhatWasThere) {
  if (isNvidiasLibrary())
    GTEST_SKIP() << "NVIDIA's library only adds";
  for (const cudnnDataType_t type : {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF}) {
    Network network({.type = type});
    network.dw.transform([](double) { return NAN; });
    std::ranges::fill(network.dw.values, 0);
    network.expectReference();
    ASSERT_OK(network.forward());
    ASSERT_OK(network.backwardData());
    ASSERT_OK(network.backwardWeights(CUDNN_WGRAD_MODE_SET));
    network.checkBackward();
  }
}

TEST(Recurrent, PaddingMustBeEnabledToBeUsed) {
  NetworkShape shape{.layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED,
                     .flags = CUDNN_RNN_PADDED_IO_DISABLED};
  EXPECT_EQ(Network(shape).forward(), CUDNN_STATUS_BAD_PARAM);
  shape.lengths = {4, 4};
  check(shape);
}

// The offsets are those of NVIDIA's cuDNN 9.19.
TEST(Recurrent, AllMatricesComeBeforeAllBiases) {
  const Network network({.projection = 2});
  EXPECT_EQ(network.weightBytes, 2560U);
  EXPECT_EQ(network.offsetOf(0, 1, false), 15);
  EXPECT_EQ(network.offsetOf(0, 5, false), 70);
  EXPECT_EQ(network.offsetOf(0, 8, false), 100);
  EXPECT_EQ(network.offsetOf(3, 2, false), 390);
  EXPECT_EQ(network.offsetOf(0, 0, true), 480);
  EXPECT_EQ(network.offsetOf(2, 7, true), 595);
  EXPECT_EQ(network.offsetOf(2, 8, true), -1);

  const Network skipping({.input = CUDNN_SKIP_INPUT, .inputSize = 5});
  EXPECT_EQ(skipping.offsetOf(1, 3, false), -1);
  EXPECT_EQ(skipping.offsetOf(1, 4, false), 100);
  const Network unbiased(
      {.cell = CUDNN_RNN_TANH, .biases = CUDNN_RNN_SINGLE_REC_BIAS, .directions = 1});
  EXPECT_EQ(unbiased.offsetOf(1, 0, true), -1);
  EXPECT_EQ(unbiased.offsetOf(1, 1, true), 95);
}

TEST(Recurrent, DropoutActsBetweenLayersAndOnlyInTraining) {
  const Dropout dropout(0.5);
  constexpr int size = 16;
  Network network({.cell = CUDNN_RNN_RELU,
                   .inputSize = size,
                   .hiddenSize = size,
                   .directions = 1,
                   .lengths = {4, 4, 4},
                   .dropout = dropout.descriptor});
  // Each layer passes on its input.
  std::ranges::fill(network.weights.values, 0);
  forPositions({2, size}, [&](const Axes& at) {
    network.weights.values[network.offsetOf(at[0], 0, false) + std::ptrdiff_t{at[1]} * (size + 1)] =
        1;
  });
  network.weights.upload();
  network.x.transform([](double value) { return value + 2; });
  ASSERT_OK(network.forward(CUDNN_FWD_MODE_INFERENCE));
  EXPECT_EQ(network.y.download(), network.x.values);

  ASSERT_OK(network.forward());
  const std::vector<double> outputs = network.y.download();
  for (std::size_t index = 0; index < outputs.size(); ++index)
    EXPECT_TRUE(outputs[index] == 0 || outputs[index] == 2 * network.x.values[index]);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(outputs, 0)), 96, 35);
}

TEST(Recurrent, GradientsWithDropoutAgreeWithFiniteDifferences) {
  const Dropout dropout(0.25);
  Network network({.type = CUDNN_DATA_DOUBLE,
                   .layers = 3,
                   .lengths = {4, 4, 4},
                   .hasStates = false,
                   .dropout = dropout.descriptor});
  network.dw.transform([](double) { return 0; });
  train(network);
  for (const auto& [input, gradient] :
       {std::pair(&network.x, &network.dx), std::pair(&network.weights, &network.dw)}) {
    constexpr double distance = 1e-6;
    const Tensor direction(CUDNN_DATA_DOUBLE, input->extents);
    const auto lossAfter = [&, input = input](double move) {
      input->expect([&](const Axes& at) { return direction[at]; }, move, 1);
      input->upload();
      dropout.reseed(1);
      EXPECT_EQ(network.forward(), CUDNN_STATUS_SUCCESS);
      return dot(network.y.download(), network.dy.values);
    };
    const double ahead = lossAfter(distance);
    const double behind = lossAfter(-2 * distance);
    EXPECT_NEAR((ahead - behind) / (2 * distance), dot(gradient->download(), direction.values),
                1e-7);
    lossAfter(distance);
  }
}

TEST(Recurrent, TrainingCanBeCapturedInAGraph) {
  Network network({.layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, .lengths = {2, 4, 1}});
  const auto replay = captured([&] { train(network); });
  network.x.transform([](double value) { return -value; });
  network.expectReference();
  replay();
  network.checkForward();
  network.checkBackward();
}

TEST(Recurrent, ArgumentsThatDoNotFitAreRefused) {
  const auto statusAfter = [](const std::function<void(Network&)>& spoil) {
    Network network({});
    spoil(network);
    return network.forward();
  };
  EXPECT_EQ(statusAfter([](Network& bad) { bad.weightBytes -= 4; }), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusAfter([](Network& bad) { bad.workspace.bytes = 8; }), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusAfter([](Network& bad) { bad.reserve.bytes = 8; }), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusAfter([](Network& bad) { bad.yLayout = bad.xLayout; }), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusAfter([](Network& bad) { bad.hx = {CUDNN_DATA_FLOAT, {4, 2, 5}}; }),
            CUDNN_STATUS_BAD_PARAM);
}

TEST(Recurrent, PackedSequencesMustBeSortedAndWithinTheirSteps) {
  const DESCRIPTOR(RNNData) data;
  for (const Axes& lengths : {Axes{2, 3}, Axes{2, 1}, Axes{4, 1}, Axes{3, -1}})
    EXPECT_EQ(cudnnSetRNNDataDescriptor(data, CUDNN_DATA_FLOAT,
                                        CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, 3, 2, 4,
                                        lengths.data(), nullptr),
              CUDNN_STATUS_BAD_PARAM);
}

TEST(Recurrent, DescriptorsGiveBackWhatWasSet) {
  const Network network({.projection = 2, .clip = 3, .padding = 7});
  cudnnRNNMode_t cell{};
  Axes sizes(4);
  ASSERT_OK(cudnnGetRNNDescriptor_v8(network.descriptor, nullptr, &cell, nullptr, nullptr, nullptr,
                                     nullptr, nullptr, nullptr, &sizes[0], &sizes[1], &sizes[2],
                                     &sizes[3], nullptr, nullptr));
  EXPECT_EQ(std::tuple(cell, sizes), std::tuple(CUDNN_LSTM, Axes{3, 5, 2, 2}));

  cudnnRNNClipMode_t mode{};
  double bounds[2] = {};
  ASSERT_OK(cudnnRNNGetClip_v9(network.descriptor, &mode, &bounds[0], &bounds[1]));
  EXPECT_EQ(std::tuple(mode, bounds[0], bounds[1]), std::tuple(CUDNN_RNN_CLIP_MINMAX, -1.5, 3));

  cudnnDataType_t type{};
  cudnnRNNDataLayout_t layout{};
  Axes lengths(4, -1);
  float padding = 0;
  ASSERT_OK(cudnnGetRNNDataDescriptor(network.yLayout, &type, &layout, &sizes[0], &sizes[1],
                                      &sizes[2], 4, lengths.data(), &padding));
  EXPECT_EQ(std::tuple(layout, sizes[0], sizes[1], sizes[2], lengths, padding),
            std::tuple(network.shape.layout, 4, 3, 4, Axes{4, 2, 1, 0}, 7));
}

} // namespace
} // namespace cudaway::tests
