#include "runtime/modules/launch.h"

#include "abi/grid_id.h"
#include "runtime/context.h"
#include "runtime/modules/function.h"
#include "runtime/modules/module.h"
#include "runtime/runtime.h"
#include "runtime/streams/stream.h"
#include "runtime/thread_state.h"

#include <algorithm>
#include <cstring>

namespace cudaway::runtime {
namespace {

bool fits(const abi::Dimensions& size, const abi::Dimensions& limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

void pack(const Function& function, const Arguments& arguments, std::vector<std::byte>& packed) {
  packed.assign(function.parameterBytes(), std::byte{});
  if (arguments.pointers == nullptr) {
    // NVIDIA's driver takes a buffer that stops short.
    require(packed.empty() || !arguments.buffer.empty());
    std::copy_n(arguments.buffer.begin(), std::min(arguments.buffer.size(), packed.size()),
                packed.begin());
    return;
  }
  void* const* pointer = arguments.pointers;
  for (const Parameter& parameter : function.parameters()) {
    require(*pointer != nullptr);
    std::memcpy(packed.data() + parameter.offset, *pointer++, parameter.bytes);
  }
}

void appendGridId(std::vector<std::byte>& parameters, std::uint32_t offset, bool namesCluster) {
  static constinit std::atomic<std::uint64_t> launches = 0;
  const std::uint64_t id = ++launches | (namesCluster ? abi::explicitClusterFlag : 0);
  parameters.resize(offset + sizeof id);
  std::memcpy(parameters.data() + offset, &id, sizeof id);
}

} // namespace

std::shared_ptr<Function> findFunction(const void* handle, Context& context) {
  if (const std::shared_ptr<Kernel> kernel = root().kernels.find(handle))
    return kernel->in(context);
  return root().functions.get(handle,
                              handle ? Status::InvalidHandle : Status::InvalidDeviceFunction);
}

KernelLaunch prepareLaunch(const void* handle, Context& context, const LaunchShape& shape,
                           const Arguments& arguments, std::vector<std::byte> storage) {
  KernelLaunch launch{.function = findFunction(handle, context),
                      .shape = shape,
                      .parameters = std::move(storage),
                      .handle = handle};
  Function& function = *launch.function;
  require(fits(shape.grid, maxGrid) && fits(shape.block, maxBlock) &&
              shape.block.volume() <= abi::maxThreadsPerBlock,
          Status::InvalidConfiguration);
  require(function.acceptsBlock(shape.block));
  pack(function, arguments, launch.parameters);
  launch.version = &function.versionFor(shape.grid, shape.block, shape.dynamicSharedBytes);
  if (const std::optional<std::uint32_t> offset = launch.version->info.gridIdOffset)
    appendGridId(launch.parameters, *offset, shape.namesCluster || function.namesCluster());

  const device::Properties& properties = context.device().properties();
  if (launch.version->info.sharedBytes > properties.sharedBytesPerBlock)
    fail(Status::LaunchOutOfResources, "{} needs {} bytes of shared memory, and {} has {}",
         function.name(), launch.version->info.sharedBytes, properties.name,
         properties.sharedBytesPerBlock);
  require(shape.dynamicSharedBytes <= function.maxDynamicSharedBytes());
  if (shape.cooperative)
    checkCooperativeLaunch(function, shape);
  launch.references = function.module().bindReferences(*launch.version);
  return launch;
}

void checkCooperativeLaunch(Function& function, const LaunchShape& shape) {
  const std::uint64_t blocks =
      blocksPerMultiprocessor(function, shape.block.volume(), shape.dynamicSharedBytes);
  const device::Properties& properties = function.module().context().device().properties();
  require(shape.grid.volume() <= blocks * properties.multiprocessors,
          Status::CooperativeLaunchTooLarge);
}

void submitLaunch(const void* handle, Stream& stream, const LaunchShape& shape,
                  const Arguments& arguments) {
  // A graph's node is not checked in this way, since it may get its cluster after it is added.
  const auto prepare = [&](std::vector<std::byte> storage) {
    KernelLaunch launch =
        prepareLaunch(handle, stream.context(), shape, arguments, std::move(storage));
    if (launch.function->needsCluster() && !shape.namesCluster && !launch.function->namesCluster())
      fail(Status::InvalidClusterSize, "{} must be launched with the shape of its clusters",
           launch.function->name());
    return launch;
  };
  if (stream.isCapturing())
    return stream.submit(prepare({}));
  std::vector<std::byte>& storage = ThreadState::current().parameters;
  Operation launch = prepare(std::move(storage));
  perform(launch, stream);
  storage = std::move(std::get<KernelLaunch>(launch).parameters);
}

std::uint32_t blocksPerMultiprocessor(Function& function, std::uint64_t threads,
                                      std::size_t dynamicSharedBytes) {
  require(threads != 0);
  if (threads > abi::maxThreadsPerBlock || dynamicSharedBytes > function.maxDynamicSharedBytes())
    return 0;
  const Device& device = function.module().context().device();
  const Capability& capability = device.capability();
  const std::uint64_t warps = (threads + abi::warpSize - 1) / abi::warpSize;
  const std::uint64_t sharedBytes =
      function.info().sharedBytes + dynamicSharedBytes + capability.reservedSharedBytes;
  return std::min<std::uint64_t>(
      {capability.blocksPerMultiprocessor,
       capability.threadsPerMultiprocessor / abi::warpSize / warps,
       std::max<std::uint64_t>(sharedBytes, device.sharedBytesPerMultiprocessor()) /
           std::max<std::uint64_t>(sharedBytes, 1)});
}

} // namespace cudaway::runtime
