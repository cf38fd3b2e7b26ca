// NVRTC's options, in the terms of `cudaway cc`.
#pragma once

#include "cc/job.h"
#include "toolkit/jit/program.h"

namespace cudaway::toolkit {

struct Request {
  explicit Request(Options options);

  cc::Words flags;
  /// The options' macros and then their includes, as lines for the start of the source. There they
  /// cannot disturb our headers.
  std::string macros;
  std::string includes;
  bool defaultsToDevice = false;
  bool searchesSourceFolder = true;

private:
  void add(std::string_view name, std::string_view value);
};

} // namespace cudaway::toolkit
