#include "compiler/lift/instructions/table.h"

#include <llvm/ADT/StringExtras.h>

namespace cudaway::compiler {
namespace {

using Table = llvm::StringMap<Meaning>;

struct Gap {
  std::string_view opcodes;
  std::string_view feature;
};

constexpr Gap gaps[] = {
    {"istypep", "tests of a handle's type"},
    {"wgmma", "the matrix products of a warpgroup (wgmma)"},
    {"tcgen05", "tensor memory and its matrix products (tcgen05)"},
    {"multimem", "accesses to the memory of several GPUs at once (multimem)"},
    {"tensormap", "tensor maps"},
    {"fabric", "accesses through a fabric of GPUs"},
    {"spcompress spdecompress", "the instructions of sm_107"},
};

void addRows(Table& table, std::initializer_list<Rows> families, bool isPure) {
  for (const Rows& family : families)
    for (const Row& row : family)
      table.try_emplace(row.opcode, Meaning{row.lift, isPure});
}

/// `add` and its kin have a row among the floats and another among the integers.
Table tableFor(bool hasFloatType) {
  Table table;
  addRows(table, {hasFloatType ? floatRows() : integerRows()}, true);
  addRows(table,
          {integerRows(), floatRows(), bitRows(), comparisonRows(), conversionRows(), moveRows(),
           videoRows()},
          true);
  addRows(table,
          {memoryRows(), atomicRows(), fenceRows(), flowRows(), callRows(), barrierRows(),
           clusterRows(), warpRows(), matrixRows(), matrixMoveRows(), textureRows()},
          false);
  return table;
}

bool namesFloatType(std::string_view modifier) {
  return modifier.starts_with("f16") || modifier.starts_with("f32") || modifier == "f64" ||
         modifier.starts_with("bf16");
}

} // namespace

Meaning meaningOf(const ptx::Instruction& instruction) {
  static const Table forFloats = tableFor(true);
  static const Table forOthers = tableFor(false);
  const Table& table = llvm::any_of(instruction.modifiers, namesFloatType) ? forFloats : forOthers;
  if (const auto row = table.find(instruction.opcode); row != table.end())
    return row->second;
  for (const Gap& gap : gaps)
    if (llvm::is_contained(llvm::split(gap.opcodes, ' '), instruction.opcode))
      fail(Status::NotSupported, "{} are not supported", gap.feature);
  fail(Status::InvalidPtx, "unknown instruction");
}

} // namespace cudaway::compiler
