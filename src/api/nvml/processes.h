// NVML's list of the processes that compute on a device. We know of the caller alone. PyTorch asks
// for it when memory runs out, and takes a refusal for a fault of its own.
#pragma once

#include "api/nvml/queries.h"
#include "runtime/context.h"
#include "runtime/runtime.h"
#include "system/identity.h"

namespace cudaway::api {

struct NvmlProcess {
  unsigned id;
  unsigned long long usedBytes;
};

/// From the second version on, it names a partition of the GPU, or none.
struct NvmlProcessInPartition : NvmlProcess {
  unsigned gpuInstance = ~0U;
  unsigned computeInstance = ~0U;
};

/// Of the program's own allocations, without pools and graphs. Nothing where it has no context.
inline std::optional<std::uint64_t> bytesHeldOn(const runtime::KnownDevice& device) {
  std::optional<std::uint64_t> bytes;
  for (const auto& context : runtime::root().contexts.all()) {
    if (!context->isActive() || context->device().identity().uuid != device.uuid)
      continue;
    bytes = bytes.value_or(0);
    for (const runtime::Allocation& allocation : runtime::root().memory.ownedByProgram(*context))
      *bytes += allocation.isOnHost() ? 0 : allocation.bytes;
  }
  return bytes;
}

template <class Process>
void listProcesses(NvmlDevice device, unsigned* count, Process* processes) {
  const auto bytes = bytesHeldOn(runtime::knownDevices()[positionOf(device)]);
  const unsigned capacity = std::exchange(out(count), bytes.has_value());
  require(capacity >= *count, bufferTooSmall);
  if (bytes)
    out(processes) = Process{NvmlProcess{system::processNumber(), *bytes}};
}

} // namespace cudaway::api
