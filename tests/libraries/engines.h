// What the tests of the CPU's engines share. Each runs in a new process.
#pragma once

#include "libraries/arrays.h"

#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace cudaway::tests {

constexpr std::size_t mebibyte = 1 << 20;

inline bool usesCpuEngines() {
  const char* device = std::getenv("CUDAWAY_DEVICE");
  return std::string_view(device == nullptr ? "cpu" : device) == "cpu" &&
         std::getenv("CUDAWAY_LIBRARY_ENGINE") == nullptr;
}

/// An alarm ends the process if it hangs. Its standard error must match `message`.
inline void inNewProcess(const char* threads, const std::function<void()>& body,
                         const char* message = "") {
  constexpr unsigned patienceSeconds = 120;
  const auto run = [&] {
    alarm(patienceSeconds);
    setenv("CUDAWAY_DEVICE", "cpu", 1);
    setenv("CUDAWAY_CPU_THREADS", threads, 1);
    body();
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int part = 0; part < result.total_part_count(); ++part)
      std::cerr << result.GetTestPartResult(part);
    std::exit(static_cast<int>(result.Failed()));
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), message);
}

template <class T>
T* freedMemory(std::size_t bytes = 8 * mebibyte) {
  void* memory = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, bytes), cudaSuccess);
  EXPECT_EQ(cudaFree(memory), cudaSuccess);
  return static_cast<T*>(memory);
}

inline void expectForksToExit() {
  for (int time = 0; time < 5; ++time) {
    const pid_t child = fork();
    if (child == 0)
      std::exit(3);
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, W_EXITCODE(3, 0));
  }
}

/// How many of the process's threads are not CUDAway's.
inline int otherThreads() {
  int others = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    others += name.starts_with("cudaway") ? 0 : 1;
  }
  return others;
}

} // namespace cudaway::tests
