#include "compiler/lift/instructions/block_scale.h"

#include "compiler/lift/instructions/small_float.h"

namespace cudaway::compiler {
namespace {

constexpr unsigned rowBlocks = 2;
enum Selector : std::uint8_t { FirstByte, Thread };

unsigned takeBlockCount(Operation& op, std::string_view kind) {
  constexpr std::string_view sizes = "scale_vec::1X scale_vec::2X scale_vec::4X";
  const std::string_view size = kind == "kind::mxf4nvf4" ? op.require(sizes) : op.choose(sizes);
  if (size.empty())
    return kind == "kind::mxf4" ? 2 : 1;
  return size[size.size() - 2] - '0';
}

} // namespace

BlockScales::Source::Source(Operation& op, std::size_t index)
    : word(op.read(index, Type::B32)), selectors(op.readVector(index + 1, Type::U16, 2)) {
  for (Term& selector : selectors)
    selector = selector.resize(32) & 3;
}

BlockScales::BlockScales(Operation& op, Shape shape, std::string_view kind, std::size_t first)
    : op_(op), arePowers_(op.require("ue8m0 ue4m3") == "ue8m0"), blocks_(takeBlockCount(op, kind)),
      ofA_(op, first), ofB_(op, first + 2) {
  op.require("block_scale");
  if (shape.m != rowBlocks * laneGroups)
    fail(Status::InvalidPtx, "there is no scaled matrix product of this shape");
}

Terms BlockScales::scalesAt(const Source& source, Term lane) const {
  const Term word = readLane(op_, source.word, lane) >> source.selectors[FirstByte] * 8;
  Terms scales;
  for (unsigned block = 0; block < blocks_; ++block) {
    const Term byte = word.part(block, 8);
    scales.push_back(narrow(
        arePowers_ ? widenPower(byte) : SmallFloat::named("e4m3")->widen(byte & 0x7F), Type::F64));
  }
  return scales;
}

/// Two neighbouring lanes of a group have the scales of its two rows, and one those of its column.
Terms BlockScales::multiply(const Product& product, llvm::ArrayRef<Term> ofA,
                            llvm::ArrayRef<Term> ofB, llvm::ArrayRef<Term> ofC) const {
  const Term lane = op_.invoke(Intrinsic::Lane);
  llvm::SmallVector<std::pair<Terms, Terms>, 2> columns;
  for (const unsigned side : {0, 1}) {
    const Term group = (lane & 3) * 2 + side;
    columns.emplace_back(Product::prepare(gatherLine(op_, ofB, 0, 1, group), product.b),
                         scalesAt(ofB_, group * lanesPerGroup + ofB_.selectors[Thread]));
  }
  const Terms addends = Product::prepare(ofC, product.c);
  Terms sums;
  for (unsigned half = 0; half < rowBlocks; ++half) {
    const Terms row = Product::prepare(gatherLine(op_, ofA, half, rowBlocks, lane >> 2), product.a);
    const Terms rowScales = scalesAt(ofA_, (lane & ~3) | (ofA_.selectors[Thread] & 1) << 1 | half);
    const std::size_t length = row.size() / blocks_;
    for (const auto& [column, columnScales] : columns) {
      const Term addend = addends[sums.size()];
      // The product of two scales may be beyond a float.
      Term sum = narrow(addend, Type::F64);
      for (unsigned block = 0; block < blocks_; ++block) {
        const Term part =
            product.dot(llvm::ArrayRef(row).slice(block * length, length),
                        llvm::ArrayRef(column).slice(block * length, length), addend.like(0));
        sum = sum + narrow(part, Type::F64) * rowScales[block] * columnScales[block];
      }
      sums.push_back(narrow(sum, Type::F32));
    }
  }
  return product.pack(sums);
}

} // namespace cudaway::compiler
