// What the kernels of a contraction share: where an index leads, and the tail.
#pragma once

#include "libraries/common/access.cuh"
#include "libraries/dnn/contraction.h"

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

/// The `number`th of this block's part.
CUDAWAY_INLINE Term termOf(const ContractionLaunch& launch, int number) {
  const Place place = placeOf(launch.contraction.depth, blockIdx.y * launch.span + number);
  Term term{{}, number < depthOfPart(launch), place.offsets.source, place.offsets.weights};
  for (int axis = 0; axis < maxSpatialRank; ++axis)
    term.position[axis] = place.position[axis] + launch.contraction.origin[axis];
  return term;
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
  return {offsets.result, offsets.residual, data == nullptr ? 0 : load<T>(data, offsets.bias, type)};
}

/// The tail's numbers, in the type of the sums.
template <class T>
class Finisher {
public:
  CUDAWAY_INLINE Finisher(const Blend& blend, const Rectifier& rectifier)
      : alpha_(T(blend.alpha)), beta_(T(blend.beta)), lower_(T(rectifier.lower)),
        upper_(T(rectifier.upper)), slope_(T(rectifier.slopeBelow)), keepsNan_(rectifier.keepsNan),
        rectifies_(!rectifier.isIdentity()) {}

  CUDAWAY_INLINE void finish(const Contraction& contraction, const Outlet<T>& row,
                             const Outlet<T>& column, T sum) const {
    const Operand& residual = contraction.residual;
    T value = alpha_ * sum + column.bias;
    if (beta_ != 0)
      value += beta_ * load<T>(residual.data, row.residual + column.residual, residual.type);
    store(contraction.result.data, row.result + column.result, contraction.result.type,
          rectifies_ ? rectified(value) : value);
  }

private:
  [[nodiscard]] CUDAWAY_INLINE T rectified(T value) const {
    if (value < lower_)
      return slope_ == 0 ? lower_ : lower_ + slope_ * (value - lower_);
    if (value > upper_)
      return upper_;
    return keepsNan_ || value == value ? value : lower_;
  }

  T alpha_;
  T beta_;
  T lower_;
  T upper_;
  T slope_;
  bool keepsNan_;
  bool rectifies_;
};

} // namespace cudaway::libraries::dnn
