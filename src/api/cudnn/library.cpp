// libcudnn: its versions, statuses and handle.
#include "api/math/library.h"

#include "api/cudnn/handle.h"

#include <cstdio>

namespace cudaway::api {
namespace cudnn {
namespace {

#define STATUS(name) {name, #name},
constexpr std::pair<int, const char*> statusNames[] = {
#include "api/cudnn/statuses.def"
};

struct OldStatus {
  cudnnStatus_t successor;
  const char* name;
};

/// In the order of cuDNN 8's numbers.
constexpr OldStatus oldStatuses[] = {
    {CUDNN_STATUS_SUCCESS, "CUDNN_STATUS_SUCCESS"},
    {CUDNN_STATUS_NOT_INITIALIZED, "CUDNN_STATUS_NOT_INITIALIZED"},
    {CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "CUDNN_STATUS_ALLOC_FAILED"},
    {CUDNN_STATUS_BAD_PARAM, "CUDNN_STATUS_BAD_PARAM"},
    {CUDNN_STATUS_INTERNAL_ERROR, "CUDNN_STATUS_INTERNAL_ERROR"},
    {CUDNN_STATUS_INVALID_VALUE, "CUDNN_STATUS_INVALID_VALUE"},
    {CUDNN_STATUS_ARCH_MISMATCH, "CUDNN_STATUS_ARCH_MISMATCH"},
    {CUDNN_STATUS_MAPPING_ERROR, "CUDNN_STATUS_MAPPING_ERROR"},
    {CUDNN_STATUS_EXECUTION_FAILED, "CUDNN_STATUS_EXECUTION_FAILED"},
    {CUDNN_STATUS_NOT_SUPPORTED, "CUDNN_STATUS_NOT_SUPPORTED"},
    {CUDNN_STATUS_LICENSE_ERROR, "CUDNN_STATUS_LICENSE_ERROR"},
    {CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING, "CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING"},
    {CUDNN_STATUS_RUNTIME_IN_PROGRESS, "CUDNN_STATUS_RUNTIME_IN_PROGRESS"},
    {CUDNN_STATUS_RUNTIME_FP_OVERFLOW, "CUDNN_STATUS_RUNTIME_FP_OVERFLOW"},
    {CUDNN_STATUS_VERSION_MISMATCH, "CUDNN_STATUS_VERSION_MISMATCH"}};

int oldCodeOf(int code) {
  for (const int wanted : {code, CUDNN_STATUS_CATEGORY(code)})
    for (const OldStatus& row : oldStatuses)
      if (row.successor == wanted)
        return static_cast<int>(&row - oldStatuses);
  return oldCodeOf(CUDNN_STATUS_INTERNAL_ERROR);
}

int newCodeOf(Status status) {
  switch (status) {
  case Status::InvalidValue:
    return CUDNN_STATUS_BAD_PARAM;
  case Status::NotInitialized:
  case Status::NoDevice:
    return CUDNN_STATUS_NOT_INITIALIZED;
  case Status::OutOfMemory:
    return CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
  case Status::NotSupported:
    return CUDNN_STATUS_NOT_SUPPORTED;
  default:
    return status > Status::Unknown ? static_cast<int>(status) : CUDNN_STATUS_EXECUTION_FAILED;
  }
}

const char* nameOfStatus(int code) {
  if (isVersion8() && code >= 0 && code < std::ssize(oldStatuses))
    return oldStatuses[code].name;
  for (const auto& [number, name] : statusNames)
    if (number == code && !isVersion8())
      return name;
  return "CUDNN_UNKNOWN_STATUS";
}

void takeLastError(char* message, std::size_t capacity) {
  if (message == nullptr)
    return;
  std::snprintf(message, capacity, "%s", lastFailure.data());
  lastFailure[0] = '\0';
}

std::size_t version() {
  return libraryVersion.number(isVersion8() ? 1000 : 10000);
}

std::size_t newestDevice() {
  return isVersion8() ? 900 : CUDNN_MAX_DEVICE_VERSION;
}

/// The toolkit that NVIDIA's release was built with.
std::size_t runtimeVersion() {
  return isVersion8() ? 12020 : CUDART_VERSION;
}

/// The parts only forward to this library, so their versions always agree.
void checkVersion() {}

void createHandle(void** result) {
  currentContext();
  createDescriptor<Handle>(result);
}

void setStream(cudnnHandle_t handle, CUstream stream) {
  descriptorAt<Handle>(handle).stream = stream;
}

void getStream(cudnnHandle_t handle, CUstream* stream) {
  out(stream) = descriptorAt<Handle>(handle).stream;
}

/// It reports an overflow in NVIDIA's persistent batch normalization. Ours has no such limit.
void queryRuntimeError(cudnnHandle_t handle, cudnnStatus_t* status, int mode, void* /*tag*/) {
  const auto stream = streamOf(handle);
  if (choiceOf(mode, CUDNN_ERRQUERY_BLOCKING, "a kind of query") == CUDNN_ERRQUERY_BLOCKING)
    stream->synchronize();
  out(status) = CUDNN_STATUS_SUCCESS;
}

} // namespace

#include "api/cudnn/symbols_library.def"

} // namespace cudnn

int codeOf(Status status) {
  const int code = cudnn::newCodeOf(status);
  return cudnn::isVersion8() ? cudnn::oldCodeOf(code) : code;
}

} // namespace cudaway::api
