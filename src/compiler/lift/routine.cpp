#include "compiler/lift/routine.h"

#include "compiler/lift/calling.h"
#include "compiler/lift/instructions/cluster.h"
#include "compiler/lift/instructions/table.h"
#include "compiler/lift/parameters.h"
#include "compiler/lift/spelling.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cudaway::compiler {
namespace {

/// The names that `mov` and `cvta` read, among which are all parameters whose address is taken.
llvm::StringSet<> movedNames(const ptx::Function& function) {
  llvm::StringSet<> names;
  for (const ptx::Statement& statement : function.body)
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement))
      if ((instruction->opcode == "mov" || instruction->opcode == "cvta") &&
          !instruction->operands.empty())
        names.insert(instruction->operands.back().name);
  return names;
}

} // namespace

Routine::Routine(Program& program, const ptx::Function& source, llvm::Function& function)
    : program_(program), source_(source), function_(function), names_(source.body),
      builder_(function.getContext(), llvm::InstSimplifyFolder(function.getDataLayout())),
      entryBlock_(newBlock()), returnBlock_(newBlock()),
      frame_(source.isKernel ? integer(builder_, 0) : Term(builder_, function.getArg(0))) {}

void Routine::lift() {
  llvm::BasicBlock* start = newBlock();
  builder_.SetInsertPoint(start);
  stackTop_ = newCell(builder_.getInt32Ty());
  enter();
  for (const ptx::Statement& statement : source_.body)
    liftStatement(statement);
  builder_.CreateBr(returnBlock_);
  returnBlock_->moveAfter(&function_.back());
  builder_.SetInsertPoint(returnBlock_);
  leave();

  frameBytes_ = llvm::alignTo(frameBytes_, frameAlignment);
  setLocalNeed(function_, frameBytes_);
  builder_.SetInsertPoint(entryBlock_);
  write(stackTop_, frame_ + frameBytes_);
  builder_.CreateBr(start);

  llvm::EliminateUnreachableBlocks(function_);
  llvm::DominatorTree dominators(function_);
  llvm::PromoteMemToReg(cells_, dominators);
}

void Routine::enter() {
  const ptx::Signature& signature = source_.signature;
  for (const ptx::Variable& variable :
       llvm::concat<const ptx::Variable>(signature.results, signature.parameters))
    if (variable.count || (source_.isKernel && variable.space != ptx::Space::Parameter))
      fail(Status::InvalidPtx, "line {}: '{}' cannot be a parameter", variable.line, variable.name);
  if (source_.isKernel) {
    const Place start(ConstantSpace, invoke(builder_, Intrinsic::Parameters));
    const ptx::ParameterLayout layout = ptx::layOutParameters(signature);
    for (const auto [parameter, offset] : llvm::zip(signature.parameters, layout.offsets))
      declare(parameter, false).place = start + offset;
    joinCluster(*this);
    return;
  }
  const llvm::StringSet<> addressed = movedNames(source_);
  for (const ptx::Variable& result : signature.results)
    declare(result, addressed.contains(result.name));
  llvm::Argument* argument = function_.getArg(0);
  for (const ptx::Variable& parameter : signature.parameters) {
    if (isUnsized(parameter)) {
      declare(parameter, false).place = Place(LocalSpace, {builder_, ++argument});
      continue;
    }
    Symbol& symbol = declare(parameter, addressed.contains(parameter.name));
    const Pieces pieces = piecesOf(parameter);
    for (std::uint64_t index = 0; index < pieces.count; ++index)
      writeParameter(*this, symbol, index * pieces.bits, {builder_, ++argument});
  }
}

void Routine::leave() {
  if (source_.isKernel)
    leaveCluster(*this);
  if (function_.getReturnType()->isVoidTy()) {
    builder_.CreateRetVoid();
    return;
  }
  llvm::SmallVector<llvm::Value*> values;
  for (const ptx::Variable& result : source_.signature.results) {
    Symbol& symbol = *names_.findSymbol(result.name);
    const Pieces pieces = piecesOf(result);
    for (std::uint64_t index = 0; index < pieces.count; ++index)
      values.push_back(readParameter(*this, symbol, index * pieces.bits, pieces.bits).value());
  }
  builder_.CreateAggregateRet(values.data(), values.size());
}

Symbol& Routine::declare(const ptx::Variable& variable, bool isAddressed) {
  const bool isRegister = variable.space == ptx::Space::Register;
  if (isRegister ? variable.isArray : variable.count.has_value())
    fail(Status::NotSupported, "line {}: '{}' must be a single variable or a range of registers",
         variable.line, variable.name);
  Symbol& symbol = names_.declare(variable);
  if (variable.space == ptx::Space::Local || (isAddressed && !isRegister))
    symbol.place = allocate(variable);
  return symbol;
}

Place Routine::allocate(const ptx::Variable& variable) {
  constexpr std::uint32_t pieceBytes = 8;
  const std::uint32_t alignment = std::max(variable.alignment, pieceBytes);
  const std::uint32_t slack = alignment > frameAlignment ? alignment - frameAlignment : 0;
  const std::uint64_t offset = llvm::alignTo(frameBytes_, alignment - slack) + slack;
  frameBytes_ = offset + variable.bytes;
  if (variable.bytes > mostLocalBytes || frameBytes_ > mostLocalBytes)
    fail(Status::InvalidPtx, "line {}: '{}' does not fit in {} bytes of local memory",
         variable.line, variable.name, mostLocalBytes);
  // A jump may skip the declaration, so the address is computed on entry.
  const llvm::IRBuilderBase::InsertPointGuard position(builder_);
  builder_.SetInsertPoint(entryBlock_);
  const Term address = frame_ + offset;
  return {LocalSpace, slack == 0 ? address : address & -std::int64_t{alignment}};
}

void Routine::liftStatement(const ptx::Statement& statement) {
  if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
    try {
      liftInstruction(*instruction);
    } catch (const Error& error) {
      fail(error.status(), "line {}: `{}`: {}", instruction->line, spell(*instruction),
           error.what());
    }
  } else if (const auto* variable = std::get_if<ptx::Variable>(&statement)) {
    declare(*variable, false);
  } else if (const auto* label = std::get_if<ptx::Label>(&statement)) {
    llvm::BasicBlock* block = blockOf(label->name);
    block->moveAfter(builder_.GetInsertBlock());
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
  } else if (std::holds_alternative<ptx::OpenScope>(statement)) {
    names_.openScope();
  } else if (std::holds_alternative<ptx::CloseScope>(statement)) {
    names_.closeScope();
  }
}

void Routine::liftInstruction(const ptx::Instruction& instruction) {
  const Meaning meaning = meaningOf(instruction);
  Operation operation(*this, instruction);
  if (!instruction.guard) {
    meaning.lift(operation);
  } else if (const Term guard = operation.read(*instruction.guard, Type::Pred); meaning.isPure) {
    guard_ = guard;
    meaning.lift(operation);
    guard_.reset();
  } else {
    when(guard, [&] { meaning.lift(operation); });
  }
  operation.checkAllUsed();
}

} // namespace cudaway::compiler
