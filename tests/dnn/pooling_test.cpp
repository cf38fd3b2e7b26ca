// The cases at the edges were recorded from NVIDIA's cuDNN 9.19.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr float one = 1;
constexpr float zero = 0;

struct Windows {
  Axes sizes;
  Axes paddings;
  Axes strides;
};

DESCRIPTOR(Pooling)
poolingOf(cudnnPoolingMode_t mode, const Windows& windows,
          cudnnNanPropagation_t nans = CUDNN_PROPAGATE_NAN) {
  DESCRIPTOR(Pooling) pooling;
  EXPECT_EQ(cudnnSetPoolingNdDescriptor(pooling, mode, nans, static_cast<int>(windows.sizes.size()),
                                        windows.sizes.data(), windows.paddings.data(),
                                        windows.strides.data()),
            CUDNN_STATUS_SUCCESS);
  return pooling;
}

/// The inputs that make one output, and the weight that each has in it.
std::pair<std::vector<Axes>, double> sourcesOf(cudnnPoolingMode_t mode, const Windows& windows,
                                               const Tensor& x, const Axes& output) {
  std::vector<Axes> sources;
  forPositions(windows.sizes, [&](const Axes& offset) {
    Axes at = output;
    for (std::size_t axis = 0; axis < offset.size(); ++axis) {
      at[axis + 2] = at[axis + 2] * windows.strides[axis] - windows.paddings[axis] + offset[axis];
      if (at[axis + 2] < 0 || at[axis + 2] >= x.extents[axis + 2])
        return;
    }
    sources.push_back(at);
  });
  if (mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING)
    return {sources, 1.0 / countOf(windows.sizes)};
  if (mode == CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING)
    return {sources, 1 / static_cast<double>(sources.size())};
  return {{*std::ranges::max_element(sources, {}, [&](const Axes& at) { return x[at]; })}, 1};
}

void checkPooling(const Storage& storage, cudnnPoolingMode_t mode, const Axes& extents,
                  const Windows& windows) {
  const auto [type, layout] = storage;
  const auto pooling = poolingOf(mode, windows);
  const Tensor x(type, extents, layout);
  Axes pooled = extents;
  ASSERT_OK(cudnnGetPoolingNdForwardOutputDim(pooling, x.descriptor,
                                              static_cast<int>(extents.size()), pooled.data()));
  Tensor y(type, pooled, layout);
  const Tensor dy(type, pooled, layout);
  Tensor dx(type, extents, layout);
  ASSERT_OK(cudnnPoolingForward(dnnHandle(), pooling, Factor(type, 1), BOTH_OF(x), Factor(type, 0),
                                BOTH_OF(y)));
  ASSERT_OK(cudnnPoolingBackward(dnnHandle(), pooling, Factor(type, 2), BOTH_OF(y), BOTH_OF(dy),
                                 BOTH_OF(x), Factor(type, 1), BOTH_OF(dx)));
  y.expect([&](const Axes& output) {
    const auto [sources, weight] = sourcesOf(mode, windows, x, output);
    double sum = 0;
    for (const Axes& at : sources) {
      sum += weight * x[at];
      dx[at] += 2 * weight * dy[output];
    }
    return sum;
  });
  EXPECT_TRUE(y.matches()) << mode;
  EXPECT_TRUE(dx.matches()) << mode;
}

constexpr cudnnPoolingMode_t modes[] = {CUDNN_POOLING_MAX_DETERMINISTIC,
                                        CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
                                        CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING};

TEST(Pooling, ImagesArePooledInEachTypeAndLayout) {
  for (const Storage& storage : storages)
    for (const auto mode : modes)
      checkPooling(storage, mode, {2, 3, 7, 9}, {{3, 2}, {1, 1}, {2, 1}});
}

TEST(Pooling, WindowsMayBeSparseOrCoverEverything) {
  for (const auto mode : modes) {
    checkPooling(storages[0], mode, {1, 2, 4, 5, 6}, {{2, 3, 2}, {1, 0, 1}, {1, 2, 3}});
    checkPooling(storages[1], mode, {2, 18, 7, 7}, {{7, 7}, {0, 0}, {1, 1}});
    checkPooling(storages[0], mode, {1, 2, 2, 75}, {{1, 3}, {0, 1}, {1, 2}});
    if (!isNvidiasLibrary())
      checkPooling(storages[0], mode, {2, 3, 20}, {{4}, {2}, {3}});
  }
}

TEST(Pooling, AnExtraOutputAveragesWhatThePaddedInputHas) {
  const Tensor x = rowOf({1, 2, 3, 4, 5});
  const Tensor y = rowOf({0, 0, 0});
  ASSERT_OK(cudnnPoolingForward(dnnHandle(), poolingOf(modes[1], {{1, 2}, {0, 0}, {1, 2}}), &one,
                                BOTH_OF(x), &zero, BOTH_OF(y)));
  EXPECT_TRUE(holds(y, {1.5, 3.5, 5}));
}

TEST(Pooling, TheMaximumOfPaddingIsTheLowestFiniteNumber) {
  const Tensor x(CUDNN_DATA_HALF, {1, 1, 1, 3});
  const Tensor y(x.type, x.extents);
  ASSERT_OK(cudnnPoolingForward(dnnHandle(), poolingOf(CUDNN_POOLING_MAX, {{1, 1}, {0, 2}, {1, 2}}),
                                &one, BOTH_OF(x), &zero, BOTH_OF(y)));
  EXPECT_EQ(y.download(), (std::vector<double>{-65504, x.values[0], x.values[2]}));
}

TEST(Pooling, TheFirstMaximumGetsTheGradientAndANaNOnlyIfAsked) {
  for (const auto nans : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
    const bool keeps = nans == CUDNN_PROPAGATE_NAN;
    const auto pooling = poolingOf(CUDNN_POOLING_MAX, {{1, 2}, {0, 0}, {1, 2}}, nans);
    const Tensor x = rowOf({5, 5, 1, NAN});
    const Tensor y = rowOf({0, 0});
    const Tensor dy = rowOf({2, 3});
    const Tensor dx = rowOf({NAN, NAN, NAN, NAN});
    ASSERT_OK(cudnnPoolingForward(dnnHandle(), pooling, &one, BOTH_OF(x), &zero, BOTH_OF(y)));
    ASSERT_OK(cudnnPoolingBackward(dnnHandle(), pooling, &one, BOTH_OF(y), BOTH_OF(dy), BOTH_OF(x),
                                   &zero, BOTH_OF(dx)));
    EXPECT_TRUE(holds(y, {5, keeps ? NAN : 1}));
    EXPECT_TRUE(holds(dx, {2, 0, keeps ? 0.0 : 3, keeps ? 3.0 : 0}));
  }
}

TEST(Pooling, OtherChannelsAndAWindowBeyondTheInputAreRefused) {
  const Tensor x(CUDNN_DATA_FLOAT, {1, 2, 4, 4});
  const Tensor y(x.type, {1, 1, 2, 2});
  EXPECT_EQ(cudnnPoolingForward(dnnHandle(), poolingOf(modes[0], {{2, 2}, {0, 0}, {2, 2}}), &one,
                                BOTH_OF(x), &zero, BOTH_OF(y)),
            CUDNN_STATUS_BAD_PARAM);
  Axes extents(4);
  EXPECT_EQ(cudnnGetPoolingNdForwardOutputDim(poolingOf(modes[0], {{1, 7}, {0, 0}, {1, 1}}),
                                              x.descriptor, 4, extents.data()),
            CUDNN_STATUS_BAD_PARAM);
}

} // namespace
} // namespace cudaway::tests
