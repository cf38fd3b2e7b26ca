// What the bundle's folder holds, by the manifests of the archives that were unpacked into it.
#pragma once

#include "host.h"

#include <cstdint>
#include <map>
#include <set>

namespace cudaway::bundle {

struct Contents {
  Path folder;
  /// Archives that share a file may have built it with different compilers.
  std::map<std::string, std::set<std::uintmax_t>> sizes;
  /// The processors that the HIP back end has code for, and those that its rocBLAS has.
  std::optional<std::set<std::string>> hipTargets;
  std::set<std::string> rocblasTargets;
  /// Of the toolkit that built the CUDA back end.
  std::string cudaMajor = "13";

  /// The path of the file `name`. Fails if it is missing or has the wrong size, since loading a
  /// library that was cut short would crash.
  [[nodiscard]] Path wholeFile(const std::string& name) const;
  [[nodiscard]] bool shouldHave(const std::string& name) const;
};

/// Fails where there is no manifest, or they are damaged or of different llama.cpp sources.
const Contents& contents();

} // namespace cudaway::bundle
