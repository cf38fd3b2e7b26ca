#include "toolkit/jit/program.h"

#include "toolkit/jit/clang.h"
#include "toolkit/jit/nvidia.h"

#include <algorithm>

namespace cudaway::toolkit {
namespace {

/// Jitify learns which headers a source needs from the compilations that fail, and then brings
/// them.
bool bringsMissingHeaders(Options options) {
  return std::ranges::any_of(options, [](std::string_view option) {
    return option.find("jitify_preinclude") != option.npos;
  });
}

} // namespace

/// NVRTC's answer stands unless it lacks a header. Those of the host and CCCL are then tried too.
nvrtcResult Program::compile(Options options) {
  const NvidiaCompiler* nvidia = NvidiaCompiler::find();
  const nvrtcResult result = nvidia != nullptr ? nvidia->compile(*this, options)
                                               : compileWithClang(*this, options, Headers::OfNvrtc);
  if (result != NVRTC_ERROR_COMPILATION || log.find("open source file") == log.npos ||
      bringsMissingHeaders(options))
    return result;

  const std::string first = log;
  if (nvidia != nullptr && compileWithClang(*this, options, Headers::OfNvrtc) == NVRTC_SUCCESS)
    return NVRTC_SUCCESS;
  if (compileWithClang(*this, options, Headers::OfHost) == NVRTC_SUCCESS)
    return NVRTC_SUCCESS;
  log = first + "\nWith the host's headers, CUDAway's compiler says:\n" + log;
  return result;
}

} // namespace cudaway::toolkit
