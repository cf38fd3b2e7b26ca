// A kernel whose floats all flush runs in the processor's mode for that. No other may notice.
#include "api/fixture.h"

#include <bit>

namespace cudaway::tests {
namespace {

class Subnormals : public Api {
protected:
  /// The bits that `body` leaves in %d, from the subnormal -2^-130 in %tiny and 1/2 in %half.
  std::uint32_t resultOf(const std::string& body) {
    const std::string kernel =
        R"(.visible .entry k(.param .u64 out, .param .f32 tiny, .param .f32 half) {
      .reg .u64 %out; .reg .f32 %tiny, %half, %d; .reg .f64 %wide;
      ld.param.u64 %out, [out]; ld.param.f32 %tiny, [tiny]; ld.param.f32 %half, [half];)";
    CUmodule module = load(kernel + body + "st.f32 [%out], %d; }");
    OK(launch(functionOf(module, "k"), 1, nullptr, cell, -0x1p-130F, 0.5F));
    return finalCell();
  }
};

constexpr std::uint32_t minusZero = 0x80000000;

TEST_F(Subnormals, AreFlushedAsOperandsAndAsResults) {
  EXPECT_EQ(resultOf("mul.ftz.f32 %d, %tiny, 0f7E000000;"), minusZero);
  EXPECT_EQ(resultOf("mul.ftz.f32 %d, %half, 0f80800000;"), minusZero);
  EXPECT_EQ(resultOf("mul.ftz.f32 %d, %tiny, 0f3F800000;"), minusZero);
  EXPECT_EQ(resultOf("add.ftz.f32 %d, %tiny, 0f80000000;"), minusZero);
  EXPECT_EQ(resultOf("mul.f32 %d, %tiny, %half;"), std::bit_cast<std::uint32_t>(-0x1p-131F));
}

TEST_F(Subnormals, SurviveTheOtherInstructionsOfAKernelThatFlushes) {
  const std::string flushing = "add.ftz.f32 %half, %half, %half;";
  for (const char* keeping : {"mul.f32 %d, %tiny, %half;", "tanh.approx.f32 %d, %tiny;",
                              "cvt.f64.f32 %wide, %tiny; cvt.rn.f32.f64 %d, %wide;"})
    EXPECT_EQ(resultOf(flushing + keeping), std::bit_cast<std::uint32_t>(-0x1p-130F)) << keeping;
}

} // namespace
} // namespace cudaway::tests
