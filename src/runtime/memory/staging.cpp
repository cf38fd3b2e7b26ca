#include "runtime/memory/staging.h"

#include "runtime/context.h"
#include "runtime/observer.h"
#include "runtime/streams/stream.h"

#include <cstring>

namespace cudaway::runtime {
namespace {

/// Gathers the source's rows at `place`, and returns the copy from there.
device::Copy setAside(device::Copy copy, void* place) {
  const auto [rowBytes, rows, layers] = copy.extent;
  const auto* source = static_cast<const std::byte*>(copy.source);
  for (std::size_t layer = 0; layer < layers; ++layer)
    for (std::size_t row = 0; row < rows; ++row)
      std::memcpy(static_cast<std::byte*>(place) + (layer * rows + row) * rowBytes,
                  source + layer * copy.sourcePitches.layer + row * copy.sourcePitches.row,
                  rowBytes);
  copy.source = place;
  copy.sourcePitches = {rowBytes, rowBytes * rows};
  return copy;
}

void copyThrough(void* place, const device::Copy& copy, Stream& stream, device::Queue& queue) {
  const MemoryCopy staged{setAside(copy, place), Residence::Device, Residence::Pageable};
  observed(&staged, stream, queue, [&] { queue.copy(staged.copy); });
}

} // namespace

void Staging::submit(Stream& stream, const device::Copy& copy) {
  const std::size_t bytes = copy.extent.rowBytes * copy.extent.rows * copy.extent.layers;
  if (bytes <= bufferBytes && submitThroughBuffer(stream, copy))
    return;
  const std::shared_ptr<std::byte[]> memory(new std::byte[bytes]);
  stream.enqueue([&](device::Queue& queue) {
    copyThrough(memory.get(), copy, stream, queue);
    queue.call([memory] {});
  });
}

bool Staging::submitThroughBuffer(Stream& stream, const device::Copy& copy) {
  device::Device& processor = stream.context().processor();
  for (Buffer& buffer : buffers_) {
    const std::unique_lock lock(buffer.mutex, std::try_to_lock);
    if (!lock.owns_lock())
      continue;
    if (buffer.memory == nullptr) {
      buffer.emptied = processor.createEvent();
      buffer.memory =
          std::make_unique<ServiceMemory>(processor, bufferBytes, device::MemoryKind::Pinned);
    } else if (!buffer.emptied->isComplete()) {
      continue;
    }
    stream.enqueue([&](device::Queue& queue) {
      copyThrough(buffer.memory->data(), copy, stream, queue);
      queue.record(*buffer.emptied);
    });
    return true;
  }
  return false;
}

void Staging::clear() {
  for (Buffer& buffer : buffers_) {
    const std::lock_guard lock(buffer.mutex);
    buffer.memory.reset();
    buffer.emptied.reset();
  }
}

} // namespace cudaway::runtime
