#include "device/gpu/kernel.h"

#include "abi/spilled_shared.h"
#include "device/footprint.h"
#include "support/error.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace cudaway::device::gpu {

LoadedKernel::LoadedKernel(Connection& gpu, const Binary& binary)
    : gpu_(gpu), name_(binary.kernel), info_(binary.compiled.info), code_(binary.compiled.code) {
  const Driver& driver = gpu_.use();
  try {
    gpu_.require(ask(driver.loadModule, &module_, code_.c_str()));
    gpu_.require(ask(driver.getFunction, &function_, module_, name_.c_str()));
    driver.allowSharedBytes(function_, gpu_.properties().sharedBytesPerBlock);
  } catch (const Error& error) {
    if (module_ != nullptr)
      std::ignore = ask(driver.unloadModule, module_);
    if (gpu_.fault().isRaised())
      throw;
    fail(error.status(), "the driver refuses kernel {}, compiled for {}: {}", name_,
         gpu_.properties().target.processor, error.what());
  }
}

LoadedKernel::~LoadedKernel() {
  std::ignore = ask(gpu_.use().unloadModule, module_);
}

void LoadedKernel::launch(const Launch& launch, Handle stream) const {
  abi::GpuLaunch tail = describe(launch);
  if (info_.usesStack)
    gpu_.reserveStack(tail.localBytes);

  const auto parameterBytes = static_cast<std::uint32_t>(launch.parameters.size());
  std::size_t argumentBytes = abi::gpuArgumentBytes(parameterBytes);
  alignas(16) std::array<std::byte, abi::mostGpuArgumentBytes> arguments;
  if (argumentBytes > arguments.size())
    fail(Status::InvalidValue, "kernel {} has {} bytes of parameters, and {} is the most on a GPU",
         name_, parameterBytes, (arguments.size() - sizeof tail) / 16 * 16);
  std::ranges::copy(launch.parameters, arguments.begin());

  const Driver& driver = gpu_.use();
  const auto key = [](std::uintptr_t number) { return reinterpret_cast<void*>(number); };
  std::array<void*, 5> extra{key(argumentsKey), arguments.data(), key(argumentBytesKey),
                             &argumentBytes, key(driver.numbering.endKey)};
  const auto& [grid, block] = std::tie(launch.grid, launch.block);
  while (tail.firstBlock < grid.x) {
    const std::uint32_t blocks = std::min(grid.x - tail.firstBlock, mostBlocksAlongX(launch));
    std::memcpy(&arguments[abi::gpuLaunchOffset(parameterBytes)], &tail, sizeof tail);
    gpu_.check(ask(driver.launch, function_, blocks, grid.y, grid.z, block.x, block.y, block.z,
                   onChipBytes(launch), stream, nullptr, extra.data()));
    tail.firstBlock += blocks;
  }
}

abi::GpuLaunch LoadedKernel::describe(const Launch& launch) const {
  const std::uint32_t sharedLimit = info_.spillsShared ? info_.sharedBytes + abi::sharedAreaBytes
                                                       : gpu_.properties().sharedBytesPerBlock;
  return {.environment = reinterpret_cast<std::uintptr_t>(launch.environment),
          .gridWorkspace = reinterpret_cast<std::uintptr_t>(launch.gridWorkspace),
          .status = reinterpret_cast<std::uintptr_t>(&gpu_.fault()),
          .grid = launch.grid,
          .block = launch.block,
          .dynamicSharedBytes = launch.dynamicSharedBytes,
          .localBytes = checkFootprint(name_, info_, launch, sharedLimit),
          .firstBlock = 0,
          .unused = 0};
}

/// A block that borrows an area takes all the same, so that no more blocks start than find one.
std::uint32_t LoadedKernel::onChipBytes(const Launch& launch) const {
  return info_.spillsShared ? gpu_.properties().sharedBytesPerBlock - info_.sharedBytes
                            : launch.dynamicSharedBytes;
}

std::uint32_t LoadedKernel::mostBlocksAlongX(const Launch& launch) const {
  const bool countsThreads = gpu_.properties().target.architecture == abi::Architecture::Amd;
  return countsThreads ? UINT32_MAX / launch.block.x : UINT32_MAX;
}

/// Only the driver knows how many registers the code takes. A grid that does not fit on the GPU at
/// once would hang at its first barrier.
double LoadedKernel::shareOfGpu(const Launch& launch) const {
  const Driver& driver = gpu_.use();
  if (driver.countResidentBlocks.address == nullptr)
    return 1;
  int each = 0;
  gpu_.require(ask(driver.countResidentBlocks, &each, function_,
                   static_cast<int>(launch.block.volume()), std::size_t{onChipBytes(launch)}));
  const auto most = static_cast<std::uint64_t>(each) * gpu_.properties().multiprocessors;
  if (launch.grid.volume() > most)
    fail(Status::CooperativeLaunchTooLarge,
         "the cooperative launch of {} has {} blocks, and {} holds {} at once", name_,
         launch.grid.volume(), gpu_.properties().name, most);
  return static_cast<double>(launch.grid.volume()) / static_cast<double>(most);
}

} // namespace cudaway::device::gpu
