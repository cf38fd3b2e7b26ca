#pragma once

#include "libraries/common/matrix.h"
#include "support/error.h"

namespace cudaway::libraries::dnn {

/// Hands out aligned parts of the program's workspace. Given no memory, it only finds the size.
class Arena {
public:
  explicit Arena(const void* memory = nullptr)
      : start_(aligned(reinterpret_cast<std::uintptr_t>(memory))) {}

  /// Allows for any alignment of the memory.
  [[nodiscard]] Size bytes() const { return used_ + alignment; }

  template <class T>
  T* take(Size count) {
    return static_cast<T*>(takeBytes({sizeof(T), count}));
  }

  /// Each matrix of the batch starts where the one before it ends.
  Matrix takeMatrix(Type type, Size rows, Size columns, Size batches = 1) {
    void* data = takeBytes({bytesOf(type), rows, columns, batches});
    Matrix matrix = Matrix::columnMajor(data, type, rows, columns, rows);
    matrix.batchStep = rows * columns;
    return matrix;
  }

private:
  static constexpr Size alignment = 256;
  static constexpr Size mostBytes = Size{1} << 56;

  static std::uintptr_t aligned(std::uintptr_t value) {
    return (value + alignment - 1) / alignment * alignment;
  }

  void* takeBytes(std::initializer_list<Size> factors) {
    Size bytes = 1;
    for (const Size factor : factors)
      if (__builtin_mul_overflow(bytes, factor, &bytes) || bytes > mostBytes - used_)
        fail(Status::NotSupported, "the problem needs more workspace than any device has");
    void* part = reinterpret_cast<void*>(start_ + used_);
    used_ += static_cast<Size>(aligned(bytes));
    return part;
  }

  std::uintptr_t start_;
  Size used_ = 0;
};

} // namespace cudaway::libraries::dnn
