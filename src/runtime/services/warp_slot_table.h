#pragma once

#include "abi/spilled_shared.h"
#include "abi/warp_slots.h"
#include "runtime/services/service_memory.h"

#include <algorithm>
#include <mutex>

namespace cudaway::runtime {

/// The `abi::WarpSlots` of a context. It must outlive the launches that use it.
class WarpSlotTable {
public:
  WarpSlotTable(device::Device& device, std::uint32_t warpsPerMultiprocessor)
      : device_(device), memory_(device, sizeof(abi::WarpSlots), device::MemoryKind::Device) {
    const abi::WarpSlots empty{.multiprocessors = std::min(device.properties().multiprocessors,
                                                           abi::multiprocessorIdBound),
                               .slots = warpsPerMultiprocessor};
    areaCount_ = std::size_t{empty.multiprocessors} * (empty.slots / abi::slotsPerSharedArea);
    memory_.initialize(std::as_bytes(std::span(&empty, 1)));
  }

  /// For `abi::Environment::warpSlots`.
  [[nodiscard]] std::uint64_t address() const { return memory_.address(); }

  /// For `abi::Environment::sharedAreas`. The first call allocates them.
  std::uint64_t sharedAreas() {
    const std::lock_guard lock(mutex_);
    if (areas_ == nullptr)
      areas_ = std::make_unique<ServiceMemory>(device_, areaCount_ * abi::sharedAreaBytes,
                                               device::MemoryKind::Device);
    return areas_->address();
  }

private:
  device::Device& device_;
  ServiceMemory memory_;
  std::size_t areaCount_;
  std::mutex mutex_;
  std::unique_ptr<ServiceMemory> areas_;
};

} // namespace cudaway::runtime
