#include "dnn/convolutions.h"
#include "dnn/graphs.h"

#include <list>

namespace cudaway::tests {
namespace {

/// A convolution, and a graph that it joins.
struct Layer : ConvolutionCase {
  explicit Layer(const ConvolutionShape& shape, cudnnDataType_t type = CUDNN_DATA_FLOAT,
                 Layout layout = Layout::ChannelsLast)
      : ConvolutionCase(shape, type, layout) {
    for (Tensor* tensor : {&x, &w, &y})
      *tensor = coarse(*tensor);
  }

  [[nodiscard]] Backend settings(const Attributes& more = {}) const {
    const int rank = static_cast<int>(x.extents.size()) - 2;
    const auto forAll = [&](const Axes& values) {
      return values.size() == 1 ? Axes(rank, values[0]) : values;
    };
    return {KIND(CONVOLUTION),
            Attributes{{ATTRIBUTE(CONVOLUTION_COMP_TYPE),
                        x.type == CUDNN_DATA_DOUBLE ? x.type : CUDNN_DATA_FLOAT},
                       {ATTRIBUTE(CONVOLUTION_CONV_MODE), CUDNN_TYPE_CONVOLUTION_MODE, shape.mode},
                       {ATTRIBUTE(CONVOLUTION_SPATIAL_DIMS), rank},
                       {ATTRIBUTE(CONVOLUTION_PRE_PADDINGS), forAll(shape.paddings)},
                       {ATTRIBUTE(CONVOLUTION_POST_PADDINGS), forAll(shape.paddings)},
                       {ATTRIBUTE(CONVOLUTION_FILTER_STRIDES), forAll(shape.strides)},
                       {ATTRIBUTE(CONVOLUTION_DILATIONS), forAll(shape.dilations)}} +
                more};
  }

