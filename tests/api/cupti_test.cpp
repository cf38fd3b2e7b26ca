// The rules are those of the CUPTI manual's Activity API.
#include "api/fixture.h"

#include <chrono>
#include <cupti.h>
#include <dlfcn.h>
#include <mutex>

namespace cudaway::tests {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// The records that have come back, as the bytes of each buffer.
struct Returned {
  std::mutex mutex;
  std::vector<std::vector<std::uint8_t>> buffers;
  std::size_t bufferBytes = 0;
};

Returned& returned() {
  static Returned all;
  return all;
}

void lend(std::uint8_t** buffer, std::size_t* bytes, std::size_t* mostRecords) {
  *bytes = returned().bufferBytes;
  *buffer = *bytes != 0 ? new std::uint8_t[*bytes] : nullptr;
  *mostRecords = 0;
}

void takeBack(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t usedBytes) {
  const std::lock_guard lock(returned().mutex);
  returned().buffers.emplace_back(buffer, buffer + usedBytes);
  delete[] buffer;
}

template <class Record>
std::vector<Record> recordsOf(CUpti_ActivityKind kind) {
  std::vector<Record> records;
  for (std::vector<std::uint8_t>& buffer : returned().buffers)
    for (CUpti_Activity* record = nullptr;
         cuptiActivityGetNextRecord(buffer.data(), buffer.size(), &record) == CUPTI_SUCCESS;)
      if (record->kind == kind)
        records.push_back(*reinterpret_cast<Record*>(record));
  return records;
}

auto kernels() {
  return recordsOf<CUpti_ActivityKernel10>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

auto runtimeCalls() {
  return recordsOf<CUpti_ActivityAPI>(CUPTI_ACTIVITY_KIND_RUNTIME);
}

std::uint64_t now() {
  std::uint64_t timestamp = 0;
  OK(cuptiGetTimestamp(&timestamp));
  return timestamp;
}

class Cupti : public Api {
protected:
  void SetUp() override {
    Api::SetUp();
    returned().buffers.clear();
    returned().bufferBytes = 1024;
    OK(cuptiActivityRegisterCallbacks(lend, takeBack));
    OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  }

  void TearDown() override {
    OK(cuptiFinalize());
    Api::TearDown();
  }

  static void finish() {
    OK(cudaDeviceSynchronize());
    OK(cuptiActivityFlushAll(0));
  }
};

TEST_F(Cupti, AKernelIsJoinedToItsCallAndTheInnermostExternalId) {
  CUfunction idle = functionOf(load(".entry idle() { ret; }"), "idle");
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_RUNTIME));
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION));
  constexpr auto custom = CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0;
  OK(cuptiActivityPushExternalCorrelationId(custom, 7));
  OK(cuptiActivityPushExternalCorrelationId(custom, 8));
  OK(launch(idle, {4, 2}, nullptr));
  for (const std::uint64_t expected : {8, 7}) {
    std::uint64_t id = 0;
    OK(cuptiActivityPopExternalCorrelationId(custom, &id));
    EXPECT_EQ(id, expected);
  }
  EXPECT_EQ(cuptiActivityPopExternalCorrelationId(custom, nullptr), CUPTI_ERROR_QUEUE_EMPTY);
  finish();

  const auto externals =
      recordsOf<CUpti_ActivityExternalCorrelation>(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION);
  ASSERT_THAT(externals, SizeIs(1));
  ASSERT_THAT(kernels(), SizeIs(1));
  ASSERT_THAT(runtimeCalls(), SizeIs(2));
  const CUpti_ActivityKernel10 run = kernels()[0];
  EXPECT_STREQ(run.name, "idle");
  EXPECT_THAT((std::vector{run.gridX, run.blockX, run.blockY, run.blockZ}),
              ElementsAre(1, 4, 2, 1));
  EXPECT_EQ(runtimeCalls()[0].cbid, CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000);
  EXPECT_EQ(runtimeCalls()[0].correlationId, run.correlationId);
  EXPECT_NE(runtimeCalls()[1].correlationId, run.correlationId);
  EXPECT_EQ(externals[0].correlationId, run.correlationId);
  EXPECT_EQ(externals[0].externalId, 8);
}

TEST_F(Cupti, AKernelsTimesAreThoseOfItsRunOnTheProgramsClock) {
  OK(cuptiActivityRegisterTimestampCallback([]() -> std::uint64_t {
    return 3 * std::chrono::steady_clock::now().time_since_epoch().count();
  }));
  cudaStream_t stream = newStream();
  Gate gate(stream);
  step(1, stream);
  OK(cuptiActivityFlushAll(0));
  EXPECT_THAT(kernels(), IsEmpty());
  // The pauses are far longer than the error in matching two clocks.
  const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  const std::uint64_t before = now();
  pause();
  gate.open();
  OK(cudaStreamSynchronize(stream));
  pause();
  const std::uint64_t after = now();
  finish();
  ASSERT_THAT(kernels(), SizeIs(1));
  EXPECT_LT(before, kernels()[0].start);
  EXPECT_LT(kernels()[0].start, kernels()[0].end);
  EXPECT_LT(kernels()[0].end, after);
}

