// One PTX function while it is lifted: its names, its blocks and its frame.
#pragma once

#include "compiler/lift/names.h"
#include "compiler/lift/program.h"
#include "support/status.h"

#include <llvm/Analysis/InstSimplifyFolder.h>

namespace cudaway::compiler {

class Routine {
public:
  Routine(Program& program, const ptx::Function& source, llvm::Function& function);

  void lift();

  [[nodiscard]] Program& program() const { return program_; }
  [[nodiscard]] const ptx::Function& source() const { return source_; }
  llvm::IRBuilderBase& builder() { return builder_; }
  Names& names() { return names_; }

  /// A cell is a variable that ends up in SSA form.
  llvm::AllocaInst* newCell(llvm::Type* type);
  llvm::AllocaInst* cellOf(Symbol& symbol, std::size_t index);
  llvm::AllocaInst* carryFlag();
  Term read(llvm::AllocaInst* cell);
  /// It has no effect where the instruction's guard is false.
  void write(llvm::AllocaInst* cell, Term value);

  /// Room for `variable` in the frame.
  Place allocate(const ptx::Variable& variable);
  /// The first free offset in local memory, where a callee's frame starts.
  [[nodiscard]] llvm::AllocaInst* stackTop() const { return stackTop_; }

  llvm::BasicBlock* newBlock();
  llvm::BasicBlock* blockOf(llvm::StringRef label);
  [[nodiscard]] llvm::BasicBlock* returnBlock() const { return returnBlock_; }
  /// After a terminator: what follows goes to a block that nothing reaches.
  void skipToNextLabel() { builder_.SetInsertPoint(newBlock()); }
  void trap(Status status);

  void when(Term condition, llvm::function_ref<void()> body);
  void repeat(Term count, llvm::function_ref<void(Term index)> body);
  /// Runs `attempt` until it gives true.
  void retry(llvm::function_ref<Term()> attempt);

private:
  void enter();
  void leave();
  Symbol& declare(const ptx::Variable& variable, bool isAddressed);
  void liftStatement(const ptx::Statement& statement);
  void liftInstruction(const ptx::Instruction& instruction);

  Program& program_;
  const ptx::Function& source_;
  llvm::Function& function_;
  Names names_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> builder_;
  llvm::BasicBlock* entryBlock_;
  llvm::BasicBlock* returnBlock_;
  std::vector<llvm::AllocaInst*> cells_;
  llvm::AllocaInst* stackTop_ = nullptr;
  llvm::AllocaInst* carryFlag_ = nullptr;
  Term frame_;
  std::uint64_t frameBytes_ = 0;
  std::optional<Term> guard_;
};

} // namespace cudaway::compiler
