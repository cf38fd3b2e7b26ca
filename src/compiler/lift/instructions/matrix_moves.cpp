// The instructions that bring matrices into mma's layout (fragment.h), and out of it.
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

/// Matrices in shared memory. Lane n has the address of the nth of all their rows of 16 bytes.
class StoredMatrices {
public:
  StoredMatrices(Operation& op, std::size_t addressIndex)
      : op_(op), count_(op.require("x1 x2 x4")[1] - '0'),
        own_(op.readAddress(addressIndex, op.has(sharedSpaces) ? SharedSpace : GenericSpace)) {
    // Even a generic address must lead to shared memory.
    if (own_.space() == GenericSpace)
      own_ = {SharedSpace, own_.address() - op.invoke(Intrinsic::SharedWindow)};
  }

  [[nodiscard]] unsigned count() const { return count_; }
  [[nodiscard]] Place row(Term index) const {
    return {own_.space(), readLane(op_, own_.address(), index)};
  }

private:
  Operation& op_;
  unsigned count_;
  Place own_;
};

Term transposed(Operation& op, Term matrix) {
  const Seat seat(op);
  const auto element = [&](Term row) {
    return halfAt(readLane(op, matrix, row * lanesPerGroup + (seat.row >> 1)), seat.row & 1);
  };
  return join({element(seat.pair * 2), element(seat.pair * 2 + 1)});
}

Terms loadHalves(Operation& op, const StoredMatrices& matrices) {
  op.type("b16");
  const bool transposes = op.has("trans");
  const Seat seat(op);
  Terms registers;
  for (unsigned matrix = 0; matrix < matrices.count(); ++matrix) {
    const Place row = matrices.row(seat.row + matrix * laneGroups);
    const Term pair = (row + seat.pair * 4).load(op.builder().getInt32Ty());
    registers.push_back(transposes ? transposed(op, pair) : pair);
  }
  return registers;
}

/// A row has 16 elements of this many bits side by side, and then padding.
unsigned takeElementBits(Operation& op) {
  if (op.require("b8 b8x16") == "b8")
    return 8;
  return op.require("b6x16_p32 b4x16_p64")[1] - '0';
}

/// An element, in the low bits of a byte.
Term loadElement(Place row, Term column, unsigned bits) {
  const Term start = column * bits;
  const Place place = row + (start >> 3);
  llvm::Type* byte = column.builder().getInt8Ty();
  const Term bytes =
      8 % bits == 0 ? place.load(byte) : join({place.load(byte), (place + 1).load(byte)});
  return (bytes.resize(32) >> (start & 7) & llvm::maxUIntN(bits)).resize(8);
}

/// A register holds four neighbours of a row. A matrix of 16 rows is always transposed, and has a
/// register for each 8 of its new rows.
Terms loadBytes(Operation& op, const StoredMatrices& matrices, bool has16Rows) {
  if (has16Rows)
    op.require("trans");
  if (has16Rows && matrices.count() > 2)
    fail(Status::InvalidPtx, "a warp has the addresses of only 32 rows");
  const unsigned bits = takeElementBits(op);
  const Seat seat(op);
  Terms registers;
  for (unsigned index = 0; index < matrices.count() * (has16Rows ? 2 : 1); ++index) {
    Terms bytes;
    for (unsigned byte = 0; byte < 4; ++byte) {
      const Term along = seat.pair * 4 + byte;
      bytes.push_back(has16Rows
                          ? loadElement(matrices.row(along + index / 2 * 16),
                                        seat.row + index % 2 * laneGroups, bits)
                          : loadElement(matrices.row(seat.row + index * laneGroups), along, bits));
    }
    registers.push_back(join(bytes));
  }
  return registers;
}

void ldmatrix(Operation& op) {
  requireWholeWarp(op);
  const std::string_view shape = op.require("m8n8 m8n16 m16n16");
  const StoredMatrices matrices(op, 1);
  op.writeVector(0, shape == "m8n8" ? loadHalves(op, matrices)
                                    : loadBytes(op, matrices, shape == "m16n16"));
}

void stmatrix(Operation& op) {
  requireWholeWarp(op);
  const bool hasBytes = op.require("m8n8 m16n8") == "m16n8";
  op.type(hasBytes ? "b8" : "b16");
  const bool transposes = hasBytes ? !op.require("trans").empty() : op.has("trans");
  const StoredMatrices matrices(op, 0);
  const Seat seat(op);
  const Terms registers = op.readVector(1, Type::B32, matrices.count());
  for (const auto [matrix, value] : llvm::enumerate(registers)) {
    const auto row = [&](Term index) { return matrices.row(index + matrix * laneGroups); };
    if (!hasBytes) {
      (row(seat.row) + seat.pair * 4).store(transposes ? transposed(op, value) : value);
      continue;
    }
    // The bytes lie as the sums of an mma do: two neighbours in each 8 of 16 rows.
    for (const auto [index, byte] : llvm::enumerate(split(value, 8)))
      (row(seat.pair * 2 + index % 2) + (seat.row + index / 2 * laneGroups)).store(byte);
  }
}

void movmatrix(Operation& op) {
  requireWholeWarp(op);
  op.require("m8n8");
  op.require("trans");
  op.type("b16");
  op.result(transposed(op, op.read(1, Type::B32)));
}

} // namespace

Rows matrixMoveRows() {
  return {{"ldmatrix", ldmatrix}, {"stmatrix", stmatrix}, {"movmatrix", movmatrix}};
}

} // namespace cudaway::compiler
