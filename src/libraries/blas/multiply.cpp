// Brings a product of any structure to those of full matrices, and chooses who computes them.
#include "libraries/blas/engine.h"
#include "libraries/common/per_device.h"

#include <algorithm>
#include <climits>

namespace cudaway::libraries::blas {
namespace {

/// A triangle of this order costs less to compute as a square than to split again.
constexpr Size largestWholeTriangle = 256;
/// A product of less depth is bound by memory, and gains nothing from being split.
constexpr Size leastSplitDepth = 16;

Engine* engineOf(const Stream& stream) {
  const auto open = [&]() -> std::unique_ptr<Engine> {
    const device::Properties& device = propertiesOf(stream);
    if (areKernelsForced())
      return nullptr;
    if (device.target.architecture == abi::Architecture::Cpu)
      return openOpenBlas(device);
    if (device.target.architecture == abi::Architecture::Amd)
      return openRocBlas(stream.context().device());
    return nullptr;
  };
  return perDevice(stream.context().device(), open).get();
}

/// Two smaller triangles, and the full block between them.
void multiplyIntoTriangle(Stream& stream, const Product& product) {
  const auto& [alpha, a, b, beta, c, batches] = product;
  const Size order = c.rows.count;
  if (order <= largestWholeTriangle) {
    const ScratchMatrix square(stream, c, product.arithmetic(), batches);
    multiply(stream, {alpha, a, b, zero, square.view, batches});
    add(stream, {one, square.view, beta, c, c, batches});
    return;
  }
  const auto part = [&](Size row, Size column, Size height, Size width) {
    multiply(stream, {alpha, a.block(row, 0, height, product.depth()),
                      b.block(0, column, product.depth(), width), beta,
                      c.block(row, column, height, width), batches});
  };
  const Size first = divideUp(order / 2, 128) * 128;
  const Size rest = order - first;
  part(0, 0, first, first);
  part(first, first, rest, rest);
  if (c.columns.reach == 0)
    part(first, 0, rest, first);
  else
    part(0, first, first, rest);
}

} // namespace

std::optional<BlasLayout> blasLayoutOf(const Matrix& matrix) {
  for (const bool isTransposed : {false, true}) {
    const Axis& inner = isTransposed ? matrix.columns : matrix.rows;
    const Axis& outer = isTransposed ? matrix.rows : matrix.columns;
    const Size leading = outer.count == 1 ? inner.count : outer.step;
    if ((inner.step == 1 || inner.count == 1) && leading >= inner.count &&
        std::max(leading, outer.count) <= INT_MAX)
      return BlasLayout{isTransposed, static_cast<int>(leading)};
  }
  return std::nullopt;
}

std::optional<BlasLayouts> blasLayoutsOf(const Product& product) {
  const auto a = blasLayoutOf(product.a);
  const auto b = blasLayoutOf(product.b);
  const auto c = blasLayoutOf(product.c);
  if (!a || !b || !c || c->isTransposed)
    return std::nullopt;
  return BlasLayouts{*a, *b, *c};
}

void multiply(Stream& stream, const Product& product) {
  const auto& [alpha, a, b, beta, c, batches] = product;
  if (c.isEmpty() || batches == 0)
    return;
  if (product.depth() == 0 || alpha.isKnownToBe(0))
    return scale(stream, beta, c, batches);
  if (c.isRowMajor())
    return multiply(stream, product.transposed());

  if (!b.isFull() && !b.isAllOnes) {
    const Copy full(stream, b, b.type, batches);
    return multiply(stream, {alpha, a, full.view, beta, c, batches});
  }
  if (!a.isFull() && c.columns.count > 1) {
    const Copy full(stream, a, a.type, batches);
    return multiply(stream, {alpha, full.view, b, beta, c, batches});
  }
  if (!c.isFull() && product.depth() >= leastSplitDepth)
    return multiplyIntoTriangle(stream, product);

  // An engine would take a dot product as one row, and add its terms one after another. A million
  // floats then lose three digits.
  const bool isDot = c.rows.count == 1 && c.columns.count == 1;
  if (a.isFull() && b.isFull() && c.isFull() && !isDot)
    if (Engine* engine = engineOf(stream); engine != nullptr && engine->multiply(stream, product))
      return;
  if (c.columns.count == 1 && product.arithmetic() != Type::Int32)
    multiplyVectorByKernels(stream, product);
  else
    multiplyByKernels(stream, product);
}

} // namespace cudaway::libraries::blas
