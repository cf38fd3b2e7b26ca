#pragma once

#include "compiler/cpu/widen/warp.h"

#include <llvm/IR/Instructions.h>

namespace cudaway::compiler::cpu {

/// The mask of a test such as `i < n`, from scalars: the lanes up to some count. It is null unless
/// one side rises by one every few lanes without wrapping, and the other stays level.
llvm::Value* maskOfBoundsTest(Warp& warp, const llvm::ICmpInst& test);

} // namespace cudaway::compiler::cpu
