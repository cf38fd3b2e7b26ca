// PTX as a tree. The parser checks syntax alone; the lifter gives instructions their meaning, so
// an unknown one fails only the kernels that reach it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace cudaway::ptx {

enum class Type : std::uint8_t {
  Pred,
  B8,
  B16,
  B32,
  B64,
  B128,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  F16x2,
  BF16,
  BF16x2,
  TF32,
  F32,
  F32x2,
  F64,
  U8x4,
  S8x4,
  U16x2,
  S16x2,
  TexRef,
  SamplerRef,
  SurfRef,
};

/// `name` has no dot: "u32".
std::optional<Type> typeNamed(std::string_view name);
std::string_view nameOf(Type type);
/// 1 for a predicate, and 64 for the opaque types.
unsigned bitsOf(Type type);

enum class Space : std::uint8_t { Register, Parameter, Local, Shared, Global, Constant };
enum class Linkage : std::uint8_t { Internal, Visible, Extern, Weak, Common };

struct Operand {
  enum class Kind : std::uint8_t {
    Name,    ///< A register, variable, function or label: `name`, plus `offset`.
    Integer, ///< `bits`. Constant expressions arrive folded.
    Float32, ///< `bits`, from 0fXXXXXXXX.
    Float64, ///< `bits`, from 0dXXXXXXXXXXXXXXXX or a decimal.
    Address, ///< `[name + offset]`, where `name` may be empty; `[name, items...]` for a texture.
    Vector,  ///< `{items...}`
    List,    ///< `(items...)`, in a call.
    Pair,    ///< `items[0] | items[1]`
    Sink,    ///< `_`
    Element, ///< `name[items[0] + offset]`, in an array whose elements have `bits` bytes.
  };

  Kind kind = Kind::Sink;
  bool inverted = false; ///< `!%p`
  bool negated = false;  ///< `-%r`, in video instructions.
  std::string name;      ///< "%tid"
  std::string selector;  ///< What follows the name after a dot: "x", "b0", "h10".
  std::uint64_t bits = 0;
  std::int64_t offset = 0;
  std::vector<Operand> items;
};

/// A reference to a texture, sampler or surface.
constexpr bool isOpaque(Type type) {
  return type == Type::TexRef || type == Type::SamplerRef || type == Type::SurfRef;
}

struct Instruction {
  std::uint32_t line = 0;
  std::optional<Operand> guard;
  std::string opcode; ///< "ld"
  std::vector<std::string>
      modifiers; ///< In order, without dots: "global", "L2::128B", "v2", "f32".
  std::vector<Operand> operands;
};

/// A part of an initializer that holds the address of a variable or function.
struct Relocation {
  std::uint64_t offset = 0; ///< In the variable.
  std::uint8_t bytes = 8;
  /// Which byte of the address comes first: `0xFF00(symbol)` is byte 1, with `bytes` 1.
  std::uint8_t firstByte = 0;
  std::string symbol;
  std::int64_t addend = 0;
};

struct Variable {
  std::uint32_t line = 0;
  std::string name;
  /// Of a .global or .const variable inside a function: the name by which the module knows it,
  /// which is the function's, a colon, and what makes it unique there.
  std::string symbol;
  Space space = Space::Register;
  Linkage linkage = Linkage::Internal;
  Type type = Type::B8;
  bool managed = false;
  std::uint32_t vectorLength = 1;
  std::uint32_t alignment = 1; ///< As declared, or else the natural one.
  std::uint64_t bytes = 0;     ///< Of the whole variable; 0 for `name[]`.
  bool isArray = false;
  /// `%r<8>` declares %r0 to %r7.
  std::optional<std::uint32_t> count;
  /// Little-endian. Shorter than the variable where the rest is zero.
  std::vector<std::uint8_t> initializer;
  std::vector<Relocation> relocations;
  /// The initializer of an opaque type: {"filter_mode", "nearest"}.
  std::vector<std::pair<std::string, std::string>> members;
};

struct Signature {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
};

/// Where a kernel's parameters lie in its parameter buffer, each at its alignment.
struct ParameterLayout {
  std::vector<std::uint32_t> offsets;
  std::uint32_t bytes = 0;
};
ParameterLayout layOutParameters(const Signature& signature);

struct Label {
  std::uint32_t line = 0;
  std::string name;
};

/// `name: .branchtargets ...` or `name: .calltargets ...`
struct TargetList {
  std::uint32_t line = 0;
  std::string name;
  std::vector<std::string> targets;
};

struct CallPrototype {
  std::uint32_t line = 0;
  std::string name;
  Signature signature;
};

struct OpenScope {};
struct CloseScope {};

using Statement =
    std::variant<Instruction, Variable, Label, TargetList, CallPrototype, OpenScope, CloseScope>;

struct Function {
  std::uint32_t line = 0;
  std::string name;
  bool isKernel = false;
  Linkage linkage = Linkage::Internal;
  Signature signature;
  std::vector<std::uint32_t> maxThreads;      ///< .maxntid: three values, or none.
  std::vector<std::uint32_t> requiredThreads; ///< .reqntid: three values, or none.
  std::uint32_t minBlocks = 0;                ///< .minnctapersm, or 0.
  std::vector<std::uint32_t> requiredCluster; ///< .reqnctapercluster: three values, or none.
  bool isExplicitCluster = false;             ///< .explicitcluster
  bool isDefined = false;
  /// Without its outermost braces.
  std::vector<Statement> body;
};

struct Module {
  std::uint32_t version = 0; ///< 85 for PTX 8.5.
  std::uint32_t target = 0;  ///< 86 for sm_86.
  std::vector<Variable> variables;
  /// One for each name: its definition, or else its declaration.
  std::vector<Function> functions;
};

} // namespace cudaway::ptx
