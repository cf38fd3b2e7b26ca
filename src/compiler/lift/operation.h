// One instruction while it is lifted. Its code takes the modifiers and operands that it knows, and
// whatever is left over is an error.
#pragma once

#include "compiler/lift/routine.h"
#include "compiler/lift/types.h"
#include "support/error.h"

namespace cudaway::compiler {

/// Whether a register may be wider than the type, as in `ld`, `st` and `cvt`.
enum class Fit : std::uint8_t { Exact, Wider };

class Operation {
public:
  Operation(Routine& routine, const ptx::Instruction& instruction);

  [[nodiscard]] Routine& routine() const { return routine_; }
  [[nodiscard]] llvm::IRBuilderBase& builder() const { return routine_.builder(); }
  [[nodiscard]] std::string_view opcode() const { return instruction_.opcode; }

  /// Takes the first modifier that is among `choices`, which spaces separate. Empty if none is.
  std::string_view choose(std::string_view choices);
  bool has(std::string_view choices) { return !choose(choices).empty(); }
  std::string_view require(std::string_view choices);
  Type type(std::string_view choices) { return *ptx::typeNamed(require(choices)); }

  [[nodiscard]] std::size_t operandCount() const { return instruction_.operands.size(); }
  const ptx::Operand& operand(std::size_t index);

  Term read(const ptx::Operand& operand, Type type, Fit fit = Fit::Exact);
  Term read(std::size_t index, Type type, Fit fit = Fit::Exact) {
    return read(operand(index), type, fit);
  }
  /// One element needs no braces.
  Terms readVector(std::size_t index, Type type, unsigned length, Fit fit = Fit::Exact);
  std::uint64_t readConstant(std::size_t index);
  /// A generic address that names a variable gets that variable's space.
  Place readAddress(std::size_t index, AddressSpace space);
  /// The memory of the variable that `operand` names, or nothing where it is a register.
  std::optional<Place> placeOf(const ptx::Operand& operand);

  /// With `extendAs`, a wider register is filled as that type's sign says.
  void write(const ptx::Operand& operand, Term value, std::optional<Type> extendAs = {});
  void writeVector(std::size_t index, llvm::ArrayRef<Term> values,
                   std::optional<Type> extendAs = {});
  void result(Term value, std::optional<Type> extendAs = {}) { write(operand(0), value, extendAs); }
  /// The destination is `d` or `d|p`.
  void results(Term value, Term optional);

  /// How many elements the operand has: more than 1 for braces and for a whole vector register.
  unsigned lengthOf(const ptx::Operand& vector);
  unsigned lengthOf(std::size_t index) { return lengthOf(operand(index)); }
  std::vector<ptx::Operand> elementsOf(const ptx::Operand& vector, unsigned length);

  [[nodiscard]] Term word(std::uint32_t value) const { return integer(builder(), value); }
  Term invoke(Intrinsic intrinsic, llvm::ArrayRef<Term> arguments = {}) const {
    return compiler::invoke(builder(), intrinsic, arguments);
  }

  void checkAllUsed() const;

private:
  Symbol* findRegister(const ptx::Operand& operand);
  llvm::AllocaInst* cellOf(Symbol& symbol, const ptx::Operand& operand);
  Term offsetOf(const ptx::Operand& operand);
  Term readName(const ptx::Operand& operand, Type type, Fit fit);
  Term readLiteral(const ptx::Operand& operand, Type type);

  Routine& routine_;
  const ptx::Instruction& instruction_;
  llvm::SmallVector<std::string_view, 8> modifiers_;
  std::size_t operandsUsed_ = 0;
};

/// Runs `compute` on operands 1 to `count`, or on each part of a packed type, into operand 0.
void mapElements(Operation& op, Type type, unsigned count,
                 llvm::function_ref<Term(llvm::ArrayRef<Term>)> compute);

} // namespace cudaway::compiler
