#include "libraries/arrays.h"

#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <random>

namespace cudaway::tests {
namespace {

std::mt19937& generator() {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  static std::mt19937 engine;
  static const void* seededFor = nullptr;
  const void* test = testing::UnitTest::GetInstance()->current_test_info();
  if (std::exchange(seededFor, test) != test)
    engine.seed(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
  return engine;
}

struct Format {
  std::size_t bytes;
  double rounding; ///< 0 for integers.
  void (*write)(void* part, double value);
  double (*read)(const void* part);
};

template <class T, class Through = T>
Format formatOf(double rounding) {
  return {sizeof(T), rounding,
          [](void* part, double value) { *static_cast<T*>(part) = static_cast<Through>(value); },
          [](const void* part) {
            return static_cast<double>(static_cast<Through>(*static_cast<const T*>(part)));
          }};
}

/// Of one part of a number. A narrow type is summed in float, and rounded about once.
Format formatOf(cudaDataType type) {
  switch (realOf(type)) {
  case CUDA_R_32F:
    return formatOf<float>(0x1p-24);
  case CUDA_R_16F:
    return formatOf<__half, float>(0x1p-13);
  case CUDA_R_16BF:
    return formatOf<__nv_bfloat16, float>(0x1p-10);
  case CUDA_R_8I:
    return formatOf<std::int8_t>(0);
  case CUDA_R_8U:
    return formatOf<std::uint8_t, int>(0);
  case CUDA_R_32I:
    return formatOf<std::int32_t>(0);
  case CUDA_R_64I:
    return formatOf<std::int64_t>(0);
  default:
    return formatOf<double>(0x1p-53);
  }
}

std::vector<Number> randomNumbers(cudaDataType type, std::size_t count) {
  std::vector<Number> numbers(count);
  const double scale = formatOf(type).rounding == 0 ? 100 : 1;
  std::mt19937& engine = generator();
  const auto part = [&] { return scale * (static_cast<double>(engine()) / 0x1p31 - 1); };
  for (Number& number : numbers)
    number = {part(), part()};
  return numbers;
}

} // namespace

bool isComplex(cudaDataType type) {
  return realOf(type) != type;
}

cudaDataType realOf(cudaDataType type) {
  for (const auto& [complex, real] : {std::pair(CUDA_C_32F, CUDA_R_32F),
                                      {CUDA_C_64F, CUDA_R_64F},
                                      {CUDA_C_16F, CUDA_R_16F},
                                      {CUDA_C_16BF, CUDA_R_16BF}})
    if (type == complex)
      return real;
  return type;
}

std::size_t bytesOf(cudaDataType type) {
  return formatOf(type).bytes * (isComplex(type) ? 2 : 1);
}

int randomBetween(int least, int most) {
  return least + static_cast<int>(generator()() % (most - least + 1));
}

Array::Array(cudaDataType type, std::size_t count, Place place)
    : Array(type, randomNumbers(type, count), place) {}

Array::Array(cudaDataType type, std::vector<Number> numbers, Place place)
    : type(type), values(std::move(numbers)) {
  const std::size_t bytes = std::max<std::size_t>(values.size(), 1) * bytesOf(type);
  void* memory = nullptr;
  if (place == Place::Host)
    memory_.reset(std::malloc(bytes), std::free);
  else if (cudaMalloc(&memory, bytes) == cudaSuccess)
    memory_.reset(memory, cudaFree);
  upload();
}

Pointer Array::at(std::size_t index) const {
  return {static_cast<char*>(memory_.get()) + index * bytesOf(type)};
}

void Array::upload() {
  const Format format = formatOf(type);
  const int parts = isComplex(type) ? 2 : 1;
  std::vector<char> bytes(values.size() * bytesOf(type));
  char* next = bytes.data();
  for (Number& value : values) {
    double rounded[2] = {};
    for (int part = 0; part < parts; ++part, next += format.bytes) {
      format.write(next, part == 0 ? value.real() : value.imag());
      rounded[part] = format.read(next);
    }
    value = {rounded[0], rounded[1]};
  }
  ASSERT_OK(cudaMemcpy(memory_.get(), bytes.data(), bytes.size(), cudaMemcpyDefault));
  ASSERT_OK(cudaDeviceSynchronize());
}

std::vector<Number> Array::download() const {
  const Format format = formatOf(type);
  std::vector<char> bytes(values.size() * bytesOf(type));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(cudaMemcpy(bytes.data(), memory_.get(), bytes.size(), cudaMemcpyDefault), cudaSuccess);
  std::vector<Number> numbers;
  for (std::size_t at = 0, step = bytesOf(type); at < bytes.size(); at += step)
    numbers.emplace_back(format.read(&bytes[at]),
                         isComplex(type) ? format.read(&bytes[at + format.bytes]) : 0);
  return numbers;
}

testing::AssertionResult Array::matches(double slack) const {
  double largest = 1;
  for (const Number& value : values)
    largest = std::fmax(largest, std::abs(value));
  const double tolerance = slack * formatOf(type).rounding * largest;
  const std::vector<Number> found = download();
  for (std::size_t index = 0; index < found.size(); ++index)
    if (!(std::abs(found[index] - values[index]) <= tolerance) &&
        !(std::isnan(found[index].real()) && std::isnan(values[index].real())))
      return testing::AssertionFailure()
             << "element " << index << " of " << found.size() << " in type " << type << " is "
             << found[index] << ", which is " << std::abs(found[index] - values[index]) << " from "
             << values[index];
  return testing::AssertionSuccess();
}

Array pointersInto(const Array& array, std::size_t stride, int count) {
  std::vector<Number> addresses;
  addresses.reserve(count);
  for (int index = 0; index < count; ++index)
    addresses.emplace_back(reinterpret_cast<std::uintptr_t>(array.at(index * stride).address));
  return {CUDA_R_64I, addresses};
}

Dense::Dense(int rows, int columns, const Element& element) : rows(rows), columns(columns) {
  for (int column = 0; column < columns; ++column)
    for (int row = 0; row < rows; ++row)
      values.push_back(element(row, column));
}

Dense Dense::operated(int operation) const {
  if (operation == 0)
    return *this;
  return {columns, rows, [&](int row, int column) {
            return operation == 2 ? conj((*this)(column, row)) : (*this)(column, row);
          }};
}

Dense operator*(const Dense& a, const Dense& b) {
  return {a.rows, b.columns, [&](int row, int column) {
            // A long sum in doubles would stray further than the routines that it checks.
            std::complex<long double> sum = 0;
            for (int inner = 0; inner < a.columns; ++inner)
              sum += a(row, inner) * b(inner, column);
            return Number(sum);
          }};
}

Dense operator*(Number factor, const Dense& a) {
  return {a.rows, a.columns,
          [&](int row, int column) { return factor == 0.0 ? 0 : factor * a(row, column); }};
}

Dense operator+(const Dense& a, const Dense& b) {
  return {a.rows, a.columns, [&](int row, int column) { return a(row, column) + b(row, column); }};
}

Stored::Stored(cudaDataType type, int rows, int columns, int leading, int count, Layout layout)
    : Array(type, count), rows(rows), columns(columns), leading(leading), stride(count),
      layout(std::move(layout)) {}

Dense Stored::dense(int offset) const {
  return {rows, columns, [&](int row, int column) {
            const int index = layout(row, column);
            return index < 0 ? 0 : values[offset + index];
          }};
}

void Stored::expect(const Dense& result, int offset) {
  for (int column = 0; column < columns; ++column)
    for (int row = 0; row < rows; ++row)
      if (const int index = layout(row, column); index >= 0)
        values[offset + index] = result(row, column);
}

Stored randomMatrix(cudaDataType type, int rows, int columns, int batches, int gap) {
  const int leading = std::max(rows, 1) + (gap < 0 ? randomBetween(0, 3) : gap);
  Stored matrix(type, rows, columns, leading, leading * columns * batches,
                [=](int row, int column) { return row + column * leading; });
  matrix.stride = leading * columns;
  return matrix;
}

Stored randomOperand(cudaDataType type, int operation, int rows, int columns, int batches,
                     int gap) {
  if (operation != 0)
    std::swap(rows, columns);
  return randomMatrix(type, rows, columns, batches, gap);
}

Stored randomVector(cudaDataType type, int count, int step, int batches) {
  step = step != 0 ? step : oneOf({1, 1, 2, -1, -3});
  const int span = count * std::abs(step);
  Stored vector(type, count, 1, step, span * batches, [=](int row, int /*column*/) {
    return step > 0 ? row * step : (row + 1 - count) * step;
  });
  vector.stride = span;
  return vector;
}

} // namespace cudaway::tests
