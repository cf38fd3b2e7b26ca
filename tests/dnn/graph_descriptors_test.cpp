// The statuses are those of NVIDIA's cuDNN 9.19.
#include "dnn/graphs.h"

#include <cmath>
#include <gmock/gmock.h>

namespace cudaway::tests {
namespace {

using testing::HasSubstr;

Attributes plainTensor() {
  return tensorAttributes(7, CUDNN_DATA_FLOAT, {2, 3}, {3, 1});
}

/// y = x + b, and the tensors that it reads and writes.
struct SumGraph : testing::Test {
  SumGraph() {
    graph.pointwise(CUDNN_POINTWISE_ADD, {graph(x), graph(b), graph(y)});
    y.expect([&](const Axes& at) { return x[at] + b[at]; });
  }

  Tensor x{CUDNN_DATA_FLOAT, {2, 8, 4, 4}, Layout::ChannelsLast};
  Tensor b{CUDNN_DATA_FLOAT, x.extents, Layout::ChannelsLast};
  Tensor y{CUDNN_DATA_FLOAT, x.extents, Layout::ChannelsLast};
  Graph graph;
};

std::string jsonOf(const Backend& descriptor, cudnnBackendAttributeName_t name) {
  std::string text(descriptor.countOf(name, CUDNN_TYPE_CHAR), '\0');
  std::int64_t count = 0;
  EXPECT_EQ(cudnnBackendGetAttribute(descriptor, name, CUDNN_TYPE_CHAR, std::ssize(text), &count,
                                     text.data()),
            CUDNN_STATUS_SUCCESS);
  return text;
}

Attribute jsonAttribute(cudnnBackendAttributeName_t name, const std::string& text) {
  return {name, CUDNN_TYPE_CHAR, std::vector(text.begin(), text.end())};
}

TEST(GraphDescriptors, AnAttributeMustHaveItsOwnerTypeAndCount) {
  Backend tensor(KIND(TENSOR));
  EXPECT_EQ(tensor.set({ATTRIBUTE(POINTWISE_AXIS), 1}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(tensor.set({ATTRIBUTE(TENSOR_UNIQUE_ID), 1.0F}), CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE);
  EXPECT_EQ(tensor.set({ATTRIBUTE(TENSOR_UNIQUE_ID), Axes{1, 2}}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(
      cudnnBackendSetAttribute(tensor, ATTRIBUTE(TENSOR_UNIQUE_ID), CUDNN_TYPE_INT64, 1, nullptr),
      CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(
      cudnnBackendSetAttribute(nullptr, ATTRIBUTE(TENSOR_UNIQUE_ID), CUDNN_TYPE_INT64, 1, &tensor),
      CUDNN_STATUS_BAD_PARAM_NULL_POINTER);
}

TEST(GraphDescriptors, OneIsWrittenBeforeItIsFinalizedAndReadAfter) {
  Backend tensor(KIND(TENSOR));
  std::int64_t count = 0;
  std::int64_t extents[] = {0, 0, 0};
  const auto read = [&](int capacity) {
    return cudnnBackendGetAttribute(tensor, ATTRIBUTE(TENSOR_DIMENSIONS), CUDNN_TYPE_INT64,
                                    capacity, &count, extents);
  };
  EXPECT_EQ(read(3), CUDNN_STATUS_NOT_INITIALIZED);
  ASSERT_OK(tensor.finalize(plainTensor()));
  EXPECT_EQ(tensor.finalize({}), CUDNN_STATUS_BAD_PARAM);
  EXPECT_EQ(tensor.set({ATTRIBUTE(TENSOR_UNIQUE_ID), 1}), CUDNN_STATUS_BAD_PARAM);
  ASSERT_OK(read(1));
  EXPECT_EQ(count, 1);
  EXPECT_THAT(extents, testing::ElementsAre(2, 0, 0));
  ASSERT_OK(read(3));
  EXPECT_EQ(count, 2);
  EXPECT_THAT(extents, testing::ElementsAre(2, 3, 0));
  EXPECT_EQ(tensor.integer(ATTRIBUTE(TENSOR_VECTOR_COUNT)), 1);
  ASSERT_OK(cudnnBackendInitialize(tensor));
  EXPECT_EQ(read(3), CUDNN_STATUS_NOT_INITIALIZED);
}

TEST(GraphDescriptors, AMalformedTensorIsNotFinalized) {
  for (const Attribute& fault : Attributes{{ATTRIBUTE(TENSOR_DIMENSIONS), Axes{2, -1}},
                                           {ATTRIBUTE(TENSOR_STRIDES), Axes{-3, 1}},
                                           {ATTRIBUTE(TENSOR_STRIDES), Axes{1}},
                                           {ATTRIBUTE(TENSOR_BYTE_ALIGNMENT), 3},
                                           {ATTRIBUTE(TENSOR_IS_BY_VALUE), true}})
    EXPECT_EQ(Backend(KIND(TENSOR)).finalize(plainTensor() + Attributes{fault}),
              CUDNN_STATUS_BAD_PARAM)
        << fault.name;
  Attributes unaligned = plainTensor();
  unaligned.pop_back();
  EXPECT_EQ(Backend(KIND(TENSOR)).finalize(unaligned), CUDNN_STATUS_BAD_PARAM);
}

TEST_F(SumGraph, ACycleASecondWriterAndAnIdWithTwoMeaningsAreErrors) {
  const Backend impostor = graph(y, {{ATTRIBUTE(TENSOR_DATA_TYPE), CUDNN_DATA_HALF}});
  for (const std::vector<Backend>& tensors :
       {std::vector{graph(y), graph(x)}, {graph(x), graph(y)}, {impostor, graph.inner(y)}}) {
    Graph faulty = graph;
    faulty.pointwise(CUDNN_POINTWISE_EXP, tensors);
    EXPECT_EQ(Backend(KIND(OPERATIONGRAPH))
                  .finalize({{ATTRIBUTE(OPERATIONGRAPH_OPS), faulty.operations}}),
              CUDNN_STATUS_BAD_PARAM);
  }
}

TEST_F(SumGraph, AnEngineCanBeChosenByItsNumber) {
  const Backend operations = graph.finalized();
  const auto count =
      static_cast<int>(operations.integer(ATTRIBUTE(OPERATIONGRAPH_ENGINE_GLOBAL_COUNT)));
  const auto numbered = [&](int number) {
    return Attributes{{ATTRIBUTE(ENGINE_OPERATION_GRAPH), operations},
                      {ATTRIBUTE(ENGINE_GLOBAL_INDEX), number}};
  };
  EXPECT_NE(Backend(KIND(ENGINE)).finalize(numbered(count)), CUDNN_STATUS_SUCCESS);
  for (int number = count - 1; number >= 0; --number) {
    Backend engine(KIND(ENGINE));
    Backend configuration(KIND(ENGINECFG));
    Backend plan(KIND(EXECUTION_PLAN));
    if (engine.finalize(numbered(number)) != CUDNN_STATUS_SUCCESS ||
        configuration.finalize({{ATTRIBUTE(ENGINECFG_ENGINE), engine}}) != CUDNN_STATUS_SUCCESS ||
        plan.finalize({{ATTRIBUTE(EXECUTION_PLAN_HANDLE), dnnHandle()},
                       {ATTRIBUTE(EXECUTION_PLAN_ENGINE_CONFIG), configuration}}) !=
            CUDNN_STATUS_SUCCESS)
      continue;
    EXPECT_EQ(engine.integer(ATTRIBUTE(ENGINE_GLOBAL_INDEX)), number);
    ASSERT_OK(graph.execute(plan));
    break;
  }
  EXPECT_TRUE(y.matches());
}

TEST_F(SumGraph, EveryModeOfTheHeuristicsProposesAnEngine) {
  for (int mode = 0; mode < CUDNN_HEUR_MODES_COUNT; ++mode) {
    const Backend heuristics(KIND(ENGINEHEUR),
                             {{ATTRIBUTE(ENGINEHEUR_OPERATION_GRAPH), graph.finalized()},
                              {ATTRIBUTE(ENGINEHEUR_MODE), CUDNN_TYPE_HEUR_MODE, mode}});
    EXPECT_GT(heuristics.countOf(ATTRIBUTE(ENGINEHEUR_RESULTS), CUDNN_TYPE_BACKEND_DESCRIPTOR), 0)
        << mode;
  }
}

TEST_F(SumGraph, APlanRunsAfterAJourneyThroughJson) {
  constexpr auto json = ATTRIBUTE(EXECUTION_PLAN_JSON_REPRESENTATION);
  const std::string text = jsonOf(graph.plan().value(), json);
  const Attributes handle = {{ATTRIBUTE(EXECUTION_PLAN_HANDLE), dnnHandle()}};
  ASSERT_OK(
      graph.execute(Backend(KIND(EXECUTION_PLAN), handle + Attributes{jsonAttribute(json, text)})));
  EXPECT_TRUE(y.matches());

  for (const std::string& faulty :
       {text.substr(0, text.size() / 2), std::string(R"({"kind": 5})")}) {
    Backend plan(KIND(EXECUTION_PLAN));
    EXPECT_TRUE(plan.set(jsonAttribute(json, faulty)) != CUDNN_STATUS_SUCCESS ||
                plan.finalize(handle) != CUDNN_STATUS_SUCCESS);
  }
}

TEST(GraphDescriptors, DevicePropertiesCanBeSavedAndRestored) {
  constexpr auto json = ATTRIBUTE(DEVICEPROP_JSON_REPRESENTATION);
  const std::string text =
      jsonOf(Backend(KIND(DEVICEPROP), {{ATTRIBUTE(DEVICEPROP_HANDLE), dnnHandle()}}), json);
  EXPECT_THAT(text, testing::StartsWith("{"));
  EXPECT_EQ(jsonOf(Backend(KIND(DEVICEPROP), {jsonAttribute(json, text)}), json), text);
}

TEST_F(SumGraph, ATensorThatIsMissingFromTheVariantPackIsAnError) {
  graph.addresses.erase(graph.addresses.begin());
  EXPECT_EQ(CUDNN_STATUS_CATEGORY(graph.execute(graph.plan().value())), CUDNN_STATUS_BAD_PARAM);
}

TEST_F(SumGraph, AStreamCanCaptureAPlan) {
  const Descriptor<cudnnHandle_t, cudnnCreate, cudnnDestroy> handle;
  const Backend plan = graph.plan().value();
  cudaStream_t stream = nullptr;
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t executable = nullptr;
  ASSERT_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  ASSERT_OK(cudnnSetStream(handle, stream));
  ASSERT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  ASSERT_OK(graph.execute(plan, handle));
  ASSERT_OK(cudaStreamEndCapture(stream, &captured));
  EXPECT_FALSE(y.matches());
  ASSERT_OK(cudaGraphInstantiate(&executable, captured, 0));
  ASSERT_OK(cudaGraphLaunch(executable, stream));
  ASSERT_OK(cudaStreamSynchronize(stream));
  EXPECT_TRUE(y.matches());
  ASSERT_OK(cudaGraphExecDestroy(executable));
  ASSERT_OK(cudaGraphDestroy(captured));
  ASSERT_OK(cudaStreamDestroy(stream));
}

/// Graphs that NVIDIA's library may run, and ours may not.
struct GraphRefusals : SumGraph {
  void SetUp() override {
    if (isNvidiasLibrary())
      GTEST_SKIP() << "these are the limits of our library";
    graph.operations.clear();
  }

  /// Also empties the graph.
  std::string refusal() {
    EXPECT_EQ(graph.finalized().integer(ATTRIBUTE(OPERATIONGRAPH_ENGINE_GLOBAL_COUNT)), 0);
    const cudnnStatus_t status =
        Backend(KIND(ENGINE))
            .finalize({{ATTRIBUTE(ENGINE_OPERATION_GRAPH), graph.finalized()},
                       {ATTRIBUTE(ENGINE_GLOBAL_INDEX), 0}});
    EXPECT_EQ(CUDNN_STATUS_CATEGORY(status), CUDNN_STATUS_NOT_SUPPORTED);
    char message[500] = {};
    cudnnGetLastErrorString(message, sizeof message);
    EXPECT_FALSE(graph.plan());
    cudnnGetLastErrorString(message, sizeof message);
    graph.operations.clear();
    return message;
  }
};

TEST_F(GraphRefusals, FusedAttentionHasNoEngine) {
  graph.add(OPERATION(SDPA_FWD), {{OPERAND(SDPA_FWD_QDESC), graph(x)},
                                  {OPERAND(SDPA_FWD_KDESC), graph(b)},
                                  {OPERAND(SDPA_FWD_VDESC), graph(b)},
                                  {OPERAND(SDPA_FWD_ODESC), graph(y)}});
  EXPECT_THAT(refusal(), HasSubstr("SDPA_FWD"));
}

TEST_F(GraphRefusals, AttentionThatIsSpelledOutHasNoEngine) {
  const Backend scores = graph.inner(y);
  const Backend weights = graph.inner(y);
  graph.product(graph(x), graph(b), scores);
  graph.pointwise(CUDNN_POINTWISE_EXP, {scores, weights});
  graph.product(weights, graph(b), graph(y));
  EXPECT_THAT(refusal(), HasSubstr("attention"));
}

TEST_F(GraphRefusals, ATensorThatWeWouldMisreadHasNoEngine) {
  const std::pair<Attribute, const char*> faults[] = {
      {{ATTRIBUTE(TENSOR_RAGGED_OFFSET_DESC), graph(b)}, "RAGGED_OFFSET"},
      {{ATTRIBUTE(TENSOR_REORDERING_MODE), CUDNN_TYPE_TENSOR_REORDERING_MODE,
        CUDNN_TENSOR_REORDERING_F16x16},
       "reordered"},
      {{ATTRIBUTE(TENSOR_DATA_TYPE), CUDNN_DATA_FP8_E4M3}, "data type"},
      {{ATTRIBUTE(TENSOR_DIMENSIONS), Axes{2, 0, 4, 4}}, "empty"},
      {{ATTRIBUTE(TENSOR_DIMENSIONS), Axes(4, 1 << 30)}, "larger than any memory"},
      {{ATTRIBUTE(TENSOR_STRIDES), Axes{128, 1, 0, 8}}, "overlaps itself"}};
  for (const auto& [fault, cause] : faults) {
    graph.pointwise(CUDNN_POINTWISE_EXP, {graph(x), graph(y, {fault})});
    EXPECT_THAT(refusal(), HasSubstr(cause));
  }
}

TEST_F(GraphRefusals, AVirtualTensorNeedsAWriter) {
  graph.pointwise(CUDNN_POINTWISE_EXP, {graph.inner(x), graph(y)});
  EXPECT_THAT(refusal(), HasSubstr("no operation writes"));
}

TEST_F(GraphRefusals, AProductMayNotOverrideItsExtentsOrWorkInPlace) {
  const Attributes factors = {{OPERAND(MATMUL_DESC), Backend(KIND(MATMUL), {})},
                              {OPERAND(MATMUL_ADESC), graph(x)},
                              {OPERAND(MATMUL_BDESC), graph(x)}};
  graph.add(OPERATION(MATMUL),
            factors + Attributes{{OPERAND(MATMUL_CDESC), graph(y)},
                                 {OPERAND(MATMUL_GEMM_M_OVERRIDE_DESC), graph(b)}});
  EXPECT_THAT(refusal(), HasSubstr("M_OVERRIDE"));
  graph.add(OPERATION(MATMUL), factors + Attributes{{OPERAND(MATMUL_CDESC), graph(x)}});
  EXPECT_THAT(refusal(), HasSubstr("a tensor that it reads"));
}

} // namespace
} // namespace cudaway::tests
