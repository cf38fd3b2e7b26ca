// What a builtin reaches of its thread: the intrinsics of ir/intrinsics.h, and memory by address.
#pragma once

#include "abi/environment.h"

namespace cudaway::builtins {

using Word = unsigned long long;

/// Numbered as `Status`, whose header needs the standard library.
enum class Fault : unsigned {
  IllegalAddress = 700,
  Assert = 710,
  MisalignedAddress = 716,
  Launch = 719
};

unsigned threadIndex(unsigned axis) asm("cudaway.thread.index");
unsigned blockIndex(unsigned axis) asm("cudaway.block.index");
Word environmentAddress() asm("cudaway.environment");
[[noreturn]] void trap(Fault fault) asm("cudaway.trap");

template <class Value = Word>
Value& at(Word address) {
  return *reinterpret_cast<Value*>(address);
}

inline const abi::Environment& environment() {
  return at<abi::Environment>(environmentAddress());
}

/// For a word that others write. Thread IR has volatile accesses where C++ has atomic ones.
inline Word fresh(const Word& word) {
  return static_cast<const volatile Word&>(word);
}

inline void publish(Word& word, Word value) {
  static_cast<volatile Word&>(word) = value;
}

inline Word atomicAdd(Word& word, Word value) {
  return __atomic_fetch_add(&word, value, __ATOMIC_RELAXED);
}

inline void fence() {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

} // namespace cudaway::builtins