TEST_F(Cupti, AForcedFlushGivesUnfinishedWorkWithNoTimes) {
  cudaStream_t stream = newStream();
  const Gate gate(stream);
  step(1, stream);
  OK(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
  ASSERT_THAT(kernels(), SizeIs(1));
  EXPECT_EQ(kernels()[0].end, 0);
}

TEST_F(Cupti, CopiesAndMemsetsHaveTheirSizesAndDirections) {
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY));
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET));
  int* memory = onDevice(8);
  int host[8] = {};
  cudaStream_t stream = newStream();
  {
    const Gate gate(stream); // A pageable source is then set aside first.
    OK(cudaMemcpyAsync(memory, host, 32, cudaMemcpyDefault, stream));
  }
  OK(cudaMemcpy(memory + 4, memory, 16, cudaMemcpyDefault));
  OK(cudaMemset(memory, 5, 12));
  OK(cudaMemcpy2D(host, 8, memory, 8, 4, 2, cudaMemcpyDefault));
  finish();

  std::vector<std::pair<int, std::uint64_t>> copies;
  for (const auto& copy : recordsOf<CUpti_ActivityMemcpy6>(CUPTI_ACTIVITY_KIND_MEMCPY))
    copies.emplace_back(copy.copyKind, copy.bytes);
  EXPECT_THAT(copies, ElementsAre(testing::Pair(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, 32),
                                  testing::Pair(CUPTI_ACTIVITY_MEMCPY_KIND_DTOD, 16),
                                  testing::Pair(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, 8)));
  const auto fills = recordsOf<CUpti_ActivityMemset4>(CUPTI_ACTIVITY_KIND_MEMSET);
  ASSERT_THAT(fills, SizeIs(1));
  EXPECT_EQ(fills[0].bytes, 12);
  EXPECT_EQ(fills[0].value & 0xff, 5);
  EXPECT_EQ(fills[0].memoryKind, CUPTI_ACTIVITY_MEMORY_KIND_DEVICE);
}

TEST_F(Cupti, AGraphsKernelsAreRecordedAtEachLaunchAndNotWhenCaptured) {
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  step(1, stream);
  step(2, stream);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, stream));
  finish();
  ASSERT_THAT(kernels(), SizeIs(4));
  EXPECT_EQ(kernels()[0].correlationId, kernels()[1].correlationId);
  EXPECT_NE(kernels()[1].correlationId, kernels()[2].correlationId);
}

TEST_F(Cupti, OnlyWhatIsTurnedOnIsRecorded) {
  OK(cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_RUNTIME));
  OK(cuptiActivityEnableRuntimeApi(CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000, 0));
  step(1);
  EXPECT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);
  OK(cuptiActivityDisable(CUPTI_ACTIVITY_KIND_RUNTIME));
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  finish();
  EXPECT_THAT(kernels(), IsEmpty());
  ASSERT_THAT(runtimeCalls(), SizeIs(1));
  EXPECT_EQ(runtimeCalls()[0].returnValue, cudaErrorInvalidDevice);
}

TEST_F(Cupti, ThreadsThatLaunchAndFlushAtOnceLoseNoRecord) {
  OK(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_RUNTIME));
  constexpr int threadCount = 4;
  constexpr int launches = 200;
  std::vector<std::jthread> threads(threadCount);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] {
      cudaStream_t stream = newStream();
      int* own = managed();
      for (int index = 0; index < launches; ++index) {
        OK(launch(stepFunction, 1, stream, own, 0));
        if (index % 50 == 0)
          OK(cuptiActivityFlushAll(0));
      }
    });
  threads.clear();
  finish();
  std::set<std::uint32_t> correlations;
  for (const auto& run : kernels())
    correlations.insert(run.correlationId);
  EXPECT_THAT(correlations, SizeIs(threadCount * launches));
}

TEST_F(Cupti, RecordsThatGetNoBufferAreCounted) {
  returned().bufferBytes = 0;
  step(1);
  finish();
  for (const std::size_t expected : {1, 0}) {
    std::size_t dropped = 9;
    OK(cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped));
    EXPECT_EQ(dropped, expected);
  }
}

TEST_F(Cupti, TheOneSubscriberHearsOfAContextsStartAndEnd) {
  const auto hear = [](void* heard, CUpti_CallbackDomain, CUpti_CallbackId, const void* data) {
    *static_cast<CUcontext*>(heard) = static_cast<const CUpti_ResourceData*>(data)->context;
  };
  CUcontext heard = nullptr;
  CUcontext made = nullptr;
  CUpti_SubscriberHandle subscriber = nullptr;
  OK(cuptiSubscribe(&subscriber, hear, static_cast<void*>(&heard)));
  EXPECT_EQ(cuptiSubscribe(&subscriber, hear, nullptr),
            CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
  OK(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                         CUPTI_CBID_RESOURCE_CONTEXT_CREATED));
  OK(cuCtxCreate(&made, nullptr, 0, 0));
  EXPECT_EQ(heard, made);
  heard = nullptr;
  OK(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                         CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING));
  OK(cuCtxDestroy(made));
  EXPECT_EQ(heard, made);
  OK(cuptiUnsubscribe(subscriber));
}

TEST_F(Cupti, WhatIsMissingFailsByName) {
  constexpr auto samples = static_cast<CUpti_ActivityKind>(30);
  const auto start = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_DEFAULT, "cuptiPCSamplingStart"));
  const std::string said = errorOutputOf([&] {
    EXPECT_EQ(cuptiActivityEnable(samples), CUPTI_ERROR_NOT_SUPPORTED);
    EXPECT_EQ(start(nullptr), CUPTI_ERROR_NOT_SUPPORTED);
  });
  EXPECT_THAT(said, HasSubstr("kind 30 are not supported"));
  EXPECT_THAT(said, HasSubstr("cuptiPCSamplingStart is not supported"));
}

} // namespace
} // namespace cudaway::tests
