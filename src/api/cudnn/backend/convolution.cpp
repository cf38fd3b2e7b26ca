// Convolution and its gradients in a graph, with the pointwise operations that fit their epilogue.
#include "libraries/dnn/convolution.h"

#include "api/cudnn/backend/operations.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

enum Role : std::uint8_t { Input, Filter, Output };

struct Pass {
  DescriptorKind kind;
  Role result;
  AttributeName tensors[3]; ///< By role.
  AttributeName alpha;
  AttributeName beta;
  AttributeName settings;
};

#define OF(pass, name) CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##name
#define PASS(kind, pass, result, x, w, y)                                                          \
  {CUDNN_BACKEND_OPERATION_CONVOLUTION_##kind##_DESCRIPTOR,                                        \
   result,                                                                                         \
   {OF(pass, x), OF(pass, w), OF(pass, y)},                                                        \
   OF(pass, ALPHA),                                                                                \
   OF(pass, BETA),                                                                                 \
   OF(pass, CONV_DESC)}
constexpr Pass passes[] = {PASS(FORWARD, FORWARD, Output, X, W, Y),
                           PASS(BACKWARD_DATA, BWD_DATA, Input, DX, W, DY),
                           PASS(BACKWARD_FILTER, BWD_FILTER, Filter, X, DW, DY)};
#undef PASS
#undef OF

const Pass& passOf(const Descriptor& operation) {
  return *std::ranges::find(passes, operation.kind(), &Pass::kind);
}

Size spatialRankOf(const Descriptor& settings) {
  return settings.integer(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS);
}

/// The groups may have an axis of their own: the filter's first, and the images' second.
dnn::Tensor withoutGroupAxis(const dnn::Tensor& tensor, Role role, Size spatialRank) {
  if (tensor.rank != spatialRank + 3)
    return tensor;
  const std::optional<dnn::Tensor> plain = merged(tensor, role == Filter ? 0 : 1);
  if (!plain)
    refuse(CUDNN_STATUS_NOT_SUPPORTED_LAYOUT, "a convolution's groups have gaps between them");
  return *plain;
}

dnn::Convolution problemOf(const Descriptor& settings, std::array<dnn::Tensor, 3> tensors) {
  const Size rank = spatialRankOf(settings);
  expectSupport(rank <= dnn::maxSpatialRank, "a convolution has 1 to 3 spatial axes");
  for (const Role role : {Input, Filter, Output}) {
    tensors[role] = withoutGroupAxis(tensors[role], role, rank);
    expect(tensors[role].rank == rank + 2, "a tensor of {} does not have {} spatial axes",
           shapeOf(tensors[role]), rank);
  }
  dnn::Convolution problem{tensors[Input], tensors[Filter], tensors[Output]};
  for (int axis = 0; axis < rank; ++axis)
    problem.sweeps[axis] = {settings.integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES)[axis],
                            settings.integers(CUDNN_ATTR_CONVOLUTION_DILATIONS)[axis],
                            settings.integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS)[axis],
                            settings.integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS)[axis]};
  problem.groups = problem.input.extents[1] / std::max<Size>(problem.filter.extents[1], 1);
  problem.flipsFilter =
      choiceOf(static_cast<int>(settings.integer(CUDNN_ATTR_CONVOLUTION_CONV_MODE)),
               CUDNN_CROSS_CORRELATION, "a mode of convolution") == CUDNN_CONVOLUTION;
  return problem;
}

Type arithmeticOf(const Descriptor& operation, const Pass& pass) {
  std::vector<dnn::Tensor> factors;
  for (const Role role : {Input, Filter, Output})
    if (role != pass.result)
      factors.push_back(layoutAt(operation.part(pass.tensors[role])));
  const Descriptor& settings = operation.part(pass.settings);
  const dnn::Tensor result = withoutGroupAxis(layoutAt(operation.part(pass.tensors[pass.result])),
                                              pass.result, spatialRankOf(settings));
  // Each channel of the result has its own share of the filter, or of the output's gradient.
  const Size terms = factors[pass.result == Input ? 0 : 1].elementCount() /
                     result.extents[pass.result == Filter ? 0 : 1];
  return sumTypeOf(typeAt(settings, CUDNN_ATTR_CONVOLUTION_COMP_TYPE), factors[0].type,
                   factors[1].type, result.type, terms);
}

/// result = rectifier(alpha sums + beta residual + bias), with the graph's tensors.
struct Tail {
  const Descriptor* result;
  dnn::Blend blend;
  const Descriptor* residual = nullptr;
  const Descriptor* bias = nullptr;
  dnn::Rectifier rectifier = {};

  bool takeAddition(const Descriptor& operation);
  bool take(const Descriptor& operation, Type arithmetic);
};

bool Tail::takeAddition(const Descriptor& operation) {
  const Descriptor* other = &operation.part(CUDNN_ATTR_OPERATION_POINTWISE_BDESC);
  double ours = operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1);
  double theirs = operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2);
  if (idOf(*other) == idOf(*result)) {
    other = &operation.part(CUDNN_ATTR_OPERATION_POINTWISE_XDESC);
    std::swap(ours, theirs);
  }
  const dnn::Tensor sums = layoutAt(*result);
  const dnn::Tensor term = layoutAt(*other);
  if (idOf(*other) == idOf(*result) || !spreadsOver(term, sums) || (bias != nullptr && ours != 1))
    return false;
  const bool isPerChannel =
      term.extents[1] == sums.extents[1] && term.elementCount() == sums.extents[1];
  if (isPerChannel && bias == nullptr && theirs == 1) {
    bias = other;
    blend = {blend.alpha * ours, blend.beta * ours};
    return true;
  }
  if (!haveOneShape(term, sums) || residual != nullptr)
    return false;
  residual = other;
  blend = {blend.alpha * ours, theirs};
  return true;
}

