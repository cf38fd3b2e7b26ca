// Times the math libraries' main routines, and prints each one's rate as JSON. It uses only the
// public API, so it runs on NVIDIA's libraries too. With "openblas", it calls that directly.
#include "system/library.h"
#include "timing.h"

#include <cublas_v2.h>
#include <cufft.h>

namespace {

using Gemm = std::function<int(bool, bool, int, const float*, const float*, float*)>;

void timeProducts(int order, const Gemm& gemm) {
  const auto count = static_cast<std::size_t>(order) * order;
  const auto a = numbers(count), b = numbers(count), c = numbers(count);
  for (const std::string_view form : {"NN", "NT", "TN"})
    report(fmt::format("SGEMM {} {}, GFLOP/s", order, form), 2e-9 * std::pow(order, 3),
           [&] { return gemm(form[0] == 'T', form[1] == 'T', order, a.get(), b.get(), c.get()); });
}

void timeOpenBlas(int order) {
  cudaway::system::Library library = cudaway::system::Library::open("libopenblas.so.0");
  library.keepLoaded();
  using Routine = void(int, int, int, int, int, int, float, const float*, int, const float*, int,
                       float, float*, int);
  auto* routine = reinterpret_cast<Routine*>(library.find("cblas_sgemm"));
  timeProducts(
      order, [&](bool first, bool second, int n, const float* a, const float* b, float* c) {
        routine(102, first ? 112 : 111, second ? 112 : 111, n, n, n, 1, a, n, b, n, 0, c, n);
        return 0;
      });
}

void timeCuda(int order) {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  const float one = 1, zero = 0;
  timeProducts(order,
               [&](bool first, bool second, int n, const float* a, const float* b, float* c) {
                 return cublasSgemm(handle, cublasOperation_t(first), cublasOperation_t(second), n,
                                    n, n, &one, a, n, b, n, &zero, c, n);
               });

  const std::size_t count = std::size_t{4} * order * order;
  const auto input = numbers(count), output = numbers(count);
  for (const int n : {order, 2 * order})
    for (const cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T})
      report(fmt::format("SGEMV {} {}, GB/s", n, "NT"[operation]), 4e-9 * n * n, [&] {
        return cublasSgemv(handle, operation, n, n, &one, input.get(), n, input.get(), 1, &zero,
                           output.get(), 1);
      });
  check(cublasDestroy(handle));

  for (const int size : {256, 512, 1024, 2048, 4096, 1000, 65536}) {
    const int batches = static_cast<int>(count / 2 / size);
    cufftHandle plan = 0;
    check(cufftPlan1d(&plan, size, CUFFT_C2C, batches));
    report(fmt::format("FFT {}, GB/s", size), 16e-9 * size * batches, [&] {
      return cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(input.get()),
                          reinterpret_cast<cufftComplex*>(output.get()), CUFFT_FORWARD);
    });
    check(cufftDestroy(plan));
  }
}

} // namespace

int main(int count, char** words) try {
  const int order = count == 3 ? static_cast<int>(std::strtol(words[2], nullptr, 10)) : 0;
  if (order < 256)
    throw std::runtime_error("usage: library_bench cuda|cudnn|openblas ORDER, from 256");
  const std::string_view mode = words[1];
  if (mode == "cudnn")
    timeConvolutions(order / 128);
  else
    (mode == "openblas" ? timeOpenBlas : timeCuda)(order);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
