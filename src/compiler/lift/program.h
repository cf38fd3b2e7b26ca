// What the functions of one kernel share while they are lifted: each other, and their variables.
#pragma once

#include "compiler/ir/thread_program.h"
#include "compiler/lift/place.h"
#include "ptx/tree.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace cudaway::compiler {

class Program {
public:
  Program(const ptx::Module& source, ThreadProgram& result);

  [[nodiscard]] const ptx::Module& source() const { return source_; }
  [[nodiscard]] ThreadProgram& result() const { return result_; }
  /// See instructions/cluster.h.
  [[nodiscard]] bool countsClusterArrivals() const { return countsClusterArrivals_; }

  /// Null where the module has none of this name.
  [[nodiscard]] const ptx::Function* findFunction(llvm::StringRef name) const;
  [[nodiscard]] const ptx::Variable* findVariable(llvm::StringRef name) const;

  /// Declares `function`, and queues its body.
  llvm::Function* reach(const ptx::Function& function);
  /// Lifts the queued bodies, and completes the layout of memory.
  void complete();

  /// Of a .shared, .global or .const variable.
  Place placeOf(llvm::IRBuilderBase& builder, const ptx::Variable& variable);
  /// Where dynamic shared memory starts.
  Term staticSharedBytes(llvm::IRBuilderBase& builder);
  /// With the flag of abi/grid_id.h.
  Term gridId(llvm::IRBuilderBase& builder);
  /// The local memory that the current function's callees need.
  Term calleeBytes(llvm::IRBuilderBase& builder);

private:
  Term sharedAddress(llvm::IRBuilderBase& builder, const ptx::Variable& variable);
  Term placeholder(llvm::IRBuilderBase& builder, const char* name);
  void resolve(const char* name, llvm::function_ref<std::uint32_t(llvm::Function&)> valueIn);
  void layOutLocalMemory();

  const ptx::Module& source_;
  ThreadProgram& result_;
  bool countsClusterArrivals_;
  llvm::StringMap<const ptx::Function*> functions_;
  llvm::StringMap<const ptx::Variable*> variables_;
  std::map<const ptx::Function*, llvm::Function*> reached_;
  std::vector<const ptx::Function*> queue_;
  /// An offset in shared memory, or an index in the environment's table.
  std::map<const ptx::Variable*, std::uint32_t> positions_;
  std::uint32_t dynamicSharedAlignment_ = 1;
};

} // namespace cudaway::compiler
