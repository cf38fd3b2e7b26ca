// The spatial transformer, against the formulas of Jaderberg and others.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr cudnnDataType_t types[] = {CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE};

DESCRIPTOR(SpatialTransformer) transformerOf(cudnnDataType_t type, const Axes& extents) {
  DESCRIPTOR(SpatialTransformer) transformer;
  EXPECT_EQ(cudnnSetSpatialTransformerNdDescriptor(transformer, CUDNN_SAMPLER_BILINEAR, type, 4,
                                                   extents.data()),
            CUDNN_STATUS_SUCCESS);
  return transformer;
}

TEST(SpatialTransformer, TheGridIsAnAffineImageOfTheOutputsPixels) {
  for (const cudnnDataType_t type : types)
    for (const int height : {1, 5}) {
      const auto transformer = transformerOf(type, {2, 3, height, 9});
      const Tensor matrices(type, {2, 2, 3});
      const Tensor gridGradient(type, {2, height, 9, 2});
      Tensor grid(type, gridGradient.extents);
      Tensor gradients(type, matrices.extents);
      ASSERT_OK(cudnnSpatialTfGridGeneratorForward(dnnHandle(), transformer, matrices.data(),
                                                   grid.data()));
      ASSERT_OK(cudnnSpatialTfGridGeneratorBackward(dnnHandle(), transformer, gridGradient.data(),
                                                    gradients.data()));
      std::ranges::fill(gradients.values, 0);
      grid.expect([&](const Axes& at) {
        const double point[] = {at[2] / 4.0 - 1, at[1] / 2.0 - 1, 1};
        double sum = 0;
        for (int column = 0; column < 3; ++column) {
          sum += matrices[{at[0], at[3], column}] * point[column];
          gradients[{at[0], at[3], column}] += gridGradient[at] * point[column];
        }
        return sum;
      });
      EXPECT_TRUE(grid.matches());
      EXPECT_TRUE(gradients.matches());
    }
}

TEST(SpatialTransformer, SamplesAndGradientsAreBilinearWithZerosOutside) {
  for (const cudnnDataType_t type : types) {
    const Tensor x(type, {2, 3, 5, 9});
    const Tensor dy(type, {2, 3, 4, 17});
    Tensor grid(type, {2, 4, 17, 2});
    grid.transform([](double value) { return 1.5 * value; });
    Tensor y(type, dy.extents);
    Tensor dx(type, x.extents);
    Tensor dGrid(type, grid.extents);
    const auto transformer = transformerOf(type, y.extents);
    const Factor one(type, 1);
    const Factor two(type, 2);
    ASSERT_OK(cudnnSpatialTfSamplerForward(dnnHandle(), transformer, two, BOTH_OF(x), grid.data(),
                                           one, BOTH_OF(y)));
    ASSERT_OK(cudnnSpatialTfSamplerBackward(dnnHandle(), transformer, two, BOTH_OF(x), one,
                                            BOTH_OF(dx), two, BOTH_OF(dy), grid.data(), one,
                                            dGrid.data()));
    const auto sample = [&](const Axes& at) {
      const Axes xPlace = {at[0], at[2], at[3], 0};
      const Axes yPlace = {at[0], at[2], at[3], 1};
      double sum = 0;
      forPositions({5, 9}, [&](const Axes& pixel) {
        const double up = (grid[yPlace] + 1) * 2 - pixel[0];
        const double left = (grid[xPlace] + 1) * 4 - pixel[1];
        if (std::abs(up) >= 1 || std::abs(left) >= 1)
          return;
        const Axes source = {at[0], at[1], pixel[0], pixel[1]};
        const double weight = (1 - std::abs(up)) * (1 - std::abs(left));
        sum += weight * x[source];
        dx[source] += 2 * weight * dy[at];
        dGrid[xPlace] -= 2 * dy[at] * x[source] * (1 - std::abs(up)) * std::copysign(4, left);
        dGrid[yPlace] -= 2 * dy[at] * x[source] * (1 - std::abs(left)) * std::copysign(2, up);
      });
      return sum;
    };
    y.expect(sample, 2, 1);
    for (const Tensor* result : {&y, &dx, &dGrid})
      EXPECT_TRUE(result->matches(32));
  }
}

TEST(SpatialTransformer, AnInfiniteGradientSpoilsOnlyItsOwnPixels) {
  const Tensor x(CUDNN_DATA_FLOAT, {1, 1, 2, 5});
  const Tensor dx(x.type, x.extents);
  const Tensor grid = rowOf({-0.75, 0, 0.75, 0});
  const Tensor dGrid = rowOf({0, 0, 0, 0});
  const Tensor dy = rowOf({-HUGE_VAL, 4});
  const Factor one(x.type, 1);
  const Factor zero(x.type, 0);
  ASSERT_OK(cudnnSpatialTfSamplerBackward(dnnHandle(), transformerOf(x.type, dy.extents), one,
                                          BOTH_OF(x), zero, BOTH_OF(dx), one, BOTH_OF(dy),
                                          grid.data(), zero, dGrid.data()));
  EXPECT_TRUE(holds(dx, {-HUGE_VAL, -HUGE_VAL, 0, 1, 1, -HUGE_VAL, -HUGE_VAL, 0, 1, 1}));
}

} // namespace
} // namespace cudaway::tests
