// The builtins that AMD's instructions do better.
#include "compiler/gpu/builtins.h"
#include "compiler/amd/amd.h"
#include "compiler/amd/matrices.h"
#include "compiler/amd/rounding.h"
#include "compiler/amd/wave.h"

#include <fmt/core.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/MDBuilder.h>

namespace cudaway::compiler::amd {
namespace {

using llvm::Value;
namespace op = llvm::Intrinsic;

Value* real(Builder& builder, double value) {
  return llvm::ConstantFP::get(builder.getFloatTy(), value);
}

/// With this leave, LLVM picks the hardware's approximation, and scales subnormals around it.
Value* approximately(Value* result) {
  constexpr float unitsInTheLastPlace = 2.5;
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(result)) {
    instruction->setHasAllowContract(true);
    instruction->setMetadata(
        llvm::LLVMContext::MD_fpmath,
        llvm::MDBuilder(result->getContext()).createFPMath(unitsInTheLastPlace));
  }
  return result;
}

Value* reciprocal(Builder& builder, Values x) {
  return approximately(builder.CreateFDiv(real(builder, 1), x[0]));
}

Value* root(Builder& builder, Values x) {
  return approximately(builder.CreateUnaryIntrinsic(op::sqrt, x[0]));
}

Value* reciprocalRoot(Builder& builder, Values x) {
  return reciprocal(builder, root(builder, x));
}

/// The hardware's reciprocal takes a subnormal as zero, and flushes its result as the manual asks.
Value* quotient(Builder& builder, Values x) {
  Value* isTiny =
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(op::fabs, x[1]), real(builder, 0x1p-126));
  Value* scale = builder.CreateSelect(isTiny, real(builder, 0x1p24), real(builder, 1));
  Value* inverse = builder.CreateUnaryIntrinsic(op::amdgcn_rcp, builder.CreateFMul(x[1], scale));
  return builder.CreateFMul(builder.CreateFMul(x[0], scale), inverse);
}

template <op::ID function>
Value* unary(Builder& builder, Values x) {
  return builder.CreateUnaryIntrinsic(function, x[0]);
}

Value* dotProduct(Builder& builder, Values x, const abi::AmdFamily& family) {
  const bool isFirstSigned = gpu::constantOf<bool>(x[3]);
  const bool isSecondSigned = gpu::constantOf<bool>(x[4]);
  Value* clamps = builder.getFalse();
  const auto dot = [&](op::ID kind, Value* a, Value* b, Value* sum) {
    return builder.CreateIntrinsic(kind, {a, b, sum, clamps});
  };
  if (!isFirstSigned && !isSecondSigned)
    return dot(op::amdgcn_udot4, x[0], x[1], x[2]);
  if (family.generation >= 11)
    return builder.CreateIntrinsic(op::amdgcn_sudot4,
                                   {builder.getInt1(isFirstSigned), x[0],
                                    builder.getInt1(isSecondSigned), x[1], x[2], clamps});
  if (isFirstSigned && isSecondSigned)
    return dot(op::amdgcn_sdot4, x[0], x[1], x[2]);
  // An unsigned byte with its top bit flipped is a signed one that is 128 less.
  Value* topBits = builder.getInt32(0x80808080);
  Value* signedBytes = x[isFirstSigned ? 0 : 1];
  Value* lessened = builder.CreateXor(x[isFirstSigned ? 1 : 0], topBits);
  return builder.CreateSub(dot(op::amdgcn_sdot4, signedBytes, lessened, x[2]),
                           dot(op::amdgcn_sdot4, signedBytes, topBits, builder.getInt32(0)));
}

/// Without dot4. LLVM finds these instructions too, but takes most of a minute over the thousands
/// in a product of tiles.
Value* dotProductByBytes(Builder& builder, Values x) {
  const auto operand = [&](unsigned index) {
    return fmt::format(gpu::constantOf<bool>(x[3 + index]) ? fmt::runtime("sext(${})")
                                                           : fmt::runtime("${}"),
                       3 + index);
  };
  std::string text;
  for (unsigned byte = 0; byte < 4; ++byte) {
    text += fmt::format("v_mul_i32_i24_sdwa ${0}, {1}, {2} dst_sel:DWORD dst_unused:UNUSED_PAD "
                        "src0_sel:BYTE_{3} src1_sel:BYTE_{3}\n",
                        1 + byte % 2, operand(0), operand(1), byte);
    if (byte % 2 == 1)
      text += fmt::format("v_add3_u32 $0, $1, $2, ${}\n", byte == 1 ? 5 : 0);
  }
  llvm::Type* word = builder.getInt32Ty();
  auto* type = llvm::FunctionType::get(llvm::StructType::get(word, word, word), {word, word, word},
                                       /*isVarArg=*/false);
  llvm::CallInst* call = builder.CreateCall(
      llvm::InlineAsm::get(type, text, "=&v,=&v,=&v,v,v,v", /*hasSideEffects=*/false),
      x.take_front(3));
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return builder.CreateExtractValue(call, 0);
}

Value* pickBytes(Builder& builder, Values x) {
  return builder.CreateIntrinsic(op::amdgcn_perm, {x[1], x[0], x[2]});
}

struct Row {
  const char* builtin;
  Value* (*exactOnSubnormals)(Builder&, Values);
  op::ID flushing = op::not_intrinsic;
};

constexpr Row rows[] = {
    {"rcp_approx_f32", reciprocal, op::amdgcn_rcp},
    {"sqrt_approx_f32", root, op::amdgcn_sqrt},
    {"rsqrt_approx_f32", reciprocalRoot, op::amdgcn_rsq},
    {"ex2_approx_f32", unary<op::exp2>, op::amdgcn_exp2},
    {"lg2_approx_f32", unary<op::log2>, op::amdgcn_log},
    {"sin_approx_f32", unary<op::sin>},
    {"cos_approx_f32", unary<op::cos>},
    {"div_approx_f32", quotient},
    {"fma_f16", gpu::halfFma},
};

Value* flushingForm(Builder& builder, llvm::Instruction& operation, Values x) {
  llvm::StringRef name = gpu::nameOf(operation);
  if (name.consume_front("cudaway_"))
    for (const Row& row : rows)
      if (name == row.builtin && row.flushing != op::not_intrinsic)
        return builder.CreateUnaryIntrinsic(row.flushing, x[0]);
  return nullptr;
}

} // namespace

void overrideBuiltins(ThreadProgram& program, const abi::Target& target) {
  const abi::AmdFamily& family = familyOf(target);
  llvm::Module& module = *program.module;
  gpu::fuseFlushes(module, flushingForm);
  for (const Row& row : rows)
    gpu::overrideBuiltin(module, row.builtin, row.exactOnSubnormals);
  overrideRounding(module, family);
  overrideMatrixTiles(module, family);
  gpu::overrideBuiltin(module, "pick_bytes", pickBytes);
  gpu::overrideBuiltin(module, "dp4a", [&](Builder& builder, Values x) {
    return family.hasDot4 ? dotProduct(builder, x, family) : dotProductByBytes(builder, x);
  });
}

} // namespace cudaway::compiler::amd
