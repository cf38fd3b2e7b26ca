// What cudnnBackendFinalize checks and works out, for each kind of descriptor.
#include "api/cudnn/backend/operations.h"

#include <algorithm>
#include <bit>

namespace cudaway::api::cudnn {
namespace {

/// We have one engine. Programs name NVIDIA's by number, so it answers to as many as they have.
constexpr Size engineNumbers = 81;

/// Our kernels have only static shared memory, which CUDA limits to this.
constexpr Size sharedMemoryBound = 48 << 10;

void finalizeTensor(Descriptor& tensor) {
  const auto extents = tensor.integers(CUDNN_ATTR_TENSOR_DIMENSIONS);
  const auto strides = tensor.integers(CUDNN_ATTR_TENSOR_STRIDES);
  expect(extents.size() == strides.size() && extents.size() <= CUDNN_DIM_MAX,
         "a tensor needs a stride for each of at most 8 extents");
  expect(std::ranges::min(extents) >= 0 && std::ranges::min(strides) >= 0,
         "a tensor has a negative extent or stride");
  const Size alignment = tensor.integer(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT);
  expect(alignment > 0 && std::has_single_bit(static_cast<std::uint64_t>(alignment)),
         "an alignment of {} is not a power of two", alignment);
  expect(!isByValue(tensor) || std::ranges::count(extents, 1) == std::ssize(extents),
         "a tensor that is passed by value has one element");
}

void finalizeConvolution(Descriptor& convolution) {
  const Size rank = convolution.integer(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS);
  expect(rank >= 1 && rank <= CUDNN_DIM_MAX, "{} is not a count of spatial axes", rank);
  for (const auto& [name, least] : {std::pair{CUDNN_ATTR_CONVOLUTION_DILATIONS, 1},
                                    {CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, 1},
                                    {CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, 0},
                                    {CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, 0}}) {
    if (!convolution.has(name))
      convolution.set(name, {std::vector<Size>(rank)});
    const auto values = convolution.integers(name);
    expect(std::ssize(values) == rank && std::ranges::min(values) >= least,
           "{} needs {} values of at least {}", convolution.row().attribute(name).label, rank,
           least);
  }
}

/// A graph that we cannot run is still valid. It has no engine.
void finalizeGraph(Descriptor& descriptor) {
  const Graph graph(descriptor.parts(CUDNN_ATTR_OPERATIONGRAPH_OPS));
  try {
    descriptor.plan = std::make_shared<Plan>(planOf(graph));
    descriptor.set(CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT, {{engineNumbers}});
  } catch (const Error& error) {
    const auto status = static_cast<int>(error.status());
    const bool isSpecific = CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED;
    descriptor.refusal = std::make_exception_ptr(
        Refusal(isSpecific ? error.status() : statusOf(CUDNN_STATUS_NOT_SUPPORTED), error.what()));
  }
}

void finalizeEngine(Descriptor& engine) {
  engine.expectHonoured();
  const Descriptor& graph = engine.part(CUDNN_ATTR_ENGINE_OPERATION_GRAPH);
  if (graph.refusal)
    std::rethrow_exception(graph.refusal);
  const Size number = engine.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX);
  expect(number >= 0 && number < engineNumbers, "there is no engine {}", number);
  engine.plan = graph.plan;
}

void finalizeConfiguration(Descriptor& configuration) {
  configuration.expectHonoured();
  configuration.plan = configuration.part(CUDNN_ATTR_ENGINECFG_ENGINE).plan;
  configuration.set(CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE, {{configuration.plan->workspaceBytes}});
  configuration.set(CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED, {{sharedMemoryBound}});
}

Value finalized(DescriptorKind kind, std::initializer_list<std::pair<int, Value>> values) {
  const auto descriptor = std::make_shared<Descriptor>(kind);
  for (const auto& [name, value] : values)
    descriptor->set(name, value);
  finalize(*descriptor);
  return {.parts = {descriptor}};
}

/// Every mode proposes our engine. Where it proposes none, cudnnGetLastErrorString says why.
void finalizeHeuristics(Descriptor& heuristics) {
  const Size mode = heuristics.integer(CUDNN_ATTR_ENGINEHEUR_MODE);
  expect(mode >= 0 && mode < CUDNN_HEUR_MODES_COUNT, "{} is not a mode of the heuristics", mode);
  try {
    heuristics.expectHonoured();
    const Value engine = finalized(CUDNN_BACKEND_ENGINE_DESCRIPTOR,
                                   {{CUDNN_ATTR_ENGINE_OPERATION_GRAPH,
                                     heuristics.value(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH)},
                                    {CUDNN_ATTR_ENGINE_GLOBAL_INDEX, {{0}}}});
    heuristics.set(
        CUDNN_ATTR_ENGINEHEUR_RESULTS,
        finalized(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, {{CUDNN_ATTR_ENGINECFG_ENGINE, engine}}));
  } catch (const Refusal&) {
    statusOfException("cudnnBackendFinalize");
  }
}

void finalizePlan(Descriptor& descriptor) {
  descriptor.plan = descriptor.part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG).plan;
  descriptor.set(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, {{descriptor.plan->workspaceBytes}});
}

void finalizeVariantPack(Descriptor& pack) {
  pack.expectHonoured();
  expect(pack.integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS).size() ==
             pack.integers(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS).size(),
         "a variant pack needs a pointer for each unique id");
}

constexpr std::pair<DescriptorKind, void (*)(Descriptor&)> finalizers[] = {
    {CUDNN_BACKEND_TENSOR_DESCRIPTOR, finalizeTensor},
    {CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR, finalizeConvolution},
    {CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR, finalizeGraph},
    {CUDNN_BACKEND_ENGINE_DESCRIPTOR, finalizeEngine},
    {CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, finalizeConfiguration},
    {CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR, finalizeHeuristics},
    {CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, finalizePlan},
    {CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR, finalizeVariantPack}};

} // namespace

void finalize(Descriptor& descriptor) {
  for (const AttributeRow& row : descriptor.row().attributes)
    expect(!row.is(AttributeRow::Required) || descriptor.has(row.name), "{} is not set", row.label);
  for (const auto& [kind, finalizer] : finalizers)
    if (kind == descriptor.kind())
      finalizer(descriptor);
  checkOperation(descriptor);
  descriptor.isFinalized = true;
}

} // namespace cudaway::api::cudnn
