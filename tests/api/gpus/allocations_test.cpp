// Once warm, launches and copies reach HIP without allocating.
#include "api/gpus/fixture.h"

#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <utility>

namespace {

constinit thread_local int* allocations = nullptr;

bool isInsideHip() {
  void* frames[64];
  const int count = backtrace(frames, std::size(frames));
  return std::any_of(frames, frames + count, [](const void* frame) {
    Dl_info place{};
    return dladdr(frame, &place) != 0 && std::strstr(place.dli_fname, "libamdhip64") != nullptr;
  });
}

void noteAllocation() {
  int* count = std::exchange(allocations, nullptr); // A backtrace may allocate.
  if (count != nullptr && !isInsideHip())
    ++*count;
  allocations = count;
}

} // namespace

// Our libraries have an operator new of their own, but for a sanitizer, which has its own malloc.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
void* operator new(std::size_t bytes) {
  noteAllocation();
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
#else
extern "C" void* libraryMalloc(std::size_t bytes) __asm__("__libc_malloc");

extern "C" [[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
  noteAllocation();
  return libraryMalloc(size);
}
#endif

namespace cudaway::tests {
namespace {

/// Of this thread, when it does `action` for the second time.
template <class Action>
int allocationsOnRepeating(Action action) {
  action();
  int count = 0;
  allocations = &count;
  action();
  allocations = nullptr;
  return count;
}

class Allocations : public Gpus {
protected:
  static std::vector<cudaStream_t> streamsOfEachKind() {
    return {nullptr, cudaStreamPerThread, newStream(), newStream(cudaStreamNonBlocking)};
  }
};

TEST_F(Allocations, OfTheRuntimeAreCounted) {
  EXPECT_GT(allocationsOnRepeating([] { newStream(); }), 0);
}

TEST_F(Allocations, AreNoneInALaunch) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  const std::string ptx = std::string(ptxHeader) + stepPtx;
  OK(cuLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetKernel(&kernel, library, "step"));
  for (cudaStream_t stream : streamsOfEachKind()) {
    *cell = 0;
    const auto launchBoth = [&] {
      step(1, stream);
      OK(launch(kernel, 1, stream, cell, 2));
    };
    EXPECT_EQ(allocationsOnRepeating(launchBoth), 0);
    EXPECT_EQ(finalCell(), 1212);
  }
  OK(cuLibraryUnload(library));
}

TEST_F(Allocations, AreNoneInACopyAFillOrAnEvent) {
  int* first = onDevice(4);
  int* second = onDevice(4);
  int* pinned = nullptr;
  OK(cudaMallocHost(&pinned, 8));
  cudaEvent_t event = newEvent();
  for (cudaStream_t stream : streamsOfEachKind()) {
    pinned[1] = 0;
    const auto transfer = [&] {
      OK(cudaMemsetAsync(first, 1, 16, stream));
      OK(cudaMemcpyAsync(first, pinned, 4, cudaMemcpyHostToDevice, stream));
      OK(cudaMemcpy2DAsync(second, 4, first, 8, 4, 2, cudaMemcpyDeviceToDevice, stream));
      OK(cudaMemcpyAsync(pinned, second, 8, cudaMemcpyDefault, stream));
      OK(cudaEventRecord(event, stream));
    };
    EXPECT_EQ(allocationsOnRepeating(transfer), 0);
    OK(cudaDeviceSynchronize());
    EXPECT_EQ(pinned[1], 0x01010101);
  }
}

TEST_F(Allocations, AreNoneInASmallCopyFromPageableMemoryToABusyStream) {
  int* memory = onDevice();
  int value = 0;
  const auto copy = [&] { OK(cudaMemcpyAsync(memory, &++value, 4, cudaMemcpyHostToDevice)); };
  int count = -1;
  // The first round makes the buffers.
  for (int round = 0; round < 2; ++round) {
    Gate gate(nullptr);
    count = allocationsOnRepeating(copy);
    gate.open();
    EXPECT_EQ(read(memory), value);
  }
  EXPECT_EQ(count, 0);
}

} // namespace
} // namespace cudaway::tests
