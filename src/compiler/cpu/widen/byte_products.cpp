#include "compiler/cpu/widen/byte_products.h"

#include "compiler/cpu/widen/native.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace cudaway::compiler::cpu {
namespace {

using llvm::IRBuilderBase;
using llvm::Value;
namespace x86 = llvm::Intrinsic;

constexpr const char* dotProductName = "cudaway.cpu.dp4a";

/// VNNI multiplies unsigned bytes by signed ones.
Value* withVnni(IRBuilderBase& builder, VectorUnit unit, Value* sum, Bytes a, Bytes b) {
  const auto dot = [&](Value* addend, Value* ofA, Value* ofB) {
    const auto id = unit.isAvx512() ? x86::x86_avx512_vpdpbusd_512 : x86::x86_avx512_vpdpbusd_256;
    return b.isSigned ? callNative(builder, id, {addend, ofA, ofB})
                      : callNative(builder, id, {addend, ofB, ofA});
  };
  if (a.isSigned != b.isSigned)
    return dot(sum, a.word, b.word);
  Value* tops = topBits(sum->getType());
  Value* excess = dot(llvm::Constant::getNullValue(sum->getType()), tops, b.word);
  return builder.CreateSub(dot(sum, builder.CreateXor(a.word, tops), b.word), excess);
}

/// The odd or the even bytes, as two 16-bit numbers.
Value* halvesOf(IRBuilderBase& builder, VectorUnit unit, Bytes bytes, bool takesOdd) {
  if (!bytes.isSigned)
    return builder.CreateAnd(builder.CreateLShr(bytes.word, takesOdd ? 8 : 0), 0x00FF00FF);
  const auto shift = unit.isAvx512() ? x86::x86_avx512_psrai_w_512
                     : unit.isAvx2() ? x86::x86_avx2_psrai_w
                                     : x86::x86_sse2_psrai_w;
  return callNative(builder, shift, builder.CreateShl(bytes.word, takesOdd ? 0 : 8), 8);
}

Value* addHalfProducts(IRBuilderBase& builder, VectorUnit unit, Value* sum, Value* a, Value* b) {
  const auto multiply = unit.isAvx512() ? x86::x86_avx512_pmaddw_d_512
                        : unit.isAvx2() ? x86::x86_avx2_pmadd_wd
                                        : x86::x86_sse2_pmadd_wd;
  return builder.CreateAdd(sum, callNative(builder, multiply, {a, b}));
}

/// Two 16-bit sums of two products each. They saturate, unless no byte of `a` is above 128.
Value* pairSums(IRBuilderBase& builder, VectorUnit unit, Value* unsignedA, Value* signedB) {
  return callNative(builder,
                    unit.isAvx512() ? x86::x86_avx512_pmaddubs_w_512 : x86::x86_avx2_pmadd_ub_sw,
                    {unsignedA, signedB});
}

/// A signed byte is its low bits less its top bit. A sum of two products can be 2^15, which fits
/// 16 bits only when negated.
Value* addSignedProducts(IRBuilderBase& builder, VectorUnit unit, Value* sum, Value* a, Value* b) {
  llvm::Type* words = sum->getType();
  const auto sumsOf = [&](Value* bits) {
    return builder.CreateBitCast(pairSums(builder, unit, builder.CreateAnd(a, bits), b),
                                 llvm::FixedVectorType::get(builder.getInt16Ty(), 2 * laneCount));
  };
  Value* ofTops = sumsOf(topBits(words));
  Value* negated = builder.CreateSub(ofTops, sumsOf(builder.CreateNot(topBits(words))));
  return addHalfProducts(builder, unit, sum, builder.CreateBitCast(negated, words),
                         llvm::Constant::getAllOnesValue(words));
}

} // namespace

void setDotProductsAside(llvm::Module& module) {
  if (llvm::Function* function = module.getFunction("cudaway_dp4a")) {
    function->setName(dotProductName);
    makePure(*function);
  }
}

bool isDotProduct(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == dotProductName;
}

Value* widenDotProduct(Warp& warp, const llvm::CallInst& call) {
  Builder& builder = warp.builder;
  const VectorUnit unit = warp.unit;
  const auto isBelow128 = [&](unsigned index) {
    const llvm::KnownBits known =
        llvm::computeKnownBits(call.getOperand(index), call.getDataLayout());
    return topBits(call.getType())->getUniqueInteger().isSubsetOf(known.Zero);
  };
  const auto bytesOf = [&](unsigned index) {
    return Bytes{warp.vector(call.getOperand(index)),
                 !llvm::cast<llvm::ConstantInt>(call.getOperand(3 + index))->isZero()};
  };
  const unsigned first = isBelow128(1) ? 1 : 0;
  Bytes a = bytesOf(first);
  const Bytes b = bytesOf(1 - first);
  Value* sum = warp.vector(call.getOperand(2));
  a.isSigned = isBelow128(first) ? !b.isSigned : a.isSigned;
  if (unit.hasVnni || unit.bits == 128 || !b.isSigned || (!a.isSigned && !isBelow128(first)))
    return addByteProducts(builder, unit, sum, a, b);
  if (a.isSigned)
    return addSignedProducts(builder, unit, sum, a.word, b.word);
  return addHalfProducts(builder, unit, sum, pairSums(builder, unit, a.word, b.word),
                         llvm::ConstantInt::get(sum->getType(), 0x00010001));
}

Value* addByteProducts(IRBuilderBase& builder, VectorUnit unit, Value* sum, Bytes a, Bytes b) {
  if (unit.hasVnni)
    return withVnni(builder, unit, sum, a, b);
  for (const bool takesOdd : {false, true})
    sum = addHalfProducts(builder, unit, sum, halvesOf(builder, unit, a, takesOdd),
                          halvesOf(builder, unit, b, takesOdd));
  return sum;
}

llvm::Constant* topBits(llvm::Type* type) {
  return llvm::ConstantInt::get(type, 0x80808080);
}

} // namespace cudaway::compiler::cpu
