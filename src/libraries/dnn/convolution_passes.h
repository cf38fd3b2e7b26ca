// The three passes of a convolution, as the engines get them.
#pragma once

#include "libraries/dnn/convolution.h"

namespace cudaway::libraries::dnn {

enum class Pass : std::uint8_t { Forward, BackwardData, BackwardFilter };

/// The operands that a pass reads, and the one that it writes.
struct Roles {
  Tensor Convolution::* source;
  Tensor Convolution::* weights;
  Tensor Convolution::* result;
};

constexpr Roles rolesOf(Pass pass) {
  constexpr Roles roles[] = {{&Convolution::input, &Convolution::filter, &Convolution::output},
                             {&Convolution::output, &Convolution::filter, &Convolution::input},
                             {&Convolution::input, &Convolution::output, &Convolution::filter}};
  return roles[static_cast<int>(pass)];
}

// The engines take a cross-correlation, and a tail that names its residual.

void convolveByKernels(Stream& stream, Pass pass, const Convolution& problem,
                       const ConvolutionTail& tail);
/// For a stream of the CPU, and sums in float. False leaves the problem to our kernels.
bool convolveByOneDnn(Stream& stream, Pass pass, const Convolution& given,
                      const ConvolutionTail& tail);

} // namespace cudaway::libraries::dnn
