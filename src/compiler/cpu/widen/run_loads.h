#pragma once

#include "compiler/cpu/widen/access.h"

namespace cudaway::compiler::cpu {

/// Loads `runs` as vectors. Where their form does not hold, or lanes that are switched off might
/// fault, it runs `fallback` instead.
Parts loadRuns(Access& access, llvm::ArrayRef<Run> runs, llvm::function_ref<Parts()> fallback);

} // namespace cudaway::compiler::cpu
