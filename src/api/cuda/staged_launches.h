// The launches of CUDA 3, whose block and arguments are set beforehand, a call for each. PyCUDA
// still sets the block before every launch.
#pragma once

#include "api/common/functions.h"

#include <cstring>

namespace cudaway::api {

constexpr std::size_t mostStagedBytes = 4096;

inline void stageBlock(CUfunction handle, int x, int y, int z) {
  const auto function = functionAt(handle);
  require(x > 0 && y > 0 && z > 0 && double(x) * y * z <= abi::maxThreadsPerBlock);
  const std::scoped_lock lock(function->staged.mutex);
  function->staged.block = {unsigned(x), unsigned(y), unsigned(z)};
}

inline void stageSharedBytes(CUfunction handle, unsigned bytes) {
  const auto function = functionAt(handle);
  const std::scoped_lock lock(function->staged.mutex);
  function->staged.sharedBytes = bytes;
}

inline void stageArgumentBytes(CUfunction handle, unsigned bytes) {
  const auto function = functionAt(handle);
  require(bytes <= mostStagedBytes);
  const std::scoped_lock lock(function->staged.mutex);
  function->staged.arguments.resize(bytes);
}

inline void stageBytes(CUfunction handle, int offset, const void* bytes, unsigned count) {
  const auto function = functionAt(handle);
  const std::size_t end = std::size_t(offset) + count;
  require(offset >= 0 && end <= mostStagedBytes && bytes != nullptr);
  const std::scoped_lock lock(function->staged.mutex);
  std::vector<std::byte>& arguments = function->staged.arguments;
  arguments.resize(std::max(arguments.size(), end));
  std::memcpy(arguments.data() + offset, bytes, count);
}

template <class Value>
void stageValue(CUfunction handle, int offset, Value value) {
  stageBytes(handle, offset, &value, sizeof value);
}

inline void launchStagedInStream(CUfunction handle, int width, int height, CUstream stream) {
  const auto function = functionAt(handle);
  const std::scoped_lock lock(function->staged.mutex);
  const auto& [mutex, block, sharedBytes, arguments] = function->staged;
  launch(handle, {{unsigned(width), unsigned(height), 1}, block, sharedBytes},
         {.buffer = arguments}, stream);
}

inline void launchStaged(CUfunction handle, int width, int height) {
  launchStagedInStream(handle, width, height, nullptr);
}

inline void launchStagedBlock(CUfunction handle) {
  launchStaged(handle, 1, 1);
}

} // namespace cudaway::api
