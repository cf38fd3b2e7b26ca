#include "api/cupti/activity.h"

#include "api/common/attributes.h"
#include "runtime/context.h"
#include "runtime/modules/function.h"
#include "runtime/runtime.h"
#include "runtime/streams/stream.h"

#include <set>

namespace cudaway::api::cupti {
namespace {

/// Programs keep a record's name after its module is gone.
const char* lasting(std::string_view name) {
  static auto& mutex = *new std::mutex;
  static auto& names = *new std::set<std::string, std::less<>>;
  const std::lock_guard lock(mutex);
  const auto found = names.find(name);
  return (found != names.end() ? found : names.emplace(name).first)->c_str();
}

CUpti_ActivityKernel10 kernelOf(std::string_view name, const runtime::LaunchShape& shape,
                                const abi::KernelInfo& info) {
  const auto number = [](auto value) { return static_cast<std::int32_t>(value); };
  return {.registersPerThread = registersPerThread,
          .gridX = number(shape.grid.x),
          .gridY = number(shape.grid.y),
          .gridZ = number(shape.grid.z),
          .blockX = number(shape.block.x),
          .blockY = number(shape.block.y),
          .blockZ = number(shape.block.z),
          .staticSharedMemory = number(info.sharedBytes),
          .dynamicSharedMemory = number(shape.dynamicSharedBytes),
          .localMemoryPerThread = info.localBytes,
          .gridId = static_cast<std::int64_t>(runtime::root().newId()),
          .name = lasting(name),
          .launchType = static_cast<std::uint8_t>(shape.cooperative)};
}

std::uint8_t memoryKindOf(runtime::Residence residence, const void* address) {
  if (residence == runtime::Residence::Pageable)
    return CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  if (residence == runtime::Residence::Device)
    return CUPTI_ACTIVITY_MEMORY_KIND_DEVICE;
  const auto allocation = runtime::root().memory.find(address);
  return allocation && allocation->type == runtime::MemoryType::Managed
             ? CUPTI_ACTIVITY_MEMORY_KIND_MANAGED
             : CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
}

std::uint64_t bytesIn(const device::Extent& extent) {
  return extent.rowBytes * extent.rows * extent.layers;
}

struct Describer {
  const char* call;
  CUpti_ActivityKind kernelKind;

  auto operator()(const runtime::KernelLaunch* launch) const {
    auto record = kernelOf(launch->function->name(), launch->shape, launch->version->info);
    record.kind = kernelKind;
    return record;
  }

  auto operator()(const runtime::LibraryCall* /*work*/) const {
    auto record = kernelOf(call, {{1, 1, 1}, {1, 1, 1}}, {});
    record.kind = kernelKind;
    return record;
  }

  CUpti_ActivityMemcpy6 operator()(const runtime::MemoryCopy* copy) const {
    constexpr std::uint8_t directions[2][2] = {
        {CUPTI_ACTIVITY_MEMCPY_KIND_HTOH, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD},
        {CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, CUPTI_ACTIVITY_MEMCPY_KIND_DTOD}};
    const auto side = [](unsigned kind) {
      return kind < CUPTI_ACTIVITY_MEMORY_KIND_DEVICE ? 0 : 1;
    };
    const std::uint8_t source = memoryKindOf(copy->source, copy->copy.source);
    const std::uint8_t target = memoryKindOf(copy->target, copy->copy.target);
    return {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
            .copyKind = directions[side(source)][side(target)],
            .srcKind = source,
            .dstKind = target,
            .bytes = bytesIn(copy->copy.extent),
            .copyCount = 1};
  }

  CUpti_ActivityMemset4 operator()(const runtime::MemoryFill* fill) const {
    return {.kind = CUPTI_ACTIVITY_KIND_MEMSET,
            .value = fill->fill.value,
            .bytes = bytesIn(fill->fill.extent),
            .memoryKind = memoryKindOf(fill->target, fill->fill.target)};
  }
};

std::optional<HostSpan> onHost(const DeviceSpan& span) try {
  if (!span.end->isComplete())
    return std::nullopt;
  const auto between = [](device::Event& start, device::Event& end) {
    return std::chrono::round<Time::duration>(
        std::chrono::duration<double, std::milli>(end.millisecondsSince(start)));
  };
  const Time start = span.anchor->time + between(*span.anchor->event, *span.start);
  return HostSpan{start, start + between(*span.start, *span.end)};
} catch (const Error&) {
  return std::nullopt; // A GPU tells no times after a fault.
}

} // namespace

std::size_t recordBytes(CUpti_ActivityKind kind) {
  switch (kind) {
  case CUPTI_ACTIVITY_KIND_KERNEL:
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
    return sizeof(CUpti_ActivityKernel10);
  case CUPTI_ACTIVITY_KIND_MEMCPY:
    return sizeof(CUpti_ActivityMemcpy6);
  case CUPTI_ACTIVITY_KIND_MEMSET:
    return sizeof(CUpti_ActivityMemset4);
  case CUPTI_ACTIVITY_KIND_DRIVER:
  case CUPTI_ACTIVITY_KIND_RUNTIME:
    return sizeof(CUpti_ActivityAPI);
  case CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION:
    return sizeof(CUpti_ActivityExternalCorrelation);
  case CUPTI_ACTIVITY_KIND_OVERHEAD:
    return sizeof(CUpti_ActivityOverhead3);
  default:
    return 0;
  }
}

Record describe(runtime::Observer::Work work, const runtime::Stream& stream, const char* call,
                std::uint32_t correlation, CUpti_ActivityKind kernelKind) {
  return std::visit(
      [&](const auto* each) -> Record {
        auto record = Describer{call, kernelKind}(each);
        record.deviceId = stream.context().device().ordinal();
        record.contextId = static_cast<std::uint32_t>(stream.context().id());
        record.streamId = static_cast<std::uint32_t>(stream.id());
        record.correlationId = correlation;
        return record;
      },
      work);
}

bool Activity::isFinished() const try {
  const auto* onDevice = std::get_if<DeviceSpan>(&span);
  return onDevice == nullptr || onDevice->end->isComplete();
} catch (const Error&) {
  return true;
}

Record Activity::stamped(const Timestamps& timestamps) const {
  const auto* onDevice = std::get_if<DeviceSpan>(&span);
  const auto times = onDevice != nullptr ? onHost(*onDevice) : std::get<HostSpan>(span);
  return std::visit(
      [&](auto each) -> Record {
        if constexpr (requires { each.start; }) {
          each.start = times ? timestamps.of(times->start) : 0;
          each.end = times ? timestamps.of(times->end) : 0;
        }
        if constexpr (requires { each.completed; })
          each.completed = each.end;
        return each;
      },
      record);
}

} // namespace cudaway::api::cupti
