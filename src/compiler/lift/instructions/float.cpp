// Arithmetic on floats of every width.
#include "compiler/lift/instructions/real.h"
#include "compiler/lift/instructions/table.h"
#include "compiler/lift/program.h"

namespace cudaway::compiler {
namespace {

using Inputs = llvm::ArrayRef<Term>;

constexpr std::string_view floats = "f16 f16x2 bf16 bf16x2 f32 f64";
constexpr std::string_view floatsAndWidePairs = "f16 f16x2 bf16 bf16x2 f32 f32x2 f64";

/// An instruction's type, and the modifiers that act on its inputs and its result.
struct Arithmetic {
  Arithmetic(Operation& op, std::string_view types)
      : op(op), type(op.type(types)), element(elementOf(type)),
        flushes((element == Type::F16 || element == Type::F32) && op.has("ftz")) {}

  void takeRounding(bool isRequired) {
    const std::string_view choices = bitsOf(element) == 16 ? "rn" : "rn rz rm rp";
    const std::string_view modifier = isRequired ? op.require(choices) : op.choose(choices);
    rounding = roundingNamed(modifier);
    mayFuse = modifier.empty();
  }

  /// In `add.f32.f16` and its kin, all operands but the last are 16-bit floats.
  void takeMixedPrecision() {
    if (type == Type::F32)
      narrowType = ptx::typeNamed(op.choose("f16 bf16"));
  }

  /// Most instructions have `.ftz` only on f16 and f32.
  void takeFlushOfAnyType() { flushes = flushes || op.has("ftz"); }

  [[nodiscard]] bool isInFlushMode() const {
    return element == Type::F32 && op.routine().program().result().needsFlushMode;
  }

  [[nodiscard]] Term flushed(Term value) const {
    if (!flushes)
      return value;
    if (isInFlushMode())
      return value.apply(llvm::Intrinsic::canonicalize);
    if (element != Type::F32)
      return flush(value);
    // This pays for a product's longer test. Elsewhere the back ends look for the whole pattern.
    return isResultFlushed && isKnownFlushed(value) ? value : markFlushed(flush(value));
  }

  /// LLVM takes a product with 1 and a sum with 0 for their other operand, and so would not flush.
  void leaveFlushToMode() {
    if (!isInFlushMode())
      return;
    const auto is = [&](unsigned operand, double size) {
      const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(op.read(operand, type).value());
      return constant != nullptr && llvm::abs(constant->getValueAPF()).isExactlyValue(size);
    };
    const bool isSum = op.opcode() == "add" || op.opcode() == "sub";
    const double neutral = isSum ? 0 : 1;
    flushes = flushes && (is(1, neutral) || is(2, neutral));
  }

  /// A product may round up to the least normal number, and yet be one that the hardware flushes.
  /// The processors' flush modes do the same.
  void flushAsProduct() {
    isResultFlushed = flushes && rounding == Rounding::Nearest && !isInFlushMode();
  }

  /// `result` is the product of two `inputs`, plus the third if there is one.
  [[nodiscard]] Term flushProduct(Term result, Inputs inputs) const {
    const auto compute = [&](Term a, Term b, Term c) {
      return inputs.size() == 2 ? a * b : a.apply(llvm::Intrinsic::fma, {b, c});
    };
    if (element == Type::F32)
      return markFlushed(
          flushByDouble(result, compute(inputs[0] * 2, inputs[1], inputs.back() * 2)));
    const auto exact = [&](Term value) { return narrow(value, Type::F64); };
    // From here up, 11 bits round to the least normal half.
    constexpr double least = 0x1p-14 - 0x1p-26;
    const Term size = compute(exact(inputs[0]), exact(inputs[1]), exact(inputs.back())).magnitude();
    return select(size < least, result.like(0).apply(llvm::Intrinsic::copysign, {result}), result);
  }

  void takeSaturation() {
    saturates = (element == Type::F16 || element == Type::F32) && op.has("sat");
  }

  /// `compute` takes and gives elements as registers hold them.
  void mapHeld(unsigned count, llvm::function_ref<Term(Inputs)> compute) const {
    const llvm::IRBuilderBase::FastMathFlagGuard flags(op.builder());
    op.builder().getFastMathFlags().setAllowContract(mayFuse);
    const auto computeAndLimit = [&](Inputs held) {
      Terms inputs;
      for (const Term input : held)
        inputs.push_back(flushed(input));
      const Term computed = compute(inputs);
      const Term result = isResultFlushed ? computed : flushed(computed);
      return saturates ? narrow(saturate(widen(result, element)), element) : result;
    };
    if (!narrowType)
      return mapElements(op, type, count, computeAndLimit);
    Terms widened;
    for (unsigned index = 1; index < count; ++index)
      widened.push_back(widen(op.read(index, *narrowType), *narrowType));
    widened.push_back(op.read(count, type));
    op.result(computeAndLimit(widened));
  }

