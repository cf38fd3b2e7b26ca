// Puts a contraction's digits in the order of memory, chooses its kernel, and splits a long sum.
#include "libraries/dnn/contract.h"

#include <algorithm>
#include <bit>

namespace cudaway::libraries::dnn {
namespace {

using Step = Size Offsets::*;
constexpr Step allSteps[] = {&Offsets::source, &Offsets::weights, &Offsets::result,
                             &Offsets::residual, &Offsets::bias};

/// With fewer sums in a row, a tile would be mostly empty.
constexpr Size leastTiledColumns = 5;
constexpr Size leastTiledDepth = 5;
/// A part of a sum is worth a block from this depth on.
constexpr Size leastSpan = 128;
/// A longer sum is split if there is room, since its rounding errors would grow.
constexpr Size accurateSpan = 1 << 14;
constexpr Size longestSpan = 1 << 30;
constexpr Size mostParts = 1 << 15;
constexpr Size mostPartialSums = 16 << 20;

/// Sorts the first `count` digits by their steps in one operand, and prepares all for division.
void arrange(Index& index, Step step, int count = maxDigits) {
  std::ranges::sort(std::span(index.digits, count), {}, [&](const Digit& digit) {
    return digit.extent == 1 ? INT64_MAX : std::abs(digit.steps.*step);
  });
  for (Digit& digit : index.digits) {
    const auto extent = static_cast<std::uint64_t>(std::max<Size>(digit.extent, 1));
    digit.shift = static_cast<int>(std::bit_width(extent - 1));
    const __uint128_t excess = (std::uint64_t{1} << digit.shift) - extent;
    digit.multiplier = static_cast<std::uint64_t>((excess << 64) / extent) + 1;
  }
}

/// The step from an index's first value to its second.
Size firstStep(const Index& index, Step step) {
  const auto* digit =
      std::ranges::find_if(index.digits, [](const Digit& digit) { return digit.extent > 1; });
  return digit == std::end(index.digits) ? INT64_MAX : std::abs(digit->steps.*step);
}

/// Whether each four terms are an aligned pack of `operand`, all in the padding or none.
bool hasPacks(const Contraction& contraction, const Operand& operand, Step step) {
  const auto isAligned = [&](const Digit& digit) {
    return digit.extent == 1 || digit.steps.*step % 4 == 0;
  };
  const auto moves = [&](const Digit& digit) {
    return step == &Offsets::source && std::ranges::count(digit.moves, 0) < maxSpatialRank;
  };
  std::span<const Digit> rest = contraction.depth.digits;
  Size run = 1;
  for (; !rest.empty() && run % 4 != 0 && rest[0].steps.*step == run && !moves(rest[0]);
       rest = rest.subspan(1))
    run *= rest[0].extent;
  return run % 4 == 0 && std::ranges::all_of(rest, isAligned) &&
         std::ranges::all_of(contraction.rows.digits, isAligned) &&
         std::ranges::all_of(contraction.columns.digits, isAligned) &&
         reinterpret_cast<std::uintptr_t>(operand.data) % (4 * bytesOf(operand.type)) == 0;
}

Reading readingOf(const Contraction& contraction, const Operand& operand, const Index& lines,
                  Step step) {
  if (hasPacks(contraction, operand, step))
    return Reading::Packed;
  return firstStep(contraction.depth, step) < firstStep(lines, step) / 4 ? Reading::Along
                                                                         : Reading::Across;
}

/// A kernel, and the blocks that cover the result once.
struct Choice {
  KernelName kernel;
  abi::Dimensions block;
  Size blocks;
  Size blocksToFill;   ///< For each multiprocessor.
  Size depthLanes = 1; ///< The threads that share a sum.
};

Size cover(ContractionLaunch& launch, Size rows, Size columns, Size groups = 1) {
  const Size down = divideUp(launch.rows, rows);
  const Size across = divideUp(launch.columns, columns);
  launch.rowBlocks = static_cast<unsigned>(down);
  launch.columnBlocks = static_cast<unsigned>(across);
  return down * across * groups;
}

/// The largest tile that the result fills, and of which the device gets enough.
const blas::Tile& tileFor(const ContractionLaunch& launch, const device::Properties& device) {
  const Contraction& contraction = launch.contraction;
  // The CPU keeps a thread's sums in memory.
  if (contraction.source.type == Type::Double ||
      device.target.architecture == abi::Architecture::Cpu)
    return littleTile;
  const auto covered = [&](const blas::Tile& tile) {
    return divideUp(launch.rows, tile.rows) * tile.rows * divideUp(launch.columns, tile.columns) *
           tile.columns;
  };
  const Size parts = divideUp(launch.depth, 4 * leastSpan);
  for (const blas::Tile* tile : {&squareTile, &tallTile}) {
    const Size tiles = covered(*tile) / tile->rows / tile->columns * contraction.groups().extent;
    if (4 * covered(*tile) <= 5 * covered(littleTile) && tiles * parts >= device.multiprocessors)
      return *tile;
  }
  return littleTile;
}

Choice chooseTiles(ContractionLaunch& launch, const device::Properties& device) {
  const Contraction& contraction = launch.contraction;
  const Size groups = contraction.groups().extent;
  launch.columns /= groups;
  launch.sourceReading =
      readingOf(contraction, contraction.source, contraction.rows, &Offsets::source);
  launch.weightsReading =
      readingOf(contraction, contraction.weights, contraction.columns, &Offsets::weights);
  const blas::Tile& tile = tileFor(launch, device);
  return {{"dnn_contract_tiles", tile.kernel, contraction.source.type},
          {contractionThreads, 1, 1},
          cover(launch, tile.rows, tile.columns, groups),
          2};
}

/// A warp's lanes lie along whatever is next to each other in the source.
Choice chooseDirect(ContractionLaunch& launch) {
  constexpr unsigned warp = 32;
  const Contraction& contraction = launch.contraction;
  const bool followsColumns =
      launch.columns >= mostColumnLanes && firstStep(contraction.columns, &Offsets::source) == 1;
  const unsigned columnLanes = followsColumns ? mostColumnLanes : 1;
  const unsigned depthLanes =
      launch.depth > launch.rows && launch.rows < contractionThreads ? warp / columnLanes : 1;
  launch.columnLanes = static_cast<int>(columnLanes);
  const Size rowsPerWarp = warp / (columnLanes * depthLanes);
  const Size blocks = divideUp(launch.rows, rowsPerWarp * contractionThreads / warp);
  const Size rows = divideUp(divideUp(launch.rows, blocks), rowsPerWarp) * rowsPerWarp;
  return {{"dnn_contract_directly", "contractDirectly", contraction.source.type},
          {columnLanes * depthLanes, static_cast<unsigned>(rows), 1},
          cover(launch, rows, Size{columnLanes} * directColumns),
          8,
          depthLanes};
}

Size spanFor(const ContractionLaunch& launch, const Choice& choice,
             const device::Properties& device) {
  const Size sums = launch.rows * launch.contraction.columns.count();
  const Size unit = leastSpan * choice.depthLanes;
  const Size wanted = std::max(device.multiprocessors * choice.blocksToFill / choice.blocks,
                               launch.depth / (accurateSpan * choice.depthLanes));
  const Size allowed = std::min({mostParts, mostPartialSums / sums, launch.depth / unit});
  const Size parts = std::max<Size>(std::min(wanted, allowed), 1);
  return std::clamp<Size>(divideUp(divideUp(launch.depth, parts), 16) * 16, 16, longestSpan);
}

/// Redirects `launch` to packed partial sums, and returns the contraction that adds them up.
Contraction divert(ContractionLaunch& launch, const Operand& sums, Size parts) {
  Contraction& first = launch.contraction;
  Contraction second{.source = sums,
                     .weights = {},
                     .result = std::exchange(first.result, sums),
                     .residual = first.residual,
                     .bias = std::exchange(first.bias, {}),
                     .rows = first.rows,
                     .columns = first.columns,
                     .depth = {},
                     .blend = std::exchange(first.blend, {}),
                     .rectifier = std::exchange(first.rectifier, {})};
  launch.partStep = 1;
  for (const bool isColumns : {launch.storesAlongColumns, !launch.storesAlongColumns})
    for (int index = 0; index < maxDigits; ++index) {
      Digit& written = (isColumns ? first.columns : first.rows).digits[index];
      Digit& read = (isColumns ? second.columns : second.rows).digits[index];
      written.steps.result = read.steps.source = launch.partStep;
      std::ranges::fill(read.moves, 0);
      launch.partStep *= written.extent;
    }
  second.depth.digits[0] = {parts, {.source = launch.partStep}};
  return second;
}

} // namespace

void contract(Stream& stream, Contraction contraction) {
  if (contraction.blend.alpha == 0)
    contraction.depth = {{{0}}};
  arrange(contraction.rows, &Offsets::result);
  arrange(contraction.columns, &Offsets::result, maxDigits - 1);
  arrange(contraction.depth, &Offsets::source);
  ContractionLaunch arguments{contraction, contraction.rows.count(), contraction.columns.count(),
                              contraction.depth.count()};
  if (arguments.rows == 0 || arguments.columns == 0)
    return;
  arguments.storesAlongColumns = firstStep(contraction.columns, &Offsets::result) <
                                 firstStep(contraction.rows, &Offsets::result);

  const device::Properties& device = propertiesOf(stream);
  const bool isTiled = contraction.weights.data != nullptr && arguments.depth >= leastTiledDepth &&
                       arguments.columns / contraction.groups().extent >= leastTiledColumns;
  const Type type = arithmeticOf(contraction.source.type);
  const Size resultBytes = arguments.rows * arguments.columns * bytesOf(type);
  if (isTiled && device.target.architecture == abi::Architecture::Cpu && !areKernelsForced()) {
    const Scratch sums(stream, resultBytes);
    contractByBlas(stream, contraction, {sums.data(), type});
    arguments.storesAlongColumns = false;
    return contract(stream, divert(arguments, {sums.data(), type}, 1));
  }

  const Choice choice = isTiled ? chooseTiles(arguments, device) : chooseDirect(arguments);
  arguments.span = spanFor(arguments, choice, device);
  const Size parts = std::max<Size>(divideUp(arguments.depth, arguments.span), 1);
  const Shape shape{gridOf(choice.blocks, parts), choice.block};
  if (parts == 1)
    return launch(stream, choice.kernel, shape, arguments);
  const Scratch sums(stream, parts * resultBytes);
  const Contraction total = divert(arguments, {sums.data(), type}, parts);
  launch(stream, choice.kernel, shape, arguments);
  contract(stream, total);
}

Operand operandOf(const Tensor& tensor, Size offset) {
  if (tensor.data == nullptr)
    return {nullptr, tensor.type};
  return {static_cast<char*>(tensor.data) + offset * bytesOf(tensor.type), tensor.type};
}

Contraction writing(const Tensor& result, const ConvolutionTail& tail) {
  Contraction contraction;
  contraction.result = operandOf(result);
  contraction.residual = operandOf(tail.residual);
  contraction.bias = operandOf(tail.bias);
  contraction.blend = tail.blend;
  contraction.rectifier = tail.rectifier;
  return contraction;
}

Digit resultDigit(const Tensor& result, const ConvolutionTail& tail, int axis) {
  return {result.extents[axis],
          {.result = result.strides[axis],
           .residual = tail.residual.strides[axis],
           .bias = axis == 1 ? tail.bias.strides[axis] : 0}};
}

std::pair<Digit, Digit> divided(const Digit& digit, Size parts) {
  Digit outer{parts, digit.steps};
  const Digit inner{digit.extent / parts, digit.steps};
  for (const Step step : allSteps)
    outer.steps.*step *= inner.extent;
  return {outer, inner};
}

} // namespace cudaway::libraries::dnn
