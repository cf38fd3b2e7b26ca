// A processor as CUDA shows it: with an ordinal, a compute capability and a primary context.
#pragma once

#include "device/device.h"
#include "runtime/devices/capability.h"
#include "runtime/require.h"

#include <array>
#include <atomic>
#include <mutex>

namespace cudaway::runtime {

class Context;
class GraphStore;
class MemoryPool;

constexpr abi::Dimensions maxGrid{0x7FFFFFFF, 65535, 65535};
constexpr abi::Dimensions maxBlock{abi::maxThreadsPerBlock, abi::maxThreadsPerBlock, 64};

using Uuid = std::array<std::uint8_t, 16>;

struct DeviceIdentity {
  int ordinal = 0;
  int position = 0; ///< Among all devices, hidden ones too.
  Uuid uuid = {};
};

class Device {
public:
  Device(std::unique_ptr<device::Device> processor, const DeviceIdentity& identity,
         const Capability& capability);

  [[nodiscard]] device::Device& processor() const { return *processor_; }
  [[nodiscard]] const device::Properties& properties() const { return processor_->properties(); }
  [[nodiscard]] const DeviceIdentity& identity() const { return identity_; }
  [[nodiscard]] int ordinal() const { return identity_.ordinal; }
  [[nodiscard]] const Capability& capability() const { return capability_; }

  /// What a block may have without opting in to more.
  [[nodiscard]] std::uint32_t defaultSharedBytes() const;
  /// What it may opt in to. On AMD that is more than we report: see abi/spilled_shared.h.
  [[nodiscard]] std::uint32_t mostSharedBytes() const;
  [[nodiscard]] std::uint32_t sharedBytesPerMultiprocessor() const;
  [[nodiscard]] bool canAccess(const Device& peer) const;

  /// The same object for the life of the process, active or not.
  [[nodiscard]] Context& primaryContext() const { return *primary_; }
  Context& retainPrimaryContext();
  void releasePrimaryContext();
  /// The runtime API's hold on the primary context, which lasts until a reset.
  Context& usePrimaryContext();
  void resetPrimaryContext();

  [[nodiscard]] MemoryPool& defaultPool() const { return *defaultPool_; }
  [[nodiscard]] std::shared_ptr<MemoryPool> currentPool();
  void setCurrentPool(std::shared_ptr<MemoryPool> pool);

  [[nodiscard]] GraphStore& graphStore() const { return *graphStore_; }

private:
  std::unique_ptr<device::Device> processor_;
  DeviceIdentity identity_;
  Capability capability_;
  Context* primary_;
  std::mutex primaryMutex_;
  int retains_ = 0;
  std::atomic<bool> usedByRuntime_ = false;
  std::shared_ptr<GraphStore> graphStore_;
  std::shared_ptr<MemoryPool> defaultPool_;
  std::mutex poolMutex_;
  std::shared_ptr<MemoryPool> currentPool_;
};

} // namespace cudaway::runtime
