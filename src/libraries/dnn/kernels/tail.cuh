// A convolution's tail, with its numbers in the type of the sums.
#pragma once

#include "libraries/common/access.cuh"
#include "libraries/dnn/convolution_problem.h"

namespace cudaway::libraries::dnn {

template <class T>
class Tail {
public:
  CUDAWAY_INLINE Tail(const Blend& blend, const Rectifier& rectifier)
      : alpha_(T(blend.alpha)), beta_(T(blend.beta)), lower_(T(rectifier.lower)),
        upper_(T(rectifier.upper)), slope_(T(rectifier.slopeBelow)), keepsNan_(rectifier.keepsNan),
        rectifies_(!rectifier.isIdentity()) {}

  /// `residual()` is called only if it counts.
  template <class Residual>
  CUDAWAY_INLINE T operator()(T sum, T bias, Residual residual) const {
    T value = alpha_ * sum + bias;
    if (beta_ != 0)
      value += beta_ * residual();
    if (!rectifies_)
      return value;
    const T below = slope_ == 0 ? lower_ : lower_ + slope_ * (value - lower_);
    value = keepsNan_ || !__builtin_isnan(value) ? value : lower_;
    return value < lower_ ? below : value > upper_ ? upper_ : value;
  }

private:
  T alpha_;
  T beta_;
  T lower_;
  T upper_;
  T slope_;
  bool keepsNan_;
  bool rectifies_;
};

} // namespace cudaway::libraries::dnn
