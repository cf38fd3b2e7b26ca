#include "compiler/lift/operation.h"

#include <llvm/ADT/StringExtras.h>

namespace cudaway::compiler {

Operation::Operation(Routine& routine, const ptx::Instruction& instruction)
    : routine_(routine), instruction_(instruction),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

std::string_view Operation::choose(std::string_view choices) {
  const auto* chosen = llvm::find_if(modifiers_, [&](llvm::StringRef modifier) {
    return llvm::is_contained(llvm::split(choices, ' '), modifier);
  });
  if (chosen == modifiers_.end())
    return {};
  const std::string_view modifier = *chosen;
  modifiers_.erase(chosen);
  return modifier;
}

std::string_view Operation::require(std::string_view choices) {
  const std::string_view modifier = choose(choices);
  if (modifier.empty())
    fail(Status::InvalidPtx, "expected .{}", llvm::join(llvm::split(choices, ' '), " or ."));
  return modifier;
}

const ptx::Operand& Operation::operand(std::size_t index) {
  if (index >= operandCount())
    fail(Status::InvalidPtx, "too few operands");
  operandsUsed_ = std::max(operandsUsed_, index + 1);
  return instruction_.operands[index];
}

void Operation::checkAllUsed() const {
  if (!modifiers_.empty())
    fail(Status::NotSupported, "the modifier .{} is not supported here", modifiers_.front());
  if (operandsUsed_ < operandCount())
    fail(Status::InvalidPtx, "too many operands");
}

void mapElements(Operation& op, Type type, unsigned count,
                 llvm::function_ref<Term(llvm::ArrayRef<Term>)> compute) {
  Terms operands;
  for (unsigned index = 1; index <= count; ++index)
    operands.push_back(op.read(index, type));
  if (elementOf(type) == type) {
    op.result(compute(operands));
    return;
  }
  const Type element = elementOf(type);
  Terms results;
  for (unsigned index = 0; index < bitsOf(type) / bitsOf(element); ++index) {
    Terms elements;
    for (const Term operand : operands)
      elements.push_back(operand.part(index, bitsOf(element)).as(heldAs(op.builder(), element)));
    results.push_back(compute(elements));
  }
  op.result(join(results));
}

} // namespace cudaway::compiler
