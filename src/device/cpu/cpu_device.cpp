#include "device/cpu/cpu_device.h"

#include "device/cpu/allocator.h"
#include "device/cpu/block_memory.h"
#include "device/cpu/event.h"
#include "device/cpu/kernel.h"
#include "device/cpu/queue.h"
#include "support/error.h"
#include "system/processor.h"

#include <charconv>

namespace cudaway::device::cpu {
namespace {

constexpr std::uint32_t mostThreads = 4096;
/// Autotuners overwrite the cache that a device reports, 200 times for each candidate in PyTorch's.
/// A CPU's last level would cost them seconds for each.
constexpr std::uint32_t mostCacheBytes = 2 << 20;

Properties describeHost(std::uint32_t threads) {
  const system::Processor processor = system::describeProcessor();
  return {.name = processor.name,
          .target = hostTarget(),
          .specialisesOnBlock = true,
          .sharesHostMemory = true,
          .memoryBytes = system::totalMemoryBytes(),
          .multiprocessors = threads,
          .sharedBytesPerBlock = sharedBytesPerBlock,
          .cacheBytes = std::min(processor.cacheBytes, mostCacheBytes),
          .clockKilohertz = processor.clockKilohertz};
}

class CpuDevice final : public Device {
public:
  explicit CpuDevice(std::uint32_t threads)
      : properties_(describeHost(threads)), allocator_(properties_.memoryBytes), pool_(threads) {}

  [[nodiscard]] const Properties& properties() const override { return properties_; }

  std::uint64_t freeBytes() override {
    // The system cannot say: it counts an allocation's pages only as they are touched.
    return availableAtStart_ - std::min(availableAtStart_, allocator_.usedBytes());
  }

  void* allocate(std::size_t bytes, MemoryKind) override { return allocator_.allocate(bytes); }
  void release(void* memory, std::size_t, MemoryKind) override { allocator_.release(memory); }
  void* registerHostMemory(void* memory, std::size_t) override { return memory; }
  void unregisterHostMemory(void*) override {}

  std::unique_ptr<Queue> createQueue() override { return makeQueue(pool_, fault_); }
  std::unique_ptr<Event> createEvent() override { return std::make_unique<CpuEvent>(); }
  std::unique_ptr<Kernel> load(const Binary& binary) override {
    return std::make_unique<LoadedKernel>(binary);
  }

  [[nodiscard]] Status fault() const override { return fault_.status(); }
  void clearFault() override { fault_.clear(); }

private:
  Properties properties_;
  std::uint64_t availableAtStart_ = system::availableMemoryBytes();
  FaultFlag fault_;
  Allocator allocator_;
  Pool pool_;
};

} // namespace

std::uint32_t threadCount(std::string_view setting) {
  if (setting.empty())
    return system::usableCores();
  std::uint32_t threads = 0;
  const char* end = std::to_address(setting.end());
  if (std::from_chars(std::to_address(setting.begin()), end, threads).ptr != end || threads == 0 ||
      threads > mostThreads)
    fail(Status::InvalidValue, "CUDAWAY_CPU_THREADS is '{}'; it must be a number from 1 to {}",
         setting, mostThreads);
  return threads;
}

std::unique_ptr<Device> openCpu(std::uint32_t threads) {
  return std::make_unique<CpuDevice>(threads);
}

} // namespace cudaway::device::cpu
