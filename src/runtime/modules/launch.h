// What makes a launch valid, and how many of its blocks fit on a multiprocessor.
#pragma once

#include "runtime/streams/operation.h"
#include "support/status.h"

namespace cudaway::runtime {

class Context;

/// A kernel's arguments: a pointer to each, or else all of them laid out in one buffer.
struct Arguments {
  void* const* pointers = nullptr;
  std::span<const std::byte> buffer;
};

/// `handle` is a function, a library's kernel, or the host function of a registered kernel.
std::shared_ptr<Function> findFunction(const void* handle, Context& context);

/// Checks the launch, copies its arguments, and compiles the function if need be. The copy takes
/// over the memory of `storage`.
KernelLaunch prepareLaunch(const void* handle, Context& context, const LaunchShape& shape,
                           const Arguments& arguments, std::vector<std::byte> storage = {});

/// Prepares the launch and submits it, with no allocation unless the stream is capturing.
void submitLaunch(const void* handle, Stream& stream, const LaunchShape& shape,
                  const Arguments& arguments);

/// 0 where such a block does not fit. As on NVIDIA's GPUs, launch bounds do not count.
std::uint32_t blocksPerMultiprocessor(Function& function, std::uint64_t threads,
                                      std::size_t dynamicSharedBytes);

/// Fails unless all its blocks can run at once.
void checkCooperativeLaunch(Function& function, const LaunchShape& shape);

} // namespace cudaway::runtime
