// The legacy API's questions and refusals. The statuses are those of NVIDIA's cuDNN 9.
#include "dnn/convolutions.h"

namespace cudaway::tests {
namespace {

ConvolutionShape plainShape() {
  return {{2, 4, 8, 8}, {6, 4, 3, 3}};
}

TEST(ConvolutionArguments, ComeBackFromADescriptor) {
  const DESCRIPTOR(Convolution) convolution;
  ASSERT_OK(cudnnSetConvolutionGroupCount(convolution, 3));
  ASSERT_OK(cudnnSetConvolutionMathType(convolution, CUDNN_TENSOR_OP_MATH));
  ASSERT_OK(cudnnSetConvolutionReorderType(convolution, CUDNN_NO_REORDER));
  ASSERT_OK(cudnnSetConvolution2dDescriptor(convolution, 1, 2, 3, 4, 5, 6, CUDNN_CROSS_CORRELATION,
                                            CUDNN_DATA_DOUBLE));
  Axes all(6);
  cudnnConvolutionMode_t mode{};
  cudnnDataType_t type{};
  ASSERT_OK(cudnnGetConvolution2dDescriptor(convolution, all.data(), &all[1], &all[2], &all[3],
                                            &all[4], &all[5], &mode, &type));
  EXPECT_EQ(all, Axes({1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(mode, CUDNN_CROSS_CORRELATION);
  EXPECT_EQ(type, CUDNN_DATA_DOUBLE);

  int rank = 0;
  all.assign(6, -1);
  ASSERT_OK(cudnnGetConvolutionNdDescriptor(convolution, 1, &rank, all.data(), &all[2], &all[4],
                                            &mode, &type));
  EXPECT_EQ(rank, 2);
  EXPECT_EQ(all, Axes({1, -1, 3, -1, 5, -1}));

  int groups = 0;
  cudnnMathType_t math{};
  cudnnReorderType_t reorder{};
  ASSERT_OK(cudnnGetConvolutionGroupCount(convolution, &groups));
  ASSERT_OK(cudnnGetConvolutionMathType(convolution, &math));
  ASSERT_OK(cudnnGetConvolutionReorderType(convolution, &reorder));
  EXPECT_EQ(std::tuple(groups, math, reorder),
            std::tuple(3, CUDNN_TENSOR_OP_MATH, CUDNN_NO_REORDER));
}

TEST(ConvolutionArguments, AreCheckedAsTheyAreSet) {
  const DESCRIPTOR(Convolution) convolution;
  const auto set = [&](int rank, int padding, int stride, int dilation,
                       cudnnDataType_t type = CUDNN_DATA_FLOAT) {
    return cudnnSetConvolutionNdDescriptor(convolution, rank, Axes(8, padding).data(),
                                           Axes(8, stride).data(), Axes(8, dilation).data(),
                                           CUDNN_CONVOLUTION, type);
  };
  EXPECT_EQ(set(6, 0, 1, 1), CUDNN_STATUS_SUCCESS);
  EXPECT_EQ(set(7, 0, 1, 1), CUDNN_STATUS_NOT_SUPPORTED);
  for (const cudnnStatus_t status :
       {set(-1, 0, 1, 1), set(2, -1, 1, 1), set(2, 0, 0, 1), set(2, 0, 1, 0),
        set(2, 0, 1, 1, CUDNN_DATA_BFLOAT16), cudnnSetConvolutionGroupCount(convolution, 0)})
    EXPECT_EQ(status, CUDNN_STATUS_BAD_PARAM);
}

TEST(ConvolutionArguments, GiveTheOutputsExtents) {
  const ConvolutionCase planar({{2, 6, 11, 9}, {4, 3, 3, 2}, {1, 0}, {2, 3}, {2, 1}, 2});
  Axes found(4);
  const auto ask = [&](cudnnFilterDescriptor_t filter) {
    return cudnnGetConvolution2dForwardOutputDim(planar.convolution, planar.x.descriptor, filter,
                                                 found.data(), &found[1], &found[2], &found[3]);
  };
  ASSERT_OK(ask(planar.filter));
  EXPECT_EQ(found, Axes({2, 4, 5, 3}));
  EXPECT_EQ(ask(ConvolutionCase(plainShape()).filter), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(ask(ConvolutionCase({{1, 3, 1, 10}, {4, 3, 1, 10}}).filter), CUDNN_STATUS_BAD_PARAM);

  const ConvolutionCase volume({{1, 2, 5, 6, 7}, {3, 2, 2, 2, 2}});
  found.resize(5);
  ASSERT_OK(cudnnGetConvolutionNdForwardOutputDim(volume.convolution, volume.x.descriptor,
                                                  volume.filter, 5, found.data()));
  EXPECT_EQ(found, Axes({1, 3, 4, 5, 6}));
}

/// Each way of choosing gives an algorithm that runs in the workspace which it asks for.
template <class Found>
void expectWorkingChoices(Pass pass, auto get, auto find, auto findWith, auto getBytes, auto run) {
  ConvolutionCase problem({{2, 4, 8, 8}, {6, 4, 3, 3}, {0}, {2}});
  const std::tuple x(cudnnTensorDescriptor_t(problem.x.descriptor), problem.x.data());
  const std::tuple w(cudnnFilterDescriptor_t(problem.filter), problem.w.data());
  const std::tuple y(cudnnTensorDescriptor_t(problem.y.descriptor), problem.y.data());
  const auto [first, firstData, second, secondData, result, resultData] = [&] {
    if constexpr (std::is_same_v<Found, cudnnConvolutionFwdAlgoPerf_t>)
      return std::tuple_cat(x, w, y);
    else if constexpr (std::is_same_v<Found, cudnnConvolutionBwdDataAlgoPerf_t>)
      return std::tuple_cat(w, y, x);
    else
      return std::tuple_cat(x, y, w);
  }();
  cudnnHandle_t handle = dnnHandle();
  cudnnConvolutionDescriptor_t convolution = problem.convolution;
  Found found[3] = {};
  int counts[3] = {};
  ASSERT_OK(get(handle, first, second, convolution, result, 1, &counts[0], &found[0]));
  ASSERT_OK(find(handle, first, second, convolution, result, 1, &counts[1], &found[1]));
  ASSERT_OK(findWith(handle, first, firstData, second, secondData, convolution, result, resultData,
                     1, &counts[2], &found[2], convolutionWorkspace(), convolutionWorkspaceBytes));
  EXPECT_EQ(std::ranges::count(counts, 1), 3);
  EXPECT_GT(found[1].time, 0);
  EXPECT_EQ(find(handle, first, second, convolution, result, 0, counts, found),
            CUDNN_STATUS_BAD_PARAM);

  for (const Found& choice : found) {
    ASSERT_OK(choice.status);
    std::size_t bytes = 0;
    ASSERT_OK(getBytes(handle, first, second, convolution, result, choice.algo, &bytes));
    ASSERT_LE(bytes, convolutionWorkspaceBytes);
    problem.resultOf(pass).transform([](double) { return 7; });
    ASSERT_OK(run(handle, Factor(CUDNN_DATA_FLOAT, 1), first, firstData, second, secondData,
                  convolution, choice.algo, convolutionWorkspace(), bytes,
                  Factor(CUDNN_DATA_FLOAT, 0), result, resultData));
    problem.expect(pass);
    EXPECT_TRUE(problem.resultOf(pass).matches(64));
  }
}

#define EXPECT_WORKING_CHOICES(pass, brief)                                                        \
  expectWorkingChoices<cudnnConvolution##brief##AlgoPerf_t>(                                       \
      Pass::pass, cudnnGetConvolution##pass##Algorithm_v7, cudnnFindConvolution##pass##Algorithm,  \
      cudnnFindConvolution##pass##AlgorithmEx, cudnnGetConvolution##pass##WorkspaceSize,           \
      cudnnConvolution##pass)

TEST(ConvolutionArguments, ChooseAlgorithmsThatWork) {
  EXPECT_WORKING_CHOICES(Forward, Fwd);
  EXPECT_WORKING_CHOICES(BackwardData, BwdData);
  EXPECT_WORKING_CHOICES(BackwardFilter, BwdFilter);
}

void expectRefusal(const ConvolutionCase& problem, cudnnStatus_t category) {
  for (const Pass pass : passes)
    EXPECT_EQ(CUDNN_STATUS_CATEGORY(problem.run(pass)), category) << "in pass " << int(pass);
}

TEST(ConvolutionArguments, AreRefusedWhereTheyDoNotFitEachOther) {
  for (const Axes& extents : {Axes{3, 6, 6, 6}, Axes{2, 5, 6, 6}, Axes{2, 6, 7, 6}}) {
    SCOPED_TRACE(testing::PrintToString(extents));
    ConvolutionCase problem(plainShape());
    problem.y = Tensor(CUDNN_DATA_FLOAT, extents);
    expectRefusal(problem, CUDNN_STATUS_BAD_PARAM);
  }
  ConvolutionCase otherChannels(plainShape());
  otherChannels.x = Tensor(CUDNN_DATA_FLOAT, {2, 3, 8, 8});
  expectRefusal(otherChannels, CUDNN_STATUS_BAD_PARAM);
  const ConvolutionCase unevenGroups({{2, 4, 8, 8}, {6, 1, 3, 3}});
  ASSERT_OK(cudnnSetConvolutionGroupCount(unevenGroups.convolution, 4));
  expectRefusal(unevenGroups, CUDNN_STATUS_BAD_PARAM);
}

TEST(ConvolutionArguments, AreRefusedWhereNothingComputesThem) {
  const ConvolutionCase problem(plainShape(), CUDNN_DATA_DOUBLE);
  ASSERT_OK(cudnnSetConvolution2dDescriptor(problem.convolution, 0, 0, 1, 1, 1, 1,
                                            CUDNN_CONVOLUTION, CUDNN_DATA_HALF));
  expectRefusal(problem, CUDNN_STATUS_NOT_SUPPORTED);
  ConvolutionCase mixed(plainShape());
  mixed.x = Tensor(CUDNN_DATA_HALF, plainShape().input);
  expectRefusal(mixed, CUDNN_STATUS_NOT_SUPPORTED);
}

} // namespace
} // namespace cudaway::tests
