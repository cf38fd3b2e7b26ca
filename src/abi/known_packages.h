// Published packages: the build to install in place of one without PTX, and what each needs of the
// runtime. No row changes a kernel's code. docs/frameworks.md lists the builds that were examined.
#pragma once

#include <algorithm>
#include <string_view>

namespace cudaway::abi {

struct KnownPackage {
  /// The file that holds its kernels, within Python's folder of packages, on Linux and on Windows.
  std::string_view files[2];
  std::string_view fault;
  std::string_view installation;
  /// It frees its cache and tries again, and reports a lasting failure itself. So we say nothing.
  bool handlesLackOfMemory = false;
  /// It has no kernel for some problems unless the device reports the shared memory of its compute
  /// capability. So an AMD GPU reports all that spilled_shared.h can give.
  bool needsLargeSharedMemory = false;
};

inline constexpr KnownPackage pyTorch = {
    .files = {"torch/lib/libtorch_cuda.so", "torch/lib/torch_cuda.dll"},
    .fault = "PyTorch's builds on PyPI hold no PTX, and conda-forge's do",
    .installation = "CONDA_OVERRIDE_CUDA=12.9 micromamba create -n torch -c conda-forge "
                    "'pytorch=2.10.0=cuda129_mkl*'",
    .handlesLackOfMemory = true,
    // For attention in float with heads of more than 64.
    .needsLargeSharedMemory = true};

inline constexpr KnownPackage onnxRuntime = {
    .files = {"onnxruntime/capi/libonnxruntime_providers_cuda.so",
              "onnxruntime/capi/onnxruntime_providers_cuda.dll"},
    .fault = "onnxruntime-gpu holds no PTX from version 1.29 on",
    .installation = "pip install onnxruntime-gpu==1.28.0"};

inline constexpr KnownPackage knownPackages[] = {pyTorch, onnxRuntime};

/// The package whose kernels are in a file of this name, in whatever folder, or null.
inline const KnownPackage* packageWithKernelsIn(std::string_view path) {
  const auto nameOf = [](std::string_view file) {
    return file.substr(file.find_last_of("/\\") + 1);
  };
  for (const KnownPackage& package : knownPackages)
    if (std::ranges::count(package.files, nameOf(path), nameOf) != 0)
      return &package;
  return nullptr;
}

} // namespace cudaway::abi
