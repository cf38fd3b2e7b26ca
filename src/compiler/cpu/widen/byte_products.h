#pragma once

#include "compiler/cpu/widen/warp.h"

namespace cudaway::compiler::cpu {

/// Four bytes in each lane's i32.
struct Bytes {
  llvm::Value* word;
  bool isSigned;
};

/// `sum` plus the four products of the bytes of `a` and `b`.
llvm::Value* addByteProducts(llvm::IRBuilderBase& builder, VectorUnit unit, llvm::Value* sum,
                             Bytes a, Bytes b);

/// Leaves `dp4a` a call until it is widened, when more is known of its operands.
void setDotProductsAside(llvm::Module& module);
bool isDotProduct(const llvm::Instruction& instruction);
llvm::Value* widenDotProduct(Warp& warp, const llvm::CallInst& call);

/// Flipping a byte's top bit adds 128 to a signed one and makes it unsigned, or the reverse.
llvm::Constant* topBits(llvm::Type* type);

} // namespace cudaway::compiler::cpu
