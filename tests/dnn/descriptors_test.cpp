// The expected values are those of NVIDIA's cuDNN 9.19.
#include "dnn/tensors.h"

#include <dlfcn.h>
#include <filesystem>
#include <gmock/gmock.h>

namespace cudaway::tests {
namespace {

using testing::ElementsAre;

TEST(Library, ItsVersionIsGivenInBothWays) {
  int major = 0;
  int minor = 0;
  ASSERT_OK(cudnnGetProperty(MAJOR_VERSION, &major));
  ASSERT_OK(cudnnGetProperty(MINOR_VERSION, &minor));
  EXPECT_EQ(major, 9);
  EXPECT_EQ(cudnnGetVersion() / 100, major * 100U + minor);
  EXPECT_STREQ(cudnnGetErrorString(CUDNN_STATUS_NOT_SUPPORTED_SHAPE),
               "CUDNN_STATUS_NOT_SUPPORTED_SHAPE");
}

TEST(Library, TheLastErrorIsToldOnce) {
  const DESCRIPTOR(Tensor) tensor;
  ASSERT_EQ(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 0, 1, 1),
            CUDNN_STATUS_BAD_PARAM);
  char message[200] = {};
  cudnnGetLastErrorString(message, sizeof message);
  EXPECT_STRNE(message, "");
  cudnnGetLastErrorString(message, sizeof message);
  EXPECT_STREQ(message, "");
}

TEST(Library, AHandleKeepsItsStream) {
  const Descriptor<cudnnHandle_t, cudnnCreate, cudnnDestroy> handle;
  cudaStream_t stream = cudaStreamPerThread;
  ASSERT_OK(cudnnGetStream(handle, &stream));
  EXPECT_EQ(stream, nullptr);
  ASSERT_OK(cudnnSetStream(handle, cudaStreamPerThread));
  ASSERT_OK(cudnnGetStream(handle, &stream));
  EXPECT_EQ(stream, cudaStreamPerThread);
}

/// Ours are beside libcudnn.so.9, and so are NVIDIA's.
void* openLibrary(const std::string& name) {
  Dl_info whole{};
  dladdr(dlsym(RTLD_DEFAULT, "cudnnCreate"), &whole);
  const auto path = std::filesystem::path(whole.dli_fname).replace_filename(name);
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

#define FUNCTION_IN(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

TEST(Library, APartSharesTheDescriptorsOfTheWhole) {
  const Tensor tensor(CUDNN_DATA_FLOAT, {2, 3, 4});
  void* part = openLibrary("libcudnn_ops.so.9");
  ASSERT_NE(part, nullptr);
  EXPECT_NE(dlvsym(part, "cudnnAddTensor", "libcudnn_ops.so.9"), nullptr);
  std::size_t bytes = 0;
  ASSERT_OK(FUNCTION_IN(part, cudnnGetTensorSizeInBytes)(tensor.descriptor, &bytes));
  EXPECT_EQ(bytes, 96U);
}

// The numbers are those of cuDNN 8.9's headers.
TEST(Library, VersionEightHasItsOwnNumbersAndFunctions) {
  if (isNvidiasLibrary())
    GTEST_SKIP() << "NVIDIA ships version 8 apart";
  void* old = openLibrary("libcudnn_ops_infer.so.8");
  ASSERT_NE(old, nullptr);
  EXPECT_EQ(FUNCTION_IN(old, cudnnGetVersion)(), 8907U);
  const cudnnStatus_t status = FUNCTION_IN(old, cudnnCreateTensorDescriptor)(nullptr);
  EXPECT_EQ(static_cast<int>(status), 3);
  EXPECT_STREQ(FUNCTION_IN(old, cudnnGetErrorString)(status), "CUDNN_STATUS_BAD_PARAM");
  EXPECT_NE(dlsym(old, "cudnnOpsInferVersionCheck"), nullptr);
  EXPECT_EQ(dlsym(old, "cudnnOpsVersionCheck"), nullptr);
}

TEST(Descriptors, AFormatGivesPackedStrides) {
  const DESCRIPTOR(Tensor) tensor;
  ASSERT_OK(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NHWC, CUDNN_DATA_HALF, 2, 3, 4, 5));
  cudnnDataType_t type{};
  int rank = 0;
  Axes extents(4);
  Axes strides(4);
  ASSERT_OK(cudnnGetTensorNdDescriptor(tensor, 4, &type, &rank, extents.data(), strides.data()));
  EXPECT_EQ(type, CUDNN_DATA_HALF);
  EXPECT_THAT(extents, ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(strides, ElementsAre(60, 1, 15, 3));
}

TEST(Descriptors, ATensorsSizeIncludesItsGaps) {
  const Tensor tensor(CUDNN_DATA_FLOAT, {2, 5, 3}, Axes{40, 4, 1});
  std::size_t bytes = 0;
  ASSERT_OK(cudnnGetTensorSizeInBytes(tensor.descriptor, &bytes));
  EXPECT_EQ(bytes, 4U * (40 + 16 + 3));
  EXPECT_TRUE(tensor.matches());
}

TEST(Descriptors, ImpossibleTensorsAreRefused) {
  const auto statusOf = [](const Axes& extents, const Axes& strides) {
    const DESCRIPTOR(Tensor) tensor;
    return cudnnSetTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, static_cast<int>(extents.size()),
                                      extents.data(), strides.data());
  };
  EXPECT_EQ(statusOf({5}, {1}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf({2, 0, 3}, {3, 3, 1}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf({2, 5, 3}, {0, 3, 1}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(statusOf(Axes(9, 1), Axes(9, 1)), CUDNN_STATUS_NOT_SUPPORTED);
}

} // namespace
} // namespace cudaway::tests
