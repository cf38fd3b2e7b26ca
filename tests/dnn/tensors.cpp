#include "dnn/tensors.h"

#include <cmath>
#include <dlfcn.h>
#include <numeric>

namespace cudaway::tests {
namespace {

struct Format {
  cudnnDataType_t type;
  cudaDataType storage;
  double arithmeticRounding;
  double storageRounding;
};

constexpr Format formats[] = {{CUDNN_DATA_FLOAT, CUDA_R_32F, 0x1p-24, 0},
                              {CUDNN_DATA_DOUBLE, CUDA_R_64F, 0x1p-53, 0},
                              {CUDNN_DATA_HALF, CUDA_R_16F, 0x1p-24, 0x1p-10},
                              {CUDNN_DATA_BFLOAT16, CUDA_R_16BF, 0x1p-24, 0x1p-7},
                              {CUDNN_DATA_INT8, CUDA_R_8I, 0, 0},
                              {CUDNN_DATA_UINT8, CUDA_R_8U, 0, 0},
                              {CUDNN_DATA_BOOLEAN, CUDA_R_8U, 0, 0},
                              {CUDNN_DATA_INT32, CUDA_R_32I, 0, 0},
                              {CUDNN_DATA_INT64, CUDA_R_64I, 0, 0}};

const Format& formatOf(cudnnDataType_t type) {
  return *std::ranges::find(formats, type, &Format::type);
}

std::vector<std::size_t> offsetsOf(const Axes& extents, const Axes& strides) {
  std::vector<std::size_t> offsets;
  forPositions(extents, [&](const Axes& position) {
    offsets.push_back(std::inner_product(position.begin(), position.end(), strides.begin(), 0));
  });
  return offsets;
}

} // namespace

cudnnHandle_t dnnHandle() {
  static const Descriptor<cudnnHandle_t, cudnnCreate, cudnnDestroy>& handle =
      *new Descriptor<cudnnHandle_t, cudnnCreate, cudnnDestroy>;
  return handle;
}

bool isNvidiasLibrary() {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "cudnnCreate"), &library);
  return std::string_view(library.dli_fname).find("/cudaway/") == std::string_view::npos;
}

Axes stridesOf(const Axes& extents, Layout layout) {
  Axes order(extents.size());
  std::iota(order.begin(), order.end(), 0);
  if (layout == Layout::ChannelsLast && order.size() > 2)
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  std::ranges::reverse(order);
  Axes strides(extents.size());
  int step = 1;
  for (const int axis : order) {
    strides[axis] = step;
    step = step * extents[axis] + (layout == Layout::Gaps ? 1 : 0);
  }
  return strides;
}

int countOf(const Axes& extents) {
  return std::accumulate(extents.begin(), extents.end(), 1, std::multiplies());
}

void forPositions(const Axes& extents, const std::function<void(const Axes&)>& visit) {
  Axes position(extents.size());
  for (int left = countOf(extents); left > 0; --left) {
    visit(position);
    for (auto axis = std::ssize(extents) - 1; axis >= 0; --axis) {
      if (++position[axis] < extents[axis])
        break;
      position[axis] = 0;
    }
  }
}

Tensor::Tensor(cudnnDataType_t type, const Axes& extents, Layout layout)
    : Tensor(type, extents, stridesOf(extents, layout)) {}

Tensor::Tensor(cudnnDataType_t type, const Axes& extents, const Axes& strides)
    : type(type), extents(extents), strides(strides), offsets_(offsetsOf(extents, strides)),
      memory_(formatOf(type).storage, offsets_.back() + 1) {
  for (const std::size_t offset : offsets_)
    values.push_back(memory_.values[offset].real());
  if (type == CUDNN_DATA_BOOLEAN)
    transform([](double value) { return std::fmod(value, 2); });
  else if (extents.size() > 1 && std::ranges::count(strides, 0) == 0)
    EXPECT_EQ(cudnnSetTensorNdDescriptor(descriptor, type, static_cast<int>(extents.size()),
                                         extents.data(), strides.data()),
              CUDNN_STATUS_SUCCESS);
}

std::size_t Tensor::indexOf(const Axes& position) const {
  std::size_t index = 0;
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    index = index * extents[axis] + (extents[axis] == 1 ? 0 : position[axis]);
  return index;
}

void Tensor::upload() {
  for (std::size_t index = 0; index < values.size(); ++index)
    memory_.values[offsets_[index]] = values[index];
  memory_.upload();
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = memory_.values[offsets_[index]].real();
}

void Tensor::transform(const std::function<double(double)>& change) {
  std::ranges::transform(values, values.begin(), change);
  upload();
}

std::vector<double> Tensor::download() const {
  const std::vector<Number> memory = memory_.download();
  std::vector<double> found;
  found.reserve(offsets_.size());
  for (const std::size_t offset : offsets_)
    found.push_back(memory[offset].real());
  return found;
}

void Tensor::expect(const std::function<double(const Axes&)>& result, double alpha, double beta) {
  std::vector<double> blended;
  forPositions(extents, [&](const Axes& position) {
    blended.push_back(alpha * result(position) + (beta == 0 ? 0 : beta * (*this)[position]));
  });
  values = std::move(blended);
}

testing::AssertionResult Tensor::matches(double slack) const {
  double largest = 1;
  for (const double value : values)
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  const Format& format = formatOf(type);
  const double tolerance = (slack * format.arithmeticRounding + format.storageRounding) * largest;

  std::vector<Number> found = memory_.download();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double value = found[offsets_[index]].real();
    if (value != values[index] && !(std::abs(value - values[index]) <= tolerance) &&
        !(std::isnan(value) && std::isnan(values[index])))
      return testing::AssertionFailure()
             << "element " << index << " of " << testing::PrintToString(extents) << " with strides "
             << testing::PrintToString(strides) << " in type " << type << " is " << value
             << ", which is " << std::abs(value - values[index]) << " from " << values[index];
  }
  std::vector<Number> gaps = memory_.values;
  for (const std::size_t offset : offsets_)
    found[offset] = gaps[offset] = 0;
  return found == gaps ? testing::AssertionSuccess()
                       : testing::AssertionFailure() << "a gap between elements was written";
}

Tensor rowOf(const std::vector<double>& values) {
  Tensor row(CUDNN_DATA_FLOAT, {1, 1, 1, static_cast<int>(values.size())});
  row.values = values;
  row.upload();
  return row;
}

testing::AssertionResult holds(Tensor tensor, const std::vector<double>& values) {
  if (values.size() != tensor.values.size())
    return testing::AssertionFailure() << "the tensor has " << tensor.values.size() << " elements";
  tensor.values = values;
  return tensor.matches();
}

} // namespace cudaway::tests
