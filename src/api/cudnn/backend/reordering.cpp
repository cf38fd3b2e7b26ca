#include "api/cudnn/backend/reordering.h"

#include <host/dnn/convolution.h>

namespace cudaway::api::cudnn {
namespace {

constexpr Size lanes = 32;

/// Views of a filter with seven axes: three of output channels, three of input channels, and space.
struct FilterViews {
  explicit FilterViews(const dnn::Tensor& filter)
      : outputs(filter.extents[0]), inputs(filter.extents[1]),
        taps(filter.elementCount() / (outputs * inputs)) {
    expectSupport(outputs % 8 == 0, "a reordered filter needs a multiple of 8 output channels");
  }

  [[nodiscard]] dnn::Tensor reordered() const {
    return with({256, 4, 128, taps * outputs * lanes, 16, 1, outputs * lanes});
  }
  [[nodiscard]] dnn::Tensor vectorized() const { return ordered(1, lanes); }
  [[nodiscard]] dnn::Tensor plain() const { return ordered(taps, 1); }

  [[nodiscard]] dnn::Tensor ordered(Size laneStride, Size tapStride) const {
    const Size row = inputs * taps;
    return with({8 * row, 2 * row, row, lanes * taps, 4 * laneStride, laneStride, tapStride});
  }

  [[nodiscard]] dnn::Tensor with(const std::array<Size, 7>& strides) const {
    dnn::Tensor view{
        .type = Type::Int8, .rank = 7, .extents = {outputs / 8, 4, 2, inputs / lanes, 8, 4, taps}};
    std::ranges::copy(strides, view.strides);
    return view;
  }

  Size outputs;
  Size inputs;
  Size taps;
};

} // namespace

Operand unscrambled(Planner& planner, const Descriptor& tensor, const Operand& stored) {
  expectSupport(
      tensor.integer(CUDNN_ATTR_TENSOR_REORDERING_MODE) == CUDNN_TENSOR_REORDERING_INT8x32 &&
          tensor.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) == lanes &&
          tensor.integer(CUDNN_ATTR_TENSOR_VECTORIZED_DIMENSION) == 1 && stored.type == Type::Int8,
      "only a filter with vectors of 32 input channels in int8 may be reordered");
  dnn::Tensor rowMajor = stored;
  std::ranges::fill(rowMajor.strides, 0);
  const Operand plain = planner.temporary(rowMajor, Type::Int8);
  const FilterViews views(stored);
  planner.copy(viewed(stored, views.reordered()), viewed(plain, views.plain()));
  return plain;
}

void reorderFilterAndBias(cudnnHandle_t handle, const void* descriptor, int reordering,
                          const void* filter, void* reorderedFilter, int hasBias, const void* bias,
                          void* reorderedBias) {
  const auto stream = streamOf(handle);
  const auto& described = descriptorAt<FilterDescriptor>(descriptor);
  expectSupport(described.type == CUDNN_DATA_INT8x32 &&
                    described.format == CUDNN_TENSOR_NCHW_VECT_C &&
                    reordering == CUDNN_DEFAULT_REORDER,
                "only INT8x32 filters in NCHW_VECT_C can be reordered, in the default way");
  expect(filter != nullptr && reorderedFilter != nullptr &&
             (hasBias == 0 || (bias != nullptr && reorderedBias != nullptr)),
         "a filter or bias to reorder is null");
  const FilterViews views(described.layout);
  expectSupport(hasBias == 0 || views.outputs % lanes == 0,
                "a reordered bias needs a multiple of 32 channels");
  dnn::copy(*stream, views.vectorized().at(filter), views.reordered().at(reorderedFilter));
  if (hasBias == 0)
    return;
  const dnn::Tensor ordered{
      .rank = 4, .extents = {views.outputs / lanes, 4, 2, 4}, .strides = {lanes, 8, 4, 1}};
  dnn::Tensor scrambled = ordered.at(reorderedBias);
  std::ranges::copy(std::array{4, 16}, scrambled.strides + 1);
  dnn::copy(*stream, ordered.at(bias), scrambled);
}

} // namespace cudaway::api::cudnn
