// What every part of cuDNN needs: its errors, the lifetime of its descriptors, and the handle.
#pragma once

#include "api/common/entry.h"
#include "api/common/failures.h"
#include "api/math/arguments.h"
#include "libraries/dnn/tensor.h"

#include <host/dnn/types.h>

namespace cudaway::api::cudnn {

namespace dnn = libraries::dnn;
using runtime::Stream;

/// cuDNN 9's numbers lie above CUDA's, so a `Status` can carry one.
constexpr Status statusOf(cudnnStatus_t status) {
  return static_cast<Status>(status);
}

/// Fails quietly: cudnnGetLastErrorString and CUDAWAY_LOG=api give the message. `fail` prints it,
/// which suits a limit of ours that the program has no way round.
template <class... Arguments>
[[noreturn]] void refuse(cudnnStatus_t status, fmt::format_string<Arguments...> format,
                         Arguments&&... arguments) {
  throw Refusal(statusOf(status), fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Refuses with CUDNN_STATUS_BAD_PARAM unless `condition` holds.
template <class... Arguments>
void expect(bool condition, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  if (!condition) [[unlikely]]
    refuse(CUDNN_STATUS_BAD_PARAM, format, std::forward<Arguments>(arguments)...);
}

/// Refuses with CUDNN_STATUS_NOT_SUPPORTED unless `condition` holds.
template <class... Arguments>
void expectSupport(bool condition, fmt::format_string<Arguments...> format,
                   Arguments&&... arguments) {
  if (!condition) [[unlikely]]
    refuse(CUDNN_STATUS_NOT_SUPPORTED, format, std::forward<Arguments>(arguments)...);
}

/// For an enumeration whose values run from 0 to `last`. Entry points take it as an `int`.
template <class Enumeration>
Enumeration choiceOf(int value, Enumeration last, const char* what) {
  expect(value >= 0 && value <= static_cast<int>(last), "{} is not {}", value, what);
  return static_cast<Enumeration>(value);
}

template <class T>
T& descriptorAt(const void* handle) {
  const std::shared_ptr<T> descriptor = handles<T>().find(handle);
  expect(descriptor != nullptr, "a handle or descriptor is null, destroyed or of another kind");
  return *descriptor;
}

template <class T>
void createDescriptor(void** result) {
  require(result != nullptr);
  *result = handles<T>().add(std::make_shared<T>());
}

template <class T>
void destroyDescriptor(const void* handle) {
  if (handle != nullptr)
    handles<T>().take(handle, Status::InvalidValue);
}

struct Handle {
  std::atomic<CUstream> stream = nullptr;
};

/// Where the handle's work goes.
inline std::shared_ptr<Stream> streamOf(cudnnHandle_t handle) {
  return streamAt(descriptorAt<Handle>(handle).stream);
}

/// Whether the program loaded libcudnn.so.8.
inline bool isVersion8() {
  return libraryVersion.parts[0] == 8;
}

} // namespace cudaway::api::cudnn

// As in entry.h, for the rows of cuDNN 8's functions, which our headers do not declare.
namespace cudaway::api::cudnn::undeclared {}
using namespace cudaway::api::cudnn::undeclared;
