// libcupti: the activity records of kernels, copies, memsets and API calls.
#include "api/common/entry.h"
#include "api/cupti/recorder.h"
#include "api/math/version.h"
#include "runtime/require.h"

#include <algorithm>

namespace cudaway::api {
namespace {

using cupti::Recorder;
using cupti::Subscriber;
using runtime::require;

// CUPTI's results that CUDA has no status of its own for.
constexpr Status noMoreRecords = Status::NotFound;
constexpr Status emptyStack = Status::NotReady;
constexpr Status invalidKind = Status::InvalidImage;

Recorder& recorder() {
  return Recorder::instance();
}

template <class T>
T& at(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

void getVersion(std::uint32_t* version) {
  constexpr std::uint32_t ofCuda129 = 27;
  at(version) = libraryVersion.parts[0] == 12 ? ofCuda129 : CUPTI_API_VERSION;
}

void getResultName(int result, const char** name) {
  constexpr std::pair<int, const char*> names[] = {
#define CUDAWAY_RESULT(name, code) {code, #name},
#include "host/profiling/results.def"
  };
  const auto* row = std::ranges::find(names, result, [](auto each) { return each.first; });
  at(name) = row != std::end(names) ? row->second : nullptr;
  require(row != std::end(names));
}

void getCallName(CUpti_CallbackDomain domain, CUpti_CallbackId id, const char** name) {
  require(domain == CUPTI_CB_DOMAIN_DRIVER_API || domain == CUPTI_CB_DOMAIN_RUNTIME_API);
  const bool isDriver = domain == CUPTI_CB_DOMAIN_DRIVER_API;
  at(name) = at(cupti::callNumbered(
                    isDriver ? CUPTI_ACTIVITY_KIND_DRIVER : CUPTI_ACTIVITY_KIND_RUNTIME, id))
                 .name;
}

void getTimestamp(std::uint64_t* timestamp) {
  at(timestamp) = recorder().buffers.now();
}

void chooseThreadNumbers(CUpti_ActivityThreadIdType type) {
  require(type <= CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  recorder().usesSystemThreadNumbers = type == CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM;
}

void registerBuffers(CUpti_BuffersCallbackRequestFunc request,
                     CUpti_BuffersCallbackCompleteFunc complete) {
  require(request != nullptr && complete != nullptr);
  recorder().buffers.setCallbacks(request, complete);
}

void registerClock(CUpti_TimestampCallbackFunc read) {
  require(read != nullptr);
  recorder().buffers.setClock(read);
}

/// Each attribute tunes buffers on the device or for each thread, and we keep neither.
void setAttribute(CUpti_ActivityAttribute attribute, const std::size_t* bytes, const void* value) {
  require(attribute <= CUPTI_ACTIVITY_ATTR_DEVICE_BUFFER_SIZE_DEVICE_GRAPHS && bytes != nullptr &&
          value != nullptr);
}

template <bool IsOn>
void switchKind(CUpti_ActivityKind kind) {
  require(kind != CUPTI_ACTIVITY_KIND_INVALID, invalidKind);
  if (cupti::recordBytes(kind) != 0)
    recorder().switchKind(kind, IsOn);
  else if (IsOn)
    fail(Status::NotSupported, "cuptiActivityEnable: activities of kind {} are not supported",
         static_cast<unsigned>(kind));
}

template <CUpti_ActivityKind Kind>
void switchCall(CUpti_CallbackId id, std::uint8_t isOn) {
  require(id != 0 && id < cupti::callLimit);
  recorder().switchCall(Kind, id, isOn != 0);
}

CUpti_ExternalCorrelationKind checked(CUpti_ExternalCorrelationKind kind) {
  require(kind != CUPTI_EXTERNAL_CORRELATION_KIND_INVALID &&
          kind < CUPTI_EXTERNAL_CORRELATION_KIND_SIZE);
  return kind;
}

void pushExternalId(CUpti_ExternalCorrelationKind kind, std::uint64_t id) {
  Recorder::pushExternalId(checked(kind), id);
}

Status popExternalId(CUpti_ExternalCorrelationKind kind, std::uint64_t* id) {
  const std::optional<std::uint64_t> top = Recorder::popExternalId(checked(kind));
  if (top && id != nullptr)
    *id = *top;
  return top ? Status::Success : emptyStack;
}

void flushAll(std::uint32_t flag) {
  recorder().buffers.flush((flag & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) != 0);
}

Status getNextRecord(std::uint8_t* buffer, std::size_t usedBytes, CUpti_Activity** record) {
  require(buffer != nullptr);
  std::uint8_t* next = buffer;
  if (at(record) != nullptr)
    next = reinterpret_cast<std::uint8_t*>(*record) + cupti::recordBytes((*record)->kind);
  if (next + sizeof(CUpti_Activity) > buffer + usedBytes)
    return noMoreRecords;
  auto* found = reinterpret_cast<CUpti_Activity*>(next);
  require(cupti::recordBytes(found->kind) != 0, invalidKind);
  *record = found;
  return Status::Success;
}

/// All streams share one queue of records.
void takeDroppedCount(CUcontext /*context*/, std::uint32_t /*stream*/, std::size_t* dropped) {
  require(dropped != nullptr);
  *dropped = recorder().buffers.takeDropped();
}

void subscribe(CUpti_SubscriberHandle* handle, CUpti_CallbackFunc callback, void* argument) {
  require(handle != nullptr);
  recorder().changeSubscriber([&](Subscriber& subscriber) {
    require(!subscriber.isTaken, Status::NotPermitted);
    subscriber = {.isTaken = true, .callback = callback, .argument = argument};
    *handle = reinterpret_cast<CUpti_SubscriberHandle>(&subscriber);
  });
}

void withSubscriber(CUpti_SubscriberHandle handle, const auto& change) {
  recorder().changeSubscriber([&](Subscriber& subscriber) {
    require(subscriber.isTaken && static_cast<void*>(handle) == &subscriber);
    change(subscriber);
  });
}

void unsubscribe(CUpti_SubscriberHandle handle) {
  withSubscriber(handle, [](Subscriber& subscriber) { subscriber = {}; });
}

void switchCallback(std::uint32_t isOn, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain,
                    CUpti_CallbackId id) {
  withSubscriber(handle, [&](Subscriber& subscriber) {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE && id != 0 && id < subscriber.wanted.size())
      subscriber.wanted[id] = isOn != 0 && subscriber.callback != nullptr;
    else if (isOn != 0)
      fail(Status::NotSupported, "cuptiEnableCallback: callback {} of domain {} is not supported",
           id, static_cast<unsigned>(domain));
  });
}

void finalize() {
  recorder().switchAllOff();
  recorder().buffers.flush(true);
  recorder().buffers.setCallbacks(nullptr, nullptr);
  recorder().buffers.setClock(cupti::Timestamps::readDefault);
  recorder().changeSubscriber([](Subscriber& subscriber) { subscriber = {}; });
}

} // namespace

void prepareLibrary() {}

int codeOf(Status status) {
  constexpr std::pair<Status, CUptiResult> codes[] = {
      {Status::InvalidValue, CUPTI_ERROR_INVALID_PARAMETER},
      {Status::OutOfMemory, CUPTI_ERROR_OUT_OF_MEMORY},
      {Status::NotSupported, CUPTI_ERROR_NOT_SUPPORTED},
      {Status::NotPermitted, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED},
      {noMoreRecords, CUPTI_ERROR_MAX_LIMIT_REACHED},
      {emptyStack, CUPTI_ERROR_QUEUE_EMPTY},
      {invalidKind, CUPTI_ERROR_INVALID_KIND}};
  const auto* row = std::ranges::find(codes, status, [](auto each) { return each.first; });
  return row != std::end(codes) ? row->second : CUPTI_ERROR_UNKNOWN;
}

#include "api/cupti/symbols.def"

} // namespace cudaway::api
