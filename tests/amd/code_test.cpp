// What the generated code must hold. That it computes the right thing is for the emulator to show.
#include "abi/amd_gpus.h"
#include "gpu/compile.h"

namespace cudaway::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(AmdCode, EveryProcessorInTheTableGetsACodeObjectOfItsOwn) {
  const Snippet snippet{.body = R"(
    dp4a.u32.s32 r0, a, b, c; fma.rm.f32 r1, a, b, r0; shfl.sync.bfly.b32 d, r1, 8, 31, -1;
    red.global.add.f32 [own], d; bar.sync 1, 64;)"};
  for (const abi::AmdGpu& gpu : abi::amdGpus) {
    const std::string processor(gpu.processor);
    const std::string code = compile(processor, snippet, abi::OutputKind::Binary).code;
    EXPECT_TRUE(code.starts_with("\177ELF")) << processor;
    EXPECT_NE(code.find("amdgcn-amd-amdhsa--" + processor), std::string::npos) << processor;
    // The key in the metadata's MessagePack, and then a small integer.
    const std::string waveSize = ".wavefront_size" + std::string(1, char(gpu.family.waveSize));
    EXPECT_NE(code.find(waveSize), std::string::npos) << processor;
  }
}

TEST(AmdCode, DotProductsUseTheInstructionOnlyWhereThereIsOne) {
  const std::string body = "dp4a.s32.s32 d, a, b, c;";
  EXPECT_THAT(assembly("gfx1010", body), Not(HasSubstr("v_dot4")));
  for (const char* processor : {"gfx906", "gfx1012", "gfx1100"})
    EXPECT_THAT(assembly(processor, body), HasSubstr("v_dot4")) << processor;
}

TEST(AmdCode, AKernelWhoseFloatsAllFlushLeavesThatToTheMode) {
  const std::string flushing = "mul.ftz.f32 d, a, b;";
  EXPECT_THAT(assembly("gfx1012", flushing),
              AllOf(HasSubstr("float_denorm_mode_32 0"), Not(HasSubstr("0x7f800000"))));
  EXPECT_THAT(assembly("gfx1012", flushing + "add.f32 d, d, c;"),
              AllOf(HasSubstr("float_denorm_mode_32 3"), HasSubstr("0x7f800000")));
}

TEST(AmdCode, BytesArePickedByOneInstruction) {
  EXPECT_THAT(assembly("gfx1012", "prmt.b32 d, a, b, c;"), HasSubstr("v_perm_b32"));
}

TEST(AmdCode, ALoopMayCarryAFlushedSum) {
  const std::string body = R"(.reg .f32 sum; mov.b32 sum, a;
    again: add.ftz.f32 sum, sum, b; sub.u32 c, c, 1; setp.ne.u32 p0, c, 0; @p0 bra again;
    mov.b32 d, sum;)";
  EXPECT_THAT(assembly("gfx1012", body), HasSubstr("v_add_f32"));
}

TEST(AmdCode, FloatAtomicsUseTheInstructionOnlyWhereItWorksOnHostMemory) {
  const std::string body = "atom.global.add.f32 d, [own], a;";
  for (const char* processor : {"gfx1010", "gfx90a", "gfx1100"})
    EXPECT_THAT(assembly(processor, body), HasSubstr("global_atomic_cmpswap")) << processor;
  for (const char* processor : {"gfx942", "gfx1201"})
    EXPECT_THAT(assembly(processor, body), HasSubstr("global_atomic_add_f32")) << processor;
}

TEST(AmdCode, TheCoreOfExpfNeedsNeitherDoublesNorMasks) {
  EXPECT_THAT(
      assembly("gfx1012", "fma.rm.f32 r0, a, b, c; ex2.approx.ftz.f32 d, b; mul.f32 d, d, r0;"),
      AllOf(HasSubstr("s_round_mode 2"), HasSubstr("v_exp_f32"), Not(HasSubstr("f64")),
            Not(HasSubstr("v_cndmask"))));
}

TEST(AmdCode, AButterflyWithinARowAvoidsTheLds) {
  EXPECT_THAT(assembly("gfx1012", "shfl.sync.bfly.b32 d, a, 8, 31, -1;"),
              AllOf(HasSubstr("row_xmask:8"), Not(HasSubstr("\tds_"))));
}

TEST(AmdCode, AMatrixProductTakesTheBestInstructionThatThereIs) {
  const std::string body = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {d, r0, r0, r0}, "
                           "{a, b, c, a}, {b, c}, {a, a, b, c};";
  EXPECT_THAT(assembly("gfx1012", body), AllOf(HasSubstr("v_dot2"), HasSubstr("quad_perm")));
  for (const char* processor : {"gfx1100", "gfx1201"})
    EXPECT_THAT(assembly(processor, body), HasSubstr("v_wmma_f32_16x16x16_f16")) << processor;
  for (const char* processor : {"gfx908", "gfx90a", "gfx942"})
    EXPECT_THAT(assembly(processor, body), HasSubstr("v_mfma_f32_16x16x16")) << processor;
}

TEST(AmdCode, ParametersAreScalarLoadsAndNothingIsAskedOfHip) {
  EXPECT_THAT(assembly("gfx1012", "mov.u32 d, %nctaid.y; ld.b32 r0, [own+64]; add.u32 d, d, r0;"),
              AllOf(HasSubstr("s_load_dwordx2"), Not(HasSubstr("flat_load")),
                    Not(HasSubstr("hidden_")), HasSubstr("user_sgpr_dispatch_ptr 0")));
}

TEST(AmdCode, LaunchBoundsReachTheCodeObject) {
  EXPECT_THAT(assembly("gfx90a", "", ".maxntid 64, 2"),
              ContainsRegex("max_flat_workgroup_size: +128"));
}

TEST(AmdCode, WhatAGpuCannotHoldIsRefusedWithTheSizes) {
  const auto shared = [](const char* processor) {
    return assembly(processor, ".shared .b8 tile[73728]; ld.shared.b32 d, [tile];");
  };
  EXPECT_THAT([&] { shared("gfx1100"); },
              failsSaying("73728 bytes of shared memory, and gfx1100 has 65536"));
  EXPECT_THAT(shared("gfx950"), ContainsRegex("group_segment_fixed_size: +73728"));
  EXPECT_THAT([] { assembly("gfx1100", ".local .b8 big[200000]; mov.u32 d, big;"); },
              failsSaying("200000 bytes of local memory"));
}

TEST(AmdCode, AnUnknownProcessorIsRefusedWithTheKnownOnes) {
  EXPECT_THAT([] { assembly("gfx803", ""); }, failsSaying("compiles for gfx900"));
}

} // namespace
} // namespace cudaway::test
