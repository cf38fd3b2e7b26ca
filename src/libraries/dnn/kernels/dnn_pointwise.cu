// The pointwise functions. All threads choose the same one, so the choice costs little.
#include "libraries/dnn/kernels/walk.cuh"
#include "libraries/dnn/pointwise_problem.h"

#include <numbers>

namespace cudaway::libraries::dnn {

using enum Function;
using enum PointwiseDetails::Tracks;

template <class T>
CUDAWAY_INLINE T extremeOf(T a, T b, bool isFirstBeyond, bool keepsNan) {
  return isFirstBeyond || isNan(keepsNan ? a : b) ? a : b;
}

template <class T>
CUDAWAY_INLINE T rectified(T a, const FunctionParameters& parameters) {
  const T lower = T(parameters.lower);
  if (a < lower || (isNan(a) && !parameters.keepsNan))
    return lower + weighted(parameters.slopeBelow, a - lower);
  return a > T(parameters.upper) ? T(parameters.upper) : a;
}

/// An integer's division by zero gives zero, and the one that overflows wraps.
template <class T>
CUDAWAY_INLINE T quotientOf(T a, T b) {
  if constexpr (std::is_integral_v<T>)
    if (b == 0 || b == -1)
      return T(std::uint64_t(a) * std::uint64_t(b));
  return a / b;
}

template <class T>
CUDAWAY_INLINE T basicOf(const PointwiseDetails& details, T a, T b) {
  const FunctionParameters& parameters = details.parameters;
  switch (details.function) {
  case Constant:
    return 1;
  case Add:
    return a + b;
  case AddSquare:
    return a + b * b;
  case Subtract:
    return a - b;
  case Multiply:
    return a * b;
  case Divide:
    return quotientOf(a, b);
  case Modulo:
    return std::is_integral_v<T> ? a - quotientOf(a, b) * b : a;
  case Minimum:
    return extremeOf(a, b, a < b, parameters.keepsNan);
  case Maximum:
    return extremeOf(a, b, a > b, parameters.keepsNan);
  case Absolute:
    return a <= 0 ? 0 - a : a;
  case Negate:
    return -a;
  case Complement:
    return 1 - a;
  case Equal:
    return a == b;
  case Unequal:
    return a != b;
  case Greater:
    return a > b;
  case GreaterOrEqual:
    return a >= b;
  case Less:
    return a < b;
  case LessOrEqual:
    return a <= b;
  case And:
    return a != 0 && b != 0;
  case Or:
    return a != 0 || b != 0;
  case Not:
    return a == 0;
  case Relu:
    return rectified(a, parameters);
  case ReluBackward:
    if (b > T(parameters.lower))
      return b <= T(parameters.upper) ? a : 0;
    return weighted(parameters.slopeBelow, a);
  default:
    return a;
  }
}

/// The functions that are made of one exponential, or of none. Each is evaluated once, for a short
/// kernel.
template <class T>
CUDAWAY_INLINE T smoothOf(const PointwiseDetails& details, T a, T b) {
  const Function function = details.function;
  const T coefficient = T(details.parameters.coefficient);
  const bool isBackward = function >= TanhBackward;
  const T x = isBackward ? b : a;
  switch (function) {
  case Ceiling:
    return ceil(x);
  case Floor:
    return floor(x);
  case Reciprocal:
    return 1 / x;
  case SquareRoot:
  case ReciprocalSquareRoot:
    return function == SquareRoot ? sqrt(x) : 1 / sqrt(x);
  case Exponential:
  case EluBackward:
    return function == Exponential ? exp(x) : x > 0 ? a : a * coefficient * exp(x);
  case Elu:
    return x > 0 ? x : coefficient * expm1(x);
  case Tanh:
  case TanhBackward: {
    const T y = tanh(x);
    return isBackward ? a * (1 - y * y) : y;
  }
  case Erf:
  case Gelu:
  case GeluBackward: {
    constexpr T rootOfHalf = T(std::numbers::sqrt2 / 2);
    const T error = erf(function == Erf ? x : x * rootOfHalf);
    if (!isBackward)
      return function == Erf ? error : x * (1 + error) / 2;
    return a * ((1 + error) / 2 + x * exp(-x * x / 2) * rootOfHalf * T(std::numbers::inv_sqrtpi));
  }
  case TanhBackwardByOutput:
    return a * (1 - x * x);
  case SigmoidBackwardByOutput:
    return a * x * (1 - x);
  case EluBackwardByOutput:
    return x >= 0 ? a : a * (x + coefficient);
  default:
    break;
  }

  // The rest are built on the sigmoid of some u, since (1 + tanh(u / 2)) / 2 is one too.
  constexpr T geluScale = T(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  constexpr T geluCubic = T(0.044715);
  const bool isGelu = function == GeluByTanh || function == GeluByTanhBackward;
  const bool isPlain = function == Sigmoid || function == SigmoidBackward;
  const T rate = isGelu ? geluScale * (1 + geluCubic * x * x) : isPlain ? 1 : coefficient;
  const T gate = 1 / (1 + exp(-rate * x));
  if (!isBackward)
    return isPlain ? gate : x * gate;
  if (function == SoftplusBackward)
    return a * gate;
  const T slope = gate * (1 - gate) * (isGelu ? geluScale * (1 + 3 * geluCubic * x * x) : rate);
  return a * (isPlain ? slope : gate + x * slope);
}

template <class T>
CUDAWAY_INLINE T lengthyOf(const PointwiseDetails& details, T a, T b) {
  switch (details.function) {
  case Modulo:
    return fmod(a, b);
  case Softplus: {
    const T beta = T(details.parameters.coefficient);
    return (fmax(beta * a, T(0)) + log1p(exp(-fabs(beta * a)))) / beta;
  }
  case Logarithm:
    return log(a);
  case Power:
    return pow(a, b);
  case Atan2:
    return atan2(a, b);
  default: {
    const T sine = sin(a);
    const T cosine = cos(a);
    return details.function == Sine ? sine : details.function == Cosine ? cosine : sine / cosine;
  }
  }
}

/// `result(details, at, a, b)` gets the scaled inputs.
template <class At, class Result>
CUDAWAY_INLINE void compute(const Walking<PointwiseDetails>& arguments, Result result) {
  const PointwiseDetails details = arguments.details;
  At(arguments.walk).forEach([&](const At& at) {
    const auto a = weighted(details.scales[0], at[A]);
    const auto b = weighted(details.scales[1], at[B]);
    [[clang::always_inline]] at.blend(Output, details.blend, result(details, at, a, b));
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void basic(const Walking<PointwiseDetails>& arguments) {
  compute<At>(arguments, [](const PointwiseDetails& details, const At& at, T a, T b) {
    if (details.function == Index)
      return T(at.offset(A));
    if (details.function == Select)
      return at[C] != 0 ? a : b;
    return basicOf(details, a, b);
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void smooth(const Walking<PointwiseDetails>& arguments) {
  compute<At>(arguments, [](const PointwiseDetails& details, const At&, T a, T b) {
    return smoothOf(details, a, b);
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void lengthy(const Walking<PointwiseDetails>& arguments) {
  compute<At>(arguments, [](const PointwiseDetails& details, const At&, T a, T b) {
    return lengthyOf(details, a, b);
  });
}

CUDAWAY_WALKERS(basic, PointwiseDetails, basic)
CUDAWAY_WALKER(basic, Int64, PointwiseDetails, basic, Size)
CUDAWAY_WALKERS(smooth, PointwiseDetails, smooth)
CUDAWAY_STRIDED_WALKERS(lengthy, PointwiseDetails, lengthy)

} // namespace cudaway::libraries::dnn
