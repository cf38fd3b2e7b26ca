#include "api/cudnn/backend/operations.h"
#include "api/cudnn/backend/reordering.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

struct Operation {
  DescriptorKind kind;
  void (*plan)(Planner&, const Descriptor&);
  /// Whether a result may be the very tensor that the operation reads.
  bool worksInPlace = false;
  /// What NVIDIA's library checks as it finalizes the operation.
  void (*check)(const Descriptor&) = nullptr;
};

#define OPERATION(kind) CUDNN_BACKEND_OPERATION_##kind##_DESCRIPTOR
constexpr Operation operations[] = {
    {OPERATION(CONVOLUTION_FORWARD), planConvolution, false, checkConvolution},
    {OPERATION(CONVOLUTION_BACKWARD_DATA), planConvolution, false, checkConvolution},
    {OPERATION(CONVOLUTION_BACKWARD_FILTER), planConvolution, false, checkConvolution},
    {OPERATION(MATMUL), planMatmul, false, checkMatmul},
    {OPERATION(POINTWISE), planPointwise, true, checkPointwise},
    {OPERATION(REDUCTION), planReduction},
    {OPERATION(RESHAPE), planReshape},
    {OPERATION(CONCAT), planConcatenation},
    {OPERATION(RESAMPLE_FWD), planResampling},
    {OPERATION(RESAMPLE_BWD), planResamplingGradient},
    {OPERATION(NORM_FORWARD), planNormalization, true},
    {OPERATION(NORM_BACKWARD), planNormalizationGradient},
    {OPERATION(GEN_STATS), planSums},
    {OPERATION(BN_FINALIZE_STATISTICS), planStatistics, true},
    {OPERATION(BN_BWD_WEIGHTS), planWeightGradients}};
#undef OPERATION

const Operation* findOperation(DescriptorKind kind) {
  const auto* row = std::ranges::find(operations, kind, &Operation::kind);
  return row == std::end(operations) ? nullptr : row;
}

/// In a longer graph, NVIDIA's engines would take the bias to be reordered too.
bool isLoneFilter(const Descriptor& tensor, const Graph& graph) {
  const auto filters =
      graph.nodes()[0].operation->parts(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W);
  return graph.nodes().size() == 1 && !filters.empty() && filters[0].get() == &tensor;
}

void expectRunnable(const Node& node, const Graph& graph) {
  const Descriptor& descriptor = *node.operation;
  const Operation* operation = findOperation(descriptor.kind());
  if (operation == nullptr)
    refuse(CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN, "a {} is not supported",
           descriptor.row().label);
  descriptor.expectHonoured();
  for (const auto* tensors : {&node.inputs, &node.outputs})
    for (const Descriptor* tensor : *tensors) {
      tensor->expectHonoured();
      expectSupport(!isReordered(*tensor) || isLoneFilter(*tensor, graph),
                    "only the filter of a graph of one convolution may be reordered");
    }
  for (const Descriptor* output : node.outputs)
    for (const Descriptor* input : node.inputs)
      expectSupport(operation->worksInPlace || idOf(*input) != idOf(*output),
                    "a {} cannot write a tensor that it reads", descriptor.row().label);
}

bool isExponential(const Descriptor& operation) {
  constexpr auto settings = CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR;
  return operation.has(settings) &&
         operation.part(settings).integer(CUDNN_ATTR_POINTWISE_MODE) == CUDNN_POINTWISE_EXP;
}

/// cudnn-frontend spells attention as a product, a softmax and another product. Step by step, that
/// would keep every score in memory, and give NaN for a fully masked row where NVIDIA's fused
/// kernels give zero.
void expectNoAttention(const Graph& graph) {
  enum Stage : std::uint8_t { Other, Scores, Weights };
  std::map<Size, Stage> stages; // Of the virtual tensors, by id.
  for (const Node& node : graph.nodes()) {
    const Descriptor& operation = *node.operation;
    Stage stage = Other;
    for (const Descriptor* input : node.inputs)
      stage = std::max(stage, stages[idOf(*input)]);
    if (operation.kind() == CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR) {
      if (stage == Weights)
        refuse(CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN, "fused attention is not supported");
      stage = Scores;
    } else if (stage == Scores && isExponential(operation)) {
      stage = Weights;
    }
    for (const Descriptor* output : node.outputs)
      stages[idOf(*output)] = isVirtual(*output) ? stage : Other;
  }
}

char* addressOf(Size id, const Descriptor& variantPack) {
  const auto ids = variantPack.integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
  const auto place = std::ranges::find(ids, id);
  expect(place != ids.end(), "the variant pack lacks tensor {}", id);
  const Size address =
      variantPack.integers(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS)[place - ids.begin()];
  if (address == 0)
    refuse(CUDNN_STATUS_BAD_PARAM_NULL_POINTER, "the address of tensor {} is null", id);
  return reinterpret_cast<char*>(address);
}

} // namespace

dnn::Tensor Run::operator[](const Operand& operand) const {
  if (!operand.buffer)
    return {};
  return operand.at(addresses[*operand.buffer] + operand.offset * libraries::bytesOf(operand.type));
}

void checkOperation(const Descriptor& descriptor) {
  const Operation* operation = findOperation(descriptor.kind());
  if (operation != nullptr && operation->check != nullptr)
    operation->check(descriptor);
}

Plan planOf(const Graph& graph) {
  expectNoAttention(graph);
  for (const Node& node : graph.nodes())
    expectRunnable(node, graph);
  Planner planner(graph);
  for (const Node& node : graph.nodes())
    if (planner.begin(node))
      findOperation(node.operation->kind())->plan(planner, *node.operation);
  return planner.finish();
}

void execute(Stream& stream, const Plan& plan, const Descriptor& variantPack) {
  const Size workspace = variantPack.integer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE);
  if (workspace == 0 && plan.workspaceBytes > 0)
    refuse(CUDNN_STATUS_BAD_PARAM_NULL_POINTER, "the plan needs a workspace of {} bytes",
           plan.workspaceBytes);
  Run run{stream};
  for (const Buffer& buffer : plan.buffers) {
    char* address = buffer.id
                        ? addressOf(*buffer.id, variantPack)
                        : reinterpret_cast<char*>(alignedForWorkspace(workspace) + buffer.offset);
    if (reinterpret_cast<Size>(address) % buffer.alignment != 0)
      refuse(CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER, "tensor {} is not aligned for its type",
             *buffer.id);
    run.addresses.push_back(address);
  }
  for (const Step& step : plan.steps)
    step(run);
}

} // namespace cudaway::api::cudnn
