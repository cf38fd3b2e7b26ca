// Reading textures. Each function returns its texel, or stores it through a first argument.
#pragma once

#include "../cuda_runtime_api.h"

namespace __cudaway {

/// A texel is a number, or a vector of them.
template <class T, bool = __is_arithmetic(T)>
struct Channel {
  enum : unsigned { bytes = sizeof(T) };
};
template <class T>
struct Channel<T, false> : Channel<decltype(T::x)> {};

/// `words` holds a float's bits, or an integer, for each channel.
template <class T>
CUDAWAY_DEVICE T texelOf(const unsigned (&words)[4]) {
  T texel;
  const unsigned bytes = Channel<T>::bytes;
  static_assert(bytes <= 4, "a texture's channels have at most 32 bits");
  for (unsigned channel = 0; channel < sizeof(T) / bytes; ++channel)
    __builtin_memcpy((char*)&texel + channel * bytes, &words[channel], bytes);
  return texel;
}

} // namespace __cudaway

#define CUDAWAY_LIST(...) __VA_ARGS__
// In `operands`, %4 is the texture, and the inputs follow.
#define CUDAWAY_TEXTURE(name, parameters, instruction, operands, ...)                              \
  template <class T>                                                                               \
  CUDAWAY_DEVICE void name(T* texel, cudaTextureObject_t texture, CUDAWAY_LIST parameters) {       \
    CUDAWAY_READ(instruction, operands, __VA_ARGS__);                                              \
    *texel = __cudaway::texelOf<T>(words);                                                         \
  }                                                                                                \
  template <class T>                                                                               \
  CUDAWAY_DEVICE T name(cudaTextureObject_t texture, CUDAWAY_LIST parameters) {                    \
    CUDAWAY_READ(instruction, operands, __VA_ARGS__);                                              \
    return __cudaway::texelOf<T>(words);                                                           \
  }
#define CUDAWAY_READ(instruction, operands, ...)                                                   \
  unsigned words[4];                                                                               \
  asm(instruction " {%0, %1, %2, %3}, " operands ";"                                               \
      : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                             \
      : "l"(texture), __VA_ARGS__)

// A geometry's plain form, and its form with a level, which comes first among the inputs.
#define CUDAWAY_SAMPLER(name, geometry, parameters, point, pointAfterLevel, ...)                   \
  CUDAWAY_TEXTURE(name, parameters, "tex." geometry ".v4.u32.f32", "[%4, {" point "}]",            \
                  __VA_ARGS__)                                                                     \
  CUDAWAY_TEXTURE(name##Lod, (CUDAWAY_LIST parameters, float level),                               \
                  "tex.level." geometry ".v4.u32.f32", "[%4, {" pointAfterLevel "}], %5",          \
                  "f"(level), __VA_ARGS__)

CUDAWAY_TEXTURE(tex1Dfetch, (int x), "tex.1d.v4.u32.s32", "[%4, {%5}]", "r"(x))
CUDAWAY_SAMPLER(tex1D, "1d", (float x), "%5", "%6", "f"(x))
CUDAWAY_SAMPLER(tex2D, "2d", (float x, float y), "%5, %6", "%6, %7", "f"(x), "f"(y))
CUDAWAY_SAMPLER(tex3D, "3d", (float x, float y, float z), "%5, %6, %7, %7", "%6, %7, %8, %8",
                "f"(x), "f"(y), "f"(z))
CUDAWAY_SAMPLER(tex1DLayered, "a1d", (float x, int layer), "%5, %6", "%6, %7", "r"(layer), "f"(x))
CUDAWAY_SAMPLER(tex2DLayered, "a2d", (float x, float y, int layer), "%5, %6, %7, %7",
                "%6, %7, %8, %8", "r"(layer), "f"(x), "f"(y))
CUDAWAY_SAMPLER(texCubemap, "cube", (float x, float y, float z), "%5, %6, %7, %7", "%6, %7, %8, %8",
                "f"(x), "f"(y), "f"(z))
CUDAWAY_SAMPLER(texCubemapLayered, "acube", (float x, float y, float z, int layer),
                "%5, %6, %7, %8", "%6, %7, %8, %9", "r"(layer), "f"(x), "f"(y), "f"(z))

CUDAWAY_TEXTURE(tex1DGrad, (float x, float across, float down), "tex.grad.1d.v4.u32.f32",
                "[%4, {%5}], {%6}, {%7}", "f"(x), "f"(across), "f"(down))
CUDAWAY_TEXTURE(tex2DGrad, (float x, float y, float2 across, float2 down), "tex.grad.2d.v4.u32.f32",
                "[%4, {%5, %6}], {%7, %8}, {%9, %10}", "f"(x), "f"(y), "f"(across.x), "f"(across.y),
                "f"(down.x), "f"(down.y))
CUDAWAY_TEXTURE(tex3DGrad, (float x, float y, float z, float4 across, float4 down),
                "tex.grad.3d.v4.u32.f32",
                "[%4, {%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13}", "f"(x), "f"(y),
                "f"(z), "f"(across.x), "f"(across.y), "f"(across.z), "f"(down.x), "f"(down.y),
                "f"(down.z))

#define CUDAWAY_GATHER(letter)                                                                     \
  {                                                                                                \
    CUDAWAY_READ("tld4." letter ".2d.v4.u32.f32", "[%4, {%5, %6}]", "f"(x), "f"(y));               \
    return __cudaway::texelOf<T>(words);                                                           \
  }

template <class T>
CUDAWAY_DEVICE T tex2Dgather(cudaTextureObject_t texture, float x, float y, int channel = 0) {
  if (channel == 1)
    CUDAWAY_GATHER("g")
  if (channel == 2)
    CUDAWAY_GATHER("b")
  if (channel == 3)
    CUDAWAY_GATHER("a")
  CUDAWAY_GATHER("r")
}

#undef CUDAWAY_GATHER
#undef CUDAWAY_SAMPLER
#undef CUDAWAY_READ
#undef CUDAWAY_TEXTURE
#undef CUDAWAY_LIST
