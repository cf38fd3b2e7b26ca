// The runtime's forms of launches and kernel attributes.
#pragma once

#include "api/common/functions.h"

#include <cuda_runtime_api.h>

namespace cudaway::api {

inline abi::Dimensions dimensionsOf(dim3 size) {
  return {size.x, size.y, size.z};
}

template <bool Cooperative>
void launchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                  std::size_t sharedBytes, CUstream stream) {
  launch(kernel, {dimensionsOf(grid), dimensionsOf(block), sharedBytes, Cooperative},
         {.pointers = arguments}, stream);
}

inline runtime::LaunchShape plainShape(const cudaLaunchConfig_t& configuration) {
  return {dimensionsOf(configuration.gridDim), dimensionsOf(configuration.blockDim),
          configuration.dynamicSmemBytes};
}

inline runtime::LaunchShape configuredShape(const cudaLaunchConfig_t& configuration) {
  return withAttributes(plainShape(configuration),
                        reinterpret_cast<const CUlaunchAttribute*>(configuration.attrs),
                        configuration.numAttrs);
}

inline void launchKernelAsConfigured(const cudaLaunchConfig_t* configuration, const void* kernel,
                                     void** arguments) {
  const runtime::LaunchShape shape = configuredShape(in(configuration));
  launch(kernel, shape, {.pointers = arguments}, configuration->stream);
}

inline void getKernelClusterOccupancy(int* clusters, const void* kernel,
                                      const cudaLaunchConfig_t* configuration) {
  out(clusters) = activeClusters(kernel, configuredShape(in(configuration)));
}

inline void getKernelLargestCluster(int* blocks, const void* kernel,
                                    const cudaLaunchConfig_t* configuration) {
  out(blocks) = largestCluster(kernel, plainShape(in(configuration)));
}

inline void getKernelAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const auto function = functionAt(kernel);
  const auto size = [&](CUfunction_attribute attribute) {
    return static_cast<std::size_t>(attributeOf(*function, attribute));
  };
  out(attributes) = {
      .sharedSizeBytes = size(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
      .constSizeBytes = size(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES),
      .localSizeBytes = size(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
      .maxThreadsPerBlock = attributeOf(*function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .numRegs = attributeOf(*function, CU_FUNC_ATTRIBUTE_NUM_REGS),
      .ptxVersion = attributeOf(*function, CU_FUNC_ATTRIBUTE_PTX_VERSION),
      .binaryVersion = attributeOf(*function, CU_FUNC_ATTRIBUTE_BINARY_VERSION),
      .maxDynamicSharedSizeBytes =
          attributeOf(*function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
      .preferredShmemCarveout =
          attributeOf(*function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
      .clusterDimMustBeSet = attributeOf(*function, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
      .requiredClusterWidth = attributeOf(*function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
      .requiredClusterHeight = attributeOf(*function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
      .requiredClusterDepth = attributeOf(*function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
      .clusterSchedulingPolicyPreference =
          attributeOf(*function, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE),
      .nonPortableClusterSizeAllowed =
          attributeOf(*function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)};
}

inline void setKernelAttributeOn(CUkernel kernel, CUfunction_attribute attribute, int value,
                                 int device) {
  changeAttribute(*functionOn(device, kernel), attribute, value);
}

} // namespace cudaway::api
