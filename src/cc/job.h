// What a call of `cudaway cc` asks for, read from nvcc's flags.
#pragma once

#include <cstdint>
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
  /// The oldest architecture asked for, whose PTX serves the newer ones too: 86 for sm_86.
  std::optional<unsigned> architecture;
  std::string standard = "c++17";
  bool verbose = false;
  bool isDryRun = false;
  bool isRelocatable = false;
  /// C++ files are device source too, and HIP's macro is defined.
  bool isHip = false;
  /// An unknown flag goes to Clang, which names it if it does not know it either.
  bool forwardsUnknown = false;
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

/// A wrong call fails with `Status::InvalidValue`.
Job readJob(const Words& words);

/// A line for each flag that `readJob` knows.
std::string describeFlags();

} // namespace cudaway::cc
