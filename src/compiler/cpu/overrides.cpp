// The builtins that the CPU does its own way: chiefly those that take AVX-512 a few instructions.
#include "compiler/cpu/cpu.h"

#include "compiler/builtins/arithmetic.h"
#include "compiler/cpu/widen/byte_products.h"
#include "compiler/cpu/widen/lane_calls.h"
#include "compiler/cpu/widen/matrix_product.h"
#include "compiler/cpu/widen/native.h"
#include "compiler/ir/intrinsics.h"

#include <llvm/IR/IntrinsicsX86.h>

namespace cudaway::compiler::cpu {
namespace {

using builtins::Rounding;
using llvm::IRBuilderBase;
using llvm::Value;
using Arguments = llvm::ArrayRef<Value*>;
namespace x86 = llvm::Intrinsic;

constexpr std::array<std::pair<const char*, llvm::Intrinsic::ID>, 10> roundedOperations{{
    {"cudaway_add_f32", x86::x86_avx512_add_ps_512},
    {"cudaway_mul_f32", x86::x86_avx512_mul_ps_512},
    {"cudaway_fma_f32", x86::x86_avx512_vfmadd_ps_512},
    {"cudaway_div_f32", x86::x86_avx512_div_ps_512},
    {"cudaway_sqrt_f32", x86::x86_avx512_sqrt_ps_512},
    {"cudaway_add_f64", x86::x86_avx512_add_pd_512},
    {"cudaway_mul_f64", x86::x86_avx512_mul_pd_512},
    {"cudaway_fma_f64", x86::x86_avx512_vfmadd_pd_512},
    {"cudaway_div_f64", x86::x86_avx512_div_pd_512},
    {"cudaway_sqrt_f64", x86::x86_avx512_sqrt_pd_512},
}};

/// EVEX's embedded rounding, with exceptions suppressed.
enum EmbeddedRounding : int { RoundDown = 9, RoundUp = 10, RoundToZero = 11 };

Value* rounded(IRBuilderBase& builder, llvm::Intrinsic::ID id, Arguments arguments) {
  const auto is = [&](Rounding rounding) {
    return builder.CreateICmpEQ(arguments.back(), builder.getInt32(llvm::to_underlying(rounding)));
  };
  const auto with = [&](int mode) { return callNative(builder, id, arguments.drop_back(), mode); };
  Value* result = builder.CreateSelect(is(Rounding::Down), with(RoundDown), with(RoundToZero));
  return builder.CreateSelect(is(Rounding::Up), with(RoundUp), result);
}

/// A 14-bit estimate and one step of Newton's method. The step gives NaN for zero and infinity,
/// where the estimate is exact.
Value* reciprocalRoot(IRBuilderBase& builder, Arguments arguments) {
  Value* value = arguments.front();
  const auto real = [&](double number) { return llvm::ConstantFP::get(value->getType(), number); };
  constexpr int allLanes = -1;
  Value* estimate = callNative(builder, x86::x86_avx512_rsqrt14_ps_512, {value, value}, allLanes);
  Value* root = builder.CreateFMul(value, estimate);
  Value* error = builder.CreateFMA(builder.CreateFNeg(root), estimate, real(1));
  Value* refined = builder.CreateFMA(builder.CreateFMul(estimate, real(0.5)), error, estimate);
  return builder.CreateSelect(builder.CreateFCmpUNO(refined, refined), estimate, refined);
}

/// A byte shuffle reaches across 16 bytes, of which each lane has 4.
Value* pickBytes(IRBuilderBase& builder, VectorUnit unit, Arguments arguments) {
  const auto shuffle = unit.isAvx512() ? x86::x86_avx512_pshuf_b_512 : x86::x86_avx2_pshuf_b;
  Value* start = builder.CreateMul(builder.CreateAnd(callIntrinsic(builder, Intrinsic::Lane), 3),
                                   builder.getInt32(0x04040404));
  // The top bit of an index makes the byte zero.
  Value* isOfB = builder.CreateShl(builder.CreateAnd(arguments[2], 0x04040404), 5);
  Value* ofA = builder.CreateOr({builder.CreateAnd(arguments[2], 0x03030303), start, isOfB});
  Value* ofB = builder.CreateXor(ofA, topBits(ofA->getType()));
  return builder.CreateOr(callNative(builder, shuffle, {arguments[0], ofA}),
                          callNative(builder, shuffle, {arguments[1], ofB}));
}

void define(llvm::Module& module, const char* name,
            llvm::function_ref<Value*(IRBuilderBase&, Arguments)> body) {
  llvm::Function* function = module.getFunction(name);
  if (function == nullptr)
    return;
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", function));
  builder.CreateRet(
      body(builder, llvm::to_vector_of<Value*>(llvm::make_pointer_range(function->args()))));
}

} // namespace

void overrideBuiltins(ThreadProgram& program, const abi::Target& target) {
  llvm::Module& module = *program.module;
  setLaneBuiltinsAside(module);
  setTilesAside(module);
  setDotProductsAside(module);
  const VectorUnit unit(target);
  if (unit.isAvx2() || unit.isAvx512())
    define(module, "cudaway_pick_bytes", [&](IRBuilderBase& builder, Arguments arguments) {
      return pickBytes(builder, unit, arguments);
    });
  if (!unit.isAvx512())
    return;
  for (const auto& [name, id] : roundedOperations)
    define(module, name, [id](IRBuilderBase& builder, Arguments arguments) {
      return rounded(builder, id, arguments);
    });
  define(module, "cudaway_rsqrt_approx_f32", reciprocalRoot);
}

} // namespace cudaway::compiler::cpu
