// Which back ends this machine can use, and in which order.
#pragma once

#include "cudaway_llama.h"

#include <deque>
#include <string>
#include <vector>

namespace cudaway::bundle {

struct Backend {
  cudaway_llama_kind kind = CUDAWAY_LLAMA_CPU;
  std::string name;
  bool isInBundle = true;
  bool throughCudaway = false;
  std::string devices;
  /// Empty for one that is usable.
  std::string reason;
  /// The same, for C.
  cudaway_llama_backend view{};
};

/// The usable ones, best first, and then the rest. They are examined once.
const std::deque<Backend>& backends();

/// The order in which to try back ends for one who wants `kind`: that one and the usable ones, and
/// those of the bundle that would have come before the CPU. Asking for the CPU probes nothing.
std::vector<const Backend*> candidatesFor(int kind);

} // namespace cudaway::bundle
