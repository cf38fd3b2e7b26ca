// The kinds of number that the libraries store and compute in. Kernels include this file too.
#pragma once

#include <cstdint>

namespace cudaway::libraries {

using Size = std::int64_t;

constexpr Size divideUp(Size count, Size unit) {
  return (count + unit - 1) / unit;
}

enum class Type : std::uint8_t {
  Float,
  Double,
  ComplexFloat,
  ComplexDouble,
  Half,
  Bfloat16,
  Int8,
  Int32,
  Int64,
  Uint8,
  Boolean, ///< A byte that holds 0 or 1.
};

constexpr Size bytesOf(Type type) {
  // A nibble for each type holds the logarithm, which spares a kernel a table in memory.
  return Size{1} << (0x3'2011'4332 >> 4 * static_cast<int>(type) & 15);
}

constexpr bool isComplex(Type type) {
  return type == Type::ComplexFloat || type == Type::ComplexDouble;
}

constexpr Type realOf(Type type) {
  return type == Type::ComplexFloat    ? Type::Float
         : type == Type::ComplexDouble ? Type::Double
                                       : type;
}

/// What a result of this type is computed in.
constexpr Type arithmeticOf(Type type) {
  return type == Type::Half || type == Type::Bfloat16 || type == Type::Int8 ? Type::Float : type;
}

/// Unlike std::complex, it has CUDA's alignment, and multiplies without a call.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;

  friend constexpr bool operator==(const Complex&, const Complex&) = default;
  friend constexpr Complex operator-(Complex a) { return {-a.real, -a.imaginary}; }
  friend constexpr Complex operator+(Complex a, Complex b) {
    return {a.real + b.real, a.imaginary + b.imaginary};
  }
  friend constexpr Complex operator-(Complex a, Complex b) {
    return {a.real - b.real, a.imaginary - b.imaginary};
  }
  friend constexpr Complex operator*(Real a, Complex b) { return {a * b.real, a * b.imaginary}; }
  friend constexpr Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  }
  /// The divisor is scaled first, so that no square overflows.
  friend constexpr Complex operator/(Complex a, Complex b) {
    const Real scale =
        (b.real < 0 ? -b.real : b.real) + (b.imaginary < 0 ? -b.imaginary : b.imaginary);
    const Complex unit{b.real / scale, -b.imaginary / scale};
    const Complex top = Complex{a.real / scale, a.imaginary / scale} * unit;
    return 1 / (unit.real * unit.real + unit.imaginary * unit.imaginary) * top;
  }
};

using ComplexFloat = Complex<float>;
using ComplexDouble = Complex<double>;

template <class T>
constexpr bool isComplexType = requires(T value) { value.imaginary; };

template <class T>
constexpr T conjugate(T value) {
  if constexpr (isComplexType<T>)
    value.imaginary = -value.imaginary;
  return value;
}

template <class T>
constexpr T narrowed(ComplexDouble value) {
  if constexpr (isComplexType<T>)
    return {static_cast<decltype(T::real)>(value.real),
            static_cast<decltype(T::real)>(value.imaginary)};
  else
    return static_cast<T>(value.real);
}

/// A number of any type, in the one that holds them all.
constexpr ComplexDouble widened(const void* number, Type type) {
  const auto real = [&]<class T>(T) {
    return ComplexDouble{static_cast<double>(*static_cast<const T*>(number)), 0};
  };
  switch (type) {
  case Type::Float:
    return real(float{});
  case Type::Double:
    return real(double{});
  case Type::ComplexFloat:
    return {static_cast<const float*>(number)[0], static_cast<const float*>(number)[1]};
  case Type::ComplexDouble:
    return {static_cast<const double*>(number)[0], static_cast<const double*>(number)[1]};
  case Type::Half:
    return real(_Float16{});
  case Type::Bfloat16:
    return {__builtin_bit_cast(float, unsigned{*static_cast<const std::uint16_t*>(number)} << 16),
            0};
  case Type::Int8:
    return real(std::int8_t{});
  case Type::Uint8:
  case Type::Boolean:
    return real(std::uint8_t{});
  case Type::Int32:
    return real(std::int32_t{});
  default:
    return real(std::int64_t{});
  }
}

/// A factor such as BLAS's alpha: a value, or a place that is read when the work runs.
struct Scalar {
  ComplexDouble value = {};
  const void* place = nullptr;
  Type type = Type::Float; ///< Of `place`.
  bool isConjugate = false;

  template <class T>
  [[nodiscard]] constexpr T as() const {
    const ComplexDouble number = place == nullptr ? value : widened(place, type);
    return narrowed<T>(isConjugate ? conjugate(number) : number);
  }
  [[nodiscard]] constexpr bool isKnownToBe(double number) const {
    return place == nullptr && value == ComplexDouble{number, 0};
  }
};

constexpr Scalar zero{};
constexpr Scalar one{{1, 0}};

} // namespace cudaway::libraries
