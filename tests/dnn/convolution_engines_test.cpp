// How oneDNN lives in a process, and what computes without it.
#include "dnn/convolutions.h"
#include "libraries/engines.h"
#include "system/scoped_variable.h"

#include <dlfcn.h>

namespace cudaway::tests {
namespace {

constexpr const char* oneDnnNames[] = {"libdnnl.so.3", "libdnnl.so.2"};

ConvolutionShape smallShape() {
  return {{2, 16, 10, 10}, {16, 16, 3, 3}, {1}};
}

class ConvolutionEngines : public testing::Test {
protected:
  void SetUp() override {
    if (!usesCpuEngines() || isNvidiasLibrary())
      GTEST_SKIP() << "these are the CPU's engines";
  }
};

/// Another process tries, so that this one has loaded nothing.
bool canLoad(const char* name) {
  const pid_t probe = fork();
  if (probe == 0)
    _exit(dlopen(name, RTLD_LAZY) == nullptr ? 1 : 0);
  int status = 1;
  waitpid(probe, &status, 0);
  return status == 0;
}

class ConvolutionByOneDnn : public ConvolutionEngines {
protected:
  void SetUp() override {
    ConvolutionEngines::SetUp();
    if (std::ranges::none_of(oneDnnNames, canLoad))
      GTEST_SKIP() << "oneDNN is not installed";
  }
};

void expectAgreement(const ConvolutionShape& shape, Layout layout = Layout::ChannelsFirst) {
  for (const Pass pass : passes)
    EXPECT_TRUE(ConvolutionCase(shape, CUDNN_DATA_FLOAT, layout).agrees(pass));
}

void startLongWork() {
  const auto& problem = *new ConvolutionCase({{2, 64, 32, 32}, {64, 64, 3, 3}});
  ASSERT_OK(problem.run(Pass::Forward));
  ASSERT_OK(cudaDeviceSynchronize());
  for (int call = 0; call < 500; ++call)
    ASSERT_OK(problem.run(Pass::Forward));
}

TEST_F(ConvolutionByOneDnn, IsCutByImagesRowsAndChannels) {
  const auto check = [] {
    setenv("CUDAWAY_LOG", "library", 1);
    expectAgreement({{7, 16, 13, 13}, {24, 16, 3, 3}, {1}});
    expectAgreement({{1, 8, 75, 41}, {20, 8, 5, 3}, {2, 1}, {2, 1}});
    expectAgreement({{1, 16, 1, 2001}, {16, 16, 1, 3}, {0, 3}, {1}, {1, 3}});
    expectAgreement({{1, 32, 61, 40}, {32, 32, 1, 1}, {0}, {3, 1}}, Layout::Gaps);
    expectAgreement({{1, 100, 5, 5}, {110, 100, 3, 3}, {1}}, Layout::ChannelsLast);
    expectAgreement({{2, 72, 40, 40}, {72, 1, 3, 3}, {1}, {1}, {1}, 72});
    expectAgreement({{1, 80, 8, 8}, {160, 16, 3, 3}, {1}, {1}, {1}, 5});
  };
  inNewProcess("6", check, "convolutions are computed by libdnnl");
}

TEST_F(ConvolutionByOneDnn, LetsAProgramExitMeanwhile) {
  inNewProcess("2", startLongWork, "^$");
}

TEST_F(ConvolutionByOneDnn, LetsAProgramForkMeanwhile) {
  inNewProcess("2", [] {
    startLongWork();
    expectForksToExit();
  });
}

TEST_F(ConvolutionByOneDnn, ServesManyStreamsAtOnce) {
  inNewProcess("3", [] {
    std::vector<ConvolutionCase> problems;
    problems.reserve(60);
    while (problems.size() < problems.capacity())
      problems.emplace_back(smallShape());
    for (std::size_t index = 0; index < problems.size(); ++index) {
      cudaStream_t stream = nullptr;
      ASSERT_OK(cudaStreamCreate(&stream));
      ASSERT_OK(cudnnSetStream(dnnHandle(), stream));
      for (int call = 0; call < 10; ++call)
        ASSERT_OK(problems[index].run(passes[index % 3]));
    }
    for (std::size_t index = 0; index < problems.size(); ++index) {
      problems[index].expect(passes[index % 3]);
      EXPECT_TRUE(problems[index].resultOf(passes[index % 3]).matches(64));
    }
  });
}

TEST_F(ConvolutionByOneDnn, ServesMoreShapesThanItKeepsPlansFor) {
  inNewProcess("1", [] {
    for (int length = 1; length <= 600; ++length)
      EXPECT_TRUE(ConvolutionCase({{1, 1, length % 550 + 1}, {1, 1, 1}}).agrees(Pass::Forward));
  });
}

TEST_F(ConvolutionByOneDnn, TurnsAStalePointerIntoAnErrorAndRecovers) {
  const auto check = [] {
    for (int stale = 0; stale < 3; ++stale) {
      ConvolutionCase problem(smallShape());
      ASSERT_TRUE(problem.agrees(Pass::Forward));
      void* data[] = {problem.x.data(), problem.w.data(), problem.y.data()};
      data[stale] = freedMemory<void>();
      ASSERT_OK(cudnnConvolutionForward(
          dnnHandle(), Factor(CUDNN_DATA_FLOAT, 1), problem.x.descriptor, data[0], problem.filter,
          data[1], problem.convolution, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0,
          Factor(CUDNN_DATA_FLOAT, 0), problem.y.descriptor, data[2]));
      ASSERT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
      ASSERT_OK(cudaDeviceReset());
    }
  };
  inNewProcess("3", check, "a convolution touched the invalid address");
}

TEST_F(ConvolutionByOneDnn, StartsNoThreadAndLeavesTheProgramsOpenMpAlone) {
  if (!canLoad("libgomp.so.1"))
    GTEST_SKIP() << "GNU OpenMP is not installed";
  for (const bool isOwnFirst : {true, false})
    inNewProcess("2", [&] {
      setenv("OMP_NUM_THREADS", "5", 1);
      const auto ownThreads = [] {
        void* own = dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL);
        return reinterpret_cast<int (*)()>(dlsym(own, "omp_get_max_threads"))();
      };
      if (isOwnFirst)
        ownThreads();
      expectAgreement(smallShape());
      EXPECT_EQ(ownThreads(), 5);
      EXPECT_EQ(otherThreads(), 1);
      for (const char* name : oneDnnNames)
        EXPECT_EQ(dlopen(name, RTLD_NOW | RTLD_NOLOAD), nullptr);
    });
}

TEST_F(ConvolutionEngines, TurnToBlasIfOneDnnIsDamaged) {
  const auto folder = std::filesystem::canonical("/proc/self/exe").replace_filename("damaged");
  std::filesystem::create_directory(folder);
  for (const char* name : oneDnnNames)
    std::ofstream(folder / name) << "no library";
  const system::ScopedVariable path("LD_LIBRARY_PATH", folder.string());
  const system::ScopedVariable log("CUDAWAY_LOG", "library");
  inNewProcess("2", [] { expectAgreement(smallShape()); }, "libdnnl.so.2 is passed over");
}

TEST_F(ConvolutionEngines, GiveWayToOurKernelsOnRequest) {
  const auto check = [] {
    setenv("CUDAWAY_LIBRARY_ENGINE", "kernels", 1);
    setenv("CUDAWAY_LOG", "library", 1);
    expectAgreement(smallShape());
    expectAgreement({{1, 70, 9, 9}, {70, 70, 2, 2}, {1}, {2}}, Layout::ChannelsLast);
  };
  inNewProcess("2", check, "^$");
}

} // namespace
} // namespace cudaway::tests
