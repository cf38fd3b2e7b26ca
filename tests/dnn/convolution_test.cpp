// Each pass of a convolution against its definition in double precision.
#include "dnn/convolutions.h"

#include <cmath>
#include <span>

namespace cudaway::tests {
namespace {

/// NVIDIA's library lacks some combinations of type, layout and shape.
bool isRefusedByNvidia(ConvolutionCase& problem, Pass pass) {
  if (!isNvidiasLibrary())
    return false;
  const cudnnStatus_t status = problem.run(pass);
  problem.resultOf(pass).upload();
  return CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED;
}

void expectAllPasses(const ConvolutionShape& shape, cudnnDataType_t type = CUDNN_DATA_FLOAT,
                     Layout layout = Layout::ChannelsFirst, double alpha = 1, double beta = 0) {
  for (const Pass pass : passes)
    if (ConvolutionCase problem(shape, type, layout); !isRefusedByNvidia(problem, pass)) {
      EXPECT_TRUE(problem.agrees(pass, alpha, beta));
    }
}

void expectInBothOrders(std::initializer_list<ConvolutionShape> shapes) {
  for (const ConvolutionShape& shape : shapes)
    for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast})
      expectAllPasses(shape, CUDNN_DATA_FLOAT, layout);
}

ConvolutionShape randomShape() {
  const int rank = oneOf({1, 2, 2, 2, 3});
  const int groups = oneOf({1, 1, 1, 2, 3, 9});
  const int channels = groups > 3 ? oneOf({1, 1, 4}) : oneOf({1, 3, 4, 8, 13});
  const int filters = groups > 3 ? oneOf({1, 1, 2}) : oneOf({1, 4, 7, 16, 20});
  ConvolutionShape shape{{randomBetween(1, 3), groups * channels},
                         {groups * filters, channels},
                         {},
                         {},
                         {},
                         groups,
                         oneOf({CUDNN_CONVOLUTION, CUDNN_CROSS_CORRELATION})};
  for (int axis = 0; axis < rank; ++axis) {
    const int taps = randomBetween(1, rank == 3 ? 3 : 5);
    const int dilation = oneOf({1, 1, 1, 2, 3});
    const int padding = oneOf({0, 0, 1, taps / 2, taps});
    shape.filter.push_back(taps);
    shape.dilations.push_back(dilation);
    shape.paddings.push_back(padding);
    shape.strides.push_back(oneOf({1, 1, 1, 2, 2, 3, 4}));
    shape.input.push_back(std::max((taps - 1) * dilation + 1 - 2 * padding, 1) +
                          randomBetween(0, 36 / rank / rank));
  }
  return shape;
}

TEST(Convolution, GivesAWorkedExampleInBothModes) {
  for (const auto mode : {CUDNN_CROSS_CORRELATION, CUDNN_CONVOLUTION}) {
    ConvolutionCase problem({.input = {1, 1, 2, 3}, .filter = {1, 1, 2, 2}, .mode = mode});
    problem.x.values = {1, 2, 3, 4, 5, 6};
    problem.w.values = {1, 10, 100, 1000};
    problem.x.upload();
    problem.w.upload();
    ASSERT_OK(problem.run(Pass::Forward));
    EXPECT_EQ(problem.y.download(), mode == CUDNN_CONVOLUTION ? std::vector({1245., 2356.})
                                                              : std::vector({5421., 6532.}));
  }
}

TEST(Convolution, ServesEachTypeInEachLayout) {
  for (const cudnnDataType_t type : realTypes)
    for (const Layout layout : layouts) {
      expectAllPasses({{2, 8, 6, 6}, {12, 8, 3, 3}, {1}}, type, layout);
      expectAllPasses({{2, 9, 6, 7}, {9, 1, 3, 3}, {1}, {1}, {1}, 9}, type, layout, 0.5, -2);
    }
}

TEST(Convolution, ServesTheLayersOfImageNetworks) {
  expectInBothOrders({
      {{1, 3, 30, 30}, {16, 3, 7, 7}, {3}, {2}},
      {{2, 32, 8, 8}, {48, 32, 1, 1}},
      {{2, 16, 9, 9}, {32, 16, 1, 1}, {0}, {2}},
      {{2, 16, 10, 10}, {16, 16, 3, 3}, {1}, {2}},
      {{1, 3, 32, 32}, {24, 3, 8, 8}, {0}, {8}},
      {{1, 16, 12, 12}, {3, 16, 3, 3}, {2}, {1}, {2}},
  });
}

