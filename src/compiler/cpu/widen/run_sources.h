// Lets a load without a mask also read for the lanes that are switched off.
#pragma once

#include "compiler/cpu/widen/access.h"

namespace cudaway::compiler::cpu {

struct RunSources {
  /// Of each run. That of a run whose lanes are all switched off may be any readable place.
  Parts starts;
  /// Whether no run can fault unless a running lane would, provided that their form holds.
  llvm::Value* areReadable;
};

RunSources locateRuns(Access& access, llvm::ArrayRef<Run> runs);

} // namespace cudaway::compiler::cpu
