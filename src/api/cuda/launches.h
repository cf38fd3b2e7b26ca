// The driver's forms of launches, kernel attributes and occupancy.
#pragma once

#include "api/common/functions.h"

namespace cudaway::api {

inline void launchFunction(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                           unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                           CUstream stream, void** arguments, void** extra) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes},
         argumentsOf(arguments, extra), stream);
}

inline void launchFunctionCooperatively(CUfunction function, unsigned gridX, unsigned gridY,
                                        unsigned gridZ, unsigned blockX, unsigned blockY,
                                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                        void** arguments) {
  launch(function, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, true},
         {.pointers = arguments}, stream);
}

/// For a launch's configuration and a kernel node's parameters, whose fields have the same names.
template <class Description>
runtime::LaunchShape shapeOf(const Description& launch) {
  return {{launch.gridDimX, launch.gridDimY, launch.gridDimZ},
          {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
          launch.sharedMemBytes};
}

inline runtime::LaunchShape configuredShape(const CUlaunchConfig& configuration) {
  return withAttributes(shapeOf(configuration), configuration.attrs, configuration.numAttrs);
}

inline void launchFunctionAsConfigured(const CUlaunchConfig* configuration, CUfunction function,
                                       void** arguments, void** extra) {
  const runtime::LaunchShape shape = configuredShape(in(configuration));
  launch(function, shape, argumentsOf(arguments, extra), configuration->hStream);
}

inline void getClusterOccupancy(int* clusters, CUfunction function,
                                const CUlaunchConfig* configuration) {
  out(clusters) = activeClusters(function, configuredShape(in(configuration)));
}

inline void getLargestCluster(int* blocks, CUfunction function,
                              const CUlaunchConfig* configuration) {
  out(blocks) = largestCluster(function, shapeOf(in(configuration)));
}

inline void getFunctionAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  out(value) = attributeOf(*functionAt(function), attribute);
}

inline void getKernelAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel,
                               int device) {
  out(value) = attributeOf(*functionOn(device, kernel), attribute);
}

inline void setKernelAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                               int device) {
  changeAttribute(*functionOn(device, kernel), attribute, value);
}

inline void setKernelCacheConfiguration(CUkernel kernel, int preference, int device) {
  functionOn(device, kernel);
  checkCacheConfiguration(preference);
}

/// The largest block that keeps the most threads on a multiprocessor.
inline void suggestBlockWithFlags(int* grid, int* block, CUfunction handle,
                                  CUoccupancyB2DSize sharedBytesOf, std::size_t sharedBytes,
                                  int limit, unsigned flags) {
  require(limit >= 0);
  const auto function = functionAt(handle);
  const auto most = static_cast<int>(function->maxThreads());
  int bestBlocks = 0;
  out(block) = 0;
  for (int threads = limit == 0 ? most : std::min(limit, most); threads > 0;
       threads = (threads - 1) & -static_cast<int>(abi::warpSize)) {
    int blocks = 0;
    getOccupancyWithFlags(&blocks, handle, threads,
                          sharedBytesOf != nullptr ? sharedBytesOf(threads) : sharedBytes, flags);
    if (blocks * threads > bestBlocks * *block) {
      bestBlocks = blocks;
      *block = threads;
    }
  }
  out(grid) = bestBlocks * attributeOf(function->module().context().device(),
                                       CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

inline void suggestBlock(int* grid, int* block, CUfunction function,
                         CUoccupancyB2DSize sharedBytesOf, std::size_t sharedBytes, int limit) {
  suggestBlockWithFlags(grid, block, function, sharedBytesOf, sharedBytes, limit,
                        CU_OCCUPANCY_DEFAULT);
}

} // namespace cudaway::api
