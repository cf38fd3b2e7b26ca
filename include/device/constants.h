// The numbers that the math functions need. NVRTC has no <math.h>, and leaves its names to
// programs.
#pragma once

namespace __cudaway {

constexpr float infinity = __builtin_inff();
constexpr float notANumber = __builtin_nanf("");
constexpr double pi = 3.14159265358979323846;
constexpr double twoOverPi = 0.63661977236758134308;
constexpr double twoOverRootOfPi = 1.12837916709551257390;
constexpr double lnTwo = 0.69314718055994530942;
constexpr double lnTen = 2.30258509299404568402;
constexpr double log2OfE = 1.4426950408889634074;
constexpr double rootOfTwo = 1.41421356237309504880;
constexpr double rootOfHalf = 0.70710678118654752440;

} // namespace __cudaway
