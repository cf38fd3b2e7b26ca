// A kernel in one context, with the versions of it that have been compiled.
#pragma once

#include "ptx/tree.h"
#include "runtime/services/service_memory.h"

#include <array>
#include <atomic>
#include <mutex>

namespace cudaway::runtime {

class DeviceHeap;
class Module;
class PrintBuffer;
class WarpSlotTable;

struct FunctionVersion {
  std::optional<abi::Dimensions> block; ///< Nothing for the version that serves any shape.
  abi::KernelInfo info;
  std::size_t codeBytes = 0;
  std::unique_ptr<device::Kernel> kernel;
  std::unique_ptr<ServiceMemory> environment;
  std::shared_ptr<PrintBuffer> printBuffer;
  std::shared_ptr<DeviceHeap> heap;
  std::shared_ptr<WarpSlotTable> warpSlots;
  std::shared_ptr<ServiceMemory> locks;
};

struct Parameter {
  std::size_t offset;
  std::size_t bytes;
};

class Function {
public:
  Function(Module& module, const ptx::Function& heading);

  [[nodiscard]] Module& module() const { return module_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }
  [[nodiscard]] std::size_t parameterBytes() const { return parameterBytes_; }
  /// By its launch bounds.
  [[nodiscard]] std::uint32_t maxThreads() const { return maxThreads_; }
  [[nodiscard]] bool acceptsBlock(const abi::Dimensions& block) const;
  /// The architecture that its PTX was written for: 75 for sm_75.
  [[nodiscard]] std::uint32_t ptxTarget() const;

  /// Compiles on first use; later calls take no lock.
  const FunctionVersion& versionFor(const abi::Dimensions& grid, const abi::Dimensions& block,
                                    std::size_t dynamicSharedBytes);
  [[nodiscard]] bool isCompiled() const { return versionCount_ != 0; }
  /// Compiles the function if no version exists yet.
  void ensureCompiled();
  const abi::KernelInfo& info();
  /// Of the __constant__ variables that it uses.
  std::size_t constantBytes();

  std::uint32_t maxDynamicSharedBytes();
  void setMaxDynamicSharedBytes(int bytes);
  /// A percentage, or -1. It is reported back, and changes nothing.
  std::atomic<int> sharedCarveout = -1;
  /// CUDA's attributes of its clusters, in their order: whether a shape must be named, the shape's
  /// three sides, and two hints.
  std::array<std::atomic<int>, 6> clusterAttributes{};
  [[nodiscard]] bool needsCluster() const { return clusterAttributes[0] != 0; }
  [[nodiscard]] bool namesCluster() const { return clusterAttributes[1] != 0; }

  /// What the calls before a `cuLaunchGrid` have set.
  struct {
    std::mutex mutex;
    abi::Dimensions block{1, 1, 1};
    std::uint32_t sharedBytes = 0;
    std::vector<std::byte> arguments;
  } staged;

private:
  static constexpr std::size_t maxSpecialisedVersions = 4;

  /// A version that is being compiled in the background.
  struct Order {
    abi::Dimensions block;
    std::shared_ptr<const std::atomic<bool>> isCached;
  };

  [[nodiscard]] const FunctionVersion* findVersion(std::optional<abi::Dimensions> block) const;
  const abi::KernelInfo& infoBeside(std::uint32_t dynamicSharedBytes);
  bool deservesOwnVersion(const abi::Dimensions& grid, const abi::Dimensions& block);
  const FunctionVersion& version(std::optional<abi::Dimensions> block);
  const FunctionVersion& specialiseOrStandIn(const abi::Dimensions& block);
  const FunctionVersion& loadOrCompile(std::optional<abi::Dimensions> block);
  /// Null where the cache lacks it.
  const FunctionVersion* load(std::optional<abi::Dimensions> block);
  const FunctionVersion& compile(std::optional<abi::Dimensions> block);
  const FunctionVersion& add(std::optional<abi::Dimensions> block, const device::Binary& binary);
  [[nodiscard]] const abi::Target& target() const;
  void bindEnvironment(FunctionVersion& version);

  Module& module_;
  std::string name_;
  std::vector<Parameter> parameters_;
  std::size_t parameterBytes_ = 0;
  std::uint32_t maxThreads_ = abi::maxThreadsPerBlock;
  std::optional<abi::Dimensions> requiredBlock_;
  std::atomic<int> chosenDynamicSharedBytes_ = -1;
  std::mutex mutex_;
  Status failure_ = Status::Success;
  bool hasCompiled_ = false;
  std::optional<abi::KernelInfo> described_;
  std::vector<Order> orders_;
  std::array<FunctionVersion, maxSpecialisedVersions + 1> versions_;
  std::atomic<std::size_t> versionCount_ = 0;
  std::atomic<std::size_t> specialisedCount_ = 0;
  /// Launched on the version for any shape since a shape last got its own.
  std::atomic<std::uint64_t> waitingThreads_ = 0;
};

} // namespace cudaway::runtime
