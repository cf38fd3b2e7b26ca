// The device's side of abi/store_log.h.
#pragma once

#include "abi/cpu_kernel.h"
#include "abi/store_log.h"
#include "device/cpu/job.h"

#include <mutex>
#include <span>
#include <vector>

namespace cudaway::device::cpu {

/// Whether two of the parameters look like pointers to the same small array.
bool mayOverlap(std::span<const std::byte> parameters);

/// A grid too large to be on a GPU at once holds nothing back.
bool isSmallEnoughToHold(const abi::CpuLaunch& launch, std::uint32_t storesPerThread);

/// What one launch has held back, and then the job that makes these stores.
class HeldStores final : public Job {
public:
  explicit HeldStores(FaultFlag& fault) : Job(1, 1, fault) {}

  /// Empties a worker's log.
  void takeFrom(abi::StoreLog& log);

  void work(Workspace& workspace) override;
  [[nodiscard]] std::string describe() const override { return "a kernel's last stores"; }

private:
  std::mutex mutex_;
  std::vector<abi::HeldStore> stores_;
};

} // namespace cudaway::device::cpu
