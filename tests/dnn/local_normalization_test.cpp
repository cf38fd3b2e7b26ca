// Local response and divisive normalization. The reference spreads each output's derivatives.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr double scale = 0.5;
constexpr double exponent = 0.75;
constexpr double offset = 2;

void checkNormalization(const Storage& storage, const Axes& extents, int width, bool isDivisive) {
  const auto [type, layout] = storage;
  const DESCRIPTOR(LRN) window;
  ASSERT_OK(cudnnSetLRNDescriptor(window, width, scale, exponent, offset));
  const auto image = [&] { return Tensor(type, extents, layout); };
  const Tensor x = image();
  const Tensor means = image();
  const Tensor dy = image();
  const Tensor spare[] = {image(), image()};
  Tensor y = image();
  Tensor dx = image();
  Tensor dMeans = image();
  const Factor one(type, 1);
  const Factor zero(type, 0);
  Axes widths(extents.size(), isDivisive ? width : 1);
  widths[0] = 1;
  widths[1] = isDivisive ? 1 : width;
  if (isDivisive) {
    ASSERT_OK(cudnnDivisiveNormalizationForward(
        dnnHandle(), window, CUDNN_DIVNORM_PRECOMPUTED_MEANS, one, BOTH_OF(x), means.data(),
        spare[0].data(), spare[1].data(), zero, BOTH_OF(y)));
    ASSERT_OK(cudnnDivisiveNormalizationBackward(
        dnnHandle(), window, CUDNN_DIVNORM_PRECOMPUTED_MEANS, one, BOTH_OF(x), means.data(),
        dy.data(), spare[0].data(), spare[1].data(), zero, BOTH_OF(dx), dMeans.data()));
  } else {
    ASSERT_OK(cudnnLRNCrossChannelForward(dnnHandle(), window, CUDNN_LRN_CROSS_CHANNEL_DIM1, one,
                                          BOTH_OF(x), zero, BOTH_OF(y)));
    ASSERT_OK(cudnnLRNCrossChannelBackward(dnnHandle(), window, CUDNN_LRN_CROSS_CHANNEL_DIM1, one,
                                           BOTH_OF(y), BOTH_OF(dy), BOTH_OF(x), zero, BOTH_OF(dx)));
  }

  std::ranges::fill(dx.values, 0);
  std::ranges::fill(dMeans.values, 0);
  const double weight = scale / countOf(widths);
  y.expect([&](const Axes& centre) {
    const double mean = isDivisive ? means[centre] : 0;
    std::vector<Axes> neighbours;
    double base = offset;
    forPositions(widths, [&](Axes at) {
      for (std::size_t axis = 0; axis < at.size(); ++axis) {
        at[axis] += centre[axis] - (widths[axis] - 1) / 2;
        if (at[axis] < 0 || at[axis] >= extents[axis])
          return;
      }
      base += weight * std::pow(x[at] - mean, 2);
      neighbours.push_back(at);
    });
    const double byBase = dy[centre] * x[centre] * -exponent * std::pow(base, -exponent - 1);
    dx[centre] += dy[centre] * std::pow(base, -exponent);
    for (const Axes& at : neighbours) {
      dx[at] += byBase * 2 * weight * (x[at] - mean);
      dMeans[centre] -= byBase * 2 * weight * (x[at] - mean);
    }
    return x[centre] * std::pow(base, -exponent);
  });
  EXPECT_TRUE(y.matches());
  EXPECT_TRUE(dx.matches());
  EXPECT_TRUE(!isDivisive || dMeans.matches());
}

TEST(LocalNormalization, ChannelsAreNormalizedInOddAndEvenWindows) {
  for (const Storage& storage : storages)
    if (storage.type != CUDNN_DATA_BFLOAT16 || !isNvidiasLibrary())
      for (const int width : {1, 4, 5, 16})
        checkNormalization(storage, {2, 7, 3, 6}, width, false);
}

TEST(LocalNormalization, SpaceIsNormalizedAroundGivenMeans) {
  checkNormalization(storages[0], {2, 2, 5, 6}, 3, true);
  checkNormalization(storages[3], {1, 2, 3, 4, 6}, 5, true);
  // NVIDIA's gradient of an even window takes its neighbours from the wrong side.
  if (!isNvidiasLibrary())
    checkNormalization(storages[1], {2, 2, 5, 6}, 4, true);
}

TEST(LocalNormalization, TheManualsLimitsHold) {
  const DESCRIPTOR(LRN) window;
  EXPECT_EQ(cudnnSetLRNDescriptor(window, 17, scale, exponent, offset), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(cudnnSetLRNDescriptor(window, 5, scale, 0, offset), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(cudnnSetLRNDescriptor(window, 5, scale, exponent, 0), CUDNN_STATUS_BAD_PARAM);
}

} // namespace
} // namespace cudaway::tests
