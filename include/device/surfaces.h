// Reading and writing surfaces. `x` is in bytes.
#pragma once

#include "../cuda_runtime_api.h"

enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero = 0,
  cudaBoundaryModeClamp = 1,
  cudaBoundaryModeTrap = 2,
};

// %0 to %3 are the value's words, %4 is the surface, and %5 to %8 are the layer, x, y and z.
#define CUDAWAY_ACCESS(text)                                                                       \
  asm volatile(text ";"                                                                            \
               : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])                    \
               : "l"(surface), "r"(layer), "r"(x), "r"(y), "r"(z)                                  \
               : "memory")
#define CUDAWAY_OF_FORM(form, value, point)                                                        \
  if (isWrite)                                                                                     \
    CUDAWAY_ACCESS("sust.b." form " [%4, {" point "}], {" value "}");                              \
  else                                                                                             \
    CUDAWAY_ACCESS("suld.b." form " {" value "}, [%4, {" point "}]");
#define CUDAWAY_OF_SIZE(bytes, form, value, point)                                                 \
  if (sizeof(T) == (bytes) && mode == cudaBoundaryModeZero) {                                      \
    CUDAWAY_OF_FORM(form ".zero", value, point)                                                    \
  } else if (sizeof(T) == (bytes) && mode == cudaBoundaryModeClamp) {                              \
    CUDAWAY_OF_FORM(form ".clamp", value, point)                                                   \
  } else if (sizeof(T) == (bytes)) {                                                               \
    CUDAWAY_OF_FORM(form ".trap", value, point)                                                    \
  }
#define CUDAWAY_GEOMETRY(name, geometry, point)                                                    \
  template <bool isWrite, class T>                                                                 \
  CUDAWAY_DEVICE T name(T value, cudaSurfaceObject_t surface, cudaSurfaceBoundaryMode mode,        \
                        int layer, int x, int y = 0, int z = 0) {                                  \
    static_assert(16 % sizeof(T) == 0, "a surface's values have 1, 2, 4, 8 or 16 bytes");          \
    unsigned words[4] = {};                                                                        \
    __builtin_memcpy(words, &value, sizeof value);                                                 \
    CUDAWAY_OF_SIZE(1, geometry ".b8", "%0", point)                                                \
    CUDAWAY_OF_SIZE(2, geometry ".b16", "%0", point)                                               \
    CUDAWAY_OF_SIZE(4, geometry ".b32", "%0", point)                                               \
    CUDAWAY_OF_SIZE(8, geometry ".v2.b32", "%0, %1", point)                                        \
    CUDAWAY_OF_SIZE(16, geometry ".v4.b32", "%0, %1, %2, %3", point)                               \
    __builtin_memcpy(&value, words, sizeof value);                                                 \
    return value;                                                                                  \
  }

namespace __cudaway {
CUDAWAY_GEOMETRY(accessRow, "1d", "%6")
CUDAWAY_GEOMETRY(accessImage, "2d", "%6, %7")
CUDAWAY_GEOMETRY(accessVolume, "3d", "%6, %7, %8, %8")
CUDAWAY_GEOMETRY(accessRows, "a1d", "%5, %6")
CUDAWAY_GEOMETRY(accessImages, "a2d", "%5, %6, %7, %7")
} // namespace __cudaway

#define CUDAWAY_PARAMETERS(...)                                                                    \
  cudaSurfaceObject_t surface, __VA_ARGS__, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define CUDAWAY_SURFACE(name, parameters, access, ...)                                             \
  template <class T>                                                                               \
  CUDAWAY_DEVICE T name##read(CUDAWAY_PARAMETERS parameters) {                                     \
    return __cudaway::access<false>(T(), surface, mode, __VA_ARGS__);                              \
  }                                                                                                \
  template <class T>                                                                               \
  CUDAWAY_DEVICE void name##read(T* value, CUDAWAY_PARAMETERS parameters) {                        \
    *value = __cudaway::access<false>(T(), surface, mode, __VA_ARGS__);                            \
  }                                                                                                \
  template <class T>                                                                               \
  CUDAWAY_DEVICE void name##write(T value, CUDAWAY_PARAMETERS parameters) {                        \
    __cudaway::access<true>(value, surface, mode, __VA_ARGS__);                                    \
  }

CUDAWAY_SURFACE(surf1D, (int x), accessRow, 0, x)
CUDAWAY_SURFACE(surf2D, (int x, int y), accessImage, 0, x, y)
CUDAWAY_SURFACE(surf3D, (int x, int y, int z), accessVolume, 0, x, y, z)
CUDAWAY_SURFACE(surf1DLayered, (int x, int layer), accessRows, layer, x)
CUDAWAY_SURFACE(surf2DLayered, (int x, int y, int layer), accessImages, layer, x, y)
CUDAWAY_SURFACE(surfCubemap, (int x, int y, int face), accessImages, face, x, y)
CUDAWAY_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), accessImages, layerFace, x, y)

#undef CUDAWAY_SURFACE
#undef CUDAWAY_PARAMETERS
#undef CUDAWAY_GEOMETRY
#undef CUDAWAY_OF_SIZE
#undef CUDAWAY_OF_FORM
#undef CUDAWAY_ACCESS
