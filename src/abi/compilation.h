// What the runtime asks of the compiler, and what it gets back.
#pragma once

#include "abi/compile_options.h"
#include "abi/dimensions.h"

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudaway::abi {

enum class Architecture : std::uint8_t { Cpu, Amd, Nvidia };

struct Target {
  Architecture architecture = Architecture::Cpu;
  /// "x86-64-v4", "gfx1010" or "sm_90".
  std::string processor;
  /// In LLVM's spelling: "+avx512vbmi,+avx512vnni".
  std::string features;
};

enum class OutputKind : std::uint8_t {
  Binary,
  Assembly,
  Ir,       ///< LLVM IR as it enters code generation.
  ThreadIr, ///< Target-neutral LLVM IR of one thread.
};

/// Whole top-level items of a PTX module, and the line of the module on which they start.
struct SourcePiece {
  std::uint32_t line = 1;
  std::string text;
};

/// The largest grid that code for `block` must serve. In code for one shape, a thread's index in
/// the grid is never negative as an int, which keeps `index / 32` the same across a warp.
constexpr Dimensions largestGrid(std::optional<Dimensions> block) {
  constexpr std::uint32_t signBit = 1U << 31;
  return {block ? signBit / std::bit_ceil(block->x) : signBit, 65535, 65535};
}

struct CompileRequest {
  std::string kernel;
  /// The module's header, the kernel, and all that it reaches.
  std::vector<SourcePiece> source;
  Target target;
  /// The one block shape that the code must serve; without it, the code serves any.
  std::optional<Dimensions> block;
  OutputKind output = OutputKind::Binary;
  CompileOptions options;
};

struct KernelInfo {
  /// Static shared memory. It is padded so that dynamic shared memory starts here.
  std::uint32_t sharedBytes = 0;
  /// Local memory of a thread, without the stack.
  std::uint32_t localBytes = 0;
  /// The kernel recurses or uses `alloca`, and needs a stack after its local memory.
  bool usesStack = false;
  bool usesPrintBuffer = false;
  bool usesHeap = false;
  /// The kernel reads %smid, so each block takes its place in the `WarpSlots`.
  bool usesWarpSlots = false;
  /// The code is right only for blocks whose rows are whole warps. That for `raggedBlock` serves
  /// the rest.
  bool needsWholeRows = false;
  /// The program's shared memory lies in global memory: see spilled_shared.h.
  bool spillsShared = false;
  /// Where the kernel reads %gridid: 64 bits that the launch adds after the parameters.
  std::optional<std::uint32_t> gridIdOffset;
  /// The module's .global and .const variables, in the order of the `Environment`'s table.
  std::vector<std::string> variables;

  [[nodiscard]] bool serves(const Dimensions& block) const {
    return !needsWholeRows || block.x % warpSize == 0;
  }
};

/// A GPU's code is not specialised on a shape, and that for this one serves every block. It is
/// slower, and only for those that the usual code does not serve.
constexpr Dimensions raggedBlock{1, 1, 1};

struct CompileResult {
  KernelInfo info;
  /// A shared object for the CPU, a code object for AMD, PTX for NVIDIA, or the text asked for.
  std::string code;
};

} // namespace cudaway::abi