TEST(Convolution, ServesDepthwiseAndOtherGroups) {
  expectInBothOrders({
      {{2, 70, 9, 9}, {70, 1, 3, 3}, {1}, {2}, {1}, 70},
      {{1, 5, 20, 20}, {15, 1, 5, 5}, {2}, {1}, {1}, 5},
      {{2, 32, 6, 6}, {32, 4, 3, 3}, {1}, {1}, {1}, 8},
      {{2, 24, 6, 6}, {40, 12, 3, 3}, {1}, {1}, {1}, 2},
  });
}

TEST(Convolution, ServesSequencesAndVolumes) {
  expectInBothOrders({
      {{2, 6, 50}, {10, 6, 5}, {4}, {1}, {2}},
      {{1, 1, 1, 330}, {18, 1, 1, 64}, {0, 3}, {1, 16}},
      {{2, 4, 5, 6, 7}, {8, 4, 2, 3, 3}, {0, 1, 2}, {1, 2, 3}, {2, 1, 1}},
  });
}

TEST(Convolution, FillsSeveralTilesAndTheirEdges) {
  expectInBothOrders({{{3, 12, 19, 21}, {250, 12, 1, 2}}, {{5, 6, 23, 23}, {60, 6, 2, 1}}});
}

TEST(Convolution, SplitsLongSums) {
  expectInBothOrders({
      {{1, 300, 3, 3}, {8, 300, 3, 3}, {1}},
      {{5, 2, 30, 30}, {6, 2, 2, 2}},
      {{6, 2, 60, 60}, {2, 1, 2, 2}, {0}, {1}, {1}, 2},
  });
}

TEST(Convolution, MultipliesDoublesInSeveralBlocks) {
  expectAllPasses({{1, 1030, 2, 2}, {6, 1030, 1, 1}}, CUDNN_DATA_DOUBLE);
  expectAllPasses({{1, 10, 33, 34}, {12, 5, 1, 2}, {0}, {1}, {1}, 2}, CUDNN_DATA_DOUBLE);
}

TEST(Convolution, ServesRandomShapes) {

  for (int round = 0; round < 40; ++round) {
    const ConvolutionShape shape = randomShape();
    const auto type = oneOf({CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE});
    const auto [alpha, beta] = oneOf<std::pair<double, double>>({{1, 0}, {-2, 0}, {0.5, 3}});
    expectAllPasses(shape, type, layouts[round % std::size(layouts)], alpha, beta);
  }
}

TEST(Convolution, DoesNotReadItsResultUnlessBetaAsks) {
  for (const Pass pass : passes) {
    ConvolutionCase problem({{2, 8, 7, 7}, {8, 8, 1, 1}, {0}, {2}});
    problem.resultOf(pass).transform([](double) { return NAN; });
    EXPECT_TRUE(problem.agrees(pass));
  }
}

TEST(Convolution, SeesWeightsThatChangedSinceTheLastCall) {
  ConvolutionCase problem({{2, 16, 6, 6}, {32, 16, 3, 3}, {1}});
  for (int call = 0; call < 2; ++call) {
    EXPECT_TRUE(problem.agrees(Pass::Forward));
    problem.w.transform([](double weight) { return 0.25 - weight; });
  }
}

TEST(Convolution, GivesTheSameBitsEachTime) {
  for (const Pass pass : passes) {
    ConvolutionCase problem({{8, 8, 14, 14}, {16, 8, 3, 3}, {1}});
    ASSERT_OK(problem.run(pass));
    const std::vector<double> first = problem.resultOf(pass).download();
    ASSERT_OK(problem.run(pass));
    EXPECT_TRUE(problem.resultOf(pass).download() == first);
  }
}

TEST(Convolution, RunsInAGraph) {
  const Descriptor<cudnnHandle_t, cudnnCreate, cudnnDestroy> handle;
  cudaStream_t stream = nullptr;
  ASSERT_OK(cudaStreamCreate(&stream));
  ASSERT_OK(cudnnSetStream(handle, stream));
  for (const Pass pass : passes) {
    ConvolutionCase problem({{4, 32, 9, 9}, {8, 32, 3, 3}});
    ASSERT_TRUE(problem.agrees(pass));
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(problem.run(pass, 1, 1, handle));
    ASSERT_OK(cudaStreamEndCapture(stream, &graph));
    ASSERT_OK(cudaGraphInstantiate(&executable, graph, 0));
    for (int launch = 0; launch < 2; ++launch)
      ASSERT_OK(cudaGraphLaunch(executable, stream));
    ASSERT_OK(cudaStreamSynchronize(stream));
    problem.expect(pass, 2, 1);
    EXPECT_TRUE(problem.resultOf(pass).matches(64));
    ASSERT_OK(cudaGraphExecDestroy(executable));
    ASSERT_OK(cudaGraphDestroy(graph));
  }
  ASSERT_OK(cudaStreamDestroy(stream));
}

