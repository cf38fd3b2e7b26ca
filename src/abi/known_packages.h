// Published packages whose usual build holds no PTX, and the build to install instead.
// docs/frameworks.md lists the builds that were examined.
#pragma once

#include <algorithm>
#include <string_view>

namespace cudaway::abi {

struct KnownPackage {
  /// The file that holds its kernels, within Python's folder of packages, on Linux and on Windows.
  std::string_view files[2];
  std::string_view fault;
  std::string_view installation;
};

inline constexpr KnownPackage pyTorch = {
    {"torch/lib/libtorch_cuda.so", "torch/lib/torch_cuda.dll"},
    "PyTorch's builds on PyPI hold no PTX, and conda-forge's do",
    "CONDA_OVERRIDE_CUDA=12.9 micromamba create -n torch -c conda-forge "
    "'pytorch=2.10.0=cuda129_mkl*'"};

inline constexpr KnownPackage onnxRuntime = {{"onnxruntime/capi/libonnxruntime_providers_cuda.so",
                                              "onnxruntime/capi/onnxruntime_providers_cuda.dll"},
                                             "onnxruntime-gpu holds no PTX from version 1.29 on",
                                             "pip install onnxruntime-gpu==1.28.0"};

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
