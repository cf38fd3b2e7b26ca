// The forms of cvt that give two or four floats in one register.
#pragma once

#include "compiler/lift/operation.h"

namespace cudaway::compiler {

/// Returns false, having taken nothing, where the instruction names no packed type.
bool convertToPacked(Operation& op);

} // namespace cudaway::compiler
