// The cases with NaNs and ties were recorded from NVIDIA's cuDNN 9.19.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

/// Returns the indices.
Tensor reduce(cudnnReduceTensorOp_t function, const Tensor& a, const Tensor& c, double alpha = 1,
              double beta = 0, cudnnNanPropagation_t nans = CUDNN_PROPAGATE_NAN) {
  const DESCRIPTOR(ReduceTensor) reduction;
  const Tensor indices(CUDNN_DATA_INT32, c.extents);
  [&] {
    ASSERT_OK(cudnnSetReduceTensorDescriptor(
        reduction, function, c.type == CUDNN_DATA_DOUBLE ? c.type : CUDNN_DATA_FLOAT, nans,
        CUDNN_REDUCE_TENSOR_FLATTENED_INDICES, CUDNN_32BIT_INDICES));
    std::size_t indexBytes = 0;
    std::size_t bytes = 0;
    ASSERT_OK(cudnnGetReductionIndicesSize(dnnHandle(), reduction, a.descriptor, c.descriptor,
                                           &indexBytes));
    ASSERT_OK(
        cudnnGetReductionWorkspaceSize(dnnHandle(), reduction, a.descriptor, c.descriptor, &bytes));
    const Array workspace(CUDA_R_8I, bytes);
    ASSERT_OK(cudnnReduceTensor(dnnHandle(), reduction, indices.data(), indexBytes, workspace,
                                bytes, Factor(c.type, alpha), BOTH_OF(a), Factor(c.type, beta),
                                BOTH_OF(c)));
    ASSERT_OK(cudaDeviceSynchronize());
  }();
  return indices;
}

/// The elements of `a` that go into each element of `c`.
std::vector<std::vector<double>> groupsOf(const Tensor& a, Tensor c) {
  std::vector<std::vector<double>> groups(c.values.size());
  forPositions(a.extents,
               [&](const Axes& at) { groups[&c[at] - c.values.data()].push_back(a[at]); });
  return groups;
}

double resultOf(cudnnReduceTensorOp_t function, const std::vector<double>& group) {
  long double sum = 0;
  long double magnitudes = 0;
  long double squares = 0;
  long double product = 1;
  for (const double value : group) {
    sum += value;
    magnitudes += std::abs(value);
    squares += static_cast<long double>(value) * value;
    product *= value == 0 && function == CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS ? 1 : value;
  }
  const auto [least, most] = std::ranges::minmax(group);
  const long double results[] = {sum,
                                 product,
                                 least,
                                 most,
                                 std::max(most, -least),
                                 sum / group.size(),
                                 magnitudes,
                                 std::sqrt(squares),
                                 product};
  return static_cast<double>(results[function]);
}

void checkReduction(cudnnReduceTensorOp_t function, const Tensor& a, const Axes& extents) {
  Tensor c(a.type, extents);
  Tensor indices = reduce(function, a, c, 2, 0.5);
  const auto groups = groupsOf(a, c);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const std::vector<double>& group = groups[index];
    const double result = resultOf(function, group);
    c.values[index] = 2 * result + 0.5 * c.values[index];
    const auto isResult = [&](double value) {
      return (function == CUDNN_REDUCE_TENSOR_AMAX ? std::abs(value) : value) == result;
    };
    if (function >= CUDNN_REDUCE_TENSOR_MIN && function <= CUDNN_REDUCE_TENSOR_AMAX)
      indices.values[index] =
          static_cast<double>(std::ranges::find_if(group, isResult) - group.begin());
  }
  EXPECT_TRUE(c.matches()) << function;
  EXPECT_TRUE(indices.matches()) << function;
}

TEST(Reductions, EachFunctionWorksInEachTypeAndLayout) {
  for (const auto [type, layout] : storages) {
    if (type == CUDNN_DATA_BFLOAT16 && isNvidiasLibrary())
      continue;
    Tensor a(type, {2, 19, 2, 3}, layout);
    a.transform([](double value) { return value > 0.9 ? 0 : 1 + value / 4; });
    for (int function = 0; function <= CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS; ++function)
      checkReduction(static_cast<cudnnReduceTensorOp_t>(function), a, {1, 19, 1, 1});
  }
}

TEST(Reductions, AnySetOfAxesCanBeReduced) {
  for (const Layout layout : layouts) {
    const Tensor a(CUDNN_DATA_FLOAT, {3, 18, 2, 17}, layout);
    for (int kept = 0; kept < 15; ++kept) {
      Axes extents = a.extents;
      for (int axis = 0; axis < 4; ++axis)
        extents[axis] = (kept >> axis) % 2 == 1 ? extents[axis] : 1;
      checkReduction(CUDNN_REDUCE_TENSOR_NORM1, a, extents);
      checkReduction(CUDNN_REDUCE_TENSOR_AMAX, a, extents);
    }
  }
}

TEST(Reductions, ALongAxisIsSharedAmongManyWarps) {
  for (const Axes& extents : {Axes{1, 2, 1, 20011}, {1, 1, 1009, 40}, {1, 3, 5003, 2}}) {
    Tensor a(CUDNN_DATA_FLOAT, extents);
    // Few values, so that each maximum is tied.
    a.transform([](double value) { return std::round(100 * value + 100); });
    const Axes result = {1, extents[1], 1, extents[2] == 1 ? 1 : extents[3]};
    checkReduction(CUDNN_REDUCE_TENSOR_AVG, a, result);
    checkReduction(CUDNN_REDUCE_TENSOR_MAX, a, result);
  }
}

TEST(Reductions, EightAxesAreTaken) {
  checkReduction(CUDNN_REDUCE_TENSOR_MIN, Tensor(CUDNN_DATA_FLOAT, {2, 3, 2, 2, 3, 2, 2, 3}),
                 {2, 1, 2, 1, 3, 1, 2, 1});
}

TEST(Reductions, AnExtremeKeepsANaNOnlyIfAsked) {
  const Tensor a = rowOf({1, NAN, 3, NAN, -3});
  const Tensor c = rowOf({0});
  EXPECT_TRUE(holds(reduce(CUDNN_REDUCE_TENSOR_MAX, a, c), {1}));
  EXPECT_TRUE(holds(c, {NAN}));
  EXPECT_TRUE(holds(reduce(CUDNN_REDUCE_TENSOR_MAX, a, c, 1, 0, CUDNN_NOT_PROPAGATE_NAN), {2}));
  EXPECT_TRUE(holds(c, {3}));
}

} // namespace
} // namespace cudaway::tests
