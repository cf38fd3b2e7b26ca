// The cells and blocks that a `Routine` offers to instructions.
#include "compiler/lift/parameters.h"
#include "compiler/lift/routine.h"
#include "compiler/lift/types.h"
#include "support/error.h"

namespace cudaway::compiler {

llvm::AllocaInst* Routine::newCell(llvm::Type* type) {
  return cells_.emplace_back(new llvm::AllocaInst(type, 0, "", entryBlock_));
}

llvm::AllocaInst* Routine::cellOf(Symbol& symbol, std::size_t index) {
  const ptx::Variable& variable = *symbol.variable;
  if (symbol.cells.empty()) {
    const Pieces pieces = piecesOf(variable);
    for (unsigned piece = 0; piece < pieces.count; ++piece)
      symbol.cells.push_back(newCell(variable.space == ptx::Space::Register
                                         ? heldAs(builder_, variable.type)
                                         : builder_.getIntNTy(pieces.bits)));
  }
  return symbol.cells[index];
}

llvm::AllocaInst* Routine::carryFlag() {
  if (carryFlag_ == nullptr)
    carryFlag_ = newCell(builder_.getInt1Ty());
  return carryFlag_;
}

Term Routine::read(llvm::AllocaInst* cell) {
  return {builder_, builder_.CreateLoad(cell->getAllocatedType(), cell)};
}

void Routine::write(llvm::AllocaInst* cell, Term value) {
  value = value.as(cell->getAllocatedType());
  builder_.CreateStore((guard_ ? select(*guard_, value, read(cell)) : value).value(), cell);
}

llvm::BasicBlock* Routine::newBlock() {
  const llvm::BasicBlock* current = builder_.GetInsertBlock();
  return llvm::BasicBlock::Create(function_.getContext(), "", &function_,
                                  current != nullptr ? builder_.GetInsertBlock()->getNextNode()
                                                     : nullptr);
}

llvm::BasicBlock* Routine::blockOf(llvm::StringRef label) {
  Mark* mark = names_.findMark(label);
  if (mark == nullptr || !std::holds_alternative<ptx::Label>(*mark->statement))
    fail(Status::InvalidPtx, "there is no label '{}'", label.str());
  if (mark->block == nullptr)
    mark->block = llvm::BasicBlock::Create(function_.getContext(), label, &function_);
  return mark->block;
}

void Routine::trap(Status status) {
  invoke(builder_, Intrinsic::Trap, integer(builder_, static_cast<std::uint32_t>(status)));
  builder_.CreateUnreachable();
  skipToNextLabel();
}

void Routine::when(Term condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock* after = newBlock();
  llvm::BasicBlock* inside = newBlock();
  builder_.CreateCondBr(condition.value(), inside, after);
  builder_.SetInsertPoint(inside);
  body();
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
}

void Routine::repeat(Term count, llvm::function_ref<void(Term index)> body) {
  llvm::AllocaInst* counter = newCell(count.type());
  write(counter, count.like(0));
  llvm::BasicBlock* top = newBlock();
  builder_.CreateBr(top);
  builder_.SetInsertPoint(top);
  const Term index = read(counter);
  when(index < count, [&] {
    body(index);
    write(counter, index + 1);
    builder_.CreateBr(top);
    skipToNextLabel();
  });
}

void Routine::retry(llvm::function_ref<Term()> attempt) {
  llvm::BasicBlock* top = newBlock();
  builder_.CreateBr(top);
  builder_.SetInsertPoint(top);
  const Term isDone = attempt();
  llvm::BasicBlock* after = newBlock();
  builder_.CreateCondBr(isDone.value(), after, top);
  builder_.SetInsertPoint(after);
}

} // namespace cudaway::compiler
