#include "compiler/lift/lift.h"
#include "ptx/parser.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace cudaway::compiler {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// `body` is on line 3.
ThreadProgram liftBody(llvm::LLVMContext& context, const std::string& body) {
  const std::string text =
      ".version 8.5 .target sm_86 .address_size 64 .extern .func elsewhere();"
      ".func one(.param .b32 a) { ret; } .global .u32 g;\n"
      ".entry k(.param .u32 n) { .reg .b32 %r<4>; .reg .b64 %x; .reg .pred %p;\n" +
      body + "\n}";
  return lift(context, ptx::parse(text), "k");
}

Error errorOf(const std::string& body) {
  llvm::LLVMContext context;
  try {
    liftBody(context, body);
  } catch (const Error& error) {
    return error;
  }
  return Error(Status::Success);
}

struct Refusal {
  std::string instruction;
  const char* reason;
};

void expectRefused(Status status, const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    const Error error = errorOf(refusal.instruction + ";");
    EXPECT_EQ(error.status(), status) << refusal.instruction;
    EXPECT_THAT(error.what(), StartsWith("line 3: `" + refusal.instruction + "`: "));
    EXPECT_THAT(error.what(), HasSubstr(refusal.reason));
  }
}

TEST(LiftErrors, AMalformedInstructionIsNamedWithItsLine) {
  expectRefused(Status::InvalidPtx,
                {
                    {"@!%p frobnicate.u32 %r0, [%x+4]", "unknown instruction"},
                    {"add.u32 %r0, %r1", "too few operands"},
                    {"add.u32 %r0, %r1, %r2, %r3", "too many operands"},
                    {"add.u32 %r0, %r1, %r4", "'%r4' is not declared"},
                    {"add.u32 5, %r1, %r2", "not a declared register"},
                    {"add.u32 %r0, %r1, %x", "has 64 bits, not 32"},
                    {"add.u32 %r0, %r1.b0, -%r2", "not a scalar register"},
                    {"mul.u32 %r0, %r1, %r2", "expected .lo or .hi or .wide"},
                    {"cvt.f32.s32 %r0, %r1", "expected .rn"},
                    {"mov.b32 %r0, {%r1, %r2, %r3}", "does not have 3 parts"},
                    {"mov.u32 %r0, %tid", "needs .x, .y or .z"},
                    {"ld.global.v2.u32 {%r0}, [%x]", "does not have 2 elements"},
                    {"ld.shared.u32 %r0, [g]", "another state space"},
                    {"st.param.u32 [n], %r0", "read-only"},
                    {"@%r0 ret", "has 32 bits, not 1"},
                    {"bra nowhere", "no label 'nowhere'"},
                    {"bar.sync 16", "only 16 barriers"},
                    {"cvt.rn.satfinite.e2m1x2.e4m3x2 %r0, %r1", "no conversion"},
                    {"cvt.rn.e2m3x2.f32 %r0, %r1, %r2", "expected .satfinite"},
                    {"atom.add.bf16x2 %r0, [%x], %r1", "expected .noftz"},
                    {"st.bulk [%x], 8, 1", "must be 0"},
                    {"cp.async.bulk.shared::cta.global [%r0], [%x], 16, [%r1]", "complete_tx"},
                    {"call one, (%r0, %r1)", "has 1 parameters"},
                    {"call missing", "not declared"},
                });
}

TEST(LiftErrors, WhatIsNotSupportedIsNamedWithItsLine) {
  expectRefused(Status::NotSupported,
                {
                    {"add.sat.u64 %x, %x, %x", ".sat"},
                    {"add.rn.rz.f32 %r0, %r1, %r2", ".rz"},
                    {"ld.global.sideways.u32 %r0, [%x]", ".sideways"},
                    {"txq.channel_order.b32 %r0, [%x]", ".channel_order"},
                    {"wgmma.fence.sync.aligned", "(wgmma)"},
                    {"tcgen05.fence::before_thread_sync", "(tcgen05)"},
                    {"multimem.st.relaxed.gpu.b32 [%x], %r0", "(multimem)"},
                    {"cp.async.bulk.prefetch.tensor.1d.L2.global [%x, {%r0}]", "copies of tensors"},
                    {"tensormap.replace.tile.rank.b1024.b32 [%x], 1", "tensor maps"},
                    {"call elsewhere", "'elsewhere' is not defined"},
                });
}

TEST(LiftErrors, BadDeclarationsNameTheirLine) {
  for (const char* body :
       {"again: again: ret;", ".reg .b32 %x;", ".local .b8 huge[600000];",
        "{ .param .b32 a; st.param.b32 [a+4], 1; }", "{ .reg .b32 inner; } mov.b32 inner, 0;"}) {
    EXPECT_EQ(errorOf(body).status(), Status::InvalidPtx) << body;
    EXPECT_THAT(errorOf(body).what(), StartsWith("line 3: ")) << body;
  }
}

TEST(Lift, MemoryIsLaidOutForWhatTheKernelUses) {
  llvm::LLVMContext context;
  const ThreadProgram program = liftBody(context, R"(
    .reg .b32 %many<2000000000>;
    .shared .b8 first[3]; .shared .b8 unused[1000]; .shared .align 8 .b8 second[8];
    .local .b8 scratch[20];
    mov.u32 %many1999999999, first; mov.u32 %r0, second; mov.u64 %x, g;)");
  EXPECT_EQ(program.info.sharedBytes, 16);
  EXPECT_EQ(program.info.localBytes, 32);
  EXPECT_THAT(program.info.variables, testing::ElementsAre("g"));
  EXPECT_FALSE(program.info.usesStack);
}

} // namespace
} // namespace cudaway::compiler
