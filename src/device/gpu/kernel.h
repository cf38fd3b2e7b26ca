#pragma once

#include "abi/gpu_kernel.h"
#include "device/gpu/connection.h"

#include <string>

namespace cudaway::device::gpu {

/// A compiled kernel, loaded as a module of the driver. abi/gpu_kernel.h says how it is called.
class LoadedKernel final : public Kernel {
public:
  LoadedKernel(Connection& gpu, const Binary& binary);
  ~LoadedKernel() override;

  void launch(const Launch& launch, Handle stream) const;
  /// The part of the GPU that the grid fills. Fails if it does not fit at once.
  [[nodiscard]] double shareOfGpu(const Launch& launch) const;

private:
  [[nodiscard]] abi::GpuLaunch describe(const Launch& launch) const;
  /// The dynamic shared memory that the driver is asked for.
  [[nodiscard]] std::uint32_t onChipBytes(const Launch& launch) const;
  [[nodiscard]] std::uint32_t mostBlocksAlongX(const Launch& launch) const;

  Connection& gpu_;
  std::string name_;
  abi::KernelInfo info_;
  std::string code_; ///< HIP may read it for as long as the module is loaded.
  Handle module_ = nullptr;
  Handle function_ = nullptr;
};

} // namespace cudaway::device::gpu
