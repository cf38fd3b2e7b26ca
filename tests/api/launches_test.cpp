#include "api/fixture.h"

namespace cudaway::tests {
namespace {

using Launches = Api;

constexpr const char* countPtx = R"(
.visible .entry count(.param .u64 cell) .maxntid 64, 1, 1 {
  .reg .u64 %address;
  ld.param.u64 %address, [cell];
  red.add.u32 [%address], 1;
  ret;
})";

/// Stores the size that the grid's workspace gives for itself.
constexpr const char* workspacePtx = R"(
.visible .entry workspace(.param .u64 cell) {
  .reg .u64 %address;
  .reg .u32 %high, %low, %size;
  mov.u32 %high, %envreg1;
  mov.u32 %low, %envreg2;
  mov.b64 %address, {%low, %high};
  ld.u32 %size, [%address];
  ld.param.u64 %address, [cell];
  st.u32 [%address], %size;
  ret;
})";

/// Each thread counts itself, and adds what it sees once all have: 64 times 64, and the 64.
constexpr const char* deviceRuntimePtx = R"(
.extern .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope);
.extern .func (.param .b32 status) cudaCGSynchronize(.param .b64 handle, .param .b32 flags);
.visible .entry meet(.param .u64 cell) {
  .reg .u64 %address, %grid;
  .reg .u32 %seen, %status;
  ld.param.u64 %address, [cell];
  call (%grid), cudaCGGetIntrinsicHandle, (1);
  red.add.u32 [%address], 1;
  call (%status), cudaCGSynchronize, (%grid, 0);
  ld.volatile.u32 %seen, [%address];
  call (%status), cudaCGSynchronize, (%grid, 0);
  red.add.u32 [%address], %seen;
  ret;
})";

constexpr const char* printPtx = R"(
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
.global .b8 text[4] = {104, 105, 10};
.visible .entry greet() {
  .reg .u64 %text;
  .param .b64 format;
  .param .b64 values;
  .param .b32 result;
  cvta.global.u64 %text, text;
  st.param.b64 [format], %text;
  st.param.b64 [values], 0;
  call.uni (result), vprintf, (format, values);
  ret;
})";

TEST_F(Launches, TakeTheirArgumentsInOneBuffer) {
  struct {
    int* cell;
    int digit;
  } buffer{cell, 9};
  std::size_t bytes = sizeof buffer;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(stepFunction, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  EXPECT_EQ(finalCell(), 9);
  EXPECT_EQ(cuLaunchKernel(stepFunction, 1, 1, 1, 1, 1, 1, 0, nullptr, extra, extra),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuLaunchKernel(stepFunction, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Launches, RunMoreBlockShapesThanAreSpecialisedAndNoneBeyondTheBounds) {
  CUfunction count = functionOf(load(countPtx), "count");
  for (const dim3 block :
       {dim3(1), dim3(64), dim3(3, 5), dim3(2, 2, 2), dim3(33), dim3(7), dim3(64)})
    OK(launch(count, block, nullptr, cell));
  EXPECT_EQ(finalCell(), 1 + 64 + 15 + 8 + 33 + 7 + 64);
  for (const dim3 block : {dim3(65), dim3(0), dim3(1, 1, 65), dim3(65536, 65536)})
    EXPECT_EQ(launch(count, block, nullptr, cell), cudaErrorInvalidValue);
}

TEST_F(Launches, NeedAnOptInForMoreThan48KiBOfSharedMemory) {
  int digit = 1;
  void* arguments[] = {static_cast<void*>(&cell), &digit};
  const cudaLaunchConfig_t large{.dynamicSmemBytes = 49153};
  EXPECT_EQ(cudaLaunchKernelExC(&large, stepFunction, arguments), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(stepFunction, cudaFuncAttributeMaxDynamicSharedMemorySize, 49153));
  OK(cudaLaunchKernelExC(&large, stepFunction, arguments));
  EXPECT_EQ(finalCell(), 1);
  EXPECT_EQ(
      cudaFuncSetAttribute(stepFunction, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20),
      cudaErrorInvalidValue);
}

TEST_F(Launches, AreDescribedByAttributesAndOccupancy) {
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, functionOf(load(countPtx), "count")));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 64);
  EXPECT_EQ(attributes.ptxVersion, 75);
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 49152);
  std::size_t offset = 0;
  std::size_t bytes = 0;
  OK(cuFuncGetParamInfo(stepFunction, 1, &offset, &bytes));
  EXPECT_EQ(std::pair(offset, bytes), std::pair(8UL, 4UL));

  // A multiprocessor of capability 8.6 holds 48 warps and 16 blocks.
  int blocks = 0;
  int threads = 0;
  for (const auto [size, expected] : {std::pair(32, 16), {200, 6}, {1024, 1}, {2048, 0}}) {
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stepFunction, size, 0));
    EXPECT_EQ(blocks, expected);
  }
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, stepFunction, nullptr, 0, 0));
  EXPECT_EQ(threads, 768);
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, stepFunction, 0, 600));
  EXPECT_EQ(threads, 512);
}

TEST_F(Launches, ThatCooperateGetAWorkspaceIfAllTheirBlocksFit) {
  CUfunction function = functionOf(load(workspacePtx), "workspace");
  void* arguments[] = {static_cast<void*>(&cell)};
  EXPECT_EQ(cudaLaunchCooperativeKernel(function, 1 << 20, 1, arguments),
            cudaErrorCooperativeLaunchTooLarge);
  OK(cudaLaunchCooperativeKernel(function, 1, 1, arguments));
  EXPECT_EQ(finalCell(), 8);
}

TEST_F(Launches, ThatCooperateMeetThroughTheDeviceRuntime) {
  CUfunction function = functionOf(load(deviceRuntimePtx), "meet");
  void* arguments[] = {static_cast<void*>(&cell)};
  OK(cudaLaunchCooperativeKernel(function, 2, 32, arguments));
  EXPECT_EQ(finalCell(), 64 * 64 + 64);
}

TEST_F(Launches, OfCuda3TakeWhatEarlierCallsHaveSet) {
  CUfunction function = functionOf(load(countPtx), "count");
  EXPECT_EQ(cuFuncSetBlockShape(function, 1024, 2, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuParamSeti(function, 4094, 1), CUDA_ERROR_INVALID_VALUE);
  OK(cuFuncSetBlockShape(function, 5, 2, 1));
  OK(cuParamSetv(function, 0, static_cast<void*>(&cell), sizeof cell));
  OK(cuParamSetSize(function, sizeof cell));
  OK(cuLaunchGrid(function, 3, 4));
  OK(cuLaunch(function));
  EXPECT_EQ(finalCell(), 130);
}

TEST_F(Launches, PrintBeforeALaterHostFunctionOrWaitEnds) {
  CUfunction greet = functionOf(load(printPtx), "greet");
  testing::internal::CaptureStdout();
  OK(launch(greet, 1, nullptr));
  OK(cudaLaunchHostFunc(nullptr, [](void*) { std::puts("host"); }, nullptr));
  OK(cudaStreamSynchronize(nullptr));
  OK(launch(greet, 1, nullptr));
  read(cell);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "hi\nhost\nhi\n");
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096), cudaErrorInvalidValue);
}

} // namespace
} // namespace cudaway::tests
