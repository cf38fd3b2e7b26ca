// mma, in the layout of fragment.h.
#include "compiler/lift/instructions/block_scale.h"
#include "compiler/lift/instructions/fragment.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

Terms readFragment(Operation& op, std::size_t index, Element element, unsigned elementsPerLane) {
  return op.readVector(index, element.registerType(), elementsPerLane / element.perRegister());
}

/// The m8n8k4 of f16 is four products, each among lanes 4n to 4n + 3 and the four 16 higher.
void quadPairProduct(Operation& op, const Product& product, bool isAByRows, bool isBByColumns) {
  const Term lane = op.invoke(Intrinsic::Lane);
  // A lane holds a whole line of 4 along k, or else 4 lines' elements at its own k.
  const auto gather = [&](std::size_t operand, bool holdsLines, Term line) {
    const Term own = join(readFragment(op, operand, product.a, 4));
    const Term first = (lane & 12) | (line & 4) << 2;
    if (holdsLines)
      return Product::prepare(readLane(op, own, first | (line & 3)), product.a);
    Terms halves;
    for (unsigned k = 0; k < 4; ++k)
      halves.push_back(halfAt(readLane(op, own, first | k), line & 3));
    return Product::prepare(halves, product.a);
  };
  const bool isHalf = product.d.name == "f16";
  if (isHalf && product.c.name != "f16")
    fail(Status::InvalidPtx, "D must be f32 where C is");
  const Terms ofC = readFragment(op, 3, product.c, 8);
  Terms sums = Product::prepare(ofC, product.c);
  for (unsigned index = 0; index < sums.size(); ++index) {
    const Term row = (isHalf ? lane & 3 : (lane & 1) | (index & 2)) | (lane & 16) >> 2;
    const Term column = isHalf ? op.word(index) : (lane & 2) | (index & 5);
    if (product.c.name != product.d.name) {
      // In f16, one lane holds the whole row.
      const Term four = join(llvm::ArrayRef(ofC).slice(index < 4 ? 0 : 2, 2));
      sums[index] =
          widen(halfAt(readLane(op, four, (lane & ~3) | (row & 3)), column & 3), Type::F16);
    }
    sums[index] =
        product.dot(gather(1, isAByRows, row), gather(2, isBByColumns, column), sums[index]);
  }
  op.writeVector(0, product.pack(sums));
}

/// The dense A that `mma.sp` stands for. A register of the sparse one holds half of the units in 64
/// bits of a row, and two bits of metadata for each give its place among four.
Terms readSparse(Operation& op, Shape shape, Element element) {
  constexpr unsigned rowBlocks = 2;
  const unsigned steps = shape.k / (2 * lanesPerGroup * element.perRegister());
  if (shape.m != rowBlocks * laneGroups || steps == 0 || steps > 2 || element.name == "f64" ||
      element.name == "b1")
    fail(Status::InvalidPtx, "there is no sparse matrix product of this shape and type");
  const Terms kept = op.readVector(1, Type::B32, rowBlocks * steps);
  const unsigned unitBits = element.bits() >= 16 ? 16 : 8;
  const unsigned units = 32 / unitBits;
  // Each step has a word of metadata for both blocks of rows, or one for each if units are bytes.
  const unsigned wordsPerStep = units / 2;
  const Term lane = op.invoke(Intrinsic::Lane);
  const Term group = lane & ~3;
  const Term metadata = op.read(4, Type::B32);
  const Term firstWord = op.read(5, Type::B32) * (steps * wordsPerStep);

  Terms dense;
  for (unsigned step = 0; step < 2 * steps; ++step) {
    const Term member = (lane & 3) >> 1 | step % 2 * 2;
    for (unsigned block = 0; block < rowBlocks; ++block) {
      const Term word = firstWord + (step / 2 * wordsPerStep + block % wordsPerStep);
      const Term places = readLane(op, metadata, group | (word & 3)) >>
                          (member * (2 * units) + (wordsPerStep == 1 ? 16 * block : 0));
      const Term values = readLane(op, kept[step / 2 * rowBlocks + block], group | member);
      Term spread = op.word(0).resize(64);
      for (const auto [index, unit] : llvm::enumerate(split(values, unitBits))) {
        const Term place = (places >> 2 * index & 3) + index / 2 * 4;
        spread = spread | unit.resize(64) << (place * unitBits).resize(64);
      }
      dense.push_back((spread >> ((lane & 1) * 32).resize(64)).resize(32));
    }
  }
  return dense;
}

Element takeFactor(Operation& op, std::string_view kind) {
  if (kind.starts_with("kind::mxf4"))
    return {op.require("e2m1"), true};
  return {op.require(kind.empty() ? factorTypes : "e4m3 e5m2 e3m2 e2m3 e2m1")};
}

void mma(Operation& op) {
  const bool isSparse = op.has("sp sp::ordered_metadata");
  requireWholeWarp(op);
  const Shape shape = takeShape(op, "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 "
                                    "m16n8k32 m16n8k64 m16n8k128 m16n8k256");
  const bool isAByRows = op.require("row col") == "row";
  const bool isBByColumns = op.require("row col") == "col";
  const Element d{op.require(sumTypes)};
  const std::string_view kind = op.choose("kind::f8f6f4 kind::mxf8f6f4 kind::mxf4 kind::mxf4nvf4");
  const Element a = takeFactor(op, kind);
  const Element b = takeFactor(op, kind);
  const Element c{op.require(sumTypes)};
  const Product product(op, a, b, c, d);
  if (shape.m == 8 && shape.k == 4 && a.name == "f16" && !isSparse)
    return quadPairProduct(op, product, isAByRows, isBByColumns);
  if (!isAByRows || !isBByColumns || shape.k % (lanesPerGroup * a.perRegister()) != 0)
    fail(Status::InvalidPtx, "there is no matrix product of this shape, layout and type");
  const Terms ofA = isSparse ? readSparse(op, shape, a)
                             : readFragment(op, 1, a, shape.m * shape.k / abi::warpSize);
  const Terms ofB = readFragment(op, 2, b, shape.n * shape.k / abi::warpSize);
  const Terms ofC = readFragment(op, 3, c, shape.m * shape.n / abi::warpSize);
  if (kind.starts_with("kind::mx"))
    op.writeVector(0,
                   BlockScales(op, shape, kind, isSparse ? 6 : 4).multiply(product, ofA, ofB, ofC));
  else
    op.writeVector(0, product.compute(shape, ofA, ofB, ofC));
}

void warpMatrix(Operation& op) {
  op.require("sync");
  op.has("aligned"); // Implied before PTX 6.3.
  wmma(op);
}

} // namespace

Rows matrixRows() {
  return {{"mma", mma}, {"wmma", warpMatrix}};
}

} // namespace cudaway::compiler
