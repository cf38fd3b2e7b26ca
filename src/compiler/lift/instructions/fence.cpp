// Fences.
#include "compiler/lift/instructions/access.h"
#include "compiler/lift/instructions/table.h"

namespace cudaway::compiler {
namespace {

using Ordering = llvm::AtomicOrdering;

/// A fence that orders only some kinds of access here orders all.
void orderAccesses(Operation& op) {
  op.has("mbarrier_init sync_restrict::shared::cta sync_restrict::shared::cluster");
  op.builder().CreateFence(
      orderingNamed(op.choose("sc acq_rel acquire release"), Ordering::AcquireRelease),
      scopeNamed(op.builder(), op.require("cta cluster gpu sys")));
}

void orderProxies(Operation& op, Ordering ordering) {
  const std::string_view proxy = op.require("alias async async::generic tensormap::generic");
  if (proxy == "alias") {
    // A fence between two addresses of the same memory needs no more than any other.
    op.builder().CreateFence(orderingNamed(op.choose("acquire release"), ordering),
                             scopeNamed(op.builder(), "gpu"));
  } else if (proxy == "async") {
    // A thread makes its asynchronous copies itself, so they are already in its order.
    takeSpace(op);
  } else {
    orderAccesses(op);
    if (op.operandCount() != 0) {
      op.readAddress(0, GenericSpace);
      op.readConstant(1);
    }
  }
}

void membar(Operation& op) {
  if (op.has("proxy"))
    return orderProxies(op, Ordering::SequentiallyConsistent);
  op.builder().CreateFence(Ordering::SequentiallyConsistent,
                           scopeNamed(op.builder(), op.require("cta gl sys")));
}

void fence(Operation& op) {
  if (op.has("proxy"))
    return orderProxies(op, Ordering::AcquireRelease);
  orderAccesses(op);
}

/// A grid starts only when those that it depends on have ended, whatever its launch allows.
void griddepcontrol(Operation& op) {
  op.require("launch_dependents wait");
}

} // namespace

Rows fenceRows() {
  return {{"membar", membar}, {"fence", fence}, {"griddepcontrol", griddepcontrol}};
}

} // namespace cudaway::compiler
