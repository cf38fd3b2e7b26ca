// The resumable form is slower, and everyday kernels must not take it. `cudaway selftest` runs
// those that need it.
#include "gpu/compile.h"

namespace cudaway::test {
namespace {

bool isResumable(const std::string& body, const std::string& processor = "gfx90a") {
  return compile(processor, {.body = body}, abi::OutputKind::Ir).code.find("\nschedule:") !=
         std::string::npos;
}

TEST(AmdWaits, ThreadsMayExitBeforeABarrier) {
  const std::string test = "setp.eq.u32 p0, a, 0; @p0 bra out; bar.sync 0; st.global.b32 [own], b;";
  EXPECT_FALSE(isResumable(test + "out: exit;"));
  EXPECT_TRUE(isResumable(test + "exit; out: st.global.u8 [own+8], c;"));
}

TEST(AmdWaits, ABarrierMayBeInALoopOfTheWholeBlock) {
  const auto loop = [](const std::string& rounds) {
    return "mov.u32 r0, " + rounds + R"(;
      round: setp.eq.u32 p1, a, r0; @p1 st.global.b32 [own], r0; bar.sync 0;
      sub.u32 r0, r0, 1; setp.ne.u32 p0, r0, 0; @p0 bra round;)";
  };
  EXPECT_FALSE(isResumable(loop("%ctaid.x")));
  EXPECT_TRUE(isResumable(loop("%tid.y")));
  EXPECT_FALSE(isResumable(loop("%tid.y"), "gfx1010"));
  EXPECT_TRUE(isResumable(loop("%tid.x"), "gfx1010"));
}

TEST(AmdWaits, OneWarpMayShuffleWithoutTheOthers) {
  const auto shuffles = [](const std::string& below) {
    return "setp.lt.u32 p0, thread, " + below +
           "; @p0 shfl.sync.down.b32 a, a, 1, 31, -1; shfl.sync.down.b32 d, a, 2, 31, -1;";
  };
  EXPECT_FALSE(isResumable(shuffles("32")));
  EXPECT_TRUE(isResumable(shuffles("16")));
}

TEST(AmdWaits, TheLanesThatVotedMayShuffleAlone) {
  const auto shuffles = [](const std::string& members) {
    return "setp.ne.u32 p0, a, 0; vote.sync.ballot.b32 r0, p0, -1; @p0 shfl.sync.idx.b32 a, a, c, "
           "31, " +
           members + "; shfl.sync.down.b32 d, a, 2, 31, -1;";
  };
  EXPECT_FALSE(isResumable(shuffles("r0")));
  EXPECT_TRUE(isResumable(shuffles("b")));
}

TEST(AmdWaits, AMatrixInstructionIsOneStop) {
  const std::string code = compile("gfx906", {.body = R"(.reg .f32 s<4>;
    spin: ld.volatile.global.b32 r0, [own]; setp.eq.u32 p0, r0, 0; @p0 bra spin;
    mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {s0, s1, s2, s3}, {a, b}, {c}, {a, b, c, r0};
    st.global.v4.f32 [own], {s0, s1, s2, s3};)"},
                                   abi::OutputKind::Ir)
                               .code;
  EXPECT_THAT(code, testing::HasSubstr("\nschedule:"));
  EXPECT_THAT(code, testing::Not(testing::HasSubstr("i32 5, label")));
}

TEST(AmdWaits, ALaneMaySpinWhileTheOthersHaveNothingToDoBeforeABarrier) {
  const auto kernel = [](const std::string& others, const std::string& after) {
    return "setp.eq.u32 p0, a, 0; @p0 bra spin;" + others + R"(bra meet;
      spin: atom.global.cas.b32 d, [own], 0, 1; setp.ne.u32 p1, d, 0; @p1 bra spin;
      meet:)" +
           after + "bar.sync 0; st.global.b32 [own], 0;";
  };
  const std::string store = "st.volatile.global.b32 [own+8], b;";
  EXPECT_FALSE(isResumable(kernel("", "")));
  EXPECT_TRUE(isResumable(kernel(store, "")));
  EXPECT_TRUE(isResumable(kernel("", store)));
  EXPECT_TRUE(isResumable(kernel("setp.eq.u32 p1, b, 0; @p1 trap;", "")));
}

TEST(AmdWaits, RetryingACompareAndSwapIsNotSpinning) {
  const auto loop = [](const std::string& next) {
    return "again: mul.lo.u32 r1, a, b; atom.global.cas.b32 d, [own], a, r1; setp.ne.u32 p0, d, "
           "a;" +
           next + "@p0 bra again;";
  };
  EXPECT_FALSE(isResumable(loop("mov.u32 a, d;")));
  EXPECT_TRUE(isResumable(loop("")));
}

} // namespace
} // namespace cudaway::test
