// Which code lifts which instruction. Each family's file ends with its rows.
#pragma once

#include "compiler/lift/operation.h"

#include <vector>

namespace cudaway::compiler {

struct Row {
  std::string_view opcode;
  void (*lift)(Operation&);
};
using Rows = std::vector<Row>;

// These only compute registers from registers.
Rows integerRows();
Rows bitRows();
Rows floatRows();
Rows comparisonRows();
Rows conversionRows();
Rows moveRows();
Rows videoRows();

Rows memoryRows();
Rows atomicRows();
Rows fenceRows();
Rows flowRows();
Rows callRows();
Rows barrierRows();
Rows clusterRows();
Rows warpRows();
Rows matrixRows();
Rows matrixMoveRows();
Rows textureRows();

struct Meaning {
  void (*lift)(Operation&);
  /// Its guard can be a select, and needs no branch.
  bool isPure;
};

/// Fails for an instruction that has no row.
Meaning meaningOf(const ptx::Instruction& instruction);

} // namespace cudaway::compiler
