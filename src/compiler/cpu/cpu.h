// The CPU back end: a warp becomes a vector of 32 lanes.
#pragma once

#include "abi/compilation.h"
#include "compiler/ir/thread_program.h"

#include <string>

namespace cudaway::compiler::cpu {

/// Gives a body to the builtins that `target` can do faster than their portable form.
void overrideBuiltins(ThreadProgram& program, const abi::Target& target);

/// From a flattened program to the output that `request` asks for.
std::string lower(ThreadProgram& program, const abi::CompileRequest& request);

bool hasFlushMode(const abi::Target& target);

} // namespace cudaway::compiler::cpu
