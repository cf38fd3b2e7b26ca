// What a call of `cudaway cc` asks for, read from nvcc's flags.
#pragma once

#include "cc/architectures.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cudaway::cc {

using Words = std::vector<std::string>;

/// The stage at which the job stops.
enum class Goal : std::uint8_t {
  Help,
  Version,
  Home,
  Dependencies,
  Preprocess,
  Ptx,
  Image,
  Compile,
  DeviceLink,
  Archive,
  Link
};

enum class Language : std::uint8_t { Cuda, Cpp, C, None };

/// A source file, or with `Language::None` a word for the linker. Their order matters to it.
struct Input {
  std::string text;
  Language language = Language::None;
};

struct Job {
  Goal goal = Goal::Link;
  std::vector<Input> inputs;
  std::string output;
  const char* imageExtension = ".fatbin";
  /// Set by -x, for every source file.
  std::optional<Language> language;
  /// The last -arch, and the lists of -code.
  std::string architecture;
  Words targets;
  /// What those and -gencode ask for. It is never empty once the job is read.
  Codes codes;
  std::string standard = "c++17";
  bool verbose = false;
  bool isDryRun = false;
  bool isRelocatable = false;
  /// C++ files are device source too, and HIP's macro is defined.
  bool isHip = false;
  /// Device source sees what NVRTC shows it, and none of the host's headers.
  bool isRunTime = false;
  /// An unknown flag goes to Clang, which names it if it does not know it either.
  bool forwardsUnknown = false;
  std::optional<std::string> firstUnknownFlag;
  /// Where the PTX of each source stays.
  std::optional<std::string> keptFolder;

  /// Clang's flags: for all sources, for CUDA sources, and for one side alone.
  Words sharedFlags;
  Words cudaFlags;
  Words hostFlags;
  Words deviceFlags;
  Words dependencyFlags;
};

constexpr unsigned defaultArchitecture = 75;

/// A wrong call fails with `Status::InvalidValue`. `native` gives the compute capability that
/// -arch=native stands for.
Job readJob(
    const Words& words,
    const std::function<unsigned()>& native = [] { return defaultArchitecture; });

/// A line for each flag that `readJob` knows.
std::string describeFlags();

} // namespace cudaway::cc
