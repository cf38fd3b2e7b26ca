// Batches of transforms in one to three dimensions.
#pragma once

#include "libraries/common/work.h"
#include "libraries/fft/lines.h"

#include <array>

namespace cudaway::libraries::fft {

/// Where the input or the output lies. Steps count its own elements, real or complex.
struct Side {
  Content content = Content::Complex;
  std::array<Size, 3> steps = {}; ///< In the order of `Problem::sizes`.
  Size batchStep = 0;

  friend bool operator==(const Side&, const Side&) = default;
};

struct Problem {
  Type precision = Type::Float; ///< Of the real numbers in memory, which may also be narrow.
  int rank = 1;
  /// The first changes fastest, and is the one that a half spectrum halves. Unused ones are 1.
  std::array<Size, 3> sizes = {1, 1, 1};
  Size batches = 1;
  Side input;
  Side output;

  /// How many elements a side has along a dimension.
  [[nodiscard]] Size countOf(Content content, int dimension) const {
    return dimension == 0 && content == Content::HalfSpectrum ? sizes[0] / 2 + 1 : sizes[dimension];
  }
  /// A side with no gaps, but for rows of `rowLength`.
  [[nodiscard]] Side packedSide(Content content, Size rowLength) const {
    return {content, {1, rowLength, rowLength * sizes[1]}, rowLength * sizes[1] * sizes[2]};
  }
};

class Plan {
public:
  virtual ~Plan() = default;
  /// The input is kept, unless it is also the output.
  virtual void execute(Stream& stream, const Problem& problem, void* input, void* output,
                       bool isInverse) = 0;
};

/// On the best engine that the device has. The problem may differ between in place and apart.
std::unique_ptr<Plan> makePlan(runtime::Context& context, const Problem& problem);

/// One dimension at a time, on any device.
std::unique_ptr<Plan> makeSeparablePlan(runtime::Context& context, const Problem& problem);
/// For half and bfloat16, on a plan in float.
std::unique_ptr<Plan> makeWidenedPlan(runtime::Context& context, const Problem& problem);
/// Null where rocFFT is missing.
std::unique_ptr<Plan> makeRocFftPlan(runtime::Context& context);

} // namespace cudaway::libraries::fft