bool Tail::take(const Descriptor& operation, Type arithmetic) {
  if (operation.kind() != CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR ||
      operation.has(CUDNN_ATTR_OPERATION_POINTWISE_DXDESC) || !rectifier.isIdentity())
    return false;
  const Descriptor& settings = operation.part(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR);
  const Descriptor& next = operation.part(CUDNN_ATTR_OPERATION_POINTWISE_YDESC);
  const dnn::Tensor sums = layoutAt(*result);
  // An integer in between would round, so it cannot be skipped.
  if (!isFloating(sums.type) || !haveOneShape(sums, layoutAt(next)) ||
      libraries::arithmeticOf(typeAt(settings, CUDNN_ATTR_POINTWISE_MATH_PREC)) != arithmetic)
    return false;
  const Size mode = settings.integer(CUDNN_ATTR_POINTWISE_MODE);
  const bool isRelu = mode == CUDNN_POINTWISE_RELU_FWD &&
                      idOf(operation.part(CUDNN_ATTR_OPERATION_POINTWISE_XDESC)) == idOf(*result) &&
                      operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1) == 1;
  if (isRelu)
    rectifier = rectifierOf(settings);
  else if (mode != CUDNN_POINTWISE_ADD || !takeAddition(operation))
    return false;
  result = &next;
  return true;
}

Tail tailOf(Planner& planner, const Descriptor& operation, const Pass& pass, Type arithmetic) {
  Tail tail{&operation.part(pass.tensors[pass.result]),
            {operation.real(pass.alpha), operation.real(pass.beta)}};
  if (tail.blend.beta != 0) {
    tail.residual = tail.result;
    return tail;
  }
  const Size spatialRank = spatialRankOf(operation.part(pass.settings));
  if (pass.result == Filter || shapeAt(*tail.result).rank != spatialRank + 2)
    return tail;
  while (const Node* reader = planner.fusableReaderOf(*tail.result)) {
    if (!tail.take(*reader->operation, arithmetic))
      break;
    planner.fuse(*reader);
  }
  return tail;
}

/// Without strides, which are for the plan to judge.
dnn::Convolution shapesOf(const Descriptor& operation) {
  const Pass& pass = passOf(operation);
  std::array<dnn::Tensor, 3> shapes;
  for (const Role role : {Input, Filter, Output}) {
    shapes[role] = shapeAt(operation.part(pass.tensors[role]));
    std::ranges::fill(shapes[role].strides, 0);
  }
  return problemOf(operation.part(pass.settings), shapes);
}

} // namespace

void checkConvolution(const Descriptor& operation) {
  dnn::check(shapesOf(operation));
}

Part withGroupAxis(const Descriptor& operation, AttributeName name, const Part& tensor) {
  if (std::ranges::count(passes, operation.kind(), &Pass::kind) == 0)
    return tensor;
  const dnn::Convolution problem = shapesOf(operation);
  const dnn::Tensor plain = shapeAt(*tensor);
  if (plain.rank != problem.input.rank || tensor->integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) != 1)
    return tensor;
  const int axis = name == passOf(operation).tensors[Filter] ? 0 : 1;
  const dnn::Tensor grouped = split(plain, axis, plain.extents[axis] / problem.groups);
  const auto shown = std::make_shared<Descriptor>(*tensor);
  shown->set(CUDNN_ATTR_TENSOR_DIMENSIONS, {{grouped.extents, grouped.extents + grouped.rank}});
  shown->set(CUDNN_ATTR_TENSOR_STRIDES, {{grouped.strides, grouped.strides + grouped.rank}});
  return shown;
}

void planConvolution(Planner& planner, const Descriptor& operation) {
  const Pass& pass = passOf(operation);
  const Descriptor& settings = operation.part(pass.settings);
  const Type arithmetic = arithmeticOf(operation, pass);
  const Tail tail = tailOf(planner, operation, pass, arithmetic);

  const auto plain = [&](const Operand& operand, Role role) {
    return viewed(operand, withoutGroupAxis(operand, role, spatialRankOf(settings)));
  };
  const auto read = [&](const Descriptor* tensor, Role role) {
    const Operand operand = tensor == nullptr ? Operand{} : plain(planner.read(*tensor), role);
    return planner.converted(operand, storageFor(operand.type, arithmetic));
  };
  const Operand residual = read(tail.residual, pass.result);
  const Operand bias = read(tail.bias, pass.result);
  const Operand target = plain(planner.write(*tail.result), pass.result);
  std::array<Operand, 3> operands;
  for (const Role role : {Input, Filter, Output})
    operands[role] = role == pass.result
                         ? planner.staged(target, storageFor(target.type, arithmetic))
                         : read(&operation.part(pass.tensors[role]), role);

  if (pass.result == Filter)
    planner.preload(residual, operands[Filter]);
  const dnn::Convolution shapes =
      problemOf(settings, {operands[Input], operands[Filter], operands[Output]});
  dnn::check(shapes);
  planner.add(
      [=, result = pass.result, blend = tail.blend, rectifier = tail.rectifier](const Run& run) {
        dnn::Convolution problem = shapes;
        problem.input = run[operands[Input]];
        problem.filter = run[operands[Filter]];
        problem.output = run[operands[Output]];
        if (result == Filter)
          dnn::convolveBackwardFilter(run.stream, problem, blend);
        else
          (result == Output ? dnn::convolve : dnn::convolveBackwardData)(
              run.stream, problem, {blend, run[residual], run[bias], rectifier});
      });
}

} // namespace cudaway::api::cudnn
