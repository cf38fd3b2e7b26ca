// Flushing subnormal floats by the processor's mode, and not by three operations on each operand.
#pragma once

#include "ptx/tree.h"

namespace cudaway::compiler {

/// Whether the code has `.ftz` arithmetic, and nothing that the mode would change. That holds for
/// most kernels that were built with --use_fast_math.
bool suitsFlushMode(const ptx::Module& module);

} // namespace cudaway::compiler
