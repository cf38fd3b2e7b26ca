#include "runtime/devices/device.h"

#include "abi/spilled_shared.h"
#include "runtime/context.h"
#include "runtime/graphs/graph_store.h"
#include "runtime/memory/pool.h"
#include "runtime/runtime.h"

#include <algorithm>

namespace cudaway::runtime {

Device::Device(std::unique_ptr<device::Device> processor, const DeviceIdentity& identity,
               const Capability& capability)
    : processor_(std::move(processor)), identity_(identity), capability_(capability),
      primary_(root().contexts.add(std::make_shared<Context>(*this))),
      graphStore_(std::make_shared<GraphStore>(*this)),
      defaultPool_(std::make_shared<MemoryPool>(*this)), currentPool_(defaultPool_) {
  root().pools.add(defaultPool_);
}

std::uint32_t Device::defaultSharedBytes() const {
  return std::min(properties().sharedBytesPerBlock, 48U << 10);
}

std::uint32_t Device::mostSharedBytes() const {
  const bool canSpill = properties().target.architecture == abi::Architecture::Amd;
  return std::max(properties().sharedBytesPerBlock, canSpill ? abi::sharedAreaBytes : 0);
}

std::uint32_t Device::sharedBytesPerMultiprocessor() const {
  return properties().sharedBytesPerBlock + capability_.reservedSharedBytes;
}

bool Device::canAccess(const Device& peer) const {
  return &peer != this && properties().sharesHostMemory && peer.properties().sharesHostMemory;
}

Context& Device::retainPrimaryContext() {
  const std::lock_guard lock(primaryMutex_);
  ++retains_;
  primary_->activate();
  return *primary_;
}

void Device::releasePrimaryContext() {
  const std::lock_guard lock(primaryMutex_);
  require(retains_ > 0, Status::InvalidContext);
  if (--retains_ == 0 && !usedByRuntime_)
    primary_->destroy();
}

Context& Device::usePrimaryContext() {
  if (!usedByRuntime_) {
    const std::lock_guard lock(primaryMutex_);
    primary_->activate();
    usedByRuntime_ = true;
  }
  return *primary_;
}

void Device::resetPrimaryContext() {
  const std::lock_guard lock(primaryMutex_);
  primary_->destroy();
  usedByRuntime_ = false;
}

std::shared_ptr<MemoryPool> Device::currentPool() {
  const std::lock_guard lock(poolMutex_);
  return currentPool_;
}

void Device::setCurrentPool(std::shared_ptr<MemoryPool> pool) {
  require(&pool->device() == this);
  const std::lock_guard lock(poolMutex_);
  currentPool_.swap(pool);
}

} // namespace cudaway::runtime
