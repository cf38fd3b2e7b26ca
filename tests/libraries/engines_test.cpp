// How the CPU's engines live in a process: threads, faults, fork and exit.
#include "libraries/blas.h"
#include "libraries/engines.h"
#include "system/scoped_variable.h"

#include <cufft.h>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudaway::tests {
namespace {

constexpr const char* openBlasName = "libopenblas.so.0";

class Engines : public Blas {
protected:
  void SetUp() override {
    if (!usesCpuEngines())
      GTEST_SKIP() << "these are the CPU's engines";
  }
  void TearDown() override {}

  void inNewProcess(const char* threads, const std::function<void()>& body,
                    const char* message = "") {
    const auto start = [&] {
      Blas::SetUp();
      body();
    };
    tests::inNewProcess(threads, start, message);
  }
};

/// The square of a matrix of ones.
struct Square {
  explicit Square(int order) : order(order) {
    for (float** matrix : {&ones, &result})
      EXPECT_EQ(cudaMallocManaged(reinterpret_cast<void**>(matrix), count() * sizeof(float),
                                  cudaMemAttachGlobal),
                cudaSuccess);
    std::fill_n(ones, count(), 1);
    std::fill_n(result, count(), 0);
  }

  [[nodiscard]] int count() const { return order * order; }

  void start(cublasHandle_t handle) const {
    const float one = 1;
    const float zero = 0;
    ASSERT_OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, ones, order,
                          ones, order, &zero, result, order));
  }

  [[nodiscard]] bool isRight() const {
    return cudaDeviceSynchronize() == cudaSuccess &&
           std::count(result, result + count(), float(order)) == count();
  }

  int order;
  float* ones = nullptr;
  float* result = nullptr;
};

bool squares(cublasHandle_t handle, int order = 256) {
  const Square square(order);
  square.start(handle);
  return square.isRight();
}

void startLongProducts(cublasHandle_t handle) {
  const Square square(1024);
  for (int product = 0; product < 1000; ++product)
    square.start(handle);
  while (*static_cast<volatile float*>(square.result) == 0)
    sched_yield();
}

std::size_t addressSpaceInUse() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

/// Of the OpenBLAS that a program would get; 0 where there is none.
int threadsOfOwnOpenBlas() {
  void* library = dlopen(openBlasName, RTLD_NOW | RTLD_GLOBAL);
  return library == nullptr
             ? 0
             : reinterpret_cast<int (*)()>(dlsym(library, "openblas_get_num_threads"))();
}

cublasHandle_t handleAtExit = nullptr;

/// It runs after the destructors of any library that was loaded later.
[[gnu::destructor]] void multiplyAtExit() {
  if (handleAtExit != nullptr)
    _exit(squares(handleAtExit) ? 0 : 1);
}

TEST_F(Engines, LetAProgramExitDuringAProduct) {
  inNewProcess("2", [&] { startLongProducts(handle); }, "^$");
}

TEST_F(Engines, ServeTheLastDestructorOfAProgram) {
  inNewProcess("2", [&] {
    EXPECT_TRUE(squares(handle));
    handleAtExit = handle;
  });
}

TEST_F(Engines, LetAProgramForkDuringAProduct) {
  inNewProcess("2", [&] {
    startLongProducts(handle);
    expectForksToExit();
  });
}

TEST_F(Engines, ServeMoreStreamsThanOpenBlasHasBuffers) {
  inNewProcess(
      "2",
      [&] {
        std::vector<std::pair<cudaStream_t, Square>> work;
        for (int index = 0; index < 200; ++index)
          ASSERT_OK(cudaStreamCreate(&work.emplace_back(nullptr, Square(192)).first));
        for (int round = 0; round < 5; ++round)
          for (const auto& [stream, square] : work) {
            ASSERT_OK(cublasSetStream(handle, stream));
            square.start(handle);
          }
        for (const auto& [stream, square] : work)
          EXPECT_TRUE(square.isRight());
      },
      "^$");
}

TEST_F(Engines, TurnAStalePointerInAProductIntoAnErrorAndLoseNothing) {
  inNewProcess(
      "3",
      [&] {
        std::size_t usedAtFirst = 0;
        for (int time = 0; time < 40; ++time) {
          ASSERT_TRUE(squares(handle));
          if (time == 10)
            usedAtFirst = addressSpaceInUse();
          Square square(256);
          (time % 2 == 0 ? square.ones : square.result) = freedMemory<float>();
          square.start(handle);
          ASSERT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
          ASSERT_OK(cudaDeviceReset());
          ASSERT_OK(cublasCreate(&handle));
        }
        // Each lost buffer would be 128 MiB.
        EXPECT_LT(addressSpaceInUse(), usedAtFirst + 1024 * mebibyte);
      },
      "a product of matrices touched the invalid address");
}

