// What a context provides to its kernels: a stack size, a print buffer, a heap, warp slots and
// locks.
#pragma once

#include "device/device.h"

#include <atomic>
#include <mutex>

namespace cudaway::runtime {

class DeviceHeap;
class PrintBuffer;
class ServiceMemory;
class WarpSlotTable;

/// The numbers are CUDA's.
enum class Limit : std::uint32_t {
  StackBytes,
  PrintBufferBytes,
  HeapBytes,
  NestedSynchronizationDepth,
  PendingNestedLaunches,
  CacheFetchBytes,
  PersistingCacheBytes,
};

class KernelServices {
public:
  explicit KernelServices(device::Device& processor);

  [[nodiscard]] std::size_t limit(Limit limit) const;
  /// The size of the print buffer or the heap is fixed once a kernel has used it.
  void setLimit(Limit limit, std::size_t value);

  /// Each is made when a kernel first needs it.
  std::shared_ptr<PrintBuffer> printBuffer();
  std::shared_ptr<DeviceHeap> heap();
  std::shared_ptr<WarpSlotTable> warpSlots(std::uint32_t warpsPerMultiprocessor);
  /// An `abi::Locks`.
  std::shared_ptr<ServiceMemory> locks();

  void flushOutput();
  void reset();

private:
  device::Device& processor_;
  std::atomic<std::size_t> limits_[static_cast<int>(Limit::PersistingCacheBytes) + 1];
  std::mutex mutex_;
  std::shared_ptr<PrintBuffer> printBuffer_;
  std::shared_ptr<DeviceHeap> heap_;
  std::shared_ptr<WarpSlotTable> warpSlots_;
  std::shared_ptr<ServiceMemory> locks_;
};

} // namespace cudaway::runtime
