// The libraries that only load. The codes are those of NVIDIA's headers.
#include "system/installation.h"
#include "system/library.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace cudaway {
namespace {

using testing::HasSubstr;

/// Calls a function with null arguments, and expects it to say its name.
template <class Result>
Result refusalOf(const char* soname, const char* symbol) {
  const auto library = system::Library::open(system::installedPart(soname).string());
  auto* function = reinterpret_cast<Result (*)(void*, void*)>(library.find(symbol));
  testing::internal::CaptureStderr();
  const Result result = function(nullptr, nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr(std::string(symbol) + " is not supported"));
  return result;
}

TEST(Placeholders, FailByNameWithTheirOwnCode) {
  EXPECT_EQ(refusalOf<int>("libcusolver.so.11", "cusolverDnCreate"), 9);
  EXPECT_EQ(refusalOf<int>("libcusolver.so.12", "cusolverSpCreate"), 9);
  EXPECT_EQ(refusalOf<int>("libcusparseLt.so.0", "cusparseLtInit"), 10);
  EXPECT_EQ(refusalOf<int>("libnccl.so.2", "ncclGetUniqueId"), 5);
}

TEST(Placeholders, AFileTransferNeverLooksLikeACountOfBytes) {
  EXPECT_EQ(refusalOf<std::int64_t>("libcufile.so.0", "cuFileRead"), -5007);
  EXPECT_EQ(refusalOf<std::int64_t>("libcufile.so.0", "cuFileWrite"), -5007);
  // Both halves of the structure: its own code, and the driver's 0.
  EXPECT_EQ(refusalOf<std::int64_t>("libcufile.so.0", "cuFileDriverOpen"), 5007);
}

TEST(Placeholders, DescribeTheirErrors) {
  const auto library = system::Library::open(system::installedPart("libnccl.so.2").string());
  auto* describe = reinterpret_cast<const char* (*)(int)>(library.find("ncclGetErrorString"));
  EXPECT_THAT(describe(5), HasSubstr("does not support NCCL"));
}

} // namespace
} // namespace cudaway
