// For a library that frameworks link and may never call, and whose work we do not do: it loads,
// with every symbol, and a call fails by name. One source file of each includes this, first.
//   MISSING_WITH(symbol, result)  as MISSING, for a function whose result is no status code
#pragma once

// We ship no header for these libraries.
#define CUDAWAY_CHECK_ENTRY(...)

#include "api/common/entry.h"

namespace cudaway::api {

// NOLINTNEXTLINE(misc-definitions-in-headers): each library needs it, and all would write the same.
void prepareLibrary() {}

} // namespace cudaway::api

#define MISSING_WITH(symbol, result)                                                               \
  [[gnu::section(".missing")]] auto missing_##symbol() __asm__(#symbol);                           \
  auto missing_##symbol() {                                                                        \
    static constinit std::atomic_flag hasTold;                                                     \
    refuseCall(#symbol, hasTold);                                                                  \
    return result;                                                                                 \
  }