void expectFusedTail(ConvolutionCase problem, cudnnActivationMode_t mode, const Tensor& z) {
  const cudnnDataType_t type = problem.y.type;
  const Tensor bias(type, {1, problem.y.extents[1], 1, 1});
  const DESCRIPTOR(Activation) activation;
  ASSERT_OK(cudnnSetActivationDescriptor(activation, mode, CUDNN_NOT_PROPAGATE_NAN, 0));
  ASSERT_OK(cudnnConvolutionBiasActivationForward(
      dnnHandle(), Factor(type, 0.5), problem.x.descriptor, problem.x.data(), problem.filter,
      problem.w.data(), problem.convolution, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
      convolutionWorkspace(), convolutionWorkspaceBytes, Factor(type, 2), z.descriptor, z.data(),
      bias.descriptor, bias.data(), activation, problem.y.descriptor, problem.y.data()));
  problem.expect(Pass::Forward, 0.5);
  problem.y.expect([&](const Axes& at) {
    const double value = problem.y[at] + 2 * z[at] + bias[at];
    return mode == CUDNN_ACTIVATION_RELU ? std::max(value, 0.0) : value;
  });
  EXPECT_TRUE(problem.y.matches(64));
}

TEST(Convolution, AddsAResidualAndABiasAndRectifies) {
  const ConvolutionShape shapes[] = {{{2, 8, 7, 6}, {24, 8, 3, 3}, {1}},
                                     {{2, 12, 5, 5}, {24, 6, 3, 3}, {0}, {1}, {1}, 2},
                                     {{1, 256, 2, 2}, {8, 256, 2, 2}}};
  for (const ConvolutionShape& shape : shapes)
    for (const cudnnDataType_t type : {CUDNN_DATA_FLOAT, CUDNN_DATA_HALF})
      for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
        const ConvolutionCase apart(shape, type, layout);
        expectFusedTail(apart, CUDNN_ACTIVATION_RELU, Tensor(type, apart.y.extents, layout));
        const ConvolutionCase inPlace(shape, type, layout);
        expectFusedTail(inPlace, CUDNN_ACTIVATION_IDENTITY, inPlace.y);
      }
}

TEST(Convolution, SumsTheGradientOfABias) {
  for (const cudnnDataType_t type : {CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE, CUDNN_DATA_HALF})
    for (const Layout layout : layouts)
      for (const Axes& extents : {Axes{3, 11, 5, 4}, Axes{2, 2, 10, 20, 30}}) {
        const Tensor gradient(type, extents, layout);
        Axes channels(extents.size(), 1);
        channels[1] = extents[1];
        Tensor bias(type, channels);
        ASSERT_OK(cudnnConvolutionBackwardBias(dnnHandle(), Factor(type, 0.5), gradient.descriptor,
                                               gradient.data(), Factor(type, 1), bias.descriptor,
                                               bias.data()));
        forPositions(extents, [&](const Axes& at) { bias[at] += 0.5 * gradient[at]; });
        EXPECT_TRUE(bias.matches(64));
      }
}

TEST(Convolution, UnfoldsImagesIntoTheMatrixThatTheFilterMultiplies) {
  for (const auto mode : {CUDNN_CROSS_CORRELATION, CUDNN_CONVOLUTION}) {
    ConvolutionCase problem({{2, 3, 7, 6}, {1, 3, 3, 2}, {1, 2}, {2, 1}, {1, 2}, 1, mode});
    const std::size_t places = problem.y.values.size();
    const Tensor matrix(CUDNN_DATA_FLOAT, {1, 1, countOf(problem.w.extents), int(places)});
    ASSERT_OK(cudnnIm2Col(dnnHandle(), problem.x.descriptor, problem.x.data(), problem.filter,
                          problem.convolution, matrix.data()));
    const std::vector<double> found = matrix.download();
    for (std::size_t row = 0; row < problem.w.values.size(); ++row) {
      std::ranges::fill(problem.w.values, 0);
      problem.w.values[row] = 1;
      problem.expect(Pass::Forward);
      EXPECT_TRUE(
          std::ranges::equal(std::span(found).subspan(row * places, places), problem.y.values))
          << "row " << row << " in mode " << mode;
    }
  }
}

} // namespace
} // namespace cudaway::tests
