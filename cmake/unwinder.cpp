// Each of our libraries has its own copy of libgcc's unwinder. A copy fills in its table of
// register sizes when it first walks a stack, and aborts if it has to catch another copy's
// exception before that. So each starts a walk as it loads.
#include <unwind.h>

namespace {

[[gnu::constructor]] void prepareUnwinder() {
  _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

} // namespace
