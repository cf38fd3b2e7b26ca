// On the CPU, it is faster to write out a contraction's matrices, a block at a time, than to
// multiply them in a kernel.
#include "libraries/blas/blas.h"
#include "libraries/dnn/contract.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

constexpr Size longestSide = 1024;
/// Of each of the two blocks.
constexpr Size mostNumbers = 2 << 20;

} // namespace

void contractByBlas(Stream& stream, const Contraction& contraction, const Operand& sums) {
  const Size groups = contraction.groups().extent;
  const Size rows = contraction.rows.count();
  const Size columns = contraction.columns.count() / groups;
  const Size depth = contraction.depth.count();
  const auto evenly = [](Size count, Size most) { return divideUp(count, divideUp(count, most)); };
  const Size span = evenly(depth, longestSide);
  const Size width = evenly(columns, longestSide);
  const Size height = evenly(rows, mostNumbers / span);
  const Size batches =
      std::min({groups, longestSide, mostNumbers / (span * std::max(height, width))});
  const auto room = [&](Size lines) {
    return ScratchMatrix(stream, Matrix::columnMajor(nullptr, sums.type, lines, span, lines),
                         sums.type, batches);
  };
  const ScratchMatrix source = room(height);
  const ScratchMatrix weights = room(width);

  for (Size group = 0; group < groups; group += batches) {
    const Size count = std::min(batches, groups - group);
    Matrix result = Matrix::columnMajor(sums.data, sums.type, rows, columns, rows);
    result.batchStep = rows * columns;
    result.offset = group * result.batchStep;
    for (Size term = 0; term < depth; term += span) {
      const auto gather = [&](const ScratchMatrix& target, Size line, Size lines) {
        const Matrix block = target.view.block(0, 0, std::min(target.view.rows.count, lines - line),
                                               std::min(span, depth - term));
        launch(stream, {"dnn_contract_gather", "gather", sums.type},
               {gridOf(divideUp(block.rows.count, contractionThreads),
                       divideUp(block.columns.count, contractionThreads), count),
                {contractionThreads, 1, 1}},
               Gathering{contraction, &target == &source, line, term, group, block});
        return block;
      };
      for (Size column = 0; column < columns; column += width) {
        const Matrix b = gather(weights, column, columns).transposed();
        for (Size row = 0; row < rows; row += height) {
          const Matrix a = gather(source, row, rows);
          blas::multiply(stream, {one, a, b, term == 0 ? zero : one,
                                  result.block(row, column, a.rows.count, b.columns.count), count});
        }
      }
    }
  }
}

} // namespace cudaway::libraries::dnn
