#include "api/cupti/calls.h"

#include <algorithm>
#include <unordered_map>

namespace cudaway::api::cupti {
namespace {

constexpr CallRow rows[] = {
#define CUDAWAY_CALL(name, number) {CUPTI_ACTIVITY_KIND_RUNTIME, number, #name},
#include "host/profiling/runtime_calls.def"
#define CUDAWAY_CALL(name, number) {CUPTI_ACTIVITY_KIND_DRIVER, number, #name},
#include "host/profiling/driver_calls.def"
};

using Index = std::unordered_map<std::string_view, const CallRow*>;

/// Of two rows for one symbol, the later release's counts.
Index makeIndex() {
  Index index;
  for (const CallRow& row : rows) {
    const std::string_view name = row.name;
    const bool hasRelease = row.kind == CUPTI_ACTIVITY_KIND_RUNTIME;
    index[name.substr(0, hasRelease ? name.rfind("_v") : name.npos)] = &row;
  }
  // From CUDA 13 on, <<<...>>> calls these. Profilers know a launch by the older number.
  index["__cudaLaunchKernel"] = index["cudaLaunchKernel"];
  index["__cudaLaunchKernel_ptsz"] = index["cudaLaunchKernel_ptsz"];
  return index;
}

} // namespace

const CallRow* callOf(std::string_view symbol) {
  static const Index& index = *new Index(makeIndex());
  auto found = index.find(symbol);
  if (found == index.end()) // CUDA 13 has dropped the _v2 from the names of some of 12's calls.
    found = index.find(symbol.substr(0, symbol.find("_v")));
  return found != index.end() ? found->second : nullptr;
}

const CallRow* callNumbered(CUpti_ActivityKind kind, CUpti_CallbackId id) {
  const auto* row = std::ranges::find_if(
      rows, [&](const CallRow& each) { return each.kind == kind && each.id == id; });
  return row != std::end(rows) ? row : nullptr;
}

} // namespace cudaway::api::cupti
