#include "api/cupti/recorder.h"

#include "runtime/context.h"
#include "runtime/runtime.h"
#include "runtime/streams/stream.h"
#include "support/error.h"
#include "support/log.h"
#include "system/identity.h"

#include <utility>

namespace cudaway::api::cupti {
namespace {

struct ExternalId {
  std::uint64_t id;
  const ExternalId* below;
};

/// It has no destructor, since programs call CUDA after their threads' destructors have run.
struct ThreadActivity {
  /// The outermost call in progress, if it began while something was recorded.
  const char* call = nullptr;
  Time start;
  std::uint32_t correlation = 0; ///< 0 until the call's first record.
  std::array<const ExternalId*, CUPTI_EXTERNAL_CORRELATION_KIND_SIZE> externalIds{};
  runtime::Context* newContext = nullptr;
};

ThreadActivity& thisThread() {
  static constinit thread_local ThreadActivity activity;
  return activity;
}

} // namespace

Recorder& Recorder::instance() {
  static Recorder& recorder = *new Recorder;
  return recorder;
}

void Recorder::attach() {
  if (!Observer::attach(*this))
    fail(Status::NotPermitted, "another version of CUPTI is in use in this process");
}

std::atomic<bool>& Recorder::switchOf(CUpti_ActivityKind kind, CUpti_CallbackId id) {
  return calls_.at(kind == CUPTI_ACTIVITY_KIND_DRIVER ? callLimit + id : id);
}

void Recorder::switchKind(CUpti_ActivityKind kind, bool isOn) {
  if (isOn) {
    attach();
    kinds_ |= 1ULL << kind;
  } else {
    kinds_ &= ~(1ULL << kind);
  }
  if (kind == CUPTI_ACTIVITY_KIND_RUNTIME || kind == CUPTI_ACTIVITY_KIND_DRIVER)
    for (CUpti_CallbackId id = 0; id < callLimit; ++id)
      switchOf(kind, id) = isOn;
}

void Recorder::switchCall(CUpti_ActivityKind kind, CUpti_CallbackId id, bool isOn) {
  if (isOn) {
    attach();
    kinds_ |= 1ULL << kind;
  }
  switchOf(kind, id) = isOn;
}

void Recorder::switchAllOff() {
  kinds_ = 0;
  std::ranges::fill(calls_, false);
}

void Recorder::changeSubscriber(const std::function<void(Subscriber&)>& change) {
  const std::lock_guard lock(subscriberMutex_);
  change(subscriber_);
  if (subscriber_.wanted.any())
    attach();
}

void Recorder::pushExternalId(CUpti_ExternalCorrelationKind kind, std::uint64_t id) {
  const ExternalId*& top = thisThread().externalIds.at(kind);
  top = new ExternalId{id, top};
}

std::optional<std::uint64_t> Recorder::popExternalId(CUpti_ExternalCorrelationKind kind) {
  const ExternalId*& top = thisThread().externalIds.at(kind);
  if (top == nullptr)
    return std::nullopt;
  return std::unique_ptr<const ExternalId>(std::exchange(top, top->below))->id;
}

std::uint32_t Recorder::threadNumber() const {
  return usesSystemThreadNumbers ? system::threadNumber() : system::threadHandleNumber();
}

/// The number that joins the records of the call in progress. Its external ids come before them.
std::uint32_t Recorder::correlation() {
  ThreadActivity& thread = thisThread();
  if (thread.call != nullptr && thread.correlation != 0)
    return thread.correlation;
  thread.correlation = ++lastCorrelation_;
  for (unsigned kind = 0; const ExternalId* top : thread.externalIds) {
    if (top != nullptr && isOn(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION))
      buffers.add({CUpti_ActivityExternalCorrelation{
                       .kind = CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION,
                       .externalKind = static_cast<CUpti_ExternalCorrelationKind>(kind),
                       .externalId = top->id,
                       .correlationId = thread.correlation},
                   HostSpan{}});
    ++kind;
  }
  return thread.correlation;
}

void Recorder::enterCall(const char* symbol) noexcept {
  // The child of a fork may have inherited a held lock.
  if (kinds_ == 0 || thisThread().call != nullptr || runtime::root().isForked())
    return;
  ThreadActivity& thread = thisThread();
  thread.call = symbol;
  thread.correlation = 0;
  thread.start = Time::clock::now();
}

void Recorder::leaveCall(const char* symbol, int code) noexcept try {
  ThreadActivity& thread = thisThread();
  if (thread.call == symbol) {
    if (const CallRow* row = callOf(symbol); row != nullptr && switchOf(row->kind, row->id))
      buffers.add({CUpti_ActivityAPI{.kind = row->kind,
                                     .cbid = row->id,
                                     .processId = system::processNumber(),
                                     .threadId = threadNumber(),
                                     .correlationId = correlation(),
                                     .returnValue = static_cast<std::uint32_t>(code)},
                   HostSpan{thread.start, Time::clock::now()}});
    thread.call = nullptr;
    if (thread.correlation != 0)
      buffers.advance();
  }
  if (thread.newContext != nullptr)
    tellSubscriber(CUPTI_CBID_RESOURCE_CONTEXT_CREATED, *std::exchange(thread.newContext, nullptr));
} catch (const std::exception& error) {
  thisThread().call = nullptr;
  report("CUPTI lost a record: {}", error.what());
}

void Recorder::watch(Work work, runtime::Stream& stream, device::Queue& queue,
                     const std::function<void()>& submit) {
  const CUpti_ActivityKind kernelKind = isOn(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
                                            ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL
                                            : CUPTI_ACTIVITY_KIND_KERNEL;
  const char* const call = thisThread().call;
  if (call == nullptr ||
      !isOn(holds_alternative<const runtime::MemoryCopy*>(work)   ? CUPTI_ACTIVITY_KIND_MEMCPY
            : holds_alternative<const runtime::MemoryFill*>(work) ? CUPTI_ACTIVITY_KIND_MEMSET
                                                                  : kernelKind))
    return submit();
  device::Device& processor = stream.context().processor();
  const Record record = describe(work, stream, call, correlation(), kernelKind);
  DeviceSpan span{anchors_.freshFor(processor), processor.createEvent(), processor.createEvent()};
  queue.record(*span.start);
  submit();
  queue.record(*span.end);
  buffers.add({record, std::move(span)});
}

void Recorder::noteCompilation(Time start) {
  if (isOn(CUPTI_ACTIVITY_KIND_OVERHEAD))
    buffers.add(
        {CUpti_ActivityOverhead3{.kind = CUPTI_ACTIVITY_KIND_OVERHEAD,
                                 .overheadKind = CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER,
                                 .objectKind = CUPTI_ACTIVITY_OBJECT_THREAD,
                                 .objectId = {.pt = {system::processNumber(), threadNumber()}},
                                 .correlationId = correlation()},
         HostSpan{start, Time::clock::now()}});
}

/// The subscriber hears of it as the call ends, when no lock is held.
void Recorder::noteCreated(runtime::Context& context) {
  thisThread().newContext = &context;
}

void Recorder::noteDestroying(runtime::Context& context) {
  tellSubscriber(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, context);
}

void Recorder::tellSubscriber(CUpti_CallbackIdResource event, runtime::Context& context) {
  std::unique_lock lock(subscriberMutex_);
  const Subscriber subscriber = subscriber_;
  lock.unlock();
  const CUpti_ResourceData data{.context = reinterpret_cast<CUcontext>(&context)};
  if (subscriber.wanted[event])
    subscriber.callback(subscriber.argument, CUPTI_CB_DOMAIN_RESOURCE, event, &data);
}

} // namespace cudaway::api::cupti