  /// `compute` takes and gives floats or doubles.
  void map(unsigned count, llvm::function_ref<Term(Inputs)> compute) const {
    mapHeld(count, [&](Inputs held) {
      Terms inputs;
      for (const Term input : held)
        inputs.push_back(widen(input, element));
      return narrow(compute(inputs), element);
    });
  }

  /// The `nearest` result, or else that of the builtin `name`.
  Term round(std::string_view name, Inputs inputs, llvm::function_ref<Term()> nearest) const {
    if (rounding == Rounding::Nearest)
      return isResultFlushed ? flushProduct(nearest(), inputs) : nearest();
    Terms arguments(inputs);
    arguments.push_back(constantOf(op.builder(), rounding));
    const Term result = callRealBuiltin(name, arguments);
    if (!flushes || rounding == Rounding::Zero || name == "add" || name == "sqrt")
      return result;
    arguments[0] = arguments[0] * 2;
    if (name == "fma")
      arguments[2] = arguments[2] * 2;
    return flushByDouble(result, callRealBuiltin(name, arguments));
  }

  Operation& op;
  Type type;
  Type element;
  std::optional<Type> narrowType;
  bool flushes;
  bool isResultFlushed = false;
  bool saturates = false;
  bool mayFuse = false;
  Rounding rounding = Rounding::Nearest;
};

void addSubtractOrMultiply(Operation& op) {
  Arithmetic form(op, floatsAndWidePairs);
  if (op.opcode() != "mul")
    form.takeMixedPrecision();
  form.takeRounding(false);
  form.takeSaturation();
  form.leaveFlushToMode();
  if (op.opcode() == "mul")
    form.flushAsProduct();
  form.map(2, [&](Inputs x) {
    if (op.opcode() == "mul")
      return form.round("mul", x, [&] { return x[0] * x[1]; });
    if (op.opcode() == "add")
      return form.round("add", x, [&] { return x[0] + x[1]; });
    return form.round("add", {x[0], -x[1]}, [&] { return x[0] - x[1]; });
  });
}

/// The NaN that a copy of a tensor puts in place of a 16-bit float that is out of bounds.
Term isOutOfBounds(Term half) {
  return (half & 0x7FFF) == 0x7FF7;
}

void fma(Operation& op) {
  Arithmetic form(op, floatsAndWidePairs);
  form.takeMixedPrecision();
  form.takeRounding(op.opcode() == "fma");
  form.takeSaturation();
  form.leaveFlushToMode();
  form.flushAsProduct();
  const bool relu = bitsOf(form.element) == 16 && op.has("relu");
  const bool checksBounds = bitsOf(form.element) == 16 && op.has("oob");
  form.mapHeld(3, [&](Inputs x) {
    if (x[0].isReal())
      return form.round("fma", x, [&] { return x[0].apply(llvm::Intrinsic::fma, {x[1], x[2]}); });
    Term result =
        callBuiltin("cudaway_fma_" + llvm::Twine(ptx::nameOf(form.element)),
                    op.builder().getInt32Ty(), {x[0].resize(32), x[1].resize(32), x[2].resize(32)})
            .resize(16);
    if (form.isResultFlushed) {
      const auto wide = [](Term half) { return widen(half, Type::F16); };
      result =
          narrow(form.flushProduct(wide(result), {wide(x[0]), wide(x[1]), wide(x[2])}), Type::F16);
    }
    if (checksBounds)
      result = select(isOutOfBounds(x[0]) | isOutOfBounds(x[1]), result.like(0), result);
    const int infinity = form.element == Type::F16 ? 0x7C00 : 0x7F80;
    return relu ? select(result - 0x8000 <= infinity, result.like(0), result) : result;
  });
}

Term quotient(const Arithmetic& form, Term a, Term b) {
  return form.round("div", {a, b}, [&] { return a.apply(llvm::Instruction::FDiv, b); });
}

void approximate(Arithmetic& form, unsigned count = 1) {
  form.takeFlushOfAnyType();
  const std::string name = std::string(form.op.opcode()) + "_approx";
  if (form.element != Type::BF16) {
    form.map(count, [&](Inputs x) { return callRealBuiltin(name, x); });
    return;
  }
  const auto flushed = [flushes = std::exchange(form.flushes, false)](Term value) {
    return flushes ? flush(value) : value;
  };
  form.map(count, [&](Inputs x) { return flushed(callRealBuiltin(name, flushed(x[0]))); });
}

void div(Operation& op) {
  Arithmetic form(op, "f32 f64");
  if (form.type == Type::F32 && op.has("approx"))
    return approximate(form, 2);
  if (form.type != Type::F32 || !op.has("full"))
    form.takeRounding(true);
  form.map(2, [&](Inputs x) { return quotient(form, x[0], x[1]); });
}

void rcp(Operation& op) {
  Arithmetic form(op, "f32 f64");
  if (op.has("approx"))
    return approximate(form);
  form.takeRounding(true);
  form.takeFlushOfAnyType();
  form.map(1, [&](Inputs x) { return quotient(form, x[0].like(1), x[0]); });
}

void sqrt(Operation& op) {
  Arithmetic form(op, "f32 f64");
  if (form.type == Type::F32 && op.has("approx"))
    return approximate(form);
  form.takeRounding(true);
  form.map(1, [&](Inputs x) {
    return form.round("sqrt", x, [&] { return x[0].apply(llvm::Intrinsic::sqrt); });
  });
}

void alwaysApproximate(Operation& op, std::string_view types) {
  op.require("approx");
  Arithmetic form(op, types);
  approximate(form);
}

void rsqrt(Operation& op) {
  alwaysApproximate(op, "f32 f64");
}

void approximateSingle(Operation& op) {
  alwaysApproximate(op, "f32");
}

void approximateSingleOrHalf(Operation& op) {
  alwaysApproximate(op, "f16 f16x2 bf16 bf16x2 f32");
}

void abs(Operation& op) {
  Arithmetic(op, floats).mapHeld(1, [](Inputs x) {
    return x[0].isReal() ? x[0].magnitude() : x[0] & 0x7FFF;
  });
}

void neg(Operation& op) {
  Arithmetic(op, floats).mapHeld(1, [](Inputs x) { return x[0].isReal() ? -x[0] : x[0] ^ 0x8000; });
}

void copysign(Operation& op) {
  const Type type = op.type("f32 f64");
  op.result(op.read(2, type).apply(llvm::Intrinsic::copysign, {op.read(1, type)}));
}

void extreme(Operation& op) {
  const Arithmetic form(op, floats);
  const unsigned count = form.type == Type::F32 && op.operandCount() > 3 ? 3 : 2;
  const bool keepsNaN = op.has("NaN");
  const bool combinesSigns = count == 2 && op.has("xorsign");
  const bool takesMagnitudes =
      combinesSigns ? !op.require("abs").empty() : count == 3 && op.has("abs");
  const auto input = [&](Term held) {
    const Term value = widen(held, form.element);
    return takesMagnitudes ? value.magnitude() : value;
  };
  form.mapHeld(count, [&](Inputs held) {
    Term best = input(held[0]);
    for (const Term other : held.drop_front())
      best = extremeOf(op.opcode(), best, input(other), keepsNaN);
    if (!combinesSigns)
      return narrow(best, form.element);
    // Widening may lose the sign of a NaN.
    const Term result = narrow(best, form.element).asBits();
    const Term sign = result.like(1) << (result.bits() - 1);
    return ((result & ~sign) | ((held[0].asBits() ^ held[1].asBits()) & sign)).as(held[0].type());
  });
}

} // namespace

Rows floatRows() {
  return {
      {"add", addSubtractOrMultiply},
      {"sub", addSubtractOrMultiply},
      {"mul", addSubtractOrMultiply},
      {"fma", fma},
      {"mad", fma},
      {"div", div},
      {"rcp", rcp},
      {"sqrt", sqrt},
      {"rsqrt", rsqrt},
      {"sin", approximateSingle},
      {"cos", approximateSingle},
      {"lg2", approximateSingle},
      {"ex2", approximateSingleOrHalf},
      {"tanh", approximateSingleOrHalf},
      {"abs", abs},
      {"neg", neg},
      {"copysign", copysign},
      {"min", extreme},
      {"max", extreme},
  };
}

} // namespace cudaway::compiler
