// The calls of Clang that do a job's steps, with our headers and libraries and none of NVIDIA's.
#pragma once

#include "cc/job.h"

#include <filesystem>

namespace cudaway::cc {

class Toolchain {
public:
  explicit Toolchain(const Job& job);

  /// The folder that stands for a toolkit's.
  static std::filesystem::path home();
  /// The lines that nvcc prints first with -v, in which CMake looks for the toolkit's folders.
  static std::string describeHome();

  [[nodiscard]] Words preprocess(const Input& source, const std::string& output) const;
  [[nodiscard]] Words compileDevice(const Input& source, const Architecture& architecture,
                                    const std::string& ptx) const;
  /// A CUDA source's object embeds the file `image`.
  [[nodiscard]] Words compileHost(const Input& source, const std::string& image,
                                  const std::string& object) const;
  [[nodiscard]] Words link(const Words& inputs, const std::string& output) const;
  [[nodiscard]] static Words emptyObject(const std::string& object);

private:
  /// What CUDA source finds declared before its first line.
  [[nodiscard]] Words surroundings(const Architecture& architecture) const;
  [[nodiscard]] Words compiler(const Input& source, const char* side,
                               const Architecture& architecture) const;
  [[nodiscard]] Words hostCompiler(const Input& source) const;
  [[nodiscard]] Words linkerWordsFor(const std::string& input) const;

  const Job& job_;
  std::filesystem::path libraries_;
  std::filesystem::path headers_;
  Words cccl_;
};

} // namespace cudaway::cc
