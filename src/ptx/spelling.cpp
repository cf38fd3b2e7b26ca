#include "ptx/spelling.h"

#include "ptx/syntax/grammar.h"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <unordered_set>

namespace cudaway::ptx {
namespace {

/// All those of the PTX 9.4 manual's chapter "Instructions", whether or not we compile them.
constexpr auto opcodes = std::to_array<std::string_view>({
    // clang-format off
    "abs", "activemask", "add", "addc", "alloca", "and", "applypriority", "atom", "bar", "barrier",
    "bfe", "bfi", "bfind", "bmsk", "bra", "brev", "brkpt", "brx", "call", "clmad",
    "clusterlaunchcontrol", "clz", "cnot", "copysign", "cos", "cp", "createpolicy", "cvt", "cvta",
    "discard", "div", "dp2a", "dp4a", "elect", "ex2", "exit", "fabric", "fence", "fma", "fns",
    "getctarank", "griddepcontrol", "isspacep", "istypep", "ld", "ldmatrix", "ldu", "lg2", "lop3",
    "mad", "mad24", "madc", "mapa", "match", "max", "mbarrier", "membar", "min", "mma", "mov",
    "movmatrix", "mul", "mul24", "multimem", "nanosleep", "neg", "not", "or", "pmevent", "popc",
    "prefetch", "prefetchu", "prmt", "rcp", "red", "redux", "rem", "ret", "rsqrt", "sad", "selp",
    "set", "setmaxnreg", "setp", "shf", "shfl", "shl", "shr", "sin", "slct", "spcompress",
    "spdecompress", "sqrt", "st", "stackrestore", "stacksave", "stmatrix", "sub", "subc", "suld",
    "suq", "sured", "sust", "szext", "tanh", "tcgen05", "tensormap", "testp", "tex", "tld4", "trap",
    "txq", "vabsdiff", "vabsdiff2", "vabsdiff4", "vadd", "vadd2", "vadd4", "vavrg2", "vavrg4",
    "vmad", "vmax", "vmax2", "vmax4", "vmin", "vmin2", "vmin4", "vote", "vset", "vset2", "vset4",
    "vshl", "vshr", "vsub", "vsub2", "vsub4", "wgmma", "wmma", "xor",
    // clang-format on
});
static_assert(std::ranges::is_sorted(opcodes));

/// %r7 and the range %r<8> have the same stem.
std::string_view stemOf(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

void checkSpelling(const Function& function, const Module& module) {
  std::unordered_set<std::string_view> stems;
  for (const auto* variables :
       {&module.variables, &function.signature.parameters, &function.signature.results})
    for (const Variable& variable : *variables)
      stems.insert(stemOf(variable.name));
  for (const Statement& statement : function.body) {
    if (const auto* variable = std::get_if<Variable>(&statement))
      stems.insert(stemOf(variable->name));
    const auto* instruction = std::get_if<Instruction>(&statement);
    if (instruction == nullptr)
      continue;
    if (!std::ranges::binary_search(opcodes, std::string_view(instruction->opcode)))
      failAt(instruction->line, fmt::format("unknown instruction '{}'", instruction->opcode));
    // Only where there are several operands is the first a result, and so no label.
    if (instruction->operands.size() < 2 || instruction->opcode == "call")
      continue;
    const Operand& result = instruction->operands.front();
    if (result.kind == Operand::Kind::Name && result.name.starts_with('%') &&
        !stems.contains(stemOf(result.name)))
      failAt(instruction->line, fmt::format("the register '{}' is not declared", result.name));
  }
}

} // namespace

void checkSpelling(const Module& module) {
  for (const Function& function : module.functions)
    checkSpelling(function, module);
}

} // namespace cudaway::ptx
