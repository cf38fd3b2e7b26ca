#include "compiler/lift/instructions/bulk.h"

#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/atomic.h"
#include "compiler/lift/instructions/mbarrier.h"

namespace cudaway::compiler {
namespace {

/// A copy's addresses and its size are multiples of this.
constexpr unsigned chunkBytes = 16;

void forEachOffset(Operation& op, Term bytes, unsigned step, llvm::function_ref<void(Term)> body) {
  op.routine().repeat(bytes >> llvm::Log2_32(step), [&](Term index) { body(index * step); });
}

/// The target's space is named before the source's.
AddressSpace takeNextSpace(Operation& op) {
  const std::string_view name = op.require("global shared shared::cta shared::cluster");
  return name == "global" ? GlobalSpace : SharedSpace;
}

/// The operands, of which all but the first three depend on a modifier.
struct Transfer {
  explicit Transfer(Operation& op)
      : target(op.readAddress(0, takeNextSpace(op))), source(op.readAddress(1, takeNextSpace(op))),
        bytes(op.read(2, Type::U32)), reachesBlock(integer(op.builder(), 1, 1)) {
    std::size_t next = 3;
    // The bytes to ignore share a chunk with others, so they can be read. Their copy may be
    // anything.
    if (op.has("ignore_oob")) {
      op.read(next++, Type::U32);
      op.read(next++, Type::U32);
    }
    op.require(target.space() == SharedSpace ? transactionCompletion : "bulk_group");
    if (target.space() == SharedSpace)
      barrier = op.readAddress(next++, SharedSpace);
    if (op.has("multicast::cluster"))
      reachesBlock = (op.read(next++, Type::B16) & 1) != 0;
    if (op.has("L2::cache_hint"))
      op.read(next++, Type::B64);
    if (op.has("cp_mask"))
      byteMask = op.read(next, Type::B16).resize(32);
  }

  Place target;
  Place source;
  Term bytes;
  Term reachesBlock;
  std::optional<Place> barrier;
  /// Which bytes of each chunk are copied.
  std::optional<Term> byteMask;
};

void copy(Operation& op, const Transfer& transfer) {
  op.has("weak");
  const auto move = [&](Term offset, llvm::Type* type) {
    (transfer.target + offset).store((transfer.source + offset).load(type));
  };
  if (!transfer.byteMask) {
    llvm::Type* chunk = llvm::FixedVectorType::get(op.builder().getInt32Ty(), chunkBytes / 4);
    forEachOffset(op, transfer.bytes, chunkBytes, [&](Term offset) { move(offset, chunk); });
    return;
  }
  forEachOffset(op, transfer.bytes, 1, [&](Term offset) {
    op.routine().when((*transfer.byteMask >> (offset & (chunkBytes - 1)) & 1) != 0,
                      [&] { move(offset, op.builder().getInt8Ty()); });
  });
}

void reduce(Operation& op, const Transfer& transfer) {
  const Reduction reduction(op);
  llvm::Type* element = heldAs(op.builder(), reduction.type());
  forEachOffset(op, transfer.bytes, bitsOf(reduction.type()) / 8, [&](Term offset) {
    reduction.apply(transfer.target + offset, (transfer.source + offset).load(element));
  });
}

void prefetch(Operation& op) {
  op.require("L2");
  op.readAddress(0, takeNextSpace(op));
  op.read(1, Type::U32);
  skipCacheHints(op, 2);
}

} // namespace

void copyInBulk(Operation& op) {
  if (op.has("tensor"))
    fail(Status::NotSupported, "copies of tensors (cp.async.bulk.tensor) are not supported");
  if (op.has("prefetch"))
    return prefetch(op);
  if (op.has("commit_group"))
    return;
  if (op.has("wait_group")) {
    op.has("read");
    op.readConstant(0);
    return;
  }
  const Transfer transfer(op);
  op.routine().when(transfer.reachesBlock, [&] {
    (op.has("reduce") ? reduce : copy)(op, transfer);
    if (transfer.barrier)
      Mbarrier(op.routine(), *transfer.barrier).completeBytes(transfer.bytes);
  });
}

void fillInBulk(Operation& op) {
  op.has("weak");
  const Place start = op.readAddress(0, takeSpace(op));
  const Term bytes = op.read(op.operand(1), Type::U32, Fit::Wider);
  if (op.readConstant(2) != 0)
    fail(Status::InvalidPtx, "the value must be 0");
  forEachOffset(op, bytes, 8,
                [&](Term offset) { (start + offset).store(integer(op.builder(), 0, 64)); });
}

} // namespace cudaway::compiler
