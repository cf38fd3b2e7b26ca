// One call each of cuFFT, cuRAND, cuSPARSE and cuDNN, on numbers that are easy to check by hand.
#include <cstdio>
#include <cstring>
#include <cuda_runtime_api.h>
#include <cudnn.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>
#include <initializer_list>

namespace {

template <class Value>
Value* managed(std::initializer_list<Value> values) {
  void* memory = nullptr;
  cudaMallocManaged(&memory, values.size() * sizeof(Value));
  return static_cast<Value*>(std::memcpy(memory, values.begin(), values.size() * sizeof(Value)));
}

void transform() {
  auto* values = managed<cufftComplex>({{1, 0}, {2, 0}, {3, 0}, {4, 0}});
  cufftHandle plan = 0;
  cufftPlan1d(&plan, 4, CUFFT_C2C, 1);
  cufftExecC2C(plan, values, values, CUFFT_FORWARD);
  cudaDeviceSynchronize();
  std::printf("%g %g%+gi\n", values[0].x, values[1].x, values[1].y);
}

void drawSobol() {
  auto* values = managed<unsigned>({1, 1, 1, 1});
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32);
  curandGenerate(generator, values, 4);
  cudaDeviceSynchronize();
  std::printf("%x %x %x %x\n", values[0], values[1], values[2], values[3]);
}

/// The matrix has the rows (1, 2) and (0, 3).
void multiplySparse() {
  const float one = 1;
  const float zero = 0;
  auto* product = managed<float>({0, 0});
  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t x = nullptr;
  cusparseDnVecDescr_t y = nullptr;
  cusparseCreate(&handle);
  cusparseCreateCsr(&matrix, 2, 2, 3, managed({0, 2, 3}), managed({0, 1, 1}),
                    managed<float>({1, 2, 3}), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, 2, managed<float>({10, 100}), CUDA_R_32F);
  cusparseCreateDnVec(&y, 2, product, CUDA_R_32F);
  cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y, CUDA_R_32F,
               CUSPARSE_SPMV_ALG_DEFAULT, nullptr);
  cudaDeviceSynchronize();
  std::printf("%g %g\n", product[0], product[1]);
}

void addTensors() {
  const float two = 2;
  auto* sums = managed<float>({10, 20});
  cudnnHandle_t handle = nullptr;
  cudnnTensorDescriptor_t pair = nullptr;
  cudnnCreate(&handle);
  cudnnCreateTensorDescriptor(&pair);
  cudnnSetTensor4dDescriptor(pair, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, 2);
  cudnnAddTensor(handle, &two, pair, managed<float>({1, 2}), &two, pair, sums);
  cudaDeviceSynchronize();
  std::printf("%g %g\n", sums[0], sums[1]);
}

} // namespace

int main() {
  transform();
  drawSobol();
  multiplySparse();
  addTensors();
}
