// The order of folded channels was recorded from NVIDIA's cuDNN 9.19.
#include "dnn/tensors.h"

namespace cudaway::tests {
namespace {

/// Of a tensor that holds 1, 2, 3 and so on.
testing::AssertionResult gives(const Axes& extents, const Axes& before, const Axes& after,
                               const std::vector<std::uint32_t>& folds,
                               cudnnFoldingDirection_t direction, const Axes& resultExtents,
                               const std::vector<double>& result) {
  Tensor x(CUDNN_DATA_FLOAT, extents);
  x.transform([next = 0](double) mutable { return ++next; });
  const Tensor y(x.type, resultExtents);
  const DESCRIPTOR(TensorTransform) transform;
  std::size_t bytes = 0;
  if (cudnnSetTensorTransformDescriptor(transform, 4, CUDNN_TENSOR_NCHW, before.data(),
                                        after.data(), folds.data(),
                                        direction) != CUDNN_STATUS_SUCCESS ||
      cudnnInitTransformDest(transform, x.descriptor, y.descriptor, &bytes) !=
          CUDNN_STATUS_SUCCESS ||
      bytes != result.size() * sizeof(float) ||
      cudnnTransformTensorEx(dnnHandle(), transform, Factor(x.type, 1), BOTH_OF(x),
                             Factor(x.type, 0), BOTH_OF(y)) != CUDNN_STATUS_SUCCESS)
    return testing::AssertionFailure() << "a call failed, or the result has " << bytes << " bytes";
  return holds(y, result) << testing::PrintToString(y.download());
}

TEST(Transforms, PaddingAddsZerosOrCrops) {
  EXPECT_TRUE(gives({1, 1, 2, 2}, {0, 0, 0, 1}, {0, 1, 0, 0}, {1, 1}, CUDNN_TRANSFORM_FOLD,
                    {1, 2, 2, 3}, {0, 1, 2, 0, 3, 4, 0, 0, 0, 0, 0, 0}));
  EXPECT_TRUE(gives({1, 1, 1, 3}, {0, 0, 0, -1}, Axes(4), {1, 1}, CUDNN_TRANSFORM_FOLD,
                    {1, 1, 1, 2}, {2, 3}));
}

TEST(Transforms, FoldingMovesPixelsIntoChannels) {
  EXPECT_TRUE(gives({1, 2, 2, 4}, Axes(4), Axes(4), {2, 2}, CUDNN_TRANSFORM_FOLD, {1, 8, 1, 2},
                    {1, 3, 9, 11, 2, 4, 10, 12, 5, 7, 13, 15, 6, 8, 14, 16}));
  EXPECT_TRUE(gives({1, 2, 1, 3}, {0, 0, 0, 1}, {0, 1, 0, 0}, {1, 2}, CUDNN_TRANSFORM_FOLD,
                    {1, 6, 1, 2}, {0, 2, 0, 5, 1, 3, 4, 6, 0, 0, 0, 0}));
}

TEST(Transforms, UnfoldingComesBeforePadding) {
  EXPECT_TRUE(gives({1, 2, 1, 3}, {0, 0, 0, 1}, {0, 0, 0, 1}, {1, 2}, CUDNN_TRANSFORM_UNFOLD,
                    {1, 1, 1, 8}, {0, 1, 4, 2, 5, 3, 6, 0}));
}

} // namespace
} // namespace cudaway::tests
