#include "compiler/lift/flush_mode.h"

#include <llvm/ADT/STLExtras.h>

namespace cudaway::compiler {
namespace {

using Words = std::initializer_list<std::string_view>;

bool hasAny(const ptx::Instruction& instruction, Words modifiers) {
  return llvm::any_of(instruction.modifiers, [&](std::string_view modifier) {
    return llvm::is_contained(modifiers, modifier);
  });
}

bool isAny(const ptx::Instruction& instruction, Words opcodes) {
  return llvm::is_contained(opcodes, std::string_view(instruction.opcode));
}

bool isBlindToMode(const ptx::Instruction& instruction) {
  if (isAny(instruction, {"ld", "ldu", "st", "mov", "selp", "abs", "neg", "copysign"}))
    return true;
  if (isAny(instruction, {"tanh"}) && hasAny(instruction, {"f32"}))
    return true;
  // x86 has one mode for floats and doubles. Textures and directed rounding compute with floats
  // that are smaller than their operands.
  if (hasAny(instruction, {"f64", "rz", "rm", "rp"}) || isAny(instruction, {"tex", "tld4"}))
    return false;
  // A scale may be subnormal, and a pair's constants are not looked at.
  if (hasAny(instruction, {"block_scale", "scaled::n2::ue8m0", "f32x2"}))
    return false;
  // The manual leaves it open what a matrix product does with subnormals.
  if (isAny(instruction, {"mma", "wmma"}))
    return true;
  // The narrowest half is a normal float, and the widest subnormal float rounds to a zero half.
  if (isAny(instruction, {"cvt"}) && hasAny(instruction, {"f16", "f16x2"}))
    return !hasAny(instruction, {"bf16", "bf16x2"});
  if (hasAny(instruction, {"bf16", "bf16x2", "tf32"}))
    return false;
  // From an integer, or to one that is zero for any subnormal.
  if (isAny(instruction, {"cvt"}) && hasAny(instruction, {"rn", "rni", "rzi"}))
    return true;
  return !hasAny(instruction, {"f32"}) || hasAny(instruction, {"ftz"});
}

} // namespace

bool suitsFlushMode(const ptx::Module& module) {
  bool gains = false;
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Statement& statement : function.body) {
      const auto* instruction = std::get_if<ptx::Instruction>(&statement);
      if (instruction == nullptr)
        continue;
      if (!isBlindToMode(*instruction))
        return false;
      gains |=
          isAny(*instruction, {"add", "sub", "mul", "fma", "mad"}) && hasAny(*instruction, {"f32"});
    }
  }
  return gains;
}

} // namespace cudaway::compiler
