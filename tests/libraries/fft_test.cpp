#include "libraries/arrays.h"
#include "libraries/fft/lines.h"

#include <cufftXt.h>
#include <numbers>
#include <numeric>

namespace cudaway::tests {
namespace {

using Sizes = std::vector<int>;

int productOf(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies());
}

/// By the definition, along each dimension. Of a long line, it finds only every `skip`th number.
std::vector<Number> transformed(std::vector<Number> data, const Sizes& sizes, int sign,
                                int skip = 1) {
  int step = productOf(sizes);
  for (const int size : sizes) {
    step /= size;
    std::vector<Number> roots(size), next(data.size(), NAN);
    for (int turn = 0; turn < size; ++turn)
      roots[turn] = std::polar(1.0, sign * 2 * std::numbers::pi * turn / size);
    for (int index = 0; index < static_cast<int>(data.size()); index += skip) {
      const int own = index / step % size;
      next[index] = 0;
      for (int other = 0; other < size; ++other)
        next[index] += data[index + (other - own) * step] * roots[std::int64_t{own} * other % size];
    }
    data = std::move(next);
  }
  return data;
}

/// One side of a batch of transforms, as cufftPlanMany describes it.
struct Side {
  Side(Sizes counts, int batches, bool hasGaps, bool isInterleaved = false)
      : counts(std::move(counts)), extents(this->counts), batches(batches) {
    for (int& extent : extents)
      extent += hasGaps ? randomBetween(0, 2) : 0;
    step = isInterleaved ? batches : hasGaps ? randomBetween(1, 2) : 1;
    distance = isInterleaved ? 1 : productOf(extents) * step + (hasGaps ? 3 : 0);
  }

  [[nodiscard]] int length() const { return productOf(extents) * step + distance * (batches - 1); }

  /// Calls `visit` with each element's index in memory, and in a full batch of `sizes`.
  void forEach(const Sizes& sizes, const std::function<void(int, int)>& visit) const {
    for (int full = 0; full < productOf(sizes) * batches; ++full) {
      int rest = full, offset = 0, unit = step;
      bool isStored = true;
      for (std::size_t dimension = sizes.size(); dimension-- > 0; rest /= sizes[dimension]) {
        isStored &= rest % sizes[dimension] < counts[dimension];
        offset += rest % sizes[dimension] * unit;
        unit *= extents[dimension];
      }
      if (isStored)
        visit(offset + rest * distance, full);
    }
  }

  Sizes counts;
  Sizes extents;
  int batches;
  int step;
  int distance;
};

Sizes halved(Sizes sizes) {
  sizes.back() = sizes.back() / 2 + 1;
  return sizes;
}

class Fft : public testing::TestWithParam<cudaDataType> {
protected:
  static bool isSingle() { return GetParam() == CUDA_C_32F; }

  static void run(Sizes sizes, cufftType type, Side from, void* input, Side to, void* output,
                  int direction) {
    cufftHandle plan = 0;
    ASSERT_OK(cufftPlanMany(&plan, static_cast<int>(sizes.size()), sizes.data(),
                            from.extents.data(), from.step, from.distance, to.extents.data(),
                            to.step, to.distance, cufftType(isSingle() ? type : type | 0x40),
                            from.batches));
    ASSERT_OK(cufftXtExec(plan, input, output, direction));
    ASSERT_OK(cufftDestroy(plan));
  }

  static std::vector<Number> gathered(const Array& array, const Side& side, const Sizes& sizes) {
    std::vector<Number> full(std::size_t{1} * productOf(sizes) * side.batches);
    side.forEach(sizes, [&](int stored, int index) { full[index] = array.values[stored]; });
    return full;
  }

