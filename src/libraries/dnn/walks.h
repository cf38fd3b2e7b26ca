// Plans walks and launches their kernels.
#pragma once

#include "libraries/common/work.h"
#include "libraries/dnn/walk.h"

#include <initializer_list>

namespace cudaway::libraries::dnn {

/// The first gives the extents and the order of the walk. The others are broadcast to it, and one
/// of rank 0 is absent.
using Tracks = std::initializer_list<Tensor>;

Walk walkOver(const Stream& stream, Tracks tracks);

enum class Parts : bool { One, Many };

/// Reduces the axes where `result` has an extent of 1.
Walk walkInto(const Stream& stream, Tracks tracks, const Tensor& result, Parts parts);

/// Float where that holds each tensor's numbers, and otherwise double.
Type arithmeticFor(Tracks tracks, Type least = Type::Float);

/// Kernels named `name` that walk, in kernels/`file`.cu.
struct Walker {
  std::string_view file;
  std::string_view name;
  bool hasContiguousForm = true;
};

void launchWalk(Stream& stream, const Walker& walker, Type arithmetic, const Walk& walk,
                std::span<const std::byte> arguments);

template <class Details>
void launch(Stream& stream, const Walker& walker, Type arithmetic, const Walk& walk,
            const Details& details) {
  const Walking<Details> arguments{walk, details};
  launchWalk(stream, walker, arithmetic, walk, std::as_bytes(std::span(&arguments, 1)));
}

/// Visits each element once, in the arithmetic that the tensors need.
template <class Details>
void launchOver(Stream& stream, const Walker& walker, Tracks tracks, const Details& details) {
  launch(stream, walker, arithmeticFor(tracks), walkOver(stream, tracks), details);
}

/// A track whose offset is the position along `axis` of `model`.
Tensor coordinateOf(const Tensor& model, int axis);

/// `shape` without data or gaps, and with its axes in the order that `model` has in memory.
Tensor packedLike(const Tensor& shape, const Tensor& model);

/// The same, with the last axis fastest.
inline Tensor packed(const Tensor& shape) {
  return packedLike(shape, {.rank = shape.rank});
}

/// `tensor` with an extent of 1 on `count` axes from `first`.
Tensor collapsed(Tensor tensor, int first, int count);

bool haveSameExtents(const Tensor& a, const Tensor& b);

/// Fails unless `part` is absent, or has on each axis the extent of `whole` or 1.
void checkBroadcast(const Tensor& part, const Tensor& whole, std::string_view name);
/// Fails unless `tensor` is absent, or has the extents of `model`.
void checkExtents(const Tensor& tensor, const Tensor& model, std::string_view name);

/// A tensor that is laid out by `packedLike`, in scratch memory.
class ScratchTensor : Scratch {
public:
  ScratchTensor(Stream& stream, Type type, const Tensor& shape, const Tensor& model);
  ScratchTensor(Stream& stream, Type type, const Tensor& shape)
      : ScratchTensor(stream, type, shape, shape) {}

  Tensor view;
};

} // namespace cudaway::libraries::dnn
