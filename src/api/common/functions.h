// Launches, and the attributes and occupancy of kernels.
#pragma once

#include "api/common/devices.h"
#include "runtime/modules/function.h"
#include "runtime/modules/launch.h"
#include "runtime/modules/module.h"
#include "runtime/thread_state.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace cudaway::api {

inline std::shared_ptr<runtime::Function> functionAt(const void* handle) {
  return runtime::findFunction(handle, currentContext());
}

/// A library's kernel as it is on `device`, in the current context if that is there.
inline std::shared_ptr<runtime::Function> functionOn(int device, const void* kernel) {
  runtime::Context* context = runtime::ThreadState::current().context();
  if (context == nullptr || !context->isActive() || context->device().ordinal() != device)
    context = &root().device(device).usePrimaryContext();
  return runtime::findFunction(kernel, *context);
}

/// From cuLaunchKernel's two ways of passing them, of which a call may use one.
inline runtime::Arguments argumentsOf(void** pointers, void** extra) {
  if (extra == nullptr || *extra == CU_LAUNCH_PARAM_END)
    return {.pointers = pointers};
  const std::byte* buffer = nullptr;
  const std::size_t* bytes = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    require(*extra == CU_LAUNCH_PARAM_BUFFER_POINTER || *extra == CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<const std::byte*>(extra[1]);
    else
      bytes = static_cast<const std::size_t*>(extra[1]);
  }
  require(pointers == nullptr && (buffer != nullptr || in(bytes) == 0));
  return {.buffer = {buffer, in(bytes)}};
}

inline void refuseLargeCluster(std::int64_t longestSide) {
  if (longestSide > 1)
    fail(Status::NotSupported, "clusters of several blocks are not supported");
}

/// The attributes that are not named here are hints. So is programmatic stream serialization, which
/// only allows a kernel to start early.
inline runtime::LaunchShape withAttributes(runtime::LaunchShape shape,
                                           const CUlaunchAttribute* attributes, unsigned count) {
  require(count == 0 || attributes != nullptr);
  for (const auto& [id, padding, value] : std::span(attributes, count)) {
    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
      shape.cooperative = value.cooperative != 0;
    if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
      const auto [x, y, z] = value.clusterDim;
      refuseLargeCluster(std::max({x, y, z}));
      require(x == y && y == z, Status::InvalidClusterSize);
      shape.namesCluster = x != 0;
    }
    if (id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
        id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT ||
        id == CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE)
      fail(Status::NotSupported, "launch attribute {} is not supported", static_cast<int>(id));
  }
  return shape;
}

inline bool areLaunchesBlocking() {
  static const char* const setting = std::getenv("CUDA_LAUNCH_BLOCKING");
  return setting != nullptr && *setting == '1';
}

inline void launch(const void* function, const runtime::LaunchShape& shape,
                   const runtime::Arguments& arguments, CUstream handle) {
  const auto stream = streamAt(handle);
  runtime::submitLaunch(function, *stream, shape, arguments);
  if (areLaunchesBlocking() && !stream->isCapturing())
    stream->synchronize();
}

/// Null for an attribute that is not about clusters.
inline std::atomic<int>* clusterAttributeOf(runtime::Function& function,
                                            CUfunction_attribute attribute) {
  const auto index =
      static_cast<std::size_t>(attribute) - CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET;
  return index < function.clusterAttributes.size() ? &function.clusterAttributes.at(index)
                                                   : nullptr;
}

inline int attributeOf(runtime::Function& function, CUfunction_attribute attribute) {
  switch (attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return static_cast<int>(function.maxThreads());
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    return static_cast<int>(function.info().sharedBytes);
  case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    return static_cast<int>(function.constantBytes());
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return static_cast<int>(function.info().localBytes);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return registersPerThread;
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    return static_cast<int>(function.ptxTarget());
  case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
    return static_cast<int>(function.module().context().device().capability().number);
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return static_cast<int>(function.maxDynamicSharedBytes());
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return function.sharedCarveout;
  default:
    require(attribute < CU_FUNC_ATTRIBUTE_MAX);
    const std::atomic<int>* ofCluster = clusterAttributeOf(function, attribute);
    return ofCluster != nullptr ? ofCluster->load() : 0;
  }
}

