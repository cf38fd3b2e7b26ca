#include "dnn/graphs.h"

#include <cmath>
#include <numbers>
#include <valarray>

namespace cudaway::tests {
namespace {

Axes images() {
  return {2, 8, 4, 4};
}

Tensor channelsLast(const Axes& extents = images(), cudnnDataType_t type = CUDNN_DATA_HALF) {
  return coarse({type, extents, Layout::ChannelsLast});
}

struct Mode {
  const char* name;
  cudnnPointwiseMode_t mode;
  int arity;
  double (*function)(double a, double b);
  double shift = 0; ///< Moves the inputs into the function's domain.
};

double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

/// With the parameters that the test sets.
double activate(int mode, double x) {
  switch (mode) {
  case CUDNN_POINTWISE_RELU_FWD:
    return x < -0.3 ? -0.3 + 0.25 * (x + 0.3) : std::min(x, 0.7);
  case CUDNN_POINTWISE_TANH_FWD:
    return std::tanh(x);
  case CUDNN_POINTWISE_SIGMOID_FWD:
    return sigmoid(x);
  case CUDNN_POINTWISE_ELU_FWD:
    return x > 0 ? x : 0.5 * std::expm1(x);
  case CUDNN_POINTWISE_GELU_FWD:
    return x * std::erfc(-x / std::numbers::sqrt2) / 2;
  case CUDNN_POINTWISE_SOFTPLUS_FWD:
    return std::log1p(std::exp(2 * x)) / 2;
  case CUDNN_POINTWISE_SWISH_FWD:
    return x * sigmoid(3 * x);
  default:
    return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
  }
}

double slopeOf(int mode, double x) {
  return (activate(mode, x + 1e-6) - activate(mode, x - 1e-6)) / 2e-6;
}

#define MODE(name, arity, result, ...)                                                             \
  {#name, CUDNN_POINTWISE_##name, arity,                                                           \
   [](double a, [[maybe_unused]] double b) -> double { return result; }, __VA_ARGS__}
#define ACTIVATION(name)                                                                           \
  MODE(name##_FWD, 1, activate(CUDNN_POINTWISE_##name##_FWD, a)),                                  \
      MODE(name##_BWD, 2, a* slopeOf(CUDNN_POINTWISE_##name##_FWD, b), 0.0625)
constexpr Mode modes[] = {MODE(ADD, 2, a + b),
                          MODE(ADD_SQUARE, 2, a + b * b),
                          MODE(SUB, 2, a - b),
                          MODE(MUL, 2, (a * b)),
                          MODE(DIV, 2, a / b, 2),
                          MODE(MOD, 2, std::fmod(a, b), 0.0625),
                          MODE(POW, 2, std::pow(a, b), 2),
                          MODE(MIN, 2, std::min(a, b)),
                          MODE(MAX, 2, std::max(a, b)),
                          MODE(ATAN2, 2, std::atan2(a, b), 0.0625),
                          MODE(IDENTITY, 1, a),
                          MODE(ABS, 1, std::abs(a)),
                          MODE(NEG, 1, -a),
                          MODE(CEIL, 1, std::ceil(a)),
                          MODE(FLOOR, 1, std::floor(a)),
                          MODE(RECIPROCAL, 1, 1 / a, 2),
                          MODE(SQRT, 1, std::sqrt(a), 2),
                          MODE(RSQRT, 1, 1 / std::sqrt(a), 2),
                          MODE(EXP, 1, std::exp(a)),
                          MODE(LOG, 1, std::log(a), 2),
                          MODE(SIN, 1, std::sin(a)),
                          MODE(COS, 1, std::cos(a)),
                          MODE(TAN, 1, std::tan(a)),
                          MODE(ERF, 1, std::erf(a)),
                          MODE(CMP_EQ, 2, a == b),
                          MODE(CMP_NEQ, 2, a != b),
                          MODE(CMP_GT, 2, a > b),
                          MODE(CMP_GE, 2, a >= b),
                          MODE(CMP_LT, 2, a < b),
                          MODE(CMP_LE, 2, a <= b),
                          MODE(LOGICAL_AND, 2, a != 0 && b != 0),
                          MODE(LOGICAL_OR, 2, a != 0 || b != 0),
                          MODE(LOGICAL_NOT, 1, a == 0),
                          ACTIVATION(RELU),
                          ACTIVATION(TANH),
                          ACTIVATION(SIGMOID),
                          ACTIVATION(ELU),
                          ACTIVATION(GELU),
                          ACTIVATION(SOFTPLUS),
                          ACTIVATION(SWISH),
                          ACTIVATION(GELU_APPROX_TANH)};

using GraphPointwise = testing::TestWithParam<Mode>;

TEST_P(GraphPointwise, GivesItsFunction) {
  const Mode& mode = GetParam();
  Tensor a = channelsLast();
  Tensor b = channelsLast();
  Tensor y = channelsLast();
  for (Tensor* input : {&a, &b})
    input->transform([&](double value) { return value + mode.shift; });
  Graph graph;
  graph.pointwise(mode.mode,
                  mode.arity == 1 ? std::vector{graph(a), graph(y)}
                                  : std::vector{graph(a), graph(b), graph(y)},
                  {{ATTRIBUTE(POINTWISE_RELU_LOWER_CLIP), -0.3},
                   {ATTRIBUTE(POINTWISE_RELU_UPPER_CLIP), 0.7},
                   {ATTRIBUTE(POINTWISE_RELU_LOWER_CLIP_SLOPE), 0.25},
                   {ATTRIBUTE(POINTWISE_ELU_ALPHA), 0.5},
                   {ATTRIBUTE(POINTWISE_SOFTPLUS_BETA), 2.0},
                   {ATTRIBUTE(POINTWISE_SWISH_BETA), 3.0}});
  y.expect([&](const Axes& at) { return mode.function(a[at], b[at]); });
  graph.expectResults({y});
}

INSTANTIATE_TEST_SUITE_P(Modes, GraphPointwise, testing::ValuesIn(modes),
                         [](const auto& test) { return test.param.name; });

TEST(GraphOperations, AMaskOfIndicesSelects) {
  const Tensor x = channelsLast();
  Tensor y = channelsLast();
  Graph graph;
  const Backend rows = graph.inner(x, CUDNN_DATA_INT32);
  const Backend columns = graph.inner(x, CUDNN_DATA_INT32);
  const Backend mask = graph.inner(x, CUDNN_DATA_BOOLEAN);
  graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {graph(x), rows}, {{ATTRIBUTE(POINTWISE_AXIS), 2}});
  graph.pointwise(CUDNN_POINTWISE_GEN_INDEX, {graph(x), columns}, {{ATTRIBUTE(POINTWISE_AXIS), 3}});
  graph.pointwise(CUDNN_POINTWISE_CMP_GE, {rows, columns, mask});
  graph.pointwise(CUDNN_POINTWISE_BINARY_SELECT, {graph(x), graph.number(-5), mask, graph(y)});
  y.expect([&](const Axes& at) { return at[2] >= at[3] ? x[at] : -5; });
  graph.expectResults({y});
}

TEST(GraphOperations, TheFactorsScaleTheInputs) {
  const Tensor a = channelsLast();
  const Tensor b = channelsLast({1, 8, 1, 1});
  Tensor y = channelsLast();
  Graph graph;
  graph.pointwise(CUDNN_POINTWISE_MAX, {graph(a), graph(b), graph(y)}, {},
                  {{OPERAND(POINTWISE_ALPHA1), -2.0F}, {OPERAND(POINTWISE_ALPHA2), 3.0F}});
  y.expect([&](const Axes& at) { return std::max(-2 * a[at], 3 * b[at]); });
  graph.expectResults({y});
}

TEST(GraphOperations, AChainReusesItsWorkspaceButSparesWhatIsStillNeeded) {
  const Tensor x = channelsLast();
  Tensor y = channelsLast();
  Graph graph;
  const Backend first = graph.inner(x);
  graph.pointwise(CUDNN_POINTWISE_NEG, {graph(x), first});
  Backend last = first;
  for (int count = 0; count < 12; ++count) {
    const Backend next = count == 11 ? graph(y) : graph.inner(x);
    graph.pointwise(CUDNN_POINTWISE_ADD, {last, count % 4 == 3 ? first : graph(x), next});
    last = next;
  }
  y.expect([&](const Axes& at) { return 5 * x[at]; });
  graph.expectResults({y});
  EXPECT_TRUE(isNvidiasLibrary() ||
              graph.plan()->integer(ATTRIBUTE(EXECUTION_PLAN_WORKSPACE_SIZE)) <
                  std::int64_t{16} * countOf(images()));
}

TEST(GraphOperations, EachReductionGivesItsResult) {
  using Terms = std::valarray<double>;
  const std::pair<cudnnReduceTensorOp_t, double (*)(const Terms&)> reductions[] = {
      {CUDNN_REDUCE_TENSOR_ADD, [](const Terms& terms) { return terms.sum(); }},
      {CUDNN_REDUCE_TENSOR_MIN, [](const Terms& terms) { return terms.min(); }},
      {CUDNN_REDUCE_TENSOR_MAX, [](const Terms& terms) { return terms.max(); }},
      {CUDNN_REDUCE_TENSOR_AMAX, [](const Terms& terms) { return abs(terms).max(); }},
      {CUDNN_REDUCE_TENSOR_MUL,
       [](const Terms& terms) { return std::exp(log(terms * terms).sum() / 2); }},
      {CUDNN_REDUCE_TENSOR_AVG, [](const Terms& terms) { return terms.sum() / 4; }},
      {CUDNN_REDUCE_TENSOR_NORM1, [](const Terms& terms) { return abs(terms).sum(); }},
      {CUDNN_REDUCE_TENSOR_NORM2,
       [](const Terms& terms) { return std::sqrt((terms * terms).sum()); }},
      {CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS, [](const Terms& terms) {
         return std::exp(
             log(terms.apply([](double term) { return term == 0 ? 1 : term * term; })).sum() / 2);
       }}};
  for (const auto& [reduction, reference] : reductions) {
    SCOPED_TRACE(reduction);
    if (isNvidiasLibrary() && reduction >= CUDNN_REDUCE_TENSOR_AVG)
      GTEST_SKIP() << "NVIDIA's graphs lack the remaining reductions";
    Tensor x = channelsLast({4, 8, 1, 1}, CUDNN_DATA_FLOAT);
    // Two negative terms in each channel keep its product from being negative.
    x.expect([&](const Axes& at) {
      return at[0] == at[1] ? 0 : std::abs(x[at]) * (at[0] < 2 && at[1] > 1 ? -1 : 1);
    });
    x.upload();
    Tensor y = channelsLast({1, 8, 1, 1}, CUDNN_DATA_FLOAT);
    Graph graph;
    graph.add(OPERATION(REDUCTION),
              {{OPERAND(REDUCTION_XDESC), graph(x)},
               {OPERAND(REDUCTION_YDESC), graph(y)},
               {OPERAND(REDUCTION_DESC),
                Backend(KIND(REDUCTION), {{ATTRIBUTE(REDUCTION_OPERATOR),
                                           CUDNN_TYPE_REDUCTION_OPERATOR_TYPE, reduction},
                                          {ATTRIBUTE(REDUCTION_COMP_TYPE), CUDNN_DATA_FLOAT}})}});
    y.expect([&](const Axes& at) {
      return reference(Terms(x.values.data(), x.values.size())[std::slice(at[1], 4, 8)]);
    });
    graph.expectResults({y});
  }
}

double productAt(const Tensor& a, const Tensor& b, const Axes& at) {
  double sum = 0;
  Axes left = at;
  Axes right = at;
  for (int term = 0; term < a.extents.back(); ++term) {
    left.back() = right.end()[-2] = term;
    sum += a[left] * b[right];
  }
  return sum;
}

TEST(GraphOperations, AProductTakesBatchesBroadcastsAndMixedTypes) {
  const std::tuple<Tensor, Tensor, Tensor> cases[] = {
      {{CUDNN_DATA_HALF, {3, 8, 16}}, {CUDNN_DATA_HALF, {3, 16, 8}}, {CUDNN_DATA_HALF, {3, 8, 8}}},
      {{CUDNN_DATA_FLOAT, {2, 3, 4, 8}},
       {CUDNN_DATA_FLOAT, {2, 3, 8, 4}},
       {CUDNN_DATA_FLOAT, {2, 3, 4, 4}}},
      {{CUDNN_DATA_FLOAT, {2, 1, 5, 7}, Layout::Gaps},
       {CUDNN_DATA_HALF, {1, 3, 7, 2}},
       {CUDNN_DATA_BFLOAT16, {2, 3, 5, 2}, Layout::ChannelsLast}},
      {{CUDNN_DATA_INT8, {1, 16, 32}},
       {CUDNN_DATA_INT8, {1, 32, 16}, Layout::ChannelsLast},
       {CUDNN_DATA_INT32, {1, 16, 16}}}};
  for (const auto& operands : cases) {
    const Tensor a = coarse(std::get<0>(operands));
    const Tensor b = coarse(std::get<1>(operands));
    Tensor c = std::get<2>(operands);
    Graph graph;
    graph.product(graph(a), graph(b), graph(c),
                  c.type == CUDNN_DATA_INT32 ? c.type : CUDNN_DATA_FLOAT);
    c.expect([&](const Axes& at) { return productAt(a, b, at); });
    graph.expectResults({c});
  }
}

TEST(GraphOperations, AReshapeViewsTheSameMemoryAndSoCanTranspose) {
  const Tensor x = coarse({CUDNN_DATA_HALF, {2, 8, 16}});
  Tensor transposed(CUDNN_DATA_HALF, {2, 16, 8}, Layout::ChannelsLast);
  Tensor y(CUDNN_DATA_HALF, {2, 8, 8});
  const Tensor other = coarse({CUDNN_DATA_HALF, {2, 8, 16}});
  Graph graph;
  const Backend view = graph.inner(transposed, CUDNN_DATA_HALF);
  graph.add(OPERATION(RESHAPE),
            {{OPERAND(RESHAPE_XDESC), graph(x)}, {OPERAND(RESHAPE_YDESC), view}});
  graph.product(graph(other), view, graph(y));
  transposed.expect([&](const Axes& at) { return x[{at[0], at[2], at[1]}]; });
  y.expect([&](const Axes& at) { return productAt(other, transposed, at); });
  graph.expectResults({y});
}

TEST(GraphOperations, AConcatenationLeavesAloneWhatIsAlreadyInPlace) {
  for (const bool hasInPlace : {false, true}) {
    const Tensor first = channelsLast();
    const Tensor second = channelsLast({2, 16, 4, 4});
    Tensor y = channelsLast({2, 24, 4, 4});
    Graph graph;
    const Backend negated = graph.inner(first, CUDNN_DATA_HALF);
    graph.pointwise(CUDNN_POINTWISE_NEG, {graph(first), negated});
    const Attributes operands = {{OPERAND(CONCAT_INPUT_DESCS), std::vector{negated, graph(second)}},
                                 {OPERAND(CONCAT_OUTPUT_DESC), graph(y)},
                                 {OPERAND(CONCAT_AXIS), 1}};
    graph.add(OPERATION(CONCAT),
              hasInPlace ? operands + Attributes{{OPERAND(CONCAT_INPLACE_INDEX), 1}} : operands);
    y.expect([&](const Axes& at) {
      return at[1] < 8 ? -first[at] : hasInPlace ? y[at] : second[{at[0], at[1] - 8, at[2], at[3]}];
    });
    graph.expectResults({y});
  }
}

/// Windows of 3 by 3 at a stride of 2, with one row and column of padding in front.
Backend pooling(cudnnResampleMode_t mode, cudnnPaddingMode_t padding) {
  const auto both = [](cudnnBackendAttributeName_t name, int value) {
    return Attribute(name, CUDNN_TYPE_FRACTION, std::vector<cudnnFraction_t>(2, {value, 1}));
  };
  return {KIND(RESAMPLE),
          {{ATTRIBUTE(RESAMPLE_MODE), CUDNN_TYPE_RESAMPLE_MODE, mode},
           {ATTRIBUTE(RESAMPLE_PADDING_MODE), CUDNN_TYPE_PADDING_MODE, padding},
           {ATTRIBUTE(RESAMPLE_COMP_TYPE), CUDNN_DATA_FLOAT},
           {ATTRIBUTE(RESAMPLE_SPATIAL_DIMS), 2},
           both(ATTRIBUTE(RESAMPLE_WINDOW_DIMS), 3),
           both(ATTRIBUTE(RESAMPLE_STRIDES), 2),
           both(ATTRIBUTE(RESAMPLE_PRE_PADDINGS), 1),
           both(ATTRIBUTE(RESAMPLE_POST_PADDINGS), 0)}};
}

/// Each with its position in the window.
std::map<int, Axes> windowOf(const Axes& at) {
  std::map<int, Axes> elements;
  for (int tap = 0; tap < 9; ++tap)
    if (const Axes source{at[0], at[1], 2 * at[2] - 1 + tap / 3, 2 * at[3] - 1 + tap % 3};
        source[2] >= 0 && source[3] >= 0)
      elements[tap] = source;
  return elements;
}

TEST(GraphOperations, PoolingAndItsGradientShareTheirWeights) {
  for (const auto mode : {CUDNN_RESAMPLE_MAXPOOL, CUDNN_RESAMPLE_AVGPOOL_INCLUDE_PADDING,
                          CUDNN_RESAMPLE_AVGPOOL_EXCLUDE_PADDING}) {
    SCOPED_TRACE(mode);
    const bool isMaximum = mode == CUDNN_RESAMPLE_MAXPOOL;
    const Backend settings = pooling(mode, isMaximum ? CUDNN_NEG_INF_PAD : CUDNN_ZERO_PAD);
    const Tensor x = channelsLast();
    const Tensor dy = channelsLast({2, 8, 2, 2});
    Tensor y = channelsLast(dy.extents);
    Tensor dx = channelsLast();
    Tensor indices = channelsLast(dy.extents, CUDNN_DATA_INT8);
    std::ranges::fill(dx.values, 0);
    y.expect([&](const Axes& at) {
      const auto window = windowOf(at);
      const int largest = std::ranges::max_element(window, {}, [&](const auto& tap) {
                            return x[tap.second];
                          })->first;
      const double share =
          1.0 /
          (mode == CUDNN_RESAMPLE_AVGPOOL_INCLUDE_PADDING ? 9 : static_cast<int>(window.size()));
      double sum = 0;
      for (const auto& [tap, source] : window) {
        const double weight = isMaximum ? tap == largest : share;
        sum += weight * x[source];
        dx[source] += weight * dy[at];
      }
      indices[at] = largest;
      return sum;
    });
    Graph forward;
    Graph backward;
    Attributes there = {{OPERAND(RESAMPLE_FWD_DESC), settings},
                        {OPERAND(RESAMPLE_FWD_XDESC), forward(x)},
                        {OPERAND(RESAMPLE_FWD_YDESC), forward(y)}};
    Attributes back = {{OPERAND(RESAMPLE_BWD_DESC), settings},
                       {OPERAND(RESAMPLE_BWD_DYDESC), backward(dy)},
                       {OPERAND(RESAMPLE_BWD_DXDESC), backward(dx)}};
    if (isMaximum) {
      there.emplace_back(OPERAND(RESAMPLE_FWD_IDXDESC), forward(indices));
      back.emplace_back(OPERAND(RESAMPLE_BWD_IDXDESC), backward(indices));
    }
    forward.add(OPERATION(RESAMPLE_FWD), there);
    backward.add(OPERATION(RESAMPLE_BWD), back);
    forward.expectResults({y, isMaximum ? indices : y});
    indices.upload();
    backward.expectResults({dx});
  }
}

} // namespace
} // namespace cudaway::tests
