// Our own compiler for NVRTC: a call of `cudaway cc` on files in a temporary folder.
#pragma once

#include "toolkit/jit/program.h"

#include <cstdint>

namespace cudaway::toolkit {

/// What a source finds declared, and what it can include.
enum class Headers : std::uint8_t { OfNvrtc, OfHost };

nvrtcResult compileWithClang(Program& program, Options options, Headers headers);

} // namespace cudaway::toolkit
