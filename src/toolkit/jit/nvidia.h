// NVIDIA's own NVRTC, which needs no GPU. A program that would load it without `cudaway run` has
// sources that were written for just that compiler, so it makes their PTX.
#pragma once

#include "system/library.h"
#include "toolkit/jit/program.h"

#include <filesystem>

namespace cudaway::toolkit {

class NvidiaCompiler {
public:
  /// Null where the program has none, or CUDAWAY_NVRTC is `own`. It is loaded at the first call.
  static const NvidiaCompiler* find();

  nvrtcResult compile(Program& program, Options options) const;

  /// Calls its function `name`, whose type is that of ours.
  template <class... Parameters>
  nvrtcResult call(nvrtcResult (* /*ours*/)(Parameters...), const char* name,
                   std::type_identity_t<Parameters>... arguments) const {
    const auto function = reinterpret_cast<nvrtcResult (*)(Parameters...)>(library_.find(name));
    return function != nullptr ? function(arguments...) : NVRTC_ERROR_INTERNAL_ERROR;
  }

private:
  explicit NvidiaCompiler(const std::filesystem::path& file);

  system::Library library_;
};

#define NVIDIAS(compiler, function, ...) (compiler).call(function, #function, __VA_ARGS__)

} // namespace cudaway::toolkit
