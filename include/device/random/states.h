#pragma once

#include "../../cuda_runtime.h"

/// Normal numbers come in pairs, and the second waits here for a call of its own kind.
struct cudawaySpareNormals {
  enum Kind : char { None, Normal, LogNormal } floatKind, doubleKind;
  float asFloat;
  double asDouble;
};

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  cudawaySpareNormals spare;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  cudawaySpareNormals spare;
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned taken; ///< Of the output's four words.
  cudawaySpareNormals spare;
} curandStatePhilox4_32_10_t;
