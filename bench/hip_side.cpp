// The side for kernels that Clang built straight from HIP. It runs the code object that
// BENCH_CODE_OBJECT names on the emulator; see bench/amd.py.
#include "harness/side.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int hipMalloc(void** memory, std::size_t bytes);
int hipFree(void* memory);
int hipMemcpy(void* target, const void* source, std::size_t bytes, int direction);
int hipDeviceSynchronize();
int hipModuleLoadData(void** module, const void* image);
int hipModuleGetFunction(void** function, void* module, const char* name);
int hipModuleLaunchKernel(void* function, unsigned gridX, unsigned gridY, unsigned gridZ,
                          unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                          void* stream, void** arguments, void** extra);
}
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr int anyDirection = 4;

void require(int status) {
  if (status != 0)
    throw std::runtime_error("HIP's error " + std::to_string(status));
}

class HipPrepared final : public bench::Prepared {
public:
  HipPrepared(void* kernel, bench::Workload& workload)
      : kernel_(kernel), workload_(workload), buffers_(workload.arguments.size()) {
    for (bench::Argument& argument : workload.arguments) {
      void*& buffer = buffers_[arguments_.size()];
      arguments_.push_back(argument.isBuffer ? static_cast<void*>(&buffer) : argument.bytes.data());
      if (!argument.isBuffer)
        continue;
      require(hipMalloc(&buffer, argument.bytes.size()));
      require(hipMemcpy(buffer, argument.bytes.data(), argument.bytes.size(), anyDirection));
    }
  }

  ~HipPrepared() override {
    for (void* buffer : buffers_)
      hipFree(buffer);
  }

  void launch() override {
    require(hipModuleLaunchKernel(kernel_, workload_.grid.x, workload_.grid.y, 1, workload_.block.x,
                                  workload_.block.y, 1, 0, nullptr, arguments_.data(), nullptr));
  }

  void wait() override { require(hipDeviceSynchronize()); }

  void read(std::span<std::byte> result) override {
    require(hipMemcpy(result.data(), buffers_.back(), result.size(), anyDirection));
  }

private:
  void* kernel_;
  const bench::Workload& workload_;
  std::vector<void*> buffers_;
  std::vector<void*> arguments_;
};

class HipSide final : public bench::Side {
public:
  HipSide() {
    const char* path = std::getenv("BENCH_CODE_OBJECT");
    std::ifstream file(path != nullptr ? path : "", std::ios::binary);
    image_.assign(std::istreambuf_iterator<char>(file), {});
    if (image_.empty())
      throw std::runtime_error("BENCH_CODE_OBJECT must name a code object");
    require(hipModuleLoadData(&module_, image_.data()));
  }

  std::string device() override { return "the emulator"; }

  std::unique_ptr<bench::Prepared> prepare(const std::string& kernel,
                                           bench::Workload& workload) override {
    void* function = nullptr;
    require(hipModuleGetFunction(&function, module_, kernel.c_str()));
    return std::make_unique<HipPrepared>(function, workload);
  }

private:
  std::string image_;
  void* module_ = nullptr;
};

} // namespace

std::unique_ptr<bench::Side> bench::openSide() {
  return std::make_unique<HipSide>();
}
