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

constexpr bool isConvolved(Type type) {
  return type == Type::Float || type == Type::Double || type == Type::Half ||
         type == Type::Bfloat16;
}

/// For a cross-correlation whose two factors have one type. `tail` names its residual.
void convolveByKernels(Stream& stream, Pass pass, const Convolution& problem,
                       const ConvolutionTail& tail);

/// result = tail(sums), for tensors of any layouts. They may be one.
void finishSums(Stream& stream, const Tensor& sums, const Tensor& result,
                const ConvolutionTail& tail = {});

/// A packed tensor with the extents of `model`, and its order in memory.
class PackedTensor : Scratch {
public:
  PackedTensor(Stream& stream, const Tensor& model, Type type);

  Tensor view;
};

} // namespace cudaway::libraries::dnn
