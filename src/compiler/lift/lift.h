// PTX to thread IR.
#pragma once

#include "compiler/ir/thread_program.h"
#include "ptx/tree.h"

#include <string_view>

namespace cudaway::compiler {

/// Lifts `kernel` and the functions that it reaches. Builtins stay declarations, so that a back end
/// can give one a body of its own before `flatten`. What cannot be lifted fails with its line and
/// instruction. `hasFlushMode` says that the back end can honour `ThreadProgram::needsFlushMode`.
ThreadProgram lift(llvm::LLVMContext& context, const ptx::Module& module, std::string_view kernel,
                   bool hasFlushMode = false);

/// Links the builtins that still have no body, and leaves the kernel as one function in SSA form,
/// with no alloca and no call but to intrinsics and to declarations that a back end added. Calls
/// are inlined, or else become jumps, with a stack in local memory where they recurse.
void flatten(ThreadProgram& program);

} // namespace cudaway::compiler
