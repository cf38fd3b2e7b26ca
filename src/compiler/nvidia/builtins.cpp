#include "compiler/gpu/builtins.h"
#include "compiler/builtins/arithmetic.h"
#include "compiler/nvidia/nvidia.h"

#include <fmt/core.h>

#include <map>

namespace cudaway::compiler::nvidia {
namespace {

using builtins::Format;
using gpu::Builder;
using gpu::constantOf;
using gpu::Values;
using llvm::Value;

char registerClassOf(const llvm::Type* type) {
  if (type->isFloatingPointTy())
    return type->isFloatTy() ? 'f' : 'd';
  return type->isIntegerTy(16) ? 'h' : type->isIntegerTy(32) ? 'r' : 'l';
}

/// LLVM has intrinsics for only some of these.
Value* instruction(Builder& builder, std::string_view name, llvm::Type* result, Values operands) {
  return gpu::pureAssembly(builder, fmt::format("{} {};", name, gpu::operandList(operands)), result,
                           operands, registerClassOf);
}

const char* spellingOf(const Value* rounding) {
  // In the order of `Rounding`.
  constexpr std::array spellings{"rn", "rz", "rm", "rp", "rna"};
  return spellings.at(constantOf(rounding));
}

void overrideRounding(llvm::Module& module, const char* type) {
  for (const char* name : {"add", "mul", "fma", "div", "sqrt"})
    gpu::overrideBuiltin(module, fmt::format("{}_{}", name, type), [&](Builder& builder, Values x) {
      return instruction(builder, fmt::format("{}.{}.{}", name, spellingOf(x.back()), type),
                         x[0]->getType(), x.drop_back());
    });
  gpu::overrideBuiltin(module, fmt::format("narrow_{}", type), [&](Builder& builder, Values x) {
    const auto format = constantOf<Format>(x[1]);
    if (format != Format::F32 && format != Format::F16)
      return static_cast<Value*>(nullptr);
    const unsigned bits = format == Format::F32 ? 32 : 16;
    Value* result = instruction(builder, fmt::format("cvt.{}.f{}.{}", spellingOf(x[2]), bits, type),
                                builder.getIntNTy(bits), x[0]);
    return builder.CreateZExt(result, builder.getInt32Ty());
  });
}

constexpr std::array approximations{"rcp", "div", "sqrt", "rsqrt", "sin",
                                    "cos", "ex2", "lg2",  "tanh"};

Value* flushingForm(Builder& builder, llvm::Instruction& operation, Values x) {
  static const std::map<llvm::StringRef, const char*> forms{
      {"fadd", "add"},
      {"fsub", "sub"},
      {"fmul", "mul"},
      {"fdiv", "div.rn"},
      {"fneg", "neg"},
      {"llvm.fabs.f32", "abs"},
      {"llvm.fma.f32", "fma.rn"},
      {"llvm.sqrt.f32", "sqrt.rn"},
      {"llvm.minimumnum.f32", "min"},
      {"llvm.maximumnum.f32", "max"},
      {"cudaway_rcp_approx_f32", "rcp.approx"},
      {"cudaway_div_approx_f32", "div.approx"},
      {"cudaway_sqrt_approx_f32", "sqrt.approx"},
      {"cudaway_rsqrt_approx_f32", "rsqrt.approx"},
      {"cudaway_sin_approx_f32", "sin.approx"},
      {"cudaway_cos_approx_f32", "cos.approx"},
      {"cudaway_ex2_approx_f32", "ex2.approx"},
      {"cudaway_lg2_approx_f32", "lg2.approx"},
  };
  const auto form = forms.find(gpu::nameOf(operation));
  if (form == forms.end())
    return nullptr;
  // Without a rounding, ptxas may fuse a sum and a product.
  const bool mustNotFuse = operation.isBinaryOp() && !operation.hasAllowContract() &&
                           operation.getOpcode() != llvm::Instruction::FDiv;
  return instruction(builder, fmt::format("{}{}.ftz.f32", form->second, mustNotFuse ? ".rn" : ""),
                     builder.getFloatTy(), x);
}

Value* dotProduct(Builder& builder, Values x) {
  const auto type = [](const Value* isSigned) {
    return constantOf<bool>(isSigned) ? "s32" : "u32";
  };
  return instruction(builder, fmt::format("dp4a.{}.{}", type(x[3]), type(x[4])),
                     builder.getInt32Ty(), x.take_front(3));
}

Value* pickBytes(Builder& builder, Values x) {
  Value* pairs = builder.CreateOr(x[2], builder.CreateLShr(x[2], 4));
  Value* selectors = builder.CreateOr(builder.CreateAnd(pairs, 0x77),
                                      builder.CreateAnd(builder.CreateLShr(pairs, 8), 0x7700));
  return instruction(builder, "prmt.b32", builder.getInt32Ty(), {x[0], x[1], selectors});
}

} // namespace

void overrideBuiltins(ThreadProgram& program, const abi::Target&) {
  llvm::Module& module = *program.module;
  gpu::fuseFlushes(module, flushingForm);
  overrideRounding(module, "f32");
  overrideRounding(module, "f64");
  for (const char* name : approximations)
    gpu::overrideBuiltin(
        module, fmt::format("{}_approx_f32", name), [&](Builder& builder, Values x) {
          return instruction(builder, fmt::format("{}.approx.f32", name), builder.getFloatTy(), x);
        });
  gpu::overrideBuiltin(module, "rsqrt_approx_f64", [](Builder& builder, Values x) {
    return instruction(builder, "rsqrt.approx.f64", builder.getDoubleTy(), x);
  });
  gpu::overrideBuiltin(module, "fma_f16", gpu::halfFma);
  gpu::overrideBuiltin(module, "dp4a", dotProduct);
  gpu::overrideBuiltin(module, "pick_bytes", pickBytes);
}

} // namespace cudaway::compiler::nvidia
