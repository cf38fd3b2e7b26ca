// Copies, reductions and fills of many bytes. The thread that starts one does all of it at once,
// which is one of the timings that the manual allows.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

/// cp.async.bulk and cp.reduce.async.bulk
void copyInBulk(Operation& op);

/// st.bulk
void fillInBulk(Operation& op);

} // namespace cudaway::compiler
