// The `__nv_atomic_` functions. Each is a relaxed operation between the fences that its order asks
// for, at the system's scope, which includes every other.
#pragma once

#include "grid.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define CUDAWAY_ORDER int order, int scope = __NV_THREAD_SCOPE_SYSTEM

CUDAWAY_DEVICE void __nv_atomic_thread_fence(CUDAWAY_ORDER) {
  if (order == __NV_ATOMIC_RELAXED || scope == __NV_THREAD_SCOPE_THREAD)
    return;
  if (scope == __NV_THREAD_SCOPE_BLOCK)
    __threadfence_block();
  else if (scope == __NV_THREAD_SCOPE_SYSTEM)
    __threadfence_system();
  else
    __threadfence();
}

namespace cudaway_atomics {

/// Fences before and after the operation in its scope.
struct Ordered {
  __device__ __forceinline__ Ordered(int order, int scope) : order(order), scope(scope) {
    if (order >= __NV_ATOMIC_RELEASE)
      __nv_atomic_thread_fence(order, scope);
  }
  __device__ __forceinline__ ~Ordered() {
    if (order != __NV_ATOMIC_RELEASE)
      __nv_atomic_thread_fence(order, scope);
  }

  int order;
  int scope;
};

} // namespace cudaway_atomics

// The type comes from the address alone.
#define CUDAWAY_VALUE __remove_cv(T)
#define CUDAWAY_ORDERED(Result, name, parameters, operation, ...)                                  \
  template <class T>                                                                               \
  CUDAWAY_DEVICE Result __nv_atomic_##name parameters {                                            \
    const cudaway_atomics::Ordered fences(order, scope);                                           \
    return __atomic_##operation(address, __VA_ARGS__);                                             \
  }
#define CUDAWAY_UPDATE(name)                                                                       \
  CUDAWAY_ORDERED(CUDAWAY_VALUE, fetch_##name, (T * address, CUDAWAY_VALUE value, CUDAWAY_ORDER),  \
                  fetch_##name, value, __ATOMIC_RELAXED)                                           \
  template <class T>                                                                               \
  CUDAWAY_DEVICE void __nv_atomic_##name(T* address, CUDAWAY_VALUE value, CUDAWAY_ORDER) {         \
    __nv_atomic_fetch_##name(address, value, order, scope);                                        \
  }

CUDAWAY_UPDATE(add)
CUDAWAY_UPDATE(sub)
CUDAWAY_UPDATE(and)
CUDAWAY_UPDATE(or)
CUDAWAY_UPDATE(xor)
CUDAWAY_UPDATE(min)
CUDAWAY_UPDATE(max)

CUDAWAY_ORDERED(CUDAWAY_VALUE, load_n, (T * address, CUDAWAY_ORDER), load_n, __ATOMIC_RELAXED)
CUDAWAY_ORDERED(void, load, (T * address, CUDAWAY_VALUE* result, CUDAWAY_ORDER), load, result,
                __ATOMIC_RELAXED)
CUDAWAY_ORDERED(void, store_n, (T * address, CUDAWAY_VALUE value, CUDAWAY_ORDER), store_n, value,
                __ATOMIC_RELAXED)
CUDAWAY_ORDERED(void, store, (T * address, CUDAWAY_VALUE* value, CUDAWAY_ORDER), store, value,
                __ATOMIC_RELAXED)
CUDAWAY_ORDERED(CUDAWAY_VALUE, exchange_n, (T * address, CUDAWAY_VALUE value, CUDAWAY_ORDER),
                exchange_n, value, __ATOMIC_RELAXED)
CUDAWAY_ORDERED(void, exchange,
                (T * address, CUDAWAY_VALUE* value, CUDAWAY_VALUE* result, CUDAWAY_ORDER), exchange,
                value, result, __ATOMIC_RELAXED)

template <class T>
CUDAWAY_DEVICE bool __nv_atomic_compare_exchange(T* address, CUDAWAY_VALUE* expected,
                                                 CUDAWAY_VALUE* value, bool /*isWeak*/,
                                                 int orderOfSuccess, CUDAWAY_ORDER) {
  const cudaway_atomics::Ordered success(orderOfSuccess, scope), failure(order, scope);
  return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_RELAXED,
                                   __ATOMIC_RELAXED);
}

template <class T>
CUDAWAY_DEVICE bool __nv_atomic_compare_exchange_n(T* address, CUDAWAY_VALUE* expected,
                                                   CUDAWAY_VALUE value, bool isWeak,
                                                   int orderOfSuccess, CUDAWAY_ORDER) {
  return __nv_atomic_compare_exchange(address, expected, &value, isWeak, orderOfSuccess, order,
                                      scope);
}

#undef CUDAWAY_UPDATE
#undef CUDAWAY_ORDERED
#undef CUDAWAY_VALUE
#undef CUDAWAY_ORDER
