#include "compiler/lift/program.h"

#include "abi/environment.h"
#include "compiler/lift/calling.h"
#include "compiler/lift/instructions/cluster.h"
#include "compiler/lift/parameters.h"
#include "compiler/lift/routine.h"
#include "support/error.h"

namespace cudaway::compiler {
namespace {

// Calls of these stand for sizes until every function is lifted.
constexpr const char* calleeBytesFunction = "cudaway_callee_bytes";
constexpr const char* staticSharedFunction = "cudaway_static_shared_bytes";
/// Far above any device's, and low enough that offsets cannot wrap.
constexpr std::uint64_t mostSharedBytes = 16 << 20;

} // namespace

Program::Program(const ptx::Module& source, ThreadProgram& result)
    : source_(source), result_(result), countsClusterArrivals_(needsCountedClusterBarrier(source)) {
  for (const ptx::Function& function : source.functions)
    functions_[function.name] = &function;
  for (const ptx::Variable& variable : source.variables)
    variables_[variable.name] = &variable;
}

const ptx::Function* Program::findFunction(llvm::StringRef name) const {
  return functions_.lookup(name);
}

const ptx::Variable* Program::findVariable(llvm::StringRef name) const {
  return variables_.lookup(name);
}

llvm::Function* Program::reach(const ptx::Function& function) {
  llvm::Function*& lifted = reached_[&function];
  if (lifted != nullptr)
    return lifted;
  // The dot keeps a program's functions apart from the builtins.
  lifted = llvm::Function::Create(
      functionTypeOf(result_.module->getContext(), function),
      function.isKernel ? llvm::Function::ExternalLinkage : llvm::Function::InternalLinkage,
      function.isKernel ? function.name : "ptx." + function.name, *result_.module);
  lifted->setConvergent();
  lifted->setDoesNotThrow();
  queue_.push_back(&function);
  return lifted;
}

void Program::complete() {
  while (!queue_.empty()) {
    const ptx::Function* function = queue_.back();
    queue_.pop_back();
    Routine(*this, *function, *reached_[function]).lift();
  }
  abi::KernelInfo& info = result_.info;
  info.sharedBytes = llvm::alignTo(info.sharedBytes, dynamicSharedAlignment_);
  resolve(staticSharedFunction, [&](llvm::Function&) { return info.sharedBytes; });
  layOutLocalMemory();
}

Place Program::placeOf(llvm::IRBuilderBase& builder, const ptx::Variable& variable) {
  if (variable.space == ptx::Space::Shared)
    return {SharedSpace, sharedAddress(builder, variable)};
  const bool isConstant = variable.space == ptx::Space::Constant;
  if (!isConstant && variable.space != ptx::Space::Global)
    fail(Status::NotSupported, "'{}' must be declared inside a function", variable.name);
  std::vector<std::string>& table = result_.info.variables;
  const auto [position, isNew] = positions_.try_emplace(&variable, table.size());
  if (isNew)
    table.push_back(variable.symbol.empty() ? variable.name : variable.symbol);
  const std::size_t offset = sizeof(abi::Environment) + position->second * sizeof(std::uint64_t);
  const Place entry(ConstantSpace, invoke(builder, Intrinsic::Environment) + offset);
  return {isConstant ? ConstantSpace : GlobalSpace, entry.load(builder.getInt64Ty())};
}

Term Program::sharedAddress(llvm::IRBuilderBase& builder, const ptx::Variable& variable) {
  if (variable.bytes == 0) {
    dynamicSharedAlignment_ = std::max(dynamicSharedAlignment_, variable.alignment);
    return staticSharedBytes(builder);
  }
  std::uint32_t& used = result_.info.sharedBytes;
  const auto [position, isNew] =
      positions_.try_emplace(&variable, llvm::alignTo(used, variable.alignment));
  if (variable.bytes > mostSharedBytes || position->second + variable.bytes > mostSharedBytes)
    fail(Status::InvalidPtx, "'{}' does not fit in shared memory", variable.name);
  if (isNew)
    used = position->second + variable.bytes;
  return integer(builder, position->second);
}

Term Program::staticSharedBytes(llvm::IRBuilderBase& builder) {
  constexpr std::uint32_t widestAccess = 16;
  dynamicSharedAlignment_ = std::max(dynamicSharedAlignment_, widestAccess);
  return placeholder(builder, staticSharedFunction);
}

Term Program::gridId(llvm::IRBuilderBase& builder) {
  std::optional<std::uint32_t>& offset = result_.info.gridIdOffset;
  if (!offset) {
    offset = llvm::alignTo(result_.parameterBytes, sizeof(std::uint64_t));
    result_.parameterBytes = *offset + sizeof(std::uint64_t);
  }
  return Place(ConstantSpace, invoke(builder, Intrinsic::Parameters) + *offset)
      .load(builder.getInt64Ty());
}

Term Program::calleeBytes(llvm::IRBuilderBase& builder) {
  return placeholder(builder, calleeBytesFunction);
}

Term Program::placeholder(llvm::IRBuilderBase& builder, const char* name) {
  return {builder,
          builder.CreateCall(result_.module->getOrInsertFunction(name, builder.getInt32Ty()))};
}

void Program::resolve(const char* name,
                      llvm::function_ref<std::uint32_t(llvm::Function&)> valueIn) {
  llvm::Function* function = result_.module->getFunction(name);
  if (function == nullptr)
    return;
  for (llvm::User* user : llvm::make_early_inc_range(function->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    call->replaceAllUsesWith(
        llvm::ConstantInt::get(call->getType(), valueIn(*call->getFunction())));
    call->eraseFromParent();
  }
  function->eraseFromParent();
}

/// Each function starts with the need of its own frame.
void Program::layOutLocalMemory() {
  std::map<llvm::Function*, std::uint32_t> calleeNeeds;
  for (const CallCycle& cycle : callCycles(*result_.kernel)) {
    result_.info.usesStack |= cycle.isRecursive;
    for (llvm::Function* function : cycle.functions) {
      std::uint32_t& deepest = calleeNeeds[function];
      for (const llvm::CallInst* call : callsIn(*function))
        if (!llvm::is_contained(cycle.functions, call->getCalledFunction()))
          deepest = std::max(deepest, localNeed(*call->getCalledFunction()));
      setLocalNeed(*function, localNeed(*function) + deepest);
      if (localNeed(*function) > mostLocalBytes)
        fail(Status::InvalidPtx, "a thread needs more than {} bytes of local memory",
             mostLocalBytes);
    }
  }
  resolve(calleeBytesFunction, [&](llvm::Function& function) { return calleeNeeds[&function]; });
  result_.info.localBytes = localNeed(*result_.kernel);
}

} // namespace cudaway::compiler
