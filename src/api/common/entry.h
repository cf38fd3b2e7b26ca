// Turns the rows of a library's symbols.def into its C entry points.
//
// An API function is an ordinary function that takes the C arguments and throws `Error`; one that
// answers a question with a status returns it. Where the driver and the runtime take the same
// arguments, both tables name the same function. The kinds of row:
//   CALL(symbol, function)        needs CUDA to be initialized
//   PER_THREAD(symbol, function)  the same, with the null stream standing for the thread's own
//   EARLY(symbol, function)       may come before initialization
//   PLAIN(symbol, function)       returns its own kind of result, and cannot fail
//   MISSING(symbol)               returns "not supported", and says so once. `cudaway check` knows
//                                 it by its section
#pragma once

#include "support/status.h"

#include <atomic>
#include <type_traits>

namespace cudaway::api {

enum class Row : std::uint8_t { Call, PerThread, Early, Plain };

/// Each library defines these two: the runtime initializes CUDA and keeps a last error, and the
/// driver does neither.
void prepareLibrary();
int codeOf(Status status);

/// What the running call means by the null stream.
inline constinit thread_local bool isPerThreadCall = false;

/// In a catch block: tells the user the message, if there is one.
Status statusOfException(const char* symbol) noexcept;
void startCall(const char* symbol) noexcept;
int finishCall(const char* symbol, Status status) noexcept;
int refuseCall(const char* symbol, std::atomic_flag& hasTold) noexcept;

template <Row Kind, auto Function, class... Arguments>
auto enter(const char* symbol, Arguments... arguments) {
  if constexpr (Kind == Row::Plain) {
    return Function(arguments...);
  } else {
    Status status = Status::Success;
    startCall(symbol);
    isPerThreadCall = Kind == Row::PerThread;
    try {
      if constexpr (Kind != Row::Early)
        prepareLibrary();
      if constexpr (std::is_void_v<decltype(Function(arguments...))>)
        Function(arguments...);
      else
        status = Function(arguments...);
    } catch (...) {
      status = statusOfException(symbol);
    }
    return finishCall(symbol, status);
  }
}

/// Whether a function can stand for a declared one: each argument is passed in the same way.
template <class Declared, class Defined>
constexpr bool passesAlike = !std::is_function_v<Declared>;

template <class Result, class... Declared, class OurResult, class... Defined>
  requires(sizeof...(Declared) == sizeof...(Defined))
constexpr bool passesAlike<Result(Declared...), OurResult (*)(Defined...)> =
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is what is meant.
    ((sizeof(Declared) == sizeof(Defined) &&
      std::is_class_v<Declared> == std::is_class_v<Defined> &&
      std::is_floating_point_v<Declared> == std::is_floating_point_v<Defined>) &&
     ...);

} // namespace cudaway::api

// The template learns the parameters from the function, and the label gives it its C name.
#define CUDAWAY_ENTRY(kind, symbol, ...)                                                           \
  template <class>                                                                                 \
  struct Entry_##symbol;                                                                           \
  template <class Result, class... Arguments>                                                      \
  struct Entry_##symbol<Result (*)(Arguments...)> {                                                \
    using Returned = std::conditional_t<Row::kind == Row::Plain, Result, int>;                     \
    static Returned call(Arguments... arguments) __asm__(#symbol);                                 \
  };                                                                                               \
  template <class Result, class... Arguments>                                                      \
  auto Entry_##symbol<Result (*)(Arguments...)>::call(Arguments... arguments) -> Returned {        \
    return enter<Row::kind, &__VA_ARGS__>(#symbol, arguments...);                                  \
  }                                                                                                \
  template struct Entry_##symbol<decltype(&__VA_ARGS__)>;                                          \
  CUDAWAY_CHECK_ENTRY(symbol, __VA_ARGS__)

// ::symbol is the header's declaration where there is one, and else the stand-in.
#ifndef CUDAWAY_CHECK_ENTRY
namespace cudaway::api::undeclared {}
using namespace cudaway::api::undeclared;
#define CUDAWAY_CHECK_ENTRY(symbol, ...)                                                           \
  namespace undeclared {                                                                           \
  struct symbol##Tag;                                                                              \
  extern symbol##Tag* symbol;                                                                      \
  }                                                                                                \
  static_assert(passesAlike<decltype(::symbol), decltype(&__VA_ARGS__)>);
#endif

#define CALL(symbol, ...) CUDAWAY_ENTRY(Call, symbol, __VA_ARGS__)
#define PER_THREAD(symbol, ...) CUDAWAY_ENTRY(PerThread, symbol, __VA_ARGS__)
#define EARLY(symbol, ...) CUDAWAY_ENTRY(Early, symbol, __VA_ARGS__)
#define PLAIN(symbol, ...) CUDAWAY_ENTRY(Plain, symbol, __VA_ARGS__)
#define MISSING(symbol)                                                                            \
  [[gnu::section(".missing")]] int missing_##symbol() __asm__(#symbol);                            \
  int missing_##symbol() {                                                                         \
    static constinit std::atomic_flag hasTold;                                                     \
    return refuseCall(#symbol, hasTold);                                                           \
  }
