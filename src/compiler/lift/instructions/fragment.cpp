#include "compiler/lift/instructions/fragment.h"

#include "compiler/ir/matrix_tile.h"
#include "compiler/lift/instructions/small_float.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudaway::compiler {
namespace {

Term decode(Term bits, Element element) {
  if (element.name == "tf32")
    return (bits & ~0x1FFF).asReal();
  // In a byte, a float of 4 bits lies in the middle.
  if (const SmallFloat* small = SmallFloat::named(element.name))
    return small->widen(small->bits() == 4 && !element.isDense ? bits >> 2 : bits);
  return element.isInteger() ? bits : widen(bits, *ptx::typeNamed(element.name));
}

Terms multiplyTile(const Product& product, const MatrixTile& tile, llvm::ArrayRef<Term> operands) {
  Operation& op = product.op;
  const Term lane = op.invoke(Intrinsic::Lane);
  const auto ofA = operands.take_front(tile.registersOfA());
  const auto ofB = operands.slice(ofA.size(), tile.steps);
  llvm::SmallVector<Terms, 2> columns;
  for (const unsigned side : {0, 1})
    columns.push_back(
        Product::prepare(gatherLine(op, ofB, 0, 1, (lane & 3) * 2 + side), product.b));
  const Term* addend = ofB.end();
  Terms sums;
  for (unsigned block = 0; block < tile.rowBlocks; ++block) {
    const Terms row =
        Product::prepare(gatherLine(op, ofA, block, tile.rowBlocks, lane >> 2), product.a);
    for (const Terms& column : columns)
      sums.push_back(product.dot(row, column, *addend++));
  }
  return sums;
}

void defineTile(const Product& product, const MatrixTile& tile, llvm::Function& function) {
  llvm::IRBuilderBase& builder = product.op.builder();
  const llvm::IRBuilderBase::InsertPointGuard guard(builder);
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", &function));
  Terms operands;
  for (llvm::Argument& argument : function.args())
    operands.emplace_back(builder, &argument);
  const auto sums =
      llvm::map_to_vector(multiplyTile(product, tile, operands), std::mem_fn(&Term::value));
  builder.CreateAggregateRet(sums.data(), sums.size());
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

Terms callTile(const Product& product, const MatrixTile& tile, llvm::ArrayRef<Term> operands) {
  llvm::IRBuilderBase& builder = product.op.builder();
  const llvm::SmallVector<llvm::Type*> fields(tile.sums(), operands.back().type());
  const Term result = callBuiltin(tile.functionName(),
                                  llvm::StructType::get(builder.getContext(), fields), operands);
  llvm::Function& function = *llvm::cast<llvm::CallInst>(result.value())->getCalledFunction();
  if (function.isDeclaration())
    defineTile(product, tile, function);
  Terms sums;
  for (unsigned index = 0; index < tile.sums(); ++index)
    sums.emplace_back(builder, builder.CreateExtractValue(result.value(), index));
  return sums;
}

} // namespace

unsigned Element::bits() const {
  if (name.starts_with('e'))
    return isDense ? 4 : 8;
  return std::stoi(std::string(name.substr(name.find_first_of("13468"))));
}

Shape takeShape(Operation& op, std::string_view choices) {
  llvm::StringRef text = op.require(choices);
  Shape shape;
  for (unsigned* size : {&shape.m, &shape.n, &shape.k}) {
    text = text.drop_front();
    text.consumeInteger(10, *size);
  }
  return shape;
}

void requireWholeWarp(Operation& op) {
  op.require("sync");
  op.require("aligned");
}

Term readLane(Operation& op, Term value, Term lane) {
  Terms words = split(value, 32);
  for (Term& word : words) {
    word = op.invoke(Intrinsic::Shuffle, {op.word(~0U), word, lane});
    auto* call = llvm::cast<llvm::CallInst>(word.value());
    call->addFnAttr(llvm::Attribute::get(call->getContext(), alignedShuffle));
  }
  return join(words);
}

Terms gatherLine(Operation& op, llvm::ArrayRef<Term> registers, unsigned block, unsigned blocks,
                 Term group) {
  Terms line;
  for (unsigned index = block; index < registers.size(); index += blocks)
    for (unsigned member = 0; member < lanesPerGroup; ++member)
      line.push_back(readLane(op, registers[index], group * lanesPerGroup + member));
  return line;
}

Term halfAt(Term packed, Term index) {
  return (packed >> (index * 16).resize(packed.bits())).resize(16);
}

Product::Product(Operation& op, Element a, Element b, Element c, Element d)
    : op(op), a(a), b(b), c(c), d(d), saturates(a.isInteger() && op.has("satfinite")) {
  const auto isSumOfProducts = [&](Element sum) {
    if (a.isInteger() || a.name == "f64")
      return sum.name == (a.isInteger() ? "s32" : "f64");
    return sum.name == "f32" || (sum.name == "f16" && (a.name == "f16" || a.bits() == 8));
  };
  const bool isMixable = a.bits() == b.bits() && a.bits() <= 8 && a.isInteger() == b.isInteger();
  if ((a.name != b.name && !isMixable) || !isSumOfProducts(c) || !isSumOfProducts(d))
    fail(Status::InvalidPtx, "there is no matrix product of these types");
  if (a.name == "b1") {
    isXor = op.require("xor and") == "xor";
    op.require("popc");
  }
  if (a.name == "f64")
    rounding = roundingNamed(op.choose("rn rz rm rp"));
}

Terms Product::prepare(llvm::ArrayRef<Term> registers, Element element) {
  Terms values;
  for (const Term packed : registers)
    for (const Term bits : split(packed, element.isInteger() ? 32 : element.bits()))
      values.push_back(decode(bits, element));
  return values;
}

Term Product::dot(llvm::ArrayRef<Term> row, llvm::ArrayRef<Term> column, Term addend) const {
  Term sum = a.isInteger() ? addend.like(0) : addend;
  for (const auto [x, y] : llvm::zip_equal(row, column)) {
    if (a.name == "f64" && rounding != Rounding::Nearest) {
      sum = callRealBuiltin("fma", {x, y, sum, constantOf(op.builder(), rounding)});
    } else if (!a.isInteger()) {
      sum = x.apply(a.name == "f64" ? llvm::Intrinsic::fma : llvm::Intrinsic::fmuladd, {y, sum});
    } else if (a.bits() == 8) {
      sum = callBuiltin("cudaway_dp4a", sum.type(),
                        {x, y, sum, op.word(a.name == "s8"), op.word(b.name == "s8")});
    } else if (a.bits() == 4) {
      for (const auto [p, q] : llvm::zip(split(x, 4), split(y, 4)))
        sum = sum + p.resize(32, a.name == "s4") * q.resize(32, b.name == "s4");
    } else {
      sum = sum + (isXor ? x ^ y : x & y).apply(llvm::Intrinsic::ctpop);
    }
  }
  if (!a.isInteger())
    return sum;
  return saturates ? sum.apply(llvm::Intrinsic::sadd_sat, {addend}) : sum + addend;
}

Terms Product::compute(Shape shape, llvm::ArrayRef<Term> ofA, llvm::ArrayRef<Term> ofB,
                       llvm::ArrayRef<Term> ofC) const {
  const unsigned rowBlocks = shape.m / laneGroups;
  const unsigned columnBlocks = shape.n / laneGroups;
  const MatrixTile tile{a.name, b.name, std::min(rowBlocks, 2U),
                        static_cast<unsigned>(ofB.size() / columnBlocks)};
  const bool isPlain = !saturates && a.name != "f64" && a.name != "b1" && tile.steps <= 2;
  const Terms addends = prepare(ofC, c);
  Terms sums;
  for (unsigned column = 0; column < columnBlocks; ++column) {
    for (unsigned row = 0; row < rowBlocks; row += tile.rowBlocks) {
      Terms operands;
      for (unsigned step = 0; step < tile.steps; ++step)
        llvm::append_range(operands, ofA.slice(step * rowBlocks + row, tile.rowBlocks));
      for (unsigned step = 0; step < tile.steps; ++step)
        operands.push_back(ofB[step * columnBlocks + column]);
      llvm::append_range(operands, llvm::ArrayRef(addends).slice(sums.size(), tile.sums()));
      sums.append(isPlain ? callTile(*this, tile, operands) : multiplyTile(*this, tile, operands));
    }
  }
  return pack(sums);
}

Terms Product::pack(llvm::ArrayRef<Term> sums) const {
  if (d.name != "f16")
    return Terms(sums);
  Terms registers;
  for (std::size_t index = 0; index < sums.size(); index += 2)
    registers.push_back(join({narrow(sums[index], Type::F16), narrow(sums[index + 1], Type::F16)}));
  return registers;
}

} // namespace cudaway::compiler
