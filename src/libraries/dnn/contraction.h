// The implicit GEMM that our kernels compute for every pass of a convolution:
//
//   result(row, column) = tail(the sum over the depth of source(row, depth) weights(depth, column))
//
// No matrix is ever formed. Each of the three indices counts through several axes of the tensors,
// as the digits of a number do, and each digit has a step in every operand. A digit may also move a
// position in space, and the source reads as zero where that lies in the padding.
//
// Kernels include this file too.
#pragma once

#include "libraries/blas/tiles.h"
#include "libraries/common/matrix.h"
#include "libraries/dnn/convolution_problem.h"

namespace cudaway::libraries::dnn {

/// In elements.
struct Offsets {
  Size source = 0;
  Size weights = 0;
  Size result = 0;
  Size residual = 0;
  Size bias = 0;
};

struct Digit {
  Size extent = 1;
  Offsets steps = {};
  int moves[maxSpatialRank] = {};
  /// They divide by the extent, as in Granlund and Montgomery's "Division by invariant integers
  /// using multiplication".
  int shift = 0;
  std::uint64_t multiplier = 0;
};

constexpr int maxDigits = 5;

struct Index {
  Digit digits[maxDigits] = {}; ///< The fastest comes first.

  [[nodiscard]] constexpr Size count() const {
    Size count = 1;
    for (const Digit& digit : digits)
      count *= digit.extent;
    return count;
  }
};

struct Operand {
  void* data = nullptr;
  Type type = Type::Float;
};

struct Contraction {
  Operand source;
  Operand weights; ///< Of the source's type. Without data, each is 1.
  Operand result;
  Operand residual; ///< Read unless beta is zero.
  Operand bias;     ///< It may have no data.
  Index rows;
  /// The last digit counts groups. Where there are weights, no other has a step in the source.
  Index columns;
  Index depth;
  /// The source is read where origin plus the moves lies from 0 to below the bound on each axis.
  int origin[maxSpatialRank] = {};
  unsigned bounds[maxSpatialRank] = {1, 1, 1};
  Blend blend;
  Rectifier rectifier;

  [[nodiscard]] constexpr Digit& groups() { return columns.digits[maxDigits - 1]; }
  [[nodiscard]] constexpr const Digit& groups() const { return columns.digits[maxDigits - 1]; }
};

/// The order in which a block's threads read an operand.
enum class Reading : std::uint8_t {
  Across, ///< Neighbouring threads take neighbouring rows, or columns.
  Along,  ///< They follow the depth.
  Packed, ///< They follow the depth, where each four are one aligned pack.
};

/// A contraction as its kernels get it. The grid's second axis counts parts of the depth.
struct ContractionLaunch {
  Contraction contraction;
  Size rows = 0;
  Size columns = 0; ///< Of one group for the tiled kernels, and of all for the direct one.
  Size depth = 0;
  Size span = 0;     ///< The depth of one part.
  Size partStep = 0; ///< From one part's result to the next.
  unsigned rowBlocks = 0;
  unsigned columnBlocks = 0;
  int columnLanes = 1; ///< Of the direct kernel.
  Reading sourceReading = Reading::Across;
  Reading weightsReading = Reading::Across;
  bool storesAlongColumns = false;
};

/// Writes out a block of the source, or of the weights transposed. Its batch counts groups.
struct Gathering {
  Contraction contraction;
  bool isSource;
  Size firstLine;
  Size firstTerm;
  Size firstGroup;
  Matrix block;
};

constexpr unsigned contractionThreads = blas::tileThreads;
inline constexpr blas::Tile squareTile{"contractSquareTiles", 128, 128, 8};
inline constexpr blas::Tile tallTile{"contractTallTiles", 128, 64, 16};
inline constexpr blas::Tile littleTile{"contractLittleTiles", 64, 64, 16};
/// How many columns a thread of the direct kernel takes.
constexpr int directColumns = 8;
constexpr int mostColumnLanes = 8;

} // namespace cudaway::libraries::dnn
