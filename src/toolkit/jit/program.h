// One program of NVRTC, and the choice of the compiler that makes its PTX.
#pragma once

#include <map>
#include <nvrtc.h>
#include <span>
#include <string>

namespace cudaway::toolkit {

using Options = std::span<const char* const>;

struct Program {
  nvrtcResult compile(Options options);

  std::string source;
  std::string name;
  std::map<std::string, std::string> headers;
  /// The symbol that each name expression stands for, once it is compiled.
  std::map<std::string, std::string> symbols;
  std::string log;
  std::string ptx;
};

} // namespace cudaway::toolkit