  static void checkComplex(const Sizes& sizes, int batches, int skip = 1) {
    SCOPED_TRACE(testing::PrintToString(sizes));
    const bool hasGaps = oneOf({false, true}), isInPlace = oneOf({false, true});
    const Side from(sizes, batches, hasGaps, hasGaps && oneOf({false, true}));
    const Side to = isInPlace ? from : Side(sizes, batches, hasGaps);
    const int direction = oneOf({CUFFT_FORWARD, CUFFT_INVERSE});
    const Array input(GetParam(), from.length());
    Array output = isInPlace ? input : Array(GetParam(), to.length());
    run(sizes, CUFFT_C2C, from, input, to, output, direction);
    const auto spectrum = transformed(gathered(input, from, sizes), sizes, direction, skip);
    const auto found = output.download();
    to.forEach(sizes, [&](int stored, int index) {
      output.values[stored] = index % skip == 0 ? spectrum[index] : found[stored];
    });
    EXPECT_TRUE(output.matches(128));
    EXPECT_TRUE(isInPlace || input.matches(0));
  }
};

TEST_P(Fft, ComplexLinesOfAnySizeAreTransformed) {
  for (const int size : {1, 2, 8, 12, 16, 32, 64, 128, 13, 97, 210, 256})
    checkComplex({size}, oneOf({1, 3, 19}));
  for (const int size : {512, 1000, 1024, 2048, 4096, 2053})
    checkComplex({size}, 2, 37);
}

TEST_P(Fft, ComplexArraysAreTransformedAlongEachDimension) {
  for (const Sizes& sizes : {Sizes{32, 16}, {5, 18}, {11, 1}, {1, 6}, {3, 16, 4}, {7, 2, 11}})
    checkComplex(sizes, oneOf({1, 2}));
}

TEST_P(Fft, RealArraysGoToHalfSpectraAndBack) {
  for (const Sizes& sizes : {Sizes{2}, {9}, {64}, {22}, {210}, {6, 16}, {16, 7}, {3, 4, 10}}) {
    SCOPED_TRACE(testing::PrintToString(sizes));
    const int batches = oneOf({1, 3});
    const Side real(sizes, batches, oneOf({false, true})),
        half(halved(sizes), batches, oneOf({false, true}));
    const Array signal(realOf(GetParam()), real.length());
    Array spectrum(GetParam(), half.length()), back(signal.type, real.length());
    run(sizes, CUFFT_R2C, real, signal, half, spectrum, CUFFT_FORWARD);
    const auto expected = transformed(gathered(signal, real, sizes), sizes, -1);
    half.forEach(sizes, [&](int stored, int index) { spectrum.values[stored] = expected[index]; });
    EXPECT_TRUE(spectrum.matches(128));
    run(sizes, CUFFT_C2R, half, spectrum, real, back, CUFFT_INVERSE);
    real.forEach(sizes, [&](int stored, int) {
      back.values[stored] = signal.values[stored] * double(productOf(sizes));
    });
    EXPECT_TRUE(back.matches(128));
  }
}

TEST_P(Fft, InPlaceRealRowsArePadded) {
  const Sizes sizes{6, 10};
  const Side padded({6, 12}, 1, false), half({6, 6}, 1, false);
  const Array data(realOf(GetParam()), padded.length());
  cufftHandle forward = 0, back = 0;
  ASSERT_OK(cufftPlan2d(&forward, 6, 10, isSingle() ? CUFFT_R2C : CUFFT_D2Z));
  ASSERT_OK(cufftPlan2d(&back, 6, 10, isSingle() ? CUFFT_C2R : CUFFT_Z2D));
  ASSERT_OK(isSingle() ? cufftExecR2C(forward, data, data) : cufftExecD2Z(forward, data, data));
  const auto expected = transformed(gathered(data, padded, sizes), sizes, -1);
  auto found = data.download();
  half.forEach(sizes, [&](int stored, int index) {
    const Number* pair = &found[std::size_t{2} * stored];
    EXPECT_LT(std::abs(Number(pair[0].real(), pair[1].real()) - expected[index]), 1e-4);
  });
  ASSERT_OK(isSingle() ? cufftExecC2R(back, data, data) : cufftExecZ2D(back, data, data));
  found = data.download();
  padded.forEach(sizes, [&](int stored, int) {
    EXPECT_LT(std::abs(found[stored] / 60.0 - data.values[stored]), 1e-5);
  });
  ASSERT_OK(cufftDestroy(forward) | cufftDestroy(back));
}

INSTANTIATE_TEST_SUITE_P(Precisions, Fft, testing::Values(CUDA_C_32F, CUDA_C_64F));

/// Two packed transforms.
void runTyped(const Sizes& sizes, const Array& input, const Array& output, int direction) {
  std::vector<long long> wide(sizes.begin(), sizes.end());
  cufftHandle plan = 0;
  std::size_t workBytes = 0;
  ASSERT_OK(cufftCreate(&plan));
  ASSERT_OK(cufftXtMakePlanMany(plan, static_cast<int>(wide.size()), wide.data(), nullptr, 1, 0,
                                input.type, nullptr, 1, 0, output.type, 2, &workBytes,
                                isComplex(input.type) ? input.type : output.type));
  ASSERT_OK(cufftXtExec(plan, input, output, direction));
  ASSERT_OK(cufftDestroy(plan));
}

TEST(NarrowFft, HalvesAndBfloat16AreTransformed) {
  for (const cudaDataType type : {CUDA_C_16F, CUDA_C_16BF})
    for (const Sizes& sizes : {Sizes{64}, {4, 16}, {2, 4, 8}}) {
      Array data(type, std::size_t{2} * productOf(sizes));
      runTyped(sizes, data, data, CUFFT_INVERSE);
      data.values = transformed(data.values, sizes, 1);
      EXPECT_TRUE(data.matches());

      const Side half(halved(sizes), 2, false);
      const Array signal(realOf(type), data.values.size());
      Array spectrum(type, half.length()), back(signal.type, signal.values.size());
      runTyped(sizes, signal, spectrum, CUFFT_FORWARD);
      const auto expected = transformed(signal.values, sizes, -1);
      half.forEach(sizes, [&](int stored, int full) { spectrum.values[stored] = expected[full]; });
      EXPECT_TRUE(spectrum.matches());
      runTyped(sizes, spectrum, back, CUFFT_INVERSE);
      std::ranges::transform(signal.values, back.values.begin(),
                             [&](Number value) { return value * double(productOf(sizes)); });
      EXPECT_TRUE(back.matches());
    }
}

TEST(FftPlans, AnInPlaceTransformMayChangeTheLayout) {
  Array data(CUDA_C_32F, 48);
  int size = 16;
  cufftHandle plan = 0;
  ASSERT_OK(cufftPlanMany(&plan, 1, &size, &size, 1, 16, &size, 3, 1, CUFFT_C2C, 3));
  ASSERT_OK(cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  const auto spectra = transformed(data.values, {16}, -1);
  for (int index = 0; index < 48; ++index)
    data.values[index % 16 * 3 + index / 16] = spectra[index];
  EXPECT_TRUE(data.matches());
  ASSERT_OK(cufftDestroy(plan));
}

// Such a transform would take 16 GiB.
TEST(FftLines, AreFoundOnTheCpuBeyondTheFourBillionth) {
  using namespace libraries;
  constexpr Size line = (Size{1} << 32) + 5;
  const fft::LineCounts counts{{1 << 16, 1 << 16, 2}};
  EXPECT_EQ(fft::Lines::packed(nullptr, 1, counts).offsetOf<Size>(line, counts), line);
}

TEST(FftPlans, WrongArgumentsGetNvidiasStatus) {
  const Array data(CUDA_C_32F, 16);
  cufftHandle plan = 0;
  int sizes[] = {4, 4, 4, 4};
  EXPECT_EQ(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan1d(&plan, 8, CUFFT_C2C, 0), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan2d(&plan, 0, 8, CUFFT_C2C), CUFFT_INVALID_SIZE);
  EXPECT_EQ(cufftPlan1d(&plan, 8, cufftType(0x2b), 1), CUFFT_INVALID_TYPE);
  EXPECT_EQ(cufftPlanMany(&plan, 4, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1),
            CUFFT_INVALID_VALUE);
  ASSERT_OK(cufftCreate(&plan));
  EXPECT_EQ(cufftExecC2C(plan, data, data, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
  std::size_t workBytes = 0;
  ASSERT_OK(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &workBytes));
  EXPECT_EQ(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &workBytes), CUFFT_INVALID_PLAN);
  EXPECT_EQ(cufftExecC2C(plan, data, data, 0), CUFFT_INVALID_VALUE);
  ASSERT_OK(cufftDestroy(plan));
  EXPECT_EQ(cufftDestroy(plan), CUFFT_INVALID_PLAN);
  EXPECT_TRUE(data.matches(0));
}

} // namespace
} // namespace cudaway::tests
