// Bilinear sampling and its gradients.
#include "libraries/dnn/kernels/walk.cuh"
#include "libraries/dnn/sampling_details.h"

namespace cudaway::libraries::dnn {

using enum SamplingDetails::Tracks;

/// One of the four pixels around a point. Its weight is the product of the two shares.
template <class T>
struct Pixel {
  Size offset;
  T shareX;
  T shareY;
  T signX; ///< The derivative of the share.
  T signY;
};

/// Pixels to a unit of the grid.
template <class T>
CUDAWAY_INLINE T densityOf(const Tensor& image, int axis) {
  return T(image.extents[axis] - 1) / 2;
}

/// Visits those that lie in the image.
template <class At, class Visit, class T = At::Number>
CUDAWAY_INLINE void forPixels(const At& at, const Tensor& image, Visit visit) {
  const T x = (at[X] + 1) * densityOf<T>(image, 3);
  const T y = (at[Y] + 1) * densityOf<T>(image, 2);
#pragma nounroll
  for (int corner = 0; corner < 4; ++corner) {
    const bool isRight = corner % 2 != 0;
    const bool isBelow = corner / 2 != 0;
    const T column = floor(x) + isRight;
    const T row = floor(y) + isBelow;
    if (column >= 0 && column < T(image.extents[3]) && row >= 0 && row < T(image.extents[2]))
      visit(Pixel<T>{int(row) * image.strides[2] + int(column) * image.strides[3],
                     1 - fabs(x - column), 1 - fabs(y - row), T(isRight ? 1 : -1),
                     T(isBelow ? 1 : -1)});
  }
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void sample(const Walking<SamplingDetails>& arguments) {
  At(arguments.walk).forEach([&](const At& at) {
    T value = isNan(at[X]) || isNan(at[Y]) ? std::numeric_limits<T>::quiet_NaN() : 0;
    forPixels(at, arguments.details.image, [&](const Pixel<T>& pixel) {
      value += pixel.shareX * pixel.shareY * at.beside(Image, pixel.offset);
    });
    at.blend(Result, arguments.details.blend, value);
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void gridGradient(const Walking<SamplingDetails>& arguments) {
  const SamplingDetails& details = arguments.details;
  const Tensor& image = details.image;
  At(arguments.walk).forEach([&](const At& at) {
    T alongX = 0;
    T alongY = 0;
    forPixels(at, image, [&](const Pixel<T>& pixel) {
      T sum = 0;
#pragma nounroll
      for (Size channel = 0; channel < image.extents[1]; ++channel)
        sum += at.beside(Image, pixel.offset + channel * image.strides[1]) *
               at.beside(Gradient, channel * details.gradientChannelStride);
      alongX += sum * pixel.signX * pixel.shareY;
      alongY += sum * pixel.signY * pixel.shareX;
    });
    at.blend(Result, details.blend, alongX * densityOf<T>(image, 3));
    at.blend(ResultY, details.blend, alongY * densityOf<T>(image, 2));
  });
}

/// The power of two by which a plane's terms are scaled to fill the high word.
template <class At>
CUDAWAY_INLINE int scalingAt(const At& at, int bits) {
  int exponent = 0;
  frexp(at[Largest], &exponent);
  return bits - exponent;
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void fillTallies(const Walking<SamplingDetails>& arguments) {
  const SamplingDetails& details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const int scaling = scalingAt(at, details.bits);
    const T gradient = at[Result];
    forPixels(at, details.image, [&](const Pixel<T>& pixel) {
      Tally& tally = details.tallies[at.offset(Image) + pixel.offset];
      const T term = pixel.shareX * pixel.shareY * gradient;
      if (!isfinite(term)) {
        atomicOr(&tally.infinities,
                 (term < 0 ? 0 : Tally::Positive) | (term > 0 ? 0 : Tally::Negative));
        return;
      }
      const T scaled = ldexp(term, scaling);
      const T whole = rint(scaled);
      atomicAdd(&tally.high, Size(whole));
      if (scaled != whole)
        atomicAdd(&tally.low, Size((scaled - whole) * T(Size{1} << details.bits)));
    });
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void emptyTallies(const Walking<SamplingDetails>& arguments) {
  const SamplingDetails& details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const Tally tally = details.tallies[at.offset(Image)];
    const T scaled = T(Size(tally.high)) + T(Size(tally.low)) / T(Size{1} << details.bits);
    T value = ldexp(scaled, -scalingAt(at, details.bits));
    if ((tally.infinities & Tally::Positive) != 0)
      value += std::numeric_limits<T>::infinity();
    if ((tally.infinities & Tally::Negative) != 0)
      value -= std::numeric_limits<T>::infinity();
    at.blend(Result, details.blend, value);
  });
}

CUDAWAY_STRIDED_WALKERS(sample, SamplingDetails, sample)
CUDAWAY_STRIDED_WALKERS(gridGradient, SamplingDetails, gridGradient)
CUDAWAY_STRIDED_WALKERS(fillTallies, SamplingDetails, fillTallies)
CUDAWAY_STRIDED_WALKERS(emptyTallies, SamplingDetails, emptyTallies)

} // namespace cudaway::libraries::dnn
