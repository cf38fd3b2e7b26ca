// All that NVRTC has of the C and C++ libraries. Programs declare the rest for themselves, so a
// name too many here is a clash there.
#pragma once

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL 0
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, Type) __builtin_va_arg(list, Type)
#define va_copy(to, from) __builtin_va_copy(to, from)
#define va_end(list) __builtin_va_end(list)

#include "../c_functions.h"
#include "../heap.h"

#ifdef NDEBUG
#define assert(condition) static_cast<void>(0)
#else
#define assert(condition)                                                                          \
  ((condition) ? static_cast<void>(0)                                                              \
               : __assertfail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, sizeof(char)))
#endif

#define CUDAWAY_ALLOCATORS(brackets)                                                               \
  __device__ inline void* operator new brackets(size_t bytes) {                                    \
    return malloc(bytes);                                                                          \
  }                                                                                                \
  __device__ inline void operator delete brackets(void* memory) noexcept {                         \
    free(memory);                                                                                  \
  }                                                                                                \
  __device__ inline void operator delete brackets(void* memory, size_t) noexcept {                 \
    free(memory);                                                                                  \
  }                                                                                                \
  __device__ inline void* operator new brackets(size_t, void* place) noexcept {                    \
    return place;                                                                                  \
  }                                                                                                \
  __device__ inline void operator delete brackets(void*, void*) noexcept {}
CUDAWAY_ALLOCATORS()
CUDAWAY_ALLOCATORS([])
#undef CUDAWAY_ALLOCATORS

namespace __cudaway {
template <class T>
struct Referred {
  typedef __remove_reference_t(T) Type;
};
} // namespace __cudaway

namespace std {

#if __cplusplus >= 201703L
enum class align_val_t : size_t {};
#endif

#if __NV_BUILTIN_MOVE_FORWARD
template <class T>
__device__ constexpr typename __cudaway::Referred<T>::Type&& move(T&& value) noexcept {
  return static_cast<typename __cudaway::Referred<T>::Type&&>(value);
}
template <class T>
__device__ constexpr T&& forward(typename __cudaway::Referred<T>::Type& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T>
__device__ constexpr T&& forward(typename __cudaway::Referred<T>::Type&& value) noexcept {
  return static_cast<T&&>(value);
}
#endif

#if __NV_BUILTIN_INITIALIZER_LIST
/// Clang fills in the two members.
template <class T>
class initializer_list {
public:
  typedef T value_type;
  typedef size_t size_type;
  typedef const T &reference, &const_reference, *iterator, *const_iterator;

  constexpr initializer_list() noexcept = default;
  constexpr size_t size() const noexcept { return count_; }
  constexpr const T* begin() const noexcept { return first_; }
  constexpr const T* end() const noexcept { return first_ + count_; }

private:
  const T* first_ = nullptr;
  size_t count_ = 0;
};
#endif

} // namespace std
