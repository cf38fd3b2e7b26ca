#include "runtime/streams/operation.h"

#include "runtime/context.h"
#include "runtime/graphs/graph_memory.h"
#include "runtime/modules/function.h"
#include "runtime/modules/module.h"
#include "runtime/observer.h"
#include "runtime/profile.h"
#include "runtime/services/print_buffer.h"
#include "runtime/streams/event.h"
#include "runtime/streams/stream.h"
#include "runtime/textures/reference.h"
#include "runtime/thread_state.h"
#include "system/signals.h"

namespace cudaway::runtime {
namespace {

void enqueueObserved(Observer::Work work, Stream& stream, const auto& action) {
  stream.enqueue(
      [&](device::Queue& queue) { observed(work, stream, queue, [&] { action(queue); }); });
}

void run(const KernelLaunch& launch, Stream& stream) {
  Module& module = launch.function->module();
  Context& context = stream.context();
  require(module.isLoaded() && &module.context() == &context, Status::InvalidHandle);
  const LaunchShape& shape = launch.shape;
  device::Launch work{.grid = shape.grid,
                      .block = shape.block,
                      .dynamicSharedBytes = static_cast<std::uint32_t>(shape.dynamicSharedBytes),
                      .stackBytes =
                          static_cast<std::uint32_t>(context.services().limit(Limit::StackBytes)),
                      .parameters = launch.parameters,
                      .environment = launch.version->environment->data()};
  if (launch.version->printBuffer != nullptr)
    launch.version->printBuffer->drainIfFilling();
  if (launch.references != nullptr)
    work.environment = launch.references->environment();
  if (shape.cooperative)
    work.gridWorkspace = stream.gridWorkspace();
  enqueueObserved(&launch, stream, [&](device::Queue& queue) {
    if (Profile* profile = Profile::instance()) [[unlikely]]
      profile->launch(launch.function->name(), context.processor(), queue, *launch.version->kernel,
                      work);
    else
      queue.launch(*launch.version->kernel, work);
  });
}

void run(const MemoryCopy& copy, Stream& stream) {
  if (!isEmpty(copy.copy.extent))
    enqueueObserved(&copy, stream, [&](device::Queue& queue) { queue.copy(copy.copy); });
}

void run(const MemoryFill& fill, Stream& stream) {
  if (!isEmpty(fill.fill.extent))
    enqueueObserved(&fill, stream, [&](device::Queue& queue) { queue.fill(fill.fill); });
}

void run(const HostCall& call, Stream& stream) {
  callInStream(stream, [call](Status fault) {
    if (fault == Status::Success)
      call.function(call.argument);
  });
}

/// An executable's schedule holds the child's nodes.
void run(const ChildGraph& /*child*/, Stream& /*stream*/) {}

void run(const NoOperation& /*nothing*/, Stream& /*stream*/) {}

void run(const EventWait& wait, Stream& stream) {
  wait.event->holdUp(stream);
}

void run(const EventRecord& record, Stream& stream) {
  record.event->mark(stream);
}

void run(const GraphAllocation& allocation, Stream& stream) {
  allocation.memory->allocate(stream);
}

void run(const GraphFree& release, Stream& stream) {
  freeGraphMemory(release.address, &stream);
}

void run(const LibraryCall& call, Stream& stream) {
  if (stream.context().processor().fault() == Status::Success)
    enqueueObserved(&call, stream, call.enqueue);
}

} // namespace

void perform(const Operation& operation, Stream& stream) {
  std::visit([&](const auto& work) { run(work, stream); }, operation);
}

void callInStream(Stream& stream, std::function<void(Status fault)> function) {
  stream.enqueue([&](device::Queue& queue) {
    queue.call([&context = stream.context(), function = std::move(function),
                signals = system::currentSignalMask()] {
      const system::ScopedSignalMask asForCaller(signals);
      context.services().flushOutput();
      bool& isInHostFunction = ThreadState::current().isInHostFunction;
      isInHostFunction = true;
      function(context.processor().fault());
      isInHostFunction = false;
    });
  });
}

} // namespace cudaway::runtime
