// The fast product of real matrices on a GPU: how its tiles are placed, read and stored.
#pragma once

#include "libraries/blas/problems.h"
#include "libraries/blas/tiles.h"
#include "libraries/common/tile_product.cuh"

namespace cudaway::libraries::blas {

struct TilePlace {
  Size row;
  Size column;
  Size batch;
};

/// Blocks sweep bands of eight tiles' height, so that those which run together share their inputs.
CUDAWAY_INLINE TilePlace placeOfTile(const Product& product, int rows, int columns) {
  constexpr unsigned bandHeight = 8;
  const unsigned down = divideUp(product.c.rows.count, rows);
  const unsigned across = divideUp(product.c.columns.count, columns);
  const unsigned tile = blockIdx.x % (down * across);
  const unsigned bandTop = tile / (bandHeight * across) * bandHeight;
  const unsigned height = min(bandHeight, down - bandTop), inBand = tile - bandTop * across;
  return {Size{bandTop + inBand % height} * rows, Size{inBand / height} * columns,
          blockIdx.x / (down * across)};
}

/// Brings `Rows` rows of a matrix to shared memory, `Depth` columns at a time. Each thread carries
/// one pack of four from each panel of 128 by 8.
template <class Stored, class T, int Rows, int Depth>
class Conveyor {
public:
  CUDAWAY_INLINE Conveyor(const Matrix& matrix, Size batch, Size firstRow)
      : isDownColumns_(matrix.rows.step == 1), columnStep_(matrix.columns.step) {
    const unsigned row = isDownColumns_ ? threadIdx.x % 32 * 4 : threadIdx.x / 2;
    const unsigned column = isDownColumns_ ? threadIdx.x / 32 : threadIdx.x % 2 * 4;
    place_ = column * pitch + row;
    columnsLeft_ = int(matrix.columns.count) - column;
    for (int panel = 0; panel < down; ++panel) {
      // Rows beyond the edge repeat the first, and their results are dropped.
      const Size own = firstRow + panel * 128 + row;
      next_[panel] = reinterpret_cast<const Stored*>(matrix.start(batch)) +
                     (own < matrix.rows.count ? own : 0) * matrix.rows.step + column * columnStep_;
    }
  }

  CUDAWAY_INLINE void fetch() {
#pragma unroll
    for (int slice = 0; slice < across; ++slice) {
      for (int panel = 0; panel < down; ++panel) {
        carried_[slice][panel] =
            columnsLeft_ > 0 ? read<Pack<Stored, 4>>(next_[panel]) : Pack<Stored, 4>{};
        next_[panel] += 8 * columnStep_;
      }
      columnsLeft_ -= 8;
    }
  }

  CUDAWAY_INLINE void deliver(Stage<T, Rows, Depth>& stage) const {
    const auto forPacks = [&](auto store) {
#pragma unroll
      for (int index = 0; index < across * down; ++index) {
        const auto& [items] = carried_[index / down][index % down];
        store(stage + place_ + index / down * 8 * pitch + index % down * 128,
              Four<T>{T(items[0]), T(items[1]), T(items[2]), T(items[3])});
      }
    };
    if (isDownColumns_)
      forPacks([](T* target, Four<T> four) {
        *wordsAt(target) = __builtin_bit_cast(typename Bits<4 * sizeof(T)>::Words, four);
      });
    else
      forPacks([](T* target, Four<T> four) {
        for (int item = 0; item < 4; ++item)
          target[item * pitch] = four[item];
      });
  }

private:
  static constexpr int pitch = stagePitch<Rows>;
  static constexpr int down = Rows / 128;
  static constexpr int across = Depth / 8;

  bool isDownColumns_;
  Size columnStep_;
  unsigned place_;
  int columnsLeft_;
  const Stored* next_[down];
  Pack<Stored, 4> carried_[across][down];
};

/// `place` is that of the thread's first sum.
template <class Stored, class Sums, class T>
CUDAWAY_INLINE void storeSums(const Sums& sums, const Product& product, TilePlace place, T alpha) {
  const Matrix& c = product.c;
  const T beta = product.beta.as<T>();
  auto* start = reinterpret_cast<Stored*>(c.start(place.batch)) + place.row;
#pragma unroll
  for (int own = 0; own < Sums::columnPacks * 4; ++own) {
    const Size column = place.column + own / 4 * 16 + own % 4;
#pragma unroll
    for (int pack = 0; pack < Sums::rowPacks; ++pack) {
      if (column >= c.columns.count || place.row + pack * 32 >= c.rows.count)
        continue;
      Stored* target = start + column * c.columns.step + pack * 32;
      auto four = beta == 0 ? Pack<Stored, 4>{} : read<Pack<Stored, 4>>(target);
      for (int item = 0; item < 4; ++item)
        four.items[item] =
            Stored(alpha * sums.values[own][pack * 4 + item] + beta * T(four.items[item]));
      write(target, 0, four);
    }
  }
}

template <class Stored, class T, int Rows, int Columns, int Depth>
CUDAWAY_INLINE void multiplyLargeTiles(const Product& product) {
  alignas(16) __shared__ Stage<T, Rows, Depth> aStages[2];
  alignas(16) __shared__ Stage<T, Columns, Depth> bStages[2];

  const TilePlace tile = placeOfTile(product, Rows, Columns);
  TileSums<T, Rows, Columns, Depth> sums;
  const T alpha = product.alpha.as<T>();
  Conveyor<Stored, T, Rows, Depth> a(product.a, tile.batch, tile.row);
  Conveyor<Stored, T, Columns, Depth> b(product.b.transposed(), tile.batch, tile.column);
  if (alpha != 0)
    sums.addProduct(a, aStages, b, bStages, int(product.depth()));

  const TilePlace own{tile.row + sums.row, tile.column + sums.column, tile.batch};
  if (std::is_same_v<Stored, T> || product.c.type == product.a.type)
    storeSums<Stored>(sums, product, own, alpha);
  else
    storeSums<T>(sums, product, own, alpha);
}

} // namespace cudaway::libraries::blas
