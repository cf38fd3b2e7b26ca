// Matrices whose elements are spread over the registers of a warp.
//
// A warp is 8 groups of 4 lanes. In `mma`'s layout, a group holds one row of each 8 of A and of C,
// and one column of each 8 of B. Along that line, the group's lanes take turns: a register each in
// A and B, and two elements each in C.
#pragma once

#include "compiler/lift/instructions/real.h"

namespace cudaway::compiler {

constexpr unsigned laneGroups = 8;
constexpr unsigned lanesPerGroup = 4;

constexpr std::string_view factorTypes = "f16 bf16 tf32 f64 e4m3 e5m2 s8 u8 s4 u4 b1";
constexpr std::string_view sumTypes = "f16 f32 f64 s32";

/// The type of a matrix's elements, by its modifier.
struct Element {
  std::string_view name;
  /// Floats of 4 bits lie two to a byte. Otherwise a float of fewer than 8 bits takes a byte.
  bool isDense = false;

  [[nodiscard]] unsigned bits() const;
  [[nodiscard]] bool isInteger() const { return name.find_first_of("su") == 0 || name == "b1"; }
  [[nodiscard]] Type registerType() const { return name == "f64" ? Type::B64 : Type::B32; }
  [[nodiscard]] unsigned perRegister() const { return bitsOf(registerType()) / bits(); }
};

struct Shape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

/// Takes a modifier such as "m16n8k16" that is among `choices`.
Shape takeShape(Operation& op, std::string_view choices);

void requireWholeWarp(Operation& op);

Term readLane(Operation& op, Term value, Term lane);

/// The registers of the line that `group` holds in the `block`th 8 lines, in the order of k.
Terms gatherLine(Operation& op, llvm::ArrayRef<Term> registers, unsigned block, unsigned blocks,
                 Term group);

/// The `index`th 16 bits of `packed`.
Term halfAt(Term packed, Term index);

/// How the elements of A and B combine.
struct Product {
  /// Takes `.satfinite`, `.xor.popc` and their kin.
  Product(Operation& op, Element a, Element b, Element c, Element d);

  /// The lane's registers of D. Registers of A and B go by 8 lines first, and then along k. Those
  /// of C and D go by 8 rows first, and then by 8 columns.
  [[nodiscard]] Terms compute(Shape shape, llvm::ArrayRef<Term> ofA, llvm::ArrayRef<Term> ofB,
                              llvm::ArrayRef<Term> ofC) const;

  /// The sum of `addend` and the products of a whole row and column, given as registers.
  [[nodiscard]] Term dot(llvm::ArrayRef<Term> row, llvm::ArrayRef<Term> column, Term addend) const;
  /// A row or column in the form that `dot` takes: floats are unpacked, and integers stay packed.
  [[nodiscard]] static Terms prepare(llvm::ArrayRef<Term> registers, Element element);
  /// The registers of D.
  [[nodiscard]] Terms pack(llvm::ArrayRef<Term> sums) const;

  Operation& op;
  Element a;
  Element b;
  Element c;
  Element d;
  bool saturates;
  bool isXor = false;
  Rounding rounding = Rounding::Nearest;
};

void wmma(Operation& op);

} // namespace cudaway::compiler
