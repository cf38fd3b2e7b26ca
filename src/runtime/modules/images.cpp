#include "runtime/modules/images.h"

#include "ptx/image.h"
#include "runtime/devices/device.h"
#include "runtime/modules/packages.h"
#include "runtime/runtime.h"
#include "system/files.h"

namespace cudaway::runtime {
namespace {

constexpr std::uint64_t maxFileBytes = std::uint64_t{4} << 30;

/// All devices report the same one.
std::uint32_t capability() {
  return root().device(0).capability().number;
}

/// A package has hundreds of modules, and its user needs the advice once.
[[noreturn]] void refuseMachineCode(const void* image) {
  static constinit std::atomic<const abi::KnownPackage*> lastNamed = nullptr;
  const abi::KnownPackage* package = packageHolding(image);
  if (package == nullptr)
    fail(Status::NoBinaryForDevice,
         "this program's kernels are NVIDIA machine code, without PTX; build it again with "
         "nvcc's flag -gencode arch=compute_{0},code=compute_{0}",
         capability());
  require(lastNamed.exchange(package) != package, Status::NoBinaryForDevice);
  fail(Status::NoBinaryForDevice,
       "this kernel is NVIDIA machine code, and CUDAway needs PTX. {}. Install a build that "
       "works:\n    {}",
       package->fault, package->installation);
}

std::string requirePtx(const void* image, std::optional<std::string> text) {
  if (!text)
    refuseMachineCode(image);
  if (text->find(".version") == std::string::npos)
    fail(Status::InvalidImage, "the image is neither a fat binary nor PTX");
  return std::move(*text);
}

} // namespace

ImagePtx ptxAt(const void* image) {
  require(image != nullptr);
  return {requirePtx(image, ptx::extractPtxAt(image, capability())),
          ptx::isBareText(ptx::imageAt(image))};
}

ImagePtx ptxIn(std::string_view image) {
  return {requirePtx(image.data(), ptx::extractPtx(image, capability())), ptx::isBareText(image)};
}

ImagePtx ptxInFile(const char* path) {
  require(path != nullptr);
  return ptxIn(system::readFile(path, maxFileBytes));
}

} // namespace cudaway::runtime
