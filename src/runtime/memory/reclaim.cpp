#include "runtime/memory/reclaim.h"

#include "runtime/context.h"
#include "runtime/graphs/graph_store.h"
#include "runtime/memory/pool.h"
#include "runtime/modules/packages.h"
#include "runtime/runtime.h"

#include <algorithm>
#include <thread>

namespace cudaway::runtime {
namespace {

/// Calls `action` with each pool of the processor, and with its graph store.
template <class Action>
void forEachHolder(const device::Device& processor, const Action& action) {
  for (const auto& pool : root().pools.all()) {
    Device& device = pool->device();
    if (&device.processor() != &processor)
      continue;
    action(*pool);
    if (pool.get() == &device.defaultPool())
      action(device.graphStore());
  }
}

/// False once no more can be done to make room for `bytes`.
bool reclaim(device::Device& processor, std::size_t bytes) {
  const std::uint64_t spare = spareBytesOn(processor);
  const bool mayBeEnough = spare != 0 && bytes <= processor.freeBytes() + spare;
  // The CPU gives more than it reports as free, and its releases wait for nothing.
  if (mayBeEnough || processor.properties().sharesHostMemory)
    forEachHolder(processor, [](auto& holder) { holder.trim(); });
  if (mayBeEnough && spareBytesOn(processor) == spare)
    pauseForFrees();
  return mayBeEnough;
}

} // namespace

std::uint64_t spareBytesOn(const device::Device& processor) {
  std::uint64_t bytes = 0;
  forEachHolder(processor, [&](auto& holder) { bytes += holder.spareBytes(); });
  return bytes;
}

void* allocateOrReclaim(device::Device& processor, std::size_t bytes, device::MemoryKind kind) {
  for (bool isLastTry = false;; isLastTry = !reclaim(processor, bytes)) {
    try {
      return processor.allocate(bytes, kind);
    } catch (const Error& error) {
      if (error.status() != Status::OutOfMemory)
        throw;
      require(!isLastTry || !anyPackage(&abi::KnownPackage::handlesLackOfMemory), error.status());
      if (isLastTry)
        throw;
    }
  }
}

void pauseForFrees() {
  std::this_thread::sleep_for(std::chrono::microseconds(200));
}

bool canReleaseAtOnce(const Device& device) {
  return device.properties().sharesHostMemory ||
         std::ranges::all_of(root().contexts.all(),
                             [](const auto& context) { return context->streams().isIdle(); });
}

void releaseSurplus(Device& device) {
  for (const auto& pool : root().pools.all()) {
    if (&pool->device() != &device)
      continue;
    if (pool->hasSurplus() && canReleaseAtOnce(device))
      pool->trim(pool->releaseThreshold);
    if (pool->isDestroyed && pool->usage().reserved == 0)
      root().pools.takeIf([](const MemoryPool&) { return true; }, pool.get());
  }
  device.graphStore().releaseSurplus();
}

} // namespace cudaway::runtime
