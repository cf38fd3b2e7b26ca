#pragma once

#include "abi/compilation.h"

#include <llvm/IR/Module.h>

#include <memory>

namespace cudaway::compiler {

/// A kernel in thread IR (see intrinsics.h).
struct ThreadProgram {
  std::unique_ptr<llvm::Module> module;
  /// `void ()`, under its PTX name.
  llvm::Function* kernel = nullptr;
  abi::KernelInfo info;
  std::uint32_t parameterBytes = 0;
  /// The most threads that a block may have, by the kernel's launch bounds.
  std::uint32_t maxThreads = abi::maxThreadsPerBlock;
  bool hasLaunchBounds = false;
  /// The blocks that should fit on a multiprocessor at once, or 0 for no wish.
  std::uint32_t minBlocks = 0;
  /// The back end must have the processor take subnormal floats as zero, and flush its results.
  bool needsFlushMode = false;
};

/// Tells LLVM that `function` runs in that mode.
inline void assumeFlushMode(llvm::Function& function) {
  function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace cudaway::compiler
