// Calls: of the module's functions, by name or by address, and of those that CUDA provides.
#include "abi/function_id.h"
#include "compiler/lift/instructions/system_calls.h"
#include "compiler/lift/instructions/table.h"
#include "compiler/lift/parameters.h"
#include "compiler/lift/spelling.h"

namespace cudaway::compiler {
namespace {

using Kind = ptx::Operand::Kind;
using Variables = std::span<const ptx::Variable>;

struct Call {
  std::span<const ptx::Operand> results;
  std::span<const ptx::Operand> arguments;
};

/// The .param variable that `operand` names, or null where it is a register or a number.
Symbol* parameterOf(Operation& op, const ptx::Operand& operand, std::uint64_t bytes) {
  Symbol* symbol = op.routine().names().findSymbol(operand.name);
  const bool isParameter = symbol != nullptr && symbol->variable->space == ptx::Space::Parameter;
  if (isParameter ? symbol->variable->bytes != bytes : !llvm::is_contained({1, 2, 4, 8}, bytes))
    fail(Status::InvalidPtx, "'{}' must have {} bytes", spell(operand), bytes);
  return isParameter ? symbol : nullptr;
}

/// How many bits of a register stand for `formal`.
unsigned scalarBits(const ptx::Variable& formal) {
  return formal.type == Type::Pred ? 1 : formal.bytes * 8;
}

/// The argument for an unsized parameter, which is the last, may be left out.
bool omitsLast(const Call& call, const ptx::Signature& signature) {
  return call.arguments.size() + 1 == signature.parameters.size() &&
         isUnsized(signature.parameters.back());
}

void checkCounts(const Call& call, const ptx::Signature& signature) {
  if ((call.arguments.size() != signature.parameters.size() && !omitsLast(call, signature)) ||
      call.results.size() != signature.results.size())
    fail(Status::InvalidPtx, "the function has {} parameters and {} results",
         signature.parameters.size(), signature.results.size());
}

Term copyToFrame(Operation& op, const ptx::Operand& operand) {
  Symbol* symbol = op.routine().names().findSymbol(operand.name);
  if (symbol == nullptr || symbol->variable->space != ptx::Space::Parameter ||
      isUnsized(*symbol->variable))
    fail(Status::InvalidPtx, "'{}' must be a .param variable with a size", spell(operand));
  const Place copy = op.routine().allocate(*symbol->variable);
  const Pieces pieces = piecesOf(*symbol->variable);
  for (std::int64_t bit = 0; bit < std::int64_t{pieces.count} * pieces.bits; bit += pieces.bits)
    (copy + bit / 8).store(readParameter(op.routine(), *symbol, bit, pieces.bits));
  return copy.address();
}

Terms readArgument(Operation& op, const ptx::Operand& operand, const ptx::Variable& formal) {
  if (isUnsized(formal))
    return {copyToFrame(op, operand)};
  const Pieces pieces = piecesOf(formal);
  Symbol* symbol = parameterOf(op, operand, formal.bytes);
  if (symbol == nullptr)
    return split(op.read(operand, untypedOf(scalarBits(formal))).resize(pieces.bits * pieces.count),
                 pieces.bits);
  Terms values;
  for (std::uint64_t index = 0; index < pieces.count; ++index)
    values.push_back(readParameter(op.routine(), *symbol, index * pieces.bits, pieces.bits));
  return values;
}

void writeResult(Operation& op, const ptx::Operand& operand, const ptx::Variable& formal,
                 llvm::ArrayRef<Term> pieces) {
  Symbol* symbol = parameterOf(op, operand, formal.bytes);
  if (symbol == nullptr)
    return op.write(operand, join(pieces).resize(scalarBits(formal)));
  for (const auto [index, piece] : llvm::enumerate(pieces))
    writeParameter(op.routine(), *symbol, index * piece.bits(), piece);
}

void callDefined(Operation& op, const Call& call, const ptx::Function& callee) {
  Routine& routine = op.routine();
  llvm::SmallVector<llvm::Value*> arguments{routine.read(routine.stackTop()).value()};
  for (const auto [operand, formal] : llvm::zip(call.arguments, callee.signature.parameters))
    for (const Term piece : readArgument(op, operand, formal))
      arguments.push_back(piece.value());
  if (omitsLast(call, callee.signature))
    arguments.push_back(op.word(0).value());
  llvm::Value* returned = op.builder().CreateCall(routine.program().reach(callee), arguments);
  // All pieces come out at once, so that the struct never lives across another call.
  unsigned index = 0;
  for (const auto [operand, formal] : llvm::zip(call.results, callee.signature.results)) {
    Terms pieces;
    while (pieces.size() < piecesOf(formal).count)
      pieces.emplace_back(op.builder(), op.builder().CreateExtractValue(returned, index++));
    writeResult(op, operand, formal, pieces);
  }
}

std::vector<unsigned> sizesOf(const ptx::Signature& signature) {
  std::vector<unsigned> sizes;
  for (const Variables variables :
       {Variables(signature.results), Variables(signature.parameters)}) {
    for (const ptx::Variable& variable : variables)
      sizes.push_back(variable.bytes);
    if (sizes.empty())
      sizes.push_back(0);
  }
  return sizes;
}

void callSystem(Operation& op, const Call& call, const ptx::Function& callee) {
  const SystemCall& system = systemCallNamed(callee.name);
  if (sizesOf(callee.signature) != system.sizes || call.results.size() > 1)
    fail(Status::InvalidPtx, "'{}' is declared with the wrong parameters", callee.name);
  Terms arguments;
  for (const auto [operand, formal] : llvm::zip(call.arguments, callee.signature.parameters))
    arguments.push_back(join(readArgument(op, operand, formal)));
  const Term result = system.call(op, arguments);
  if (system.sizes.front() != 0)
    writeResult(op, call.results.front(), callee.signature.results.front(), result);
}

void callDirectly(Operation& op, const Call& call, const ptx::Function& callee) {
  if (callee.isKernel)
    fail(Status::InvalidPtx, "'{}' is a kernel", callee.name);
  checkCounts(call, callee.signature);
  (callee.isDefined ? callDefined : callSystem)(op, call, callee);
}

/// `hint` names a prototype, a list of targets, or an array that holds their addresses.
std::vector<const ptx::Function*> candidatesOf(Operation& op, const std::string& hint) {
  const Program& program = op.routine().program();
  const Mark* mark = op.routine().names().findMark(hint);
  const ptx::Statement* statement = mark != nullptr ? mark->statement : nullptr;
  const auto* prototype = std::get_if<ptx::CallPrototype>(statement);
  const auto* list = std::get_if<ptx::TargetList>(statement);
  const Symbol* local = op.routine().names().findSymbol(hint);
  const ptx::Variable* table = local != nullptr ? local->variable : program.findVariable(hint);
  if (prototype == nullptr && list == nullptr && table == nullptr)
    fail(Status::InvalidPtx, "'{}' is neither a prototype nor a list of functions", hint);
  std::vector<const ptx::Function*> candidates;
  for (const ptx::Function& function : program.source().functions) {
    const auto isNamed = [&](const ptx::Relocation& entry) {
      return entry.symbol == function.name;
    };
    if (prototype != nullptr
            ? function.isDefined && !function.isKernel &&
                  function.signature.results.size() == prototype->signature.results.size() &&
                  sizesOf(function.signature) == sizesOf(prototype->signature)
        : list != nullptr ? llvm::is_contained(list->targets, function.name)
                          : llvm::any_of(table->relocations, isNamed))
      candidates.push_back(&function);
  }
  return candidates;
}

void callIndirectly(Operation& op, const Call& call, Term address, const std::string& hint) {
  Routine& routine = op.routine();
  llvm::BasicBlock* after = routine.newBlock();
  llvm::BasicBlock* unknown = routine.newBlock();
  llvm::SwitchInst* choice = op.builder().CreateSwitch(address.value(), unknown);
  for (const ptx::Function* candidate : candidatesOf(op, hint)) {
    llvm::BasicBlock* block = routine.newBlock();
    choice->addCase(op.builder().getInt64(abi::functionId(candidate->name)), block);
    op.builder().SetInsertPoint(block);
    callDirectly(op, call, *candidate);
    op.builder().CreateBr(after);
  }
  op.builder().SetInsertPoint(unknown);
  routine.trap(Status::IllegalInstruction);
  op.builder().CreateBr(after);
  op.builder().SetInsertPoint(after);
}

void call(Operation& op) {
  op.has("uni");
  std::size_t next = 0;
  const auto takeList = [&]() -> std::span<const ptx::Operand> {
    if (next < op.operandCount() && op.operand(next).kind == Kind::List)
      return op.operand(next++).items;
    return {};
  };
  Call call{.results = takeList()};
  const ptx::Operand& target = op.operand(next++);
  call.arguments = takeList();
  if (next < op.operandCount())
    return callIndirectly(op, call, op.read(target, Type::U64), op.operand(next).name);
  const ptx::Function* callee = op.routine().program().findFunction(target.name);
  if (callee == nullptr || target.kind != Kind::Name)
    fail(Status::InvalidPtx, "the function '{}' is not declared", spell(target));
  callDirectly(op, call, *callee);
}

} // namespace

Rows callRows() {
  return {{"call", call}};
}

} // namespace cudaway::compiler