TEST_F(Engines, AreNotLoadedWhereAFreedBufferWas) {
  inNewProcess("2", [&] {
    Square square(256);
    square.result = freedMemory<float>(256 * mebibyte) + 60 * mebibyte;
    square.start(handle);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST_F(Engines, TurnAStalePointerInATransformIntoAnError) {
  inNewProcess(
      "3",
      [] {
        cufftHandle plan = 0;
        ASSERT_OK(cufftPlan1d(&plan, 1024, CUFFT_C2C, 64));
        auto* stale = freedMemory<cufftComplex>();
        ASSERT_OK(cufftExecC2C(plan, stale, stale, CUFFT_FORWARD));
        EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
      },
      "a Fourier transform touched the invalid address");
}

TEST_F(Engines, MultiplyHoweverLittleAddressSpaceIsLeft) {
  for (const std::size_t spare : {200, 300, 400, 600, 1500})
    inNewProcess("4", [&] {
      const Square square(256);
      ASSERT_OK(cudaMemset(square.result, 0, sizeof(float)));
      ASSERT_OK(cudaDeviceSynchronize());
      const rlimit limit{addressSpaceInUse() + spare * mebibyte, RLIM_INFINITY};
      ASSERT_OK(setrlimit(RLIMIT_AS, &limit));
      square.start(handle);
      EXPECT_TRUE(square.isRight()) << spare << " MiB were left";
    });
}

TEST_F(Engines, LeaveTheProgramsOpenBlasItsThreadsWhicheverLoadsFirst) {
  // A new process gets here too, and must not load it yet.
  const pid_t probe = fork();
  if (probe == 0) {
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    _exit(threadsOfOwnOpenBlas());
  }
  if (int status = 0; waitpid(probe, &status, 0) != probe || status != W_EXITCODE(2, 0))
    GTEST_SKIP() << "it needs a threaded OpenBLAS and two cores";
  for (const bool isOwnFirst : {true, false})
    inNewProcess("1", [&] {
      setenv("OPENBLAS_NUM_THREADS", "2", 1);
      if (isOwnFirst)
        threadsOfOwnOpenBlas();
      EXPECT_TRUE(squares(handle));
      EXPECT_EQ(threadsOfOwnOpenBlas(), 2);
      EXPECT_STREQ(std::getenv("OPENBLAS_NUM_THREADS"), "2");
    });
}

TEST_F(Engines, LeaveTheProductToOurKernelsIfOpenBlasIsDamaged) {
  const auto folder = std::filesystem::canonical("/proc/self/exe").replace_filename("damaged");
  std::filesystem::create_directory(folder);
  std::ofstream(folder / openBlasName) << "no library";
  const system::ScopedVariable path("LD_LIBRARY_PATH", folder.string());
  const system::ScopedVariable log("CUDAWAY_LOG", "library");
  inNewProcess("2", [&] { EXPECT_TRUE(squares(handle)); }, "libopenblas.so.0 is passed over");
}

TEST_F(Engines, StartNoThreadOfTheirOwn) {
  inNewProcess("2", [&] {
    EXPECT_TRUE(squares(handle));
    EXPECT_EQ(otherThreads(), 1);
  });
}

TEST_F(Engines, SplitProductsOfAnyShapeAndGiveTheSameBitsEachTime) {
  inNewProcess("6", [&] {
    repeat(2, [&] {
      const auto [first, second] = std::pair(anyOperation(), anyOperation());
      const int rows = oneOf({7, 133, 270});
      const int columns = 30000 / rows;
      const int depth = 110;
      const int batches = oneOf({1, 2});
      const Stored a = randomOperand(type, first, rows, depth, batches);
      const Stored b = randomOperand(type, second, depth, columns, batches);
      Stored c = randomMatrix(type, rows, columns, batches);
      const Array alpha = scalar();
      const Array beta = scalar();
      const auto multiply = [&] {
        c.upload();
        EXPECT_EQ(TYPED(gemmStridedBatched, first, second, rows, columns, depth, alpha, a,
                        a.leading, a.stride, b, b.leading, b.stride, beta, c, c.leading, c.stride,
                        batches),
                  CUBLAS_STATUS_SUCCESS);
        return c.download();
      };
      const std::vector<Number> once = multiply();
      EXPECT_TRUE(multiply() == once);
      for (int batch = 0; batch < batches; ++batch)
        c.expect(alpha.values[0] * (a.dense(batch * a.stride).operated(first) *
                                    b.dense(batch * b.stride).operated(second)) +
                     beta.values[0] * c.dense(batch * c.stride),
                 batch * c.stride);
      EXPECT_TRUE(c.matches());
    });
  });
}

TEST_F(Engines, SplitProductsWithAVector) {
  inNewProcess("6", [&] {
    repeat(2, [&] {
      const cublasOperation_t operation = anyOperation();
      const Stored a = randomOperand(type, operation, 501, 290);
      const Stored x = randomVector(type, 290, 2);
      Stored y = randomVector(type, 501, 3);
      const Array alpha = scalar();
      const Array beta = scalar();
      ASSERT_OK(TYPED(gemv, operation, a.rows, a.columns, alpha, a, a.leading, x, x.leading, beta,
                      y, y.leading));
      y.expect(alpha.values[0] * (a.dense().operated(operation) * x.dense()) +
               beta.values[0] * y.dense());
      EXPECT_TRUE(y.matches());
    });
  });
}

} // namespace
} // namespace cudaway::tests
