#include "api/fixture.h"
#include "system/library.h"

#include <span>

namespace cudaway::tests {
namespace {

using Libraries = Api;

template <class Function>
Function* symbolOf(const char* library, const char* name) {
  // A shim stays loaded.
  return reinterpret_cast<Function*>(system::Library::open(library).find(name));
}

void* procedure(const char* name, int version, std::uint64_t flags = 0) {
  void* address = nullptr;
  OK(cuGetProcAddress(name, &address, version, flags, nullptr));
  return address;
}

TEST_F(Libraries, GiveTheDriverFunctionOfEachVersionAndStreamRule) {
  const auto symbol = [](const char* name) { return symbolOf<void>("libcuda.so.1", name); };
  EXPECT_EQ(procedure("cuCtxCreate", 11030), symbol("cuCtxCreate_v2"));
  EXPECT_EQ(procedure("cuCtxCreate", 11040), symbol("cuCtxCreate_v3"));
  EXPECT_EQ(procedure("cuCtxCreate", 13000), symbol("cuCtxCreate_v4"));
  EXPECT_EQ(procedure("cuMemcpyHtoD", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM),
            symbol("cuMemcpyHtoD_v2_ptds"));
  EXPECT_EQ(procedure("cuNothing", 13000), nullptr);
  void* address = nullptr;
  OK(cudaGetDriverEntryPoint("cuMemAlloc", &address, cudaEnableDefault));
  EXPECT_EQ(address, symbol("cuMemAlloc_v2"));
}

TEST_F(Libraries, NameAMissingFunctionOnce) {
  auto* missing = symbolOf<int()>("libcudart.so.13", "cudaGLGetDevices");
  const auto call = [&] { EXPECT_EQ(missing(), cudaErrorNotSupported); };
  EXPECT_EQ(errorOutputOf(call), "cudaway: cudaGLGetDevices is not supported\n");
  EXPECT_EQ(errorOutputOf(call), "");
  EXPECT_EQ(cudaGetLastError(), cudaErrorNotSupported);
}

TEST_F(Libraries, TellAStaticRuntimeHowToBeBuilt) {
  auto* getTable = symbolOf<int(const void**, const CUuuid*)>("libcuda.so.1", "cuGetExportTable");
  const void* table = nullptr;
  const CUuuid id{};
  EXPECT_THAT(errorOutputOf([&] { EXPECT_EQ(getTable(&table, &id), CUDA_ERROR_NOT_SUPPORTED); }),
              HasSubstr("-cudart shared"));
}

TEST_F(Libraries, OfCuda12ShareTheStateAndKeepTheirOwnCodesAndLayouts) {
  const char* cuda12 = "libcudart.so.12";
  int* memory = onDevice();
  OK(symbolOf<decltype(cudaFree)>(cuda12, "cudaFree")(memory));
  auto* launch12 = symbolOf<int(const void*, dim3, dim3, void**, std::size_t, void*)>(
      cuda12, "cudaLaunchKernel");
  EXPECT_EQ(launch12(stepFunction, 1, 2048, nullptr, 0, nullptr), cudaErrorInvalidConfiguration);
  OK(symbolOf<int(void*, std::size_t, int, void*)>(cuda12, "cudaMemPrefetchAsync")(
      cell, 4, cudaCpuDeviceId, nullptr));

  // CUDA 12's cudaDeviceProp has 1032 bytes, with `major` and `minor` at 360.
  alignas(8) int words[1032 / 4 + 1];
  std::ranges::fill(words, -1);
  OK(symbolOf<int(void*, int)>(cuda12, "cudaGetDeviceProperties_v2")(words, 0));
  EXPECT_THAT(std::span(words).subspan(360 / 4, 2), ElementsAre(8, 6));
  EXPECT_THAT(std::span(words).last(2), ElementsAre(0, -1));
}

TEST_F(Libraries, OfCuda11WriteNoMoreThanItsStructuresHold) {
  const char* cuda11 = "libcudart.so.11.0";
  // Its cudaFuncAttributes has 52 bytes of fields, and its cudaDeviceProp 728.
  alignas(8) int words[728 / 4 + 1];
  std::ranges::fill(words, -2);
  OK(symbolOf<int(void*, void*)>(cuda11, "cudaFuncGetAttributes")(words, stepFunction));
  EXPECT_THAT(std::span(words).subspan(48 / 4, 2), ElementsAre(cudaSharedmemCarveoutDefault, -2));
  OK(symbolOf<int(void*, int)>(cuda11, "cudaGetDeviceProperties")(words, 0));
  EXPECT_THAT(std::span(words).last(3), ElementsAre(1024, 0, -2));
}

TEST_F(Libraries, NvmlNamesTheDevicesAsCudaDoes) {
  const auto nvml = [](const char* name, auto... arguments) {
    return symbolOf<int(decltype(arguments)...)>("libnvidia-ml.so.1", name)(arguments...);
  };
  constexpr int notStarted = 1, badArgument = 2, notSupported = 3, tooSmall = 7;
  unsigned number = 0;
  EXPECT_EQ(nvml("nvmlDeviceGetCount_v2", &number), notStarted);
  OK(nvml("nvmlInit_v2"));
  OK(nvml("nvmlDeviceGetCount_v2", &number));
  EXPECT_EQ(number, 2U);

  char text[96];
  void* device = nullptr;
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 1));
  OK(cudaDeviceGetPCIBusId(text, sizeof text, 1));
  OK(nvml("nvmlDeviceGetHandleByPciBusId_v2", text, &device));
  OK(nvml("nvmlDeviceGetIndex", device, &number));
  EXPECT_EQ(number, 1U);
  OK(nvml("nvmlDeviceGetName", device, text, 96));
  EXPECT_STREQ(text, properties.name);
  EXPECT_EQ(nvml("nvmlDeviceGetUUID", device, text, 40), tooSmall);
  OK(nvml("nvmlDeviceGetUUID", device, text, 41));
  EXPECT_EQ(std::stoi(std::string(text + 4, 2), nullptr, 16), properties.uuid.bytes[0] & 255);
  std::uint64_t memory[3];
  OK(nvml("nvmlDeviceGetMemoryInfo", device, memory));
  EXPECT_EQ(memory[0], properties.totalGlobalMem);
  EXPECT_EQ(memory[0], memory[1] + memory[2]);

  struct {
    pid_t id;
    std::uint64_t bytes;
  } before{}, after{};
  void* block = nullptr;
  OK(nvml("nvmlDeviceGetHandleByIndex_v2", 0U, &device));
  number = 0;
  EXPECT_EQ(nvml("nvmlDeviceGetComputeRunningProcesses", device, &number, &before), tooSmall);
  OK(nvml("nvmlDeviceGetComputeRunningProcesses", device, &number, &before));
  OK(cudaMalloc(&block, 1 << 20));
  OK(nvml("nvmlDeviceGetComputeRunningProcesses", device, &number, &after));
  OK(cudaFree(block));
  EXPECT_EQ(std::tuple(number, after.id, after.bytes - before.bytes),
            std::tuple(1U, getpid(), 1U << 20));

  EXPECT_EQ(nvml("nvmlDeviceGetIndex", text, &number), badArgument);
  EXPECT_THAT(errorOutputOf([&] { EXPECT_EQ(nvml("nvmlDeviceGetPowerUsage"), notSupported); }),
              HasSubstr("nvmlDeviceGetPowerUsage"));
  OK(nvml("nvmlShutdown"));
  EXPECT_EQ(nvml("nvmlDeviceGetCount_v2", &number), notStarted);
}

} // namespace
} // namespace cudaway::tests
