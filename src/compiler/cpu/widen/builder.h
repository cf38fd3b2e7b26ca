#pragma once

#include "compiler/cpu/analysis/shape.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace cudaway::compiler::cpu {

/// The vectors that stand for a value: one for each element of a vector or field of a struct, and
/// otherwise just one.
using Parts = llvm::SmallVector<llvm::Value*, 4>;

llvm::SmallVector<llvm::Type*, 4> partTypes(llvm::Type* type);
llvm::FixedVectorType* laneVector(llvm::Type* element);

/// Writes a function from start to end. A mask is an i32 with a bit for each lane.
class Builder : public llvm::IRBuilder<> {
public:
  explicit Builder(llvm::Function& function);

  [[nodiscard]] llvm::Function& function() const { return function_; }
  llvm::BasicBlock* newBlock(const llvm::Twine& name = "");

  llvm::Value* splat(llvm::Value* scalar) { return CreateVectorSplat(laneCount, scalar); }
  llvm::Value* concatenate(llvm::ArrayRef<llvm::Value*> vectors);
  llvm::Value* conditionsOf(llvm::Value* mask);
  llvm::Value* maskOf(llvm::Value* conditions);
  llvm::Value* firstLaneOf(llvm::Value* mask);
  /// Whether `mask` has any of the `count` lanes from `first` on.
  llvm::Value* hasLanes(llvm::Value* mask, unsigned first, unsigned count);

  /// A place that `promoteVariables` turns into SSA values.
  llvm::AllocaInst* variable(llvm::Type* type);
  llvm::Value* read(llvm::AllocaInst* variable);
  void promoteVariables();

  /// Room for an element of each lane. Buffers with one `index` share their memory.
  llvm::Value* laneBuffer(unsigned index, llvm::Type* element);
  /// A `laneBuffer` that holds `vector`.
  llvm::Value* spill(unsigned index, llvm::Value* vector);
  /// Constant memory that holds `vector`.
  llvm::Value* table(llvm::Constant* vector);
  llvm::Value* loadAt(llvm::Type* type, llvm::Value* buffer, llvm::Value* lane);
  void storeAt(llvm::Value* value, llvm::Value* buffer, llvm::Value* lane);

  llvm::Value* field(llvm::Value* record, std::size_t offset);
  /// Loads a field that does not change while the function runs.
  llvm::Value* constantField(llvm::Type* type, llvm::Value* record, std::size_t offset);

  void when(llvm::Value* condition, llvm::function_ref<void()> body);
  void seldom(llvm::Value* condition, llvm::function_ref<void()> body);
  /// `usual` where `condition` holds, as it mostly does, and else `otherwise`.
  Parts either(llvm::Value* condition, llvm::function_ref<Parts()> usual,
               llvm::function_ref<Parts()> otherwise);
  /// Runs `body` until the condition that it returns is false.
  void repeat(llvm::function_ref<llvm::Value*()> body);
  /// Counts from 0 up to `count`, which is not 0.
  void forRange(llvm::Value* count, llvm::function_ref<void(llvm::Value* index)> body);
  /// `mask` is not empty.
  void forEachLane(llvm::Value* mask, llvm::function_ref<void(llvm::Value* lane)> body);
  /// The same, with more code: a second, unrolled loop for when all lanes run.
  void forEachLaneQuickly(llvm::Value* mask, llvm::function_ref<void(llvm::Value* lane)> body);

  /// Calls the function that `body` writes at the first call with this `name`. Code that many
  /// places need is then compiled once. The code generator knows which registers it spares.
  Parts callRoutine(const llvm::Twine& name, const Parts& arguments,
                    llvm::function_ref<Parts(Builder&, const Parts& parameters)> body);

private:
  llvm::AllocaInst* allocate(llvm::Type* type);
  void branchAround(llvm::Value* condition, llvm::MDNode* weights, llvm::function_ref<void()> body);

  llvm::Function& function_;
  llvm::SmallVector<llvm::AllocaInst*> variables_;
  std::map<std::pair<unsigned, std::uint64_t>, llvm::AllocaInst*> buffers_;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> tables_;
};

} // namespace cudaway::compiler::cpu
