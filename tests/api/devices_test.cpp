#include "api/fixture.h"

namespace cudaway::tests {
namespace {

using Devices = Api;
using Contexts = Api;
using Errors = Api;

CUcontext currentContext() {
  CUcontext context = nullptr;
  OK(cuCtxGetCurrent(&context));
  return context;
}

TEST_F(Devices, ReportCapability86WithItsLimits) {
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT_EQ(properties.major * 10 + properties.minor, 86);
  EXPECT_EQ(properties.maxThreadsPerMultiProcessor, 1536);
  EXPECT_EQ(properties.sharedMemPerBlock, 49152);
  EXPECT_THAT(properties.maxThreadsDim, ElementsAre(1024, 1024, 64));
  char name[256];
  OK(cuDeviceGetName(name, sizeof name, 0));
  EXPECT_STREQ(name, properties.name);
  int value = 0;
  EXPECT_EQ(cudaDeviceGetAttribute(&value, cudaDevAttrMax, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 2), cudaErrorInvalidDevice);
}

TEST_F(Devices, AreFoundByTheirBusIds) {
  char id[16];
  int device = 0;
  OK(cudaDeviceGetPCIBusId(id, sizeof id, 1));
  OK(cudaDeviceGetByPCIBusId(&device, id));
  EXPECT_EQ(device, 1);
}

TEST_F(Devices, BecomeCurrentInAThreadThatWorksInAnothersStream) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreate(&stream));
  std::jthread([&, expected = currentContext()] {
    OK(cuStreamSynchronize(stream));
    EXPECT_EQ(currentContext(), nullptr);
    OK(cudaMemsetAsync(cell, 0, 1, stream));
    EXPECT_EQ(currentContext(), expected);
  }).join();
  OK(cudaStreamDestroy(stream));
}

TEST_F(Devices, AreChosenByEachThreadForItself) {
  OK(cudaSetDevice(1));
  int ours = -1;
  int theirs = -1;
  std::jthread([&] { OK(cudaGetDevice(&theirs)); }).join();
  OK(cudaGetDevice(&ours));
  EXPECT_EQ(ours, 1);
  EXPECT_EQ(theirs, 0);
}

TEST_F(Devices, EnableAPeerOnce) {
  EXPECT_EQ(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);
  OK(cudaDeviceEnablePeerAccess(1, 0));
  EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  OK(cudaDeviceDisablePeerAccess(1));
}

TEST_F(Devices, WaitForEachOthersEvents) {
  Gate gate(nullptr);
  step(7);
  cudaEvent_t stepped = newEvent();
  OK(cudaEventRecord(stepped));
  OK(cudaSetDevice(1));
  int* copy = onDevice();
  OK(cudaStreamWaitEvent(nullptr, stepped));
  OK(cudaMemcpyPeerAsync(copy, 1, cell, 0, sizeof(int)));
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(read(copy), 7);
}

TEST_F(Devices, KeepTheirLimitsAndFlags) {
  std::size_t bytes = 0;
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 1001));
  OK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  EXPECT_EQ(bytes, 1008);
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20), cudaErrorInvalidValue);
  unsigned flags = 0;
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, 12);
  EXPECT_EQ(cudaSetDeviceFlags(3), cudaErrorInvalidValue);
}

TEST_F(Devices, FreeEverythingAtAResetAndKeepTheirContextsHandle) {
  cudaStream_t stream = newStream();
  CUcontext before = currentContext();
  OK(cudaDeviceReset());
  CUdeviceptr memory = 0;
  EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_EQ(cudaFree(cell), cudaErrorInvalidValue);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(currentContext(), before);
}

TEST_F(Contexts, FormAStackThatTheRuntimeFollows) {
  CUcontext primary = currentContext();
  CUcontext made = nullptr;
  OK(cuCtxCreate(&made, nullptr, 0, 1));
  CUcontext owner = nullptr;
  OK(cuPointerGetAttribute(static_cast<void*>(&owner), CU_POINTER_ATTRIBUTE_CONTEXT,
                           addressOf(onDevice())));
  EXPECT_EQ(owner, made);
  OK(cuCtxDestroy(made));
  EXPECT_EQ(currentContext(), primary);
  EXPECT_EQ(cuCtxPushCurrent(made), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxDestroy(primary), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, AreNeededByTheDriver) {
  std::jthread([] {
    CUdeviceptr memory = 0;
    EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_ERROR_INVALID_CONTEXT);
    EXPECT_EQ(cuCtxPopCurrent(nullptr), CUDA_ERROR_INVALID_CONTEXT);
    OK(cuMemFree(0));
  }).join();
}

TEST_F(Contexts, ThatArePrimaryLastUntilTheLastRelease) {
  const auto isActive = [] {
    unsigned flags = 0;
    int active = 0;
    OK(cuDevicePrimaryCtxGetState(1, &flags, &active));
    return active != 0;
  };
  CUcontext context = nullptr;
  OK(cuDevicePrimaryCtxRetain(&context, 1));
  OK(cuDevicePrimaryCtxRetain(&context, 1));
  OK(cuDevicePrimaryCtxRelease(1));
  EXPECT_TRUE(isActive());
  OK(cuDevicePrimaryCtxRelease(1));
  EXPECT_FALSE(isActive());
  EXPECT_EQ(cuDevicePrimaryCtxRelease(1), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Errors, StayUntilTheyAreTaken) {
  EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  OK(cudaFree(nullptr));
  std::jthread([] { OK(cudaPeekAtLastError()); }).join();
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  OK(cudaGetLastError());
}

TEST_F(Errors, OfAKernelLastUntilAResetAndSpareOtherDevices) {
  OK(launch(stepFunction, 1, nullptr, std::uintptr_t{64}, 1));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaMemset(cell, 0, 4), cudaErrorIllegalAddress);
  OK(cudaSetDevice(1));
  OK(cudaDeviceSynchronize());
  OK(cudaSetDevice(0));
  OK(cudaDeviceReset());
  OK(cudaMemset(onDevice(), 0, 4));
}

TEST_F(Errors, HaveTheNamesOfTheirLibrary) {
  const char* name = nullptr;
  OK(cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &name));
  EXPECT_STREQ(name, "CUDA_ERROR_OUT_OF_MEMORY");
  EXPECT_STREQ(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation");
  EXPECT_STREQ(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory");
  EXPECT_EQ(cuGetErrorName(static_cast<CUresult>(cudaErrorInvalidPitchValue), &name),
            CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Errors, ComeOfWrongHandlesAndNullResults) {
  cudaStream_t stream = newStream();
  EXPECT_EQ(cudaEventQuery(reinterpret_cast<cudaEvent_t>(stream)), cudaErrorInvalidResourceHandle);
  OK(cudaStreamDestroy(stream));
  EXPECT_EQ(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cuModuleUnload(nullptr), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(launch(cell, 1, nullptr), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(launch(nullptr, 1, nullptr), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaMalloc(static_cast<void**>(nullptr), 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDeviceProperties(nullptr, 0), cudaErrorInvalidValue);
}

} // namespace
} // namespace cudaway::tests
