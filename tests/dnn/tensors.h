// Device tensors of any type and layout, each with a copy in double precision that a test computes
// on. Only cuDNN's public API is used, so the tests also run on NVIDIA's library.
#pragma once

#include "libraries/arrays.h"

#include <cudnn.h>

namespace cudaway::tests {

/// Extents, strides or a position.
using Axes = std::vector<int>;

constexpr cudnnDataType_t realTypes[] = {CUDNN_DATA_FLOAT, CUDNN_DATA_DOUBLE, CUDNN_DATA_HALF,
                                         CUDNN_DATA_BFLOAT16};

/// One for all tests, in the default stream.
cudnnHandle_t dnnHandle();

/// Whether the library under test is NVIDIA's, which refuses some problems that ours solves.
bool isNvidiasLibrary();

/// Owns a descriptor of any kind.
template <class Handle, cudnnStatus_t (*Create)(Handle*), cudnnStatus_t (*Destroy)(Handle)>
class Descriptor {
public:
  Descriptor() {
    Handle handle = nullptr;
    EXPECT_EQ(Create(&handle), CUDNN_STATUS_SUCCESS);
    owner_.reset(handle, Destroy);
  }
  operator Handle() const { return owner_.get(); }

private:
  std::shared_ptr<std::remove_pointer_t<Handle>> owner_;
};

/// `DESCRIPTOR(Pooling)` is the type that owns a cudnnPoolingDescriptor_t.
#define DESCRIPTOR(kind)                                                                           \
  ::cudaway::tests::Descriptor<cudnn##kind##Descriptor_t, cudnnCreate##kind##Descriptor,           \
                               cudnnDestroy##kind##Descriptor>

/// An alpha or beta, in the type that goes with a tensor of `type`.
class Factor {
public:
  Factor(cudnnDataType_t type, double value)
      : isWide_(type == CUDNN_DATA_DOUBLE), wide_(value), narrow_(static_cast<float>(value)) {}
  operator const void*() const { return isWide_ ? static_cast<const void*>(&wide_) : &narrow_; }

private:
  bool isWide_;
  double wide_;
  float narrow_;
};

enum class Layout : std::uint8_t {
  ChannelsFirst, ///< Packed NCHW.
  ChannelsLast,  ///< Packed NHWC.
  Gaps,          ///< NCHW with room after each axis.
};

constexpr Layout layouts[] = {Layout::ChannelsFirst, Layout::ChannelsLast, Layout::Gaps};

Axes stridesOf(const Axes& extents, Layout layout);
int countOf(const Axes& extents);

/// Visits every position, the last axis fastest.
void forPositions(const Axes& extents, const std::function<void(const Axes&)>& visit);

/// A copy shares the device's memory, and has its own `values`.
class Tensor {
public:
  /// Random numbers between -1 and 1, or whole numbers for an integer type.
  Tensor(cudnnDataType_t type, const Axes& extents, Layout layout = Layout::ChannelsFirst);
  Tensor(cudnnDataType_t type, const Axes& extents, const Axes& strides);

  [[nodiscard]] void* data() const { return memory_; }
  /// With an extent of 1, any position along that axis gives the same element.
  [[nodiscard]] double& operator[](const Axes& position) { return values[indexOf(position)]; }
  [[nodiscard]] double operator[](const Axes& position) const { return values[indexOf(position)]; }

  /// Rounds `values` to the type, and stores them.
  void upload();
  /// Uploads `change(value)` for each value.
  void transform(const std::function<double(double)>& change);
  /// In the order of `values`.
  [[nodiscard]] std::vector<double> download() const;

  /// Each value becomes `alpha * result(position)` plus `beta` times itself.
  void expect(const std::function<double(const Axes&)>& result, double alpha = 1, double beta = 0);
  /// Whether the device holds `values`, and its gaps are untouched. The tolerance is `slack`
  /// roundings of the arithmetic and one of the storage, on the largest finite value or on 1.
  [[nodiscard]] testing::AssertionResult matches(double slack = 16) const;

  cudnnDataType_t type;
  Axes extents;
  Axes strides;
  std::vector<double> values;    ///< The last axis runs fastest, whatever the strides.
  DESCRIPTOR(Tensor) descriptor; ///< Not set where the legacy API has no such tensor.

private:
  [[nodiscard]] std::size_t indexOf(const Axes& position) const;

  std::vector<std::size_t> offsets_;
  Array memory_;
};

/// Floats in a row, as the last of four axes.
Tensor rowOf(const std::vector<double>& values);
/// Whether the device holds `values`.
testing::AssertionResult holds(Tensor tensor, const std::vector<double>& values);

struct Storage {
  cudnnDataType_t type;
  Layout layout;
};

/// Each layout in float, and each other real type in one layout.
constexpr Storage storages[] = {
    {CUDNN_DATA_FLOAT, Layout::ChannelsFirst}, {CUDNN_DATA_FLOAT, Layout::ChannelsLast},
    {CUDNN_DATA_FLOAT, Layout::Gaps},          {CUDNN_DATA_DOUBLE, Layout::ChannelsFirst},
    {CUDNN_DATA_HALF, Layout::ChannelsLast},   {CUDNN_DATA_BFLOAT16, Layout::ChannelsFirst}};

/// Stands for the two arguments that give a tensor.
#define BOTH_OF(tensor) (tensor).descriptor, (tensor).data()

} // namespace cudaway::tests
