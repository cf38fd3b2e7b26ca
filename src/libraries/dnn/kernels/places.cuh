// What the kernels of a contraction share: where an index leads, and how a sum is stored.
#pragma once

#include "libraries/dnn/contraction.h"
#include "libraries/dnn/kernels/tail.cuh"

namespace cudaway::libraries::dnn {

struct Place {
  Offsets offsets;
  unsigned position[maxSpatialRank] = {};
};

CUDAWAY_INLINE Place placeOf(const Index& index, std::uint64_t number) {
  Place place;
#pragma unroll
  for (const Digit& digit : index.digits) {
    if (digit.extent <= 1)
      continue;
    const std::uint64_t rest = (__umul64hi(number, digit.multiplier) + number) >> digit.shift;
    const unsigned value = unsigned(number) - unsigned(rest) * unsigned(digit.extent);
    number = rest;
    place.offsets.source += value * digit.steps.source;
    place.offsets.weights += value * digit.steps.weights;
    place.offsets.result += value * digit.steps.result;
    place.offsets.residual += value * digit.steps.residual;
    place.offsets.bias += value * digit.steps.bias;
    for (int axis = 0; axis < maxSpatialRank; ++axis)
      place.position[axis] += value * digit.moves[axis];
  }
  return place;
}

/// One step of the depth. A block works these out once for all its threads, in shared memory.
struct alignas(16) Term {
  unsigned position[maxSpatialRank];
  unsigned exists;
  Size source;
  Size weights;

  /// Whether the source has an element for this term and a row at `start`.
  [[nodiscard]] CUDAWAY_INLINE bool isInside(const Contraction& contraction,
                                             const unsigned (&start)[maxSpatialRank]) const {
    bool is = exists != 0;
    for (int axis = 0; axis < maxSpatialRank; ++axis)
      is &= start[axis] + position[axis] < contraction.bounds[axis];
    return is;
  }
};

/// The depth of this block's part.
CUDAWAY_INLINE int depthOfPart(const ContractionLaunch& launch) {
  return int(min(launch.span, launch.depth - blockIdx.y * launch.span));
}

CUDAWAY_INLINE Term termOf(const Contraction& contraction, Size number, bool exists) {
  const Place place = placeOf(contraction.depth, number);
  Term term{{}, exists, place.offsets.source, place.offsets.weights};
  for (int axis = 0; axis < maxSpatialRank; ++axis)
    term.position[axis] = place.position[axis] + contraction.origin[axis];
  return term;
}

/// The `number`th of this block's part.
CUDAWAY_INLINE Term termOf(const ContractionLaunch& launch, int number) {
  return termOf(launch.contraction, blockIdx.y * launch.span + number,
                number < depthOfPart(launch));
}

/// Where a row or a column of the result lies. Only a column has a bias.
template <class T>
struct Outlet {
  Size result;
  Size residual;
  T bias;
};

template <class T>
CUDAWAY_INLINE Outlet<T> outletOfRow(const ContractionLaunch& launch, const Offsets& offsets) {
  return {offsets.result + blockIdx.y * launch.partStep, offsets.residual, 0};
}

template <class T>
CUDAWAY_INLINE Outlet<T> outletOfColumn(const ContractionLaunch& launch, const Offsets& offsets) {
  const auto& [data, type] = launch.contraction.bias;
  return {offsets.result, offsets.residual,
          data == nullptr ? 0 : load<T>(data, offsets.bias, type)};
}

template <class T>
CUDAWAY_INLINE void finish(const Contraction& contraction, const Tail<T>& tail,
                           const Outlet<T>& row, const Outlet<T>& column, T sum) {
  const auto residual = [&] {
    return load<T>(contraction.residual.data, row.residual + column.residual,
                   contraction.residual.type);
  };
  store(contraction.result.data, row.result + column.result, contraction.result.type,
        tail(sum, column.bias, residual));
}

} // namespace cudaway::libraries::dnn
