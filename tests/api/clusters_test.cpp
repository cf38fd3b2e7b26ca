// Launches in clusters of one block. The statuses are those of an H200, where it has no more.
#include "api/fixture.h"

namespace cudaway::tests {
namespace {

using testing::HasSubstr;

class Clusters : public Api {
protected:
  /// Each block adds 1, and 10 more if its cluster is explicit.
  static CUfunction kernelWith(const std::string& directives) {
    return functionOf(load(".visible .entry count(.param .u64 cell) " + directives + R"( {
      .reg .u64 %address; .reg .u32 %count; .reg .pred %explicit;
      griddepcontrol.wait;
      ld.param.u64 %address, [cell];
      mov.pred %explicit, %is_explicit_cluster;
      selp.u32 %count, 11, 1, %explicit;
      red.add.u32 [%address], %count;
    })"),
                      "count");
  }

  static cudaLaunchAttribute clusterOf(unsigned x, unsigned y, unsigned z) {
    return {.id = cudaLaunchAttributeClusterDimension, .val = {.clusterDim = {x, y, z}}};
  }

  static cudaLaunchConfig_t twoBlocks(cudaLaunchAttribute& attribute) {
    return {.gridDim = 2, .attrs = &attribute, .numAttrs = 1};
  }

  cudaError_t launchWith(CUfunction kernel, cudaLaunchAttribute attribute = {}) {
    void* argument = static_cast<void*>(&cell);
    const cudaLaunchConfig_t configuration = twoBlocks(attribute);
    return cudaLaunchKernelExC(&configuration, kernel, &argument);
  }
};

TEST_F(Clusters, AreExplicitWhereTheLaunchOrTheKernelNamesThem) {
  CUfunction plain = kernelWith("");
  OK(launchWith(plain));
  OK(launchWith(plain, clusterOf(0, 0, 0)));
  EXPECT_EQ(finalCell(), 4);
  OK(launchWith(plain, clusterOf(1, 1, 1)));
  OK(launchWith(kernelWith(".reqnctapercluster 1")));
  EXPECT_EQ(finalCell(), 4 + 44);
  for (const auto side :
       {cudaFuncAttributeRequiredClusterWidth, cudaFuncAttributeRequiredClusterHeight,
        cudaFuncAttributeRequiredClusterDepth})
    OK(cudaFuncSetAttribute(plain, side, 1));
  OK(launchWith(plain));
  EXPECT_EQ(finalCell(), 4 + 66);
}

TEST_F(Clusters, MustHaveAWholeShapeWhereOneIsNeeded) {
  CUfunction kernel = kernelWith(".explicitcluster");
  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, kernel));
  EXPECT_EQ(attributes.clusterDimMustBeSet, 1);
  EXPECT_EQ(launchWith(kernel), cudaErrorInvalidClusterSize);
  EXPECT_EQ(launchWith(kernel, clusterOf(1, 0, 1)), cudaErrorInvalidClusterSize);
  OK(launchWith(kernel, clusterOf(1, 1, 1)));
  EXPECT_EQ(finalCell(), 22);
}

TEST_F(Clusters, OfSeveralBlocksAreRefusedByName) {
  const auto expectRefused = [](auto call) {
    EXPECT_THAT(errorOutputOf([&] { EXPECT_EQ(call(), cudaErrorNotSupported); }),
                HasSubstr("clusters of several blocks"));
  };
  CUfunction plain = kernelWith("");
  expectRefused([&] { return launchWith(plain, clusterOf(2, 1, 1)); });
  expectRefused([&] { return launchWith(kernelWith(".reqnctapercluster 2")); });
  expectRefused(
      [&] { return cudaFuncSetAttribute(plain, cudaFuncAttributeRequiredClusterDepth, 2); });
  EXPECT_EQ(finalCell(), 0);
}

TEST_F(Clusters, FitAsBlocksDo) {
  CUfunction kernel = kernelWith("");
  cudaLaunchAttribute cluster = clusterOf(1, 1, 1);
  const cudaLaunchConfig_t configuration = twoBlocks(cluster);
  int blocks = 0;
  int multiprocessors = 0;
  int answer = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 1, 0));
  OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  OK(cudaOccupancyMaxActiveClusters(&answer, kernel, &configuration));
  EXPECT_EQ(answer, blocks * multiprocessors);
  OK(cudaOccupancyMaxPotentialClusterSize(&answer, kernel, &configuration));
  EXPECT_EQ(answer, 1);
}

TEST_F(Clusters, ADependentLaunchFollowsTheOneBeforeIt) {
  step(7);
  OK(launchWith(kernelWith(""), {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val = {.programmaticStreamSerializationAllowed = 1}}));
  step(3);
  EXPECT_EQ(finalCell(), 93);
}

} // namespace
} // namespace cudaway::tests
