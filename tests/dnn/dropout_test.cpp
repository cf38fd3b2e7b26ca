#include "dnn/dropouts.h"

#include <cmath>

namespace cudaway::tests {
namespace {

using Mask = std::vector<bool>;

/// A forward pass over numbers that are never zero, so that its output shows the mask.
struct Dropping {
  explicit Dropping(cudnnDataType_t type = CUDNN_DATA_FLOAT, Layout layout = Layout::ChannelsFirst)
      : x(type, {3, 7, 11, 13}, layout), y(type, x.extents, layout) {
    x.transform([](double value) { return value + 2; });
    std::size_t bytes = 0;
    cudnnDropoutGetReserveSpaceSize(x.descriptor, &bytes);
    reserve = Space(bytes);
  }

  [[nodiscard]] cudnnStatus_t run(cudnnDropoutDescriptor_t dropout) const {
    return cudnnDropoutForward(dnnHandle(), dropout, x.descriptor, x.data(), y.descriptor, y.data(),
                               reserve.memory, reserve.bytes);
  }

  [[nodiscard]] Mask mask() const {
    const std::vector<double> outputs = y.download();
    return {outputs.begin(), outputs.end()};
  }

  [[nodiscard]] Mask draw(cudnnDropoutDescriptor_t dropout) const {
    EXPECT_EQ(run(dropout), CUDNN_STATUS_SUCCESS);
    return mask();
  }

  Tensor x, y;
  Space reserve;
};

/// Whether `count` of `trials` is within five standard deviations of its mean.
bool isLikely(double count, double trials, double probability) {
  return std::abs(count - trials * probability) <=
         5 * std::sqrt(trials * probability * (1 - probability));
}

void expectIndependent(const Mask& a, const Mask& b, std::size_t shift = 0) {
  int agreements = 0;
  for (std::size_t index = 0; index < a.size(); ++index)
    agreements += a[index] == b[(index + shift) % b.size()] ? 1 : 0;
  EXPECT_PRED3(isLikely, agreements, a.size(), 0.5) << "with a shift of " << shift;
}

void checkBothPasses(const Dropout& dropout, cudnnDataType_t type, Layout layout) {
  Dropping pass(type, layout);
  const Mask mask = pass.draw(dropout.descriptor);
  EXPECT_PRED3(isLikely, std::ranges::count(mask, false), mask.size(), dropout.probability);

  const Tensor dy(type, pass.x.extents, layout);
  Tensor dx(type, pass.x.extents, layout);
  ASSERT_OK(cudnnDropoutBackward(dnnHandle(), dropout.descriptor, dy.descriptor, dy.data(),
                                 dx.descriptor, dx.data(), pass.reserve.memory,
                                 pass.reserve.bytes));
  for (std::size_t index = 0; index < mask.size(); ++index) {
    const double factor = mask[index] ? 1 / (1.0 - dropout.probability) : 0;
    pass.y.values[index] = pass.x.values[index] * factor;
    dx.values[index] = dy.values[index] * factor;
  }
  EXPECT_TRUE(pass.y.matches());
  EXPECT_TRUE(dx.matches());
}

TEST(Dropout, BothPassesUseOneMaskAndKeepTheMean) {
  for (const float probability : {0.0F, 0.25F, 0.875F, 1.0F}) {
    const Dropout dropout(probability);
    for (const cudnnDataType_t type : realTypes)
      if (type != CUDNN_DATA_BFLOAT16 || !isNvidiasLibrary())
        checkBothPasses(dropout, type, Layout::ChannelsFirst);
  }
}

TEST(Dropout, ATensorMayHaveAnyStrides) {
  checkBothPasses(Dropout(0.5), CUDNN_DATA_FLOAT, Layout::ChannelsLast);
  if (!isNvidiasLibrary())
    checkBothPasses(Dropout(0.5), CUDNN_DATA_FLOAT, Layout::Gaps);
}

TEST(Dropout, ASeedGivesOneSequenceOfIndependentMasks) {
  const Dropout dropout(0.5, 7);
  const Dropping pass;
  const Mask first = pass.draw(dropout.descriptor);
  const Mask second = pass.draw(dropout.descriptor);
  expectIndependent(first, second);
  for (const std::size_t shift : {1, 4, 32, 128, 1024})
    expectIndependent(first, first, shift);
  dropout.reseed(7);
  EXPECT_EQ(pass.draw(dropout.descriptor), first);
  EXPECT_EQ(pass.draw(dropout.descriptor), second);
  dropout.reseed(8);
  expectIndependent(pass.draw(dropout.descriptor), first);
}

TEST(Dropout, ARestoredStateGoesOnFromWhereItWasSaved) {
  const Dropout dropout(0.5, 7);
  const Dropping pass;
  ASSERT_OK(pass.run(dropout.descriptor));
  const Space saved(dropout.state.bytes);
  ASSERT_OK(cudaMemcpy(saved.memory, dropout.state.memory, saved.bytes, cudaMemcpyDefault));
  const DESCRIPTOR(Dropout) restored;
  ASSERT_OK(
      cudnnRestoreDropoutDescriptor(restored, dnnHandle(), 0.5, saved.memory, saved.bytes, 7));
  EXPECT_EQ(pass.draw(restored), pass.draw(dropout.descriptor));

  float probability = 0;
  void* state = nullptr;
  unsigned long long seed = 0;
  ASSERT_OK(cudnnGetDropoutDescriptor(restored, dnnHandle(), &probability, &state, &seed));
  EXPECT_EQ(std::tuple(probability, state, seed), std::tuple(0.5F, saved.memory, 7U));
}

TEST(Dropout, EachLaunchOfAGraphDrawsANewMask) {
  const Dropout dropout(0.5);
  const Dropping pass;
  const auto replay = captured([&] { ASSERT_OK(pass.run(dropout.descriptor)); });
  replay();
  const Mask first = pass.mask();
  replay();
  expectIndependent(first, pass.mask());
}

TEST(Dropout, TooLittleMemoryIsRefused) {
  const Dropout dropout(0.5);
  Dropping pass;
  pass.reserve.bytes = 4;
  EXPECT_EQ(pass.run(dropout.descriptor), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(
      cudnnSetDropoutDescriptor(dropout.descriptor, dnnHandle(), 0.5, dropout.state.memory, 4, 1),
      CUDNN_STATUS_BAD_PARAM);
}

} // namespace
} // namespace cudaway::tests