  /// `tensors` are x, w and y, or their gradients.
  void add(Pass pass, const std::vector<Backend>& tensors, double alpha = 1, double beta = 0,
           const Attributes& more = {}) {
    const auto factor = [&](cudnnBackendAttributeName_t name, double value) {
      return x.type == CUDNN_DATA_DOUBLE ? Attribute(name, value)
                                         : Attribute(name, static_cast<float>(value));
    };
#define ADD(kind, pass, x, w, y)                                                                   \
  graph.add(OPERATION(CONVOLUTION_##kind),                                                         \
            {{OPERAND(CONVOLUTION_##pass##_##x), tensors[0]},                                      \
             {OPERAND(CONVOLUTION_##pass##_##w), tensors[1]},                                      \
             {OPERAND(CONVOLUTION_##pass##_##y), tensors[2]},                                      \
             {OPERAND(CONVOLUTION_##pass##_CONV_DESC), settings(more)},                            \
             factor(OPERAND(CONVOLUTION_##pass##_ALPHA), alpha),                                   \
             factor(OPERAND(CONVOLUTION_##pass##_BETA), beta)})
    if (pass == Pass::Forward)
      ADD(FORWARD, FORWARD, X, W, Y);
    else if (pass == Pass::BackwardData)
      ADD(BACKWARD_DATA, BWD_DATA, DX, W, DY);
    else
      ADD(BACKWARD_FILTER, BWD_FILTER, X, DW, DY);
#undef ADD
  }

  void check(Pass pass, double alpha, double beta) {
    add(pass, {graph(x), graph(w), graph(y)}, alpha, beta);
    expect(pass, alpha, beta);
    graph.expectResults({resultOf(pass)});
  }

  /// Adds the forward pass, and puts its sums in the values of y.
  Backend sums(double alpha = 1) {
    const Backend result = graph.inner(y);
    add(Pass::Forward, {graph(x), graph(w), result}, alpha);
    expect(Pass::Forward, alpha);
    return result;
  }

  [[nodiscard]] Tensor perChannel(Layout layout = Layout::ChannelsLast) const {
    return coarse({y.type, {1, y.extents[1], 1, 1}, layout});
  }

  Graph graph;
};

ConvolutionShape common() {
  return {{2, 8, 5, 4}, {16, 8, 3, 3}, {1}};
}

TEST(GraphConvolution, EachPassTakesEveryRealType) {
  for (const cudnnDataType_t type : realTypes)
    for (const Pass pass : passes)
      Layer(common(), type).check(pass, 1, 0);
}

TEST(GraphConvolution, EachPassHasGroupsStridesDilationsAndFactors) {
  for (const Pass pass : passes) {
    Layer({{2, 6, 9, 8}, {4, 3, 3, 2}, {2, 1}, {2, 1}, {1, 2}, 2}, CUDNN_DATA_FLOAT,
          Layout::ChannelsFirst)
        .check(pass, 0.5, -2);
    Layer({{1, 2, 4, 5, 3}, {3, 2, 2, 3, 1}, {1, 0, 0}, {1}, {1}, 1, CUDNN_CONVOLUTION},
          CUDNN_DATA_FLOAT, Layout::ChannelsFirst)
        .check(pass, 1, 0);
  }
}

TEST(GraphConvolution, ThePaddingMayDifferAtTheTwoEnds) {
  Layer layer(common());
  Tensor shorter(CUDNN_DATA_FLOAT, {2, 16, 4, 3}, Layout::ChannelsLast);
  layer.add(Pass::Forward, {layer.graph(layer.x), layer.graph(layer.w), layer.graph(shorter)}, 1, 0,
            {{ATTRIBUTE(CONVOLUTION_POST_PADDINGS), Axes{0, 0}}});
  layer.expect(Pass::Forward);
  shorter.expect([&](const Axes& at) { return layer.y[at]; });
  layer.graph.expectResults({shorter});
}

TEST(GraphConvolution, TheGroupsMayHaveAnAxis) {
  Layer layer({{2, 6, 4, 4}, {4, 3, 3, 3}, {1}, {1}, {1}, 2}, CUDNN_DATA_FLOAT,
              Layout::ChannelsFirst);
  const auto grouped = [&](const Tensor& tensor, const Axes& extents) {
    return layer.graph(tensor,
                       {{ATTRIBUTE(TENSOR_DIMENSIONS), extents},
                        {ATTRIBUTE(TENSOR_STRIDES), stridesOf(extents, Layout::ChannelsFirst)}});
  };
  layer.add(Pass::Forward, {grouped(layer.x, {2, 2, 3, 4, 4}), grouped(layer.w, {2, 2, 3, 3, 3}),
                            grouped(layer.y, {2, 2, 2, 4, 4})});
  layer.expect(Pass::Forward);
  layer.graph.expectResults({layer.y});
}

TEST(GraphConvolution, AnOutputOfTheWrongShapeIsNotFinalized) {
  Layer layer(common());
  for (const Axes& extents : {Axes{2, 16, 5, 3}, {2, 15, 5, 4}, {1, 16, 5, 4}})
    EXPECT_EQ(Backend(OPERATION(CONVOLUTION_FORWARD))
                  .finalize({{OPERAND(CONVOLUTION_FORWARD_X), layer.graph(layer.x)},
                             {OPERAND(CONVOLUTION_FORWARD_W), layer.graph(layer.w)},
                             {OPERAND(CONVOLUTION_FORWARD_Y),
                              layer.graph(layer.y, {{ATTRIBUTE(TENSOR_DIMENSIONS), extents}})},
                             {OPERAND(CONVOLUTION_FORWARD_CONV_DESC), layer.settings()}}),
              CUDNN_STATUS_BAD_PARAM);
}

/// PyTorch's cudnn_convolution_add_relu. ONNX Runtime's FusedConv gives the result as the residual.
TEST(GraphConvolution, AResidualABiasAndAReluAreFusedAndNeedNoWorkspace) {
  for (const auto& [type, layout, isInPlace] :
       {std::tuple{CUDNN_DATA_FLOAT, Layout::ChannelsFirst, true},
        {CUDNN_DATA_HALF, Layout::ChannelsLast, false}}) {
    Layer layer(common(), type, layout);
    Graph& graph = layer.graph;
    const Tensor residual = isInPlace ? layer.y : coarse({type, layer.y.extents, layout});
    const Tensor bias = layer.perChannel(layout);
    const Backend added = graph.inner(layer.y);
    const Backend biased = graph.inner(layer.y);
    graph.pointwise(CUDNN_POINTWISE_ADD, {layer.sums(), graph(residual), added}, {},
                    {{OPERAND(POINTWISE_ALPHA1), 0.5F}, {OPERAND(POINTWISE_ALPHA2), -2.0F}});
    graph.pointwise(CUDNN_POINTWISE_ADD, {added, graph(bias), biased});
    graph.pointwise(CUDNN_POINTWISE_RELU_FWD, {biased, graph(layer.y)});
    layer.y.expect([&](const Axes& at) {
      return std::max(0.5 * layer.y[at] - 2 * residual[at] + bias[at], 0.0);
    });
    graph.expectResults({layer.y});
    EXPECT_TRUE(isNvidiasLibrary() ||
                graph.plan()->integer(ATTRIBUTE(EXECUTION_PLAN_WORKSPACE_SIZE)) == 0);
  }
}

/// Whichever part of a tail is fused, the result is that of its operations one after another.
TEST(GraphConvolution, RandomTailsGiveWhatTheirOperationsDo) {
  for (int round = 0; round < (isNvidiasLibrary() ? 6 : 60); ++round) {
    SCOPED_TRACE(round);
    Layer layer({{2, 8, 2, 2}, {8, 8, 1, 1}});
    Graph& graph = layer.graph;
    Tensor& y = layer.y;
    std::list<Tensor> terms;
    Backend last = layer.sums(oneOf({1, 1, 2}));
    for (int left = randomBetween(1, 4); left > 0; --left) {
      const Backend next = left == 1 ? graph(y) : graph.inner(y);
      const auto mode = oneOf({CUDNN_POINTWISE_ADD, CUDNN_POINTWISE_ADD, CUDNN_POINTWISE_ADD,
                               CUDNN_POINTWISE_MUL, CUDNN_POINTWISE_RELU_FWD});
      const float factors[] = {oneOf({1.0F, 1.0F, 0.5F}), oneOf({1.0F, 1.0F, -2.0F})};
      const Attributes scaled = {{OPERAND(POINTWISE_ALPHA1), factors[0]},
                                 {OPERAND(POINTWISE_ALPHA2), factors[1]}};
      if (mode == CUDNN_POINTWISE_RELU_FWD) {
        graph.pointwise(mode, {last, next}, {{ATTRIBUTE(POINTWISE_RELU_LOWER_CLIP_SLOPE), 0.25}},
                        {scaled[0]});
        y.expect([&](const Axes& at) { return factors[0] * y[at] * (y[at] < 0 ? 0.25 : 1); });
      } else {
        const Axes extents =
            oneOf({y.extents, y.extents, Axes{1, 8, 1, 1}, Axes{1, 8, 1, 1}, Axes{2, 1, 2, 2}});
        const Tensor& term = terms.emplace_back(coarse({y.type, extents, Layout::ChannelsLast}));
        const bool isSwapped = oneOf({false, true});
        graph.pointwise(mode,
                        {isSwapped ? graph(term) : last, isSwapped ? last : graph(term), next}, {},
                        scaled);
        y.expect([&](const Axes& at) {
          const double ours = factors[isSwapped] * y[at];
          const double theirs = factors[!isSwapped] * term[at];
          return mode == CUDNN_POINTWISE_ADD ? ours + theirs : ours * theirs;
        });
      }
      last = next;
    }
    graph.expectResults({y});
  }
}

TEST(GraphConvolution, OperationsRunInTheOrderOfTheirData) {
  Layer layer(common(), CUDNN_DATA_HALF);
  Graph& graph = layer.graph;
  const Tensor bias = layer.perChannel();
  const Backend negated = graph.inner(bias);
  graph.pointwise(CUDNN_POINTWISE_ADD, {layer.sums(), negated, graph(layer.y)});
  std::swap(graph.operations[0], graph.operations[1]);
  graph.pointwise(CUDNN_POINTWISE_NEG, {graph(bias), negated});
  layer.y.expect([&](const Axes& at) { return layer.y[at] - bias[at]; });
  graph.expectResults({layer.y});
}

TEST(GraphConvolution, SumsThatTwoOperationsReadAreKept) {
  Layer layer(common(), CUDNN_DATA_HALF);
  Graph& graph = layer.graph;
  const Backend sums = layer.sums();
  const Backend rectified = graph.inner(layer.y);
  graph.pointwise(CUDNN_POINTWISE_RELU_FWD, {sums, rectified});
  graph.pointwise(CUDNN_POINTWISE_SUB, {rectified, sums, graph(layer.y)});
  layer.y.expect([&](const Axes& at) { return std::max(-layer.y[at], 0.0); });
  graph.expectResults({layer.y});
}

TEST(GraphConvolution, TheDataGradientTakesATail) {
  Layer layer(common(), CUDNN_DATA_HALF);
  Graph& graph = layer.graph;
  const Tensor bias = coarse({CUDNN_DATA_HALF, {1, 8, 1, 1}, Layout::ChannelsLast});
  const Backend sums = graph.inner(layer.x);
  layer.add(Pass::BackwardData, {sums, graph(layer.w), graph(layer.y)});
  graph.pointwise(CUDNN_POINTWISE_ADD, {sums, graph(bias), graph(layer.x)});
  layer.expect(Pass::BackwardData);
  layer.x.expect([&](const Axes& at) { return layer.x[at] + bias[at]; });
  graph.expectResults({layer.x});
}

/// The sums pass 2^24, beyond which float would round them.
TEST(GraphConvolution, IntegersAreSummedExactly) {
  constexpr int channels = 2048;
  Layer layer({{1, channels, 1, 2}, {4, channels, 1, 1}});
  Tensor x(CUDNN_DATA_INT8, layer.x.extents, Layout::ChannelsLast);
  Tensor w(CUDNN_DATA_INT8, layer.w.extents, Layout::ChannelsLast);
  Tensor y(CUDNN_DATA_INT32, layer.y.extents, Layout::ChannelsLast);
  for (Tensor* factor : {&x, &w})
    factor->transform([](double) { return randomBetween(110, 127); });
  const Backend sums = layer.graph.inner(y, CUDNN_DATA_INT32);
  layer.add(Pass::Forward, {layer.graph(x), layer.graph(w), sums}, 1, 0,
            {{ATTRIBUTE(CONVOLUTION_COMP_TYPE), CUDNN_DATA_INT32}});
  layer.graph.pointwise(CUDNN_POINTWISE_IDENTITY, {sums, layer.graph(y)},
                        {{ATTRIBUTE(POINTWISE_MATH_PREC), CUDNN_DATA_INT32}});
  layer.x.values = x.values;
  layer.w.values = w.values;
  layer.expect(Pass::Forward);
  y.values = layer.y.values;
  layer.graph.expectResults({y});
}

/// A forward pass in int8. The last axis of each tensor holds the lanes of a vector of channels.
struct VectorLayer : Layer {
  VectorLayer(int lanes, int vectors)
      : Layer({{2, lanes * vectors, 4, 4}, {lanes * vectors, lanes * vectors, 3, 3}, {1}}),
        lanes(lanes), input(vectorized(x)), weights(vectorized(w)), output(vectorized(y)) {}

  Tensor vectorized(Tensor& plain) const {
    const Axes& extents = plain.extents;
    Tensor tensor(CUDNN_DATA_INT8, {extents[0], extents[1] / lanes, extents[2], extents[3], lanes});
    tensor.transform(
        [&](double) { return lanes == 4 ? randomBetween(-6, 6) : randomBetween(-3, 3); });
    plain.expect([&](const Axes& at) {
      return tensor[{at[0], at[1] / lanes, at[2], at[3], at[1] % lanes}];
    });
    return tensor;
  }

  Backend describe(const Tensor& tensor, const Attributes& more = {}) {
    const Axes extents(tensor.extents.begin(), tensor.extents.end() - 1);
    return graph(tensor, more + Attributes{{ATTRIBUTE(TENSOR_DIMENSIONS), extents},
                                           {ATTRIBUTE(TENSOR_STRIDES),
                                            stridesOf(extents, Layout::ChannelsFirst)},
                                           {ATTRIBUTE(TENSOR_VECTOR_COUNT), lanes},
                                           {ATTRIBUTE(TENSOR_VECTORIZED_DIMENSION), 1}});
  }

  void checkWith(const Backend& described) {
    add(Pass::Forward, {describe(input), described, describe(output)}, 1, 0,
        {{ATTRIBUTE(CONVOLUTION_COMP_TYPE), CUDNN_DATA_INT32}});
    expect(Pass::Forward);
    output.expect([&](const Axes& at) {
      return std::clamp(y[{at[0], lanes * at[1] + at[4], at[2], at[3]}], -128.0, 127.0);
    });
    graph.expectResults({output});
  }

  int lanes;
  Tensor input;
  Tensor weights;
  Tensor output;
};

TEST(GraphConvolution, VectorsOfFourChannelsSaturate) {
  VectorLayer layer(4, 2);
  layer.checkWith(layer.describe(layer.weights));
}

TEST(GraphConvolution, AFilterOfThirtyTwoLanesCanBeReordered) {
  VectorLayer layer(32, 2);
  const DESCRIPTOR(Filter) filter;
  ASSERT_OK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_INT8x32, CUDNN_TENSOR_NCHW_VECT_C, 64, 64,
                                       3, 3));
  const Tensor bias(CUDNN_DATA_FLOAT, {2, 4, 2, 4});
  Tensor newBias(CUDNN_DATA_FLOAT, {2, 2, 4, 4});
  Tensor reordered(CUDNN_DATA_INT8, {2, 3, 3, 8, 2, 8, 4, 4});
  ASSERT_OK(cudnnReorderFilterAndBias(dnnHandle(), filter, CUDNN_DEFAULT_REORDER,
                                      layer.weights.data(), reordered.data(), 1, bias.data(),
                                      newBias.data()));
  newBias.expect([&](const Axes& at) { return bias[{at[0], at[2], at[1], at[3]}]; });
  reordered.expect([&](const Axes& at) {
    return layer.weights[{8 * at[3] + 2 * at[6] + at[4], at[0], at[1], at[2], 4 * at[5] + at[7]}];
  });
  EXPECT_TRUE(newBias.matches());
  EXPECT_TRUE(reordered.matches());

  const Backend described = layer.describe(
      layer.weights, {{ATTRIBUTE(TENSOR_REORDERING_MODE), CUDNN_TYPE_TENSOR_REORDERING_MODE,
                       CUDNN_TENSOR_REORDERING_INT8x32}});
  layer.graph.addresses.begin()->second = reordered.data();
  layer.checkWith(described);
}

TEST(GraphConvolution, ItShowsItsTensorsWithAnAxisForTheGroups) {
  Layer layer({{3, 4, 5, 5}, {6, 2, 3, 3}, {0}, {1}, {1}, 2});
  layer.add(Pass::Forward, {layer.graph(layer.x), layer.graph(layer.w), layer.graph(layer.y)});
  for (const auto& [name, expected] :
       {std::pair{OPERAND(CONVOLUTION_FORWARD_X), Axes{3, 2, 2, 5, 5}},
        {OPERAND(CONVOLUTION_FORWARD_W), {2, 3, 2, 3, 3}}}) {
    std::int64_t extents[5] = {};
    ASSERT_OK(cudnnBackendGetAttribute(layer.graph.operations[0].parts(name, KIND(TENSOR))[0],
                                       ATTRIBUTE(TENSOR_DIMENSIONS), CUDNN_TYPE_INT64, 5, nullptr,
                                       extents));
    EXPECT_EQ(Axes(extents, extents + 5), expected);
  }
}

} // namespace
} // namespace cudaway::tests
