#include "api/common/attributes.h"

#include "runtime/modules/packages.h"
#include "runtime/textures/resource.h"

#include <climits>
#include <utility>

namespace cudaway::api {

int attributeOf(const runtime::Device& device, CUdevice_attribute attribute) {
  require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
  const device::Properties& properties = device.properties();
  const runtime::Capability& capability = device.capability();
  constexpr std::uint32_t registers = 64 << 10;
  const std::uint32_t sharedBytes = runtime::anyPackage(&abi::KnownPackage::needsLargeSharedMemory)
                                        ? device.mostSharedBytes()
                                        : properties.sharedBytesPerBlock;
  const std::pair<CUdevice_attribute, std::uint32_t> values[] = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability.number / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability.number % 10},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, properties.multiprocessors},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, properties.clockKilohertz},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, properties.cacheBytes},
      // Not the real address: it only tells devices apart.
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device.identity().position + 1},

      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, abi::warpSize},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, abi::maxThreadsPerBlock},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, runtime::maxBlock.x},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, runtime::maxBlock.y},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, runtime::maxBlock.z},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, runtime::maxGrid.x},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, runtime::maxGrid.y},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, runtime::maxGrid.z},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, capability.threadsPerMultiprocessor},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, capability.blocksPerMultiprocessor},
      {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, registers},
      {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, registers},

      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, device.defaultSharedBytes()},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, sharedBytes},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR,
       sharedBytes + capability.reservedSharedBytes},
      {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, capability.reservedSharedBytes},
      {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 64 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_PITCH, INT_MAX},
      {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, runtime::textureAlignment},
      {CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT, runtime::textureAlignment},
      {CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, runtime::texturePitchAlignment},
#define LIMIT(field, attribute, value) {CU_DEVICE_ATTRIBUTE_##attribute, runtime::value},
#include "api/common/texture_limits.def"
#undef LIMIT

      {CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, 1},
      {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
      {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 1},
      {CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2},
      {CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT, 1},
      {CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS, 1},
      {CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR, 1},
      {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
      {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
      {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
      {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, properties.sharesHostMemory},
      {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, properties.sharesHostMemory},
      {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, properties.sharesHostMemory},
  };
  for (const auto& [name, value] : values)
    if (name == attribute)
      return static_cast<int>(value);
  return attribute == CU_DEVICE_ATTRIBUTE_NUMA_ID || attribute == CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID
             ? -1
             : 0;
}

std::string busId(unsigned bus) {
  return fmt::format("0000:{:02X}:00.0", bus);
}

long busOf(const char* text) {
  require(text != nullptr);
  const std::string_view id = text;
  const bool hasDomain = id.find(':') != id.rfind(':');
  return std::strtol(text + (hasDomain ? id.find(':') + 1 : 0), nullptr, 16);
}

} // namespace cudaway::api
