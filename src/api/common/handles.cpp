#include "api/common/handles.h"

#include "api/common/entry.h"
#include "runtime/streams/event.h"
#include "runtime/thread_state.h"

namespace cudaway::api {

runtime::Context& currentContext() {
  runtime::Context& context = threadContext();
  context.check();
  return context;
}

runtime::Context& contextAt(CUcontext handle) {
  runtime::Context& context = *root().contexts.get(handle, Status::InvalidContext);
  require(context.isActive() || context.isPrimary(), Status::InvalidContext);
  return context;
}

std::shared_ptr<runtime::Stream> streamAt(CUstream handle) {
  if (handle == nullptr)
    handle = isPerThreadCall ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_LEGACY)
    return currentContext().streams().legacy();
  if (handle == CU_STREAM_PER_THREAD)
    return runtime::ThreadState::current().stream(currentContext());
  std::shared_ptr<runtime::Stream> stream = root().streams.get(handle);
  if (runtime::ThreadState::current().context() == nullptr)
    adoptContext();
  stream->context().check();
  return stream;
}

std::shared_ptr<runtime::Event> eventAt(CUevent handle) {
  std::shared_ptr<runtime::Event> event = root().events.get(handle);
  event->context().check();
  return event;
}

runtime::Device& deviceAt(const CUmemLocation& location) {
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  return root().device(location.id);
}

} // namespace cudaway::api
