#include "compiler/lift/instructions/real.h"

namespace cudaway::compiler {
namespace {

constexpr llvm::StringLiteral flushedMark = "cudaway.flushed";

llvm::Value* beforeBitCasts(llvm::Value* value) {
  while (auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value))
    value = cast->getOperand(0);
  return value;
}

} // namespace

Rounding roundingNamed(std::string_view modifier) {
  if (modifier.starts_with("rz"))
    return Rounding::Zero;
  if (modifier.starts_with("rm"))
    return Rounding::Down;
  if (modifier.starts_with("rp"))
    return Rounding::Up;
  return modifier == "rna" ? Rounding::NearestAway : Rounding::Nearest;
}

Term widen(Term value, Type type) {
  if (type == Type::F16)
    return value.asReal().cast(llvm::Instruction::FPExt, value.builder().getFloatTy());
  return (type == Type::BF16 ? value.resize(32) << 16 : value).asReal();
}

Term narrowToBits(Term value, Format format, Rounding rounding) {
  llvm::IRBuilderBase& builder = value.builder();
  return callBuiltin("cudaway_narrow_f" + llvm::Twine(value.bits()), builder.getInt32Ty(),
                     {value, constantOf(builder, format), constantOf(builder, rounding)});
}

Term narrow(Term value, Type type, Rounding rounding) {
  llvm::IRBuilderBase& builder = value.builder();
  const unsigned bits = bitsOf(type);
  llvm::Type* held = heldAs(builder, type);
  if (bits >= value.bits())
    return value.cast(llvm::Instruction::FPExt, held);
  if (rounding == Rounding::Nearest && 2 * bits == value.bits() && type != Type::BF16)
    return value.cast(llvm::Instruction::FPTrunc, bits == 16 ? builder.getHalfTy() : held).as(held);
  const Format format = bits == 32 ? Format::F32 : type == Type::F16 ? Format::F16 : Format::BF16;
  return narrowToBits(value, format, rounding).resize(bits).as(held);
}

Term flush(Term value) {
  const Term bits = value.asBits();
  const llvm::fltSemantics& format = value.asReal().type()->getFltSemantics();
  const std::uint64_t exponent = llvm::APFloat::getInf(format).bitcastToAPInt().getZExtValue();
  const Term sign = bits & (bits.like(1) << (bits.bits() - 1));
  return select((bits & exponent) == 0, sign, bits).as(value.type());
}

Term flushByDouble(Term value, Term twice) {
  const Term zero = value.like(0).apply(llvm::Intrinsic::copysign, {value});
  return select(twice.magnitude() < 0x1p-125, zero, value);
}

Term markFlushed(Term value) {
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(beforeBitCasts(value.value())))
    instruction->setMetadata(flushedMark, llvm::MDNode::get(instruction->getContext(), {}));
  return value;
}

bool isKnownFlushed(Term value) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(beforeBitCasts(value.value()));
  if (load == nullptr || !llvm::isa<llvm::AllocaInst>(load->getPointerOperand()))
    return false;
  // A limit keeps the time for a long block linear.
  constexpr unsigned farthest = 256;
  llvm::Instruction* earlier = load->getPrevNode();
  for (unsigned step = 0; earlier != nullptr && step < farthest; ++step) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(earlier);
        store != nullptr && store->getPointerOperand() == load->getPointerOperand()) {
      auto* source = llvm::dyn_cast<llvm::Instruction>(beforeBitCasts(store->getValueOperand()));
      return source != nullptr && source->hasMetadata(flushedMark);
    }
    earlier = earlier->getPrevNode();
  }
  return false;
}

Term saturate(Term value) {
  const Term positive = select(value > 0, value, value.like(0));
  return select(positive < 1, positive, value.like(1));
}

Term rectify(Term value) {
  return select(value <= 0, value.like(0), value);
}

Limits::Limits(Operation& op, Type to)
    : saturates_(op.has("sat")), rectifies_(to != Type::F32 && to != Type::F64 && op.has("relu")) {
  if (to != Type::F32 && to != Type::F64 && op.has("satfinite"))
    largest_ = to == Type::F16 ? 65504.0 : to == Type::BF16 ? 0x1.FEp127 : 0x1.FFCp127;
}

Term Limits::apply(Term value) const {
  if (largest_)
    value = select(value.magnitude() > *largest_,
                   value.like(*largest_).apply(llvm::Intrinsic::copysign, {value}), value);
  if (rectifies_)
    value = rectify(value);
  return saturates_ ? saturate(value) : value;
}

Term extremeOf(std::string_view how, Term a, Term b, bool keepsNaN) {
  if (how == "min")
    return a.apply(keepsNaN ? llvm::Intrinsic::minimum : llvm::Intrinsic::minimumnum, {b});
  return a.apply(keepsNaN ? llvm::Intrinsic::maximum : llvm::Intrinsic::maximumnum, {b});
}

Term callRealBuiltin(std::string_view name, llvm::ArrayRef<Term> arguments) {
  const Term first = arguments.front();
  return callBuiltin(fmt::format("cudaway_{}_f{}", name, first.bits()), first.type(), arguments);
}

} // namespace cudaway::compiler
