// The arithmetic that some hardware does better than portable code. A back end overrides one of
// these by giving its declaration a body before `flatten`. Enumerations and flags are i32
// constants at every call, so a body may branch on them at no cost.
#pragma once

namespace cudaway::builtins {

enum class Rounding : unsigned { Nearest, Zero, Down, Up, NearestAway };

/// The formats that a float narrows to. Those of 8 bits or fewer saturate.
enum class Format : unsigned { F32, TF32, F16, BF16, E4M3, E5M2, E3M2, E2M3, E2M1 };

extern "C" {

// `rounding` is `Zero`, `Down` or `Up`: the nearest result is plain IR.
float cudaway_add_f32(float a, float b, Rounding rounding);
float cudaway_mul_f32(float a, float b, Rounding rounding);
float cudaway_fma_f32(float a, float b, float c, Rounding rounding);
float cudaway_div_f32(float a, float b, Rounding rounding);
float cudaway_sqrt_f32(float a, Rounding rounding);
double cudaway_add_f64(double a, double b, Rounding rounding);
double cudaway_mul_f64(double a, double b, Rounding rounding);
double cudaway_fma_f64(double a, double b, double c, Rounding rounding);
double cudaway_div_f64(double a, double b, Rounding rounding);
double cudaway_sqrt_f64(double a, Rounding rounding);
float cudaway_integer_to_f32(unsigned long long magnitude, unsigned isNegative, Rounding rounding);
double cudaway_integer_to_f64(unsigned long long magnitude, unsigned isNegative, Rounding rounding);

/// The bits of `a` in `format`, from the lowest on.
unsigned cudaway_narrow_f32(float a, Format format, Rounding rounding);
unsigned cudaway_narrow_f64(double a, Format format, Rounding rounding);
/// Rounds toward zero, after adding `random` 65536ths of the last place to the magnitude.
unsigned cudaway_narrow_randomly(float a, Format format, unsigned random);

/// On the bits of 16-bit floats, with one rounding to the nearest.
unsigned cudaway_fma_f16(unsigned a, unsigned b, unsigned c);
unsigned cudaway_fma_bf16(unsigned a, unsigned b, unsigned c);

// As exact as the manual asks of `.approx`, and right on subnormals.
float cudaway_rcp_approx_f32(float a);
float cudaway_div_approx_f32(float a, float b);
float cudaway_sqrt_approx_f32(float a);
float cudaway_rsqrt_approx_f32(float a);
float cudaway_sin_approx_f32(float a);
float cudaway_cos_approx_f32(float a);
float cudaway_ex2_approx_f32(float a);
float cudaway_lg2_approx_f32(float a);
float cudaway_tanh_approx_f32(float a);
double cudaway_rcp_approx_f64(double a);
double cudaway_rsqrt_approx_f64(double a);

/// `c` plus the products of the four bytes of `a` and `b`.
unsigned cudaway_dp4a(unsigned a, unsigned b, unsigned c, unsigned isASigned, unsigned isBSigned);
/// Each byte of `places`, from 0 to 7, picks a byte of `a` and then `b`.
unsigned cudaway_pick_bytes(unsigned a, unsigned b, unsigned places);
}

} // namespace cudaway::builtins
