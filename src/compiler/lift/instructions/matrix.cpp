// mma, and the instructions that bring matrices into its layout (fragment.h).
#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/fragment.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

/// Lane `4 * row + pair` holds two 16-bit elements of an 8 by 8 matrix.
struct Seat {
  explicit Seat(Operation& op)
      : row(op.invoke(Intrinsic::Lane) >> 2), pair(op.invoke(Intrinsic::Lane) & 3) {}

  Term row;
  Term pair;
};

void requireWholeWarp(Operation& op) {
  op.require("sync");
  op.require("aligned");
}

Term halfAt(Term packed, Term index) {
  return (packed >> (index * 16).resize(packed.bits())).resize(16);
}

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

void mma(Operation& op) {
  const bool isSparse = op.has("sp sp::ordered_metadata");
  requireWholeWarp(op);
  const Shape shape = takeShape(op, "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 "
                                    "m16n8k32 m16n8k64 m16n8k128 m16n8k256");
  const bool isAByRows = op.require("row col") == "row";
  const bool isBByColumns = op.require("row col") == "col";
  const Element d{op.require(sumTypes)};
  const Element a{op.require(factorTypes)};
  const Element b{op.require(factorTypes)};
  const Element c{op.require(sumTypes)};
  const Product product(op, a, b, c, d);
  if (shape.m == 8 && shape.k == 4 && a.name == "f16" && !isSparse)
    return quadPairProduct(op, product, isAByRows, isBByColumns);
  if (!isAByRows || !isBByColumns || shape.k % (lanesPerGroup * a.perRegister()) != 0)
    fail(Status::InvalidPtx, "there is no matrix product of this shape, layout and type");
  const Terms ofA = isSparse ? readSparse(op, shape, a)
                             : readFragment(op, 1, a, shape.m * shape.k / abi::warpSize);
  op.writeVector(0, product.compute(shape, ofA,
                                    readFragment(op, 2, b, shape.n * shape.k / abi::warpSize),
                                    readFragment(op, 3, c, shape.m * shape.n / abi::warpSize)));
}

Term transposed(Operation& op, Term matrix) {
  const Seat seat(op);
  const auto element = [&](Term row) {
    return halfAt(readLane(op, matrix, row * lanesPerGroup + (seat.row >> 1)), seat.row & 1);
  };
  return join({element(seat.pair * 2), element(seat.pair * 2 + 1)});
}

void ldmatrix(Operation& op) {
  requireWholeWarp(op);
  op.require("m8n8");
  op.type("b16");
  const unsigned count = op.require("x1 x2 x4")[1] - '0';
  const bool transposes = op.has("trans");
  Place own = op.readAddress(1, op.has(sharedSpaces) ? SharedSpace : GenericSpace);
  // Even a generic address must lead to shared memory.
  if (own.space() == GenericSpace)
    own = {SharedSpace, own.address() - op.invoke(Intrinsic::SharedWindow)};
  const Seat seat(op);
  Terms registers;
  for (unsigned matrix = 0; matrix < count; ++matrix) {
    const Place row(own.space(), readLane(op, own.address(), seat.row + matrix * laneGroups));
    const Term pair = (row + seat.pair * 4).load(op.builder().getInt32Ty());
    registers.push_back(transposes ? transposed(op, pair) : pair);
  }
  op.writeVector(0, registers);
}

void movmatrix(Operation& op) {
  requireWholeWarp(op);
  op.require("m8n8");
  op.require("trans");
  op.type("b16");
  op.result(transposed(op, op.read(1, Type::B32)));
}

void warpMatrix(Operation& op) {
  op.require("sync");
  op.has("aligned"); // Implied before PTX 6.3.
  wmma(op);
}

} // namespace

Rows matrixRows() {
  return {{"mma", mma}, {"ldmatrix", ldmatrix}, {"movmatrix", movmatrix}, {"wmma", warpMatrix}};
}

} // namespace cudaway::compiler
