// The overloads that `cudaway cc` takes from Clang's header, as NVRTC has them: none is in `std`,
// and none takes an integer in place of a real number.
#pragma once

#define CUDAWAY_UNARY(name)                                                                        \
  CUDAWAY_DEVICE float name(float x) {                                                             \
    return name##f(x);                                                                             \
  }
#define CUDAWAY_BINARY(name, Second)                                                               \
  CUDAWAY_DEVICE float name(float x, Second y) {                                                   \
    return name##f(x, y);                                                                          \
  }
CUDAWAY_UNARY(acos)
CUDAWAY_UNARY(asin)
CUDAWAY_UNARY(atan)
CUDAWAY_UNARY(ceil)
CUDAWAY_UNARY(cos)
CUDAWAY_UNARY(cosh)
CUDAWAY_UNARY(exp)
CUDAWAY_UNARY(fabs)
CUDAWAY_UNARY(floor)
CUDAWAY_UNARY(log)
CUDAWAY_UNARY(log10)
CUDAWAY_UNARY(sin)
CUDAWAY_UNARY(sinh)
CUDAWAY_UNARY(sqrt)
CUDAWAY_UNARY(tan)
CUDAWAY_UNARY(tanh)
CUDAWAY_BINARY(atan2, float)
CUDAWAY_BINARY(fmod, float)
CUDAWAY_BINARY(frexp, int*)
CUDAWAY_BINARY(ldexp, int)
CUDAWAY_BINARY(modf, float*)
CUDAWAY_BINARY(pow, float)
#undef CUDAWAY_BINARY
#undef CUDAWAY_UNARY

CUDAWAY_DEVICE float pow(float x, int exponent) {
  return __cudaway::wholePower(x, exponent);
}
CUDAWAY_DEVICE double pow(double x, int exponent) {
  return pow(x, double(exponent));
}
CUDAWAY_DEVICE double copysign(float x, double sign) {
  return copysign(double(x), sign);
}
CUDAWAY_DEVICE double copysign(double x, float sign) {
  return copysign(x, double(sign));
}
CUDAWAY_DEVICE int __signbit(double x) {
  return __builtin_signbit(x);
}
CUDAWAY_DEVICE long abs(long x) {
  return labs(x);
}
CUDAWAY_DEVICE long long abs(long long x) {
  return llabs(x);
}

#define CUDAWAY_QUESTION(name, Real)                                                               \
  CUDAWAY_DEVICE bool name(Real x) {                                                               \
    return __builtin_##name(x);                                                                    \
  }
#define CUDAWAY_OF_REAL(Real)                                                                      \
  CUDAWAY_QUESTION(isfinite, Real)                                                                 \
  CUDAWAY_QUESTION(isinf, Real)                                                                    \
  CUDAWAY_QUESTION(isnan, Real)                                                                    \
  CUDAWAY_QUESTION(signbit, Real)                                                                  \
  CUDAWAY_DEVICE Real abs(Real x) {                                                                \
    return fabs(x);                                                                                \
  }
CUDAWAY_OF_REAL(float)
CUDAWAY_OF_REAL(double)
#undef CUDAWAY_OF_REAL
#undef CUDAWAY_QUESTION
