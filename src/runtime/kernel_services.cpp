#include "runtime/kernel_services.h"

#include "abi/locks.h"
#include "runtime/context.h"
#include "runtime/runtime.h"
#include "runtime/services/device_heap.h"
#include "runtime/services/print_buffer.h"
#include "runtime/services/warp_slot_table.h"
#include "system/lifetime.h"

#include <algorithm>
#include <cstdlib>

namespace cudaway::runtime {
namespace {

constexpr std::size_t defaultLimits[] = {
    1024, PrintBuffer::defaultBytes, DeviceHeap::defaultBytes, 0, 2048, 64, 0};
constexpr std::size_t maxStackBytes = std::size_t{512} << 10;
constexpr std::size_t maxCacheFetchBytes = 128;

std::size_t indexOf(Limit limit) {
  const auto index = static_cast<std::size_t>(limit);
  require(index < std::size(defaultLimits));
  require(limit != Limit::NestedSynchronizationDepth, Status::UnsupportedLimit);
  return index;
}

/// NVIDIA's driver would have printed much of it at a later launch.
void flushAllOutput() {
  // A thread that the system has ended may have left a buffer locked.
  if (root().isInitialized() && !system::isProcessEnding())
    for (const auto& context : root().contexts.all())
      context->services().flushOutput();
}

} // namespace

KernelServices::KernelServices(device::Device& processor) : processor_(processor) {
  reset();
}

std::size_t KernelServices::limit(Limit limit) const {
  return limits_[indexOf(limit)];
}

void KernelServices::setLimit(Limit limit, std::size_t value) {
  const std::lock_guard lock(mutex_);
  switch (limit) {
  case Limit::StackBytes:
    require(value <= maxStackBytes);
    value = (value + 15) / 16 * 16;
    break;
  case Limit::PrintBufferBytes:
  case Limit::HeapBytes:
    require(limit == Limit::HeapBytes ? heap_ == nullptr : printBuffer_ == nullptr);
    require(value <= processor_.properties().memoryBytes, Status::OutOfMemory);
    break;
  case Limit::CacheFetchBytes:
    require(value <= maxCacheFetchBytes);
    break;
  case Limit::PersistingCacheBytes:
    value = 0;
    break;
  default:
    break;
  }
  limits_[indexOf(limit)] = value;
}

std::shared_ptr<PrintBuffer> KernelServices::printBuffer() {
  const std::lock_guard lock(mutex_);
  if (printBuffer_ == nullptr) {
    [[maybe_unused]] static const int registered = std::atexit(flushAllOutput);
    printBuffer_ = std::make_shared<PrintBuffer>(processor_, limit(Limit::PrintBufferBytes));
  }
  return printBuffer_;
}

std::shared_ptr<DeviceHeap> KernelServices::heap() {
  const std::lock_guard lock(mutex_);
  if (heap_ == nullptr)
    heap_ = std::make_shared<DeviceHeap>(processor_, limit(Limit::HeapBytes));
  return heap_;
}

std::shared_ptr<WarpSlotTable> KernelServices::warpSlots(std::uint32_t warpsPerMultiprocessor) {
  const std::lock_guard lock(mutex_);
  if (warpSlots_ == nullptr)
    warpSlots_ = std::make_shared<WarpSlotTable>(processor_, warpsPerMultiprocessor);
  return warpSlots_;
}

std::shared_ptr<ServiceMemory> KernelServices::locks() {
  const std::lock_guard lock(mutex_);
  if (locks_ == nullptr) {
    const abi::Locks free{};
    auto memory =
        std::make_shared<ServiceMemory>(processor_, sizeof free, device::MemoryKind::Device);
    memory->initialize(std::as_bytes(std::span(&free, 1)));
    locks_ = std::move(memory);
  }
  return locks_;
}

void KernelServices::flushOutput() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<PrintBuffer> buffer = printBuffer_;
  lock.unlock();
  if (buffer != nullptr)
    buffer->drain();
}

void KernelServices::reset() {
  const std::lock_guard lock(mutex_);
  std::ranges::copy(defaultLimits, limits_);
  printBuffer_.reset();
  heap_.reset();
  warpSlots_.reset();
  locks_.reset();
}

} // namespace cudaway::runtime
