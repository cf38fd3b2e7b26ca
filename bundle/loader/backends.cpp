#include "backends.h"

#include "amd_cards.h"
#include "contents.h"
#include "libraries.h"
#include "probe.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace cudaway::bundle {
namespace {

struct Route {
  cudaway_llama_kind kind;
  const char* name;
  bool throughCudaway;
  /// What is known to rule it out, before it is probed.
  void (*require)();
  /// Added to the reason where the probe fails.
  const char* hint;
};

void requireDeviceForCudaway() {
  if (!variable("CUDAWAY_DEVICE"))
    requireAmdGpu();
}

/// Best first. A kind takes the first of its routes that works.
constexpr std::array routes{
    Route{CUDAWAY_LLAMA_CUDA, "cuda", false, nullptr, ""},
    Route{CUDAWAY_LLAMA_METAL, "metal", false, nullptr, ""},
    Route{CUDAWAY_LLAMA_HIP, "hip", false, requireHipCode, ""},
    Route{CUDAWAY_LLAMA_CUDA, "cuda", true, requireDeviceForCudaway, ""},
    Route{CUDAWAY_LLAMA_VULKAN, "vulkan", false, nullptr, ""},
    Route{CUDAWAY_LLAMA_OPENCL, "opencl", false, nullptr,
          "; ggml's OpenCL accepts only Adreno and Intel GPUs"},
};

Backend examine(const Route& route) {
  Backend backend;
  backend.kind = route.kind;
  backend.name = route.name;
  const std::string file = backendFileName(route.name);
  backend.isInBundle = contents().shouldHave(file);
  const char* hint = "";
  try {
    if (!backend.isInBundle)
      throw std::runtime_error("the bundle has no " + file);
    std::ignore = contents().wholeFile(file);
    if (route.require != nullptr)
      route.require();
    hint = route.hint;
    backend.devices = probe(route.name, route.throughCudaway);
    backend.throughCudaway = route.throughCudaway;
  } catch (const std::runtime_error& error) {
    backend.reason = std::string(error.what()) + hint;
  }
  return backend;
}

void fillView(Backend& backend) {
  backend.view = {.kind = backend.kind,
                  .usable = backend.reason.empty() ? 1 : 0,
                  .through_cudaway = backend.throughCudaway ? 1 : 0,
                  .name = backend.name.c_str(),
                  .devices = backend.devices.c_str(),
                  .reason = backend.reason.c_str()};
}

const Backend& cpu() {
  static const Backend* const only = [] {
    std::ignore = contents();
    auto* backend = new Backend;
    backend->name = "cpu";
    try {
      backend->devices = "this processor, with " + textOf(bestCpuFile().filename());
    } catch (const std::runtime_error& error) {
      backend->reason = error.what();
    }
    fillView(*backend);
    return backend;
  }();
  return *only;
}

std::deque<Backend> examineAll() {
  std::deque<Backend> usable;
  std::deque<Backend> rejected;
  for (const Route& route : routes) {
    if (std::ranges::count(usable, route.kind, &Backend::kind) != 0)
      continue;
    Backend backend = examine(route);
    if (const auto earlier = std::ranges::find(rejected, route.kind, &Backend::kind);
        earlier != rejected.end()) {
      if (!backend.reason.empty() && backend.reason != earlier->reason)
        backend.reason = earlier->reason + "; through CUDAway: " + backend.reason;
      rejected.erase(earlier);
    }
    (backend.reason.empty() ? usable : rejected).push_back(std::move(backend));
  }
  (cpu().reason.empty() ? usable : rejected).push_back(cpu());
  usable.insert(usable.end(), rejected.begin(), rejected.end());
  std::ranges::for_each(usable, fillView);
  return usable;
}

} // namespace

const std::deque<Backend>& backends() {
  static const auto* const all = new std::deque<Backend>(examineAll());
  return *all;
}

std::vector<const Backend*> candidatesFor(int kind) {
  if (kind < CUDAWAY_LLAMA_AUTO || kind > CUDAWAY_LLAMA_OPENCL)
    throw std::runtime_error("there is no kind of back end with the number " +
                             std::to_string(kind));
  if (kind == CUDAWAY_LLAMA_CPU)
    return {&cpu()};
  std::vector<const Backend*> candidates;
  for (const Backend& backend : backends())
    if (backend.isInBundle || backend.kind == kind)
      candidates.push_back(&backend);
  std::ranges::stable_sort(candidates, {}, [&](const Backend* backend) {
    return std::pair(backend->kind != kind, backend->kind == CUDAWAY_LLAMA_CPU);
  });
  return candidates;
}

} // namespace cudaway::bundle