inline void changeAttribute(runtime::Function& function, CUfunction_attribute attribute,
                            int value) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    function.setMaxDynamicSharedBytes(value);
  } else if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
    require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    function.sharedCarveout = value;
  } else {
    std::atomic<int>* ofCluster = clusterAttributeOf(function, attribute);
    require(ofCluster != nullptr && attribute != CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET &&
            value >= 0);
    if (attribute <= CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)
      refuseLargeCluster(value);
    *ofCluster = value;
  }
}

inline void setFunctionAttribute(const void* function, CUfunction_attribute attribute, int value) {
  changeAttribute(*functionAt(function), attribute, value);
}

inline void setFunctionCacheConfiguration(const void* function, int preference) {
  functionAt(function);
  checkCacheConfiguration(preference);
}

inline void setFunctionBankConfiguration(const void* function, int banks) {
  functionAt(function);
  checkBankConfiguration(banks);
}

inline void getFunctionName(const char** name, const void* function) {
  const auto kernel = root().kernels.find(function);
  out(name) = (kernel != nullptr ? kernel->name() : functionAt(function)->name()).c_str();
}

inline void getParameterInfo(const void* handle, std::size_t index, std::size_t* offset,
                             std::size_t* bytes) {
  const auto function = functionAt(handle);
  require(index < function->parameters().size());
  out(offset) = function->parameters()[index].offset;
  outIfWanted(bytes, function->parameters()[index].bytes);
}

inline void getFunctionOfKernel(CUfunction* function, const void* kernel) {
  out(function) = handleOf<CUfunction>(functionAt(kernel).get());
}

inline void getOccupancyWithFlags(int* blocks, const void* function, int threads,
                                  std::size_t sharedBytes, unsigned flags) {
  require(threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  out(blocks) = static_cast<int>(
      runtime::blocksPerMultiprocessor(*functionAt(function), threads, sharedBytes));
}

inline void getOccupancy(int* blocks, const void* function, int threads, std::size_t sharedBytes) {
  getOccupancyWithFlags(blocks, function, threads, sharedBytes, CU_OCCUPANCY_DEFAULT);
}

/// The most blocks that a cluster of such a launch may have: 1, or 0 where a block does not fit.
inline int largestCluster(const void* handle, const runtime::LaunchShape& shape) {
  return runtime::blocksPerMultiprocessor(*functionAt(handle), shape.block.volume(),
                                          shape.dynamicSharedBytes) != 0
             ? 1
             : 0;
}

/// As on NVIDIA's GPUs, there are none unless the launch or the kernel names their shape.
inline int activeClusters(const void* handle, const runtime::LaunchShape& shape) {
  const auto function = functionAt(handle);
  if (!shape.namesCluster && !function->namesCluster())
    return 0;
  return static_cast<int>(
      runtime::blocksPerMultiprocessor(*function, shape.block.volume(), shape.dynamicSharedBytes) *
      function->module().context().device().properties().multiprocessors);
}

inline void getAvailableSharedBytes(std::size_t* bytes, const void* handle, int blocks,
                                    int threads) {
  const auto function = functionAt(handle);
  require(blocks > 0 && threads > 0 &&
          std::cmp_less_equal(blocks, runtime::blocksPerMultiprocessor(*function, threads, 0)));
  const runtime::Device& device = function->module().context().device();
  const std::uint32_t spare = device.sharedBytesPerMultiprocessor() / blocks -
                              device.capability().reservedSharedBytes -
                              function->info().sharedBytes;
  out(bytes) = std::min(spare, function->maxDynamicSharedBytes());
}

} // namespace cudaway::api
