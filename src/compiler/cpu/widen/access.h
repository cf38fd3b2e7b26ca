#pragma once

#include "compiler/cpu/widen/warp.h"

namespace cudaway::compiler::cpu {

/// A load, store or atomic update, and where its lanes point.
class Access {
public:
  Access(Warp& warp, llvm::Value* pointer, llvm::Type* type);

  Warp& warp;
  Builder& builder;
  /// What each lane moves: `components` elements.
  llvm::Type* const type;
  llvm::Type* const element;
  const unsigned components;
  const unsigned elementBytes;
  const Shape shape;

  /// In shared or local memory, which no other worker touches, and which may be read past its ends.
  [[nodiscard]] bool isInWindow() const;
  llvm::Value* formHolds() { return warp.formHolds(pointer_); }

  /// The host pointer of `lane`, by the regular form.
  llvm::Value* pointerOfLane(unsigned lane);
  /// The host pointers of all lanes, in a form that suits a gather.
  llvm::Value* pointers();
  struct Masking {
    bool canMask;
    bool mustMask = false;
  };
  /// Chooses, as it runs, between whole vectors, masked ones and single lanes.
  Parts byRuns(Masking masking, llvm::function_ref<Parts(bool isMasked)> inRuns,
               llvm::function_ref<Parts()> laneByLane);

  /// Calls `body` with the index and host pointer of each running lane, in a loop.
  void forEachLane(llvm::function_ref<void(llvm::Value* lane, llvm::Value* pointer)> body);
  /// The same loop, in a routine that all accesses of one `kind` and type share. `body` also gets
  /// the running lane's place in `buffer`.
  void forEachLaneInRoutine(
      const char* kind, llvm::Value* buffer,
      llvm::function_ref<void(Builder&, llvm::Value* place, llvm::Value* pointer)> body);

private:
  llvm::Value* spillAddresses();
  llvm::Value* hostPointer(llvm::Value* address);

  llvm::Value* pointer_;
  unsigned space_;
};

/// `parts` as they lie in memory if lane follows lane.
llvm::Value* interleaved(Builder& builder, const Parts& parts);
Parts deinterleaved(Builder& builder, llvm::Value* elements, unsigned components);

} // namespace cudaway::compiler::cpu
