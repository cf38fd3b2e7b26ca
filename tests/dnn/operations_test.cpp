// The cases with NaNs, and the statuses, were recorded from NVIDIA's cuDNN 9.19.
#include "dnn/tensors.h"

#include <cmath>

namespace cudaway::tests {
namespace {

constexpr float one = 1;
constexpr float zero = 0;

DESCRIPTOR(Activation) activationOf(cudnnActivationMode_t mode, cudnnNanPropagation_t nans) {
  DESCRIPTOR(Activation) activation;
  EXPECT_EQ(cudnnSetActivationDescriptor(activation, mode, nans, 0.5), CUDNN_STATUS_SUCCESS);
  EXPECT_EQ(cudnnSetActivationDescriptorSwishBeta(activation, 2), CUDNN_STATUS_SUCCESS);
  return activation;
}

TEST(Operations, AddTensorBroadcastsAlongAnyAxes) {
  for (const auto [type, layout] : storages)
    for (const Axes& extents : {Axes{1, 37, 1, 1}, {2, 1, 5, 1}, {1, 1, 1, 1}, {2, 37, 5, 9}}) {
      const Tensor a(type, extents, layout);
      Tensor c(type, {2, 37, 5, 9}, layout);
      ASSERT_OK(
          cudnnAddTensor(dnnHandle(), Factor(type, 0.5), BOTH_OF(a), Factor(type, -2), BOTH_OF(c)));
      c.expect([&](const Axes& at) { return a[at]; }, 0.5, -2);
      EXPECT_TRUE(c.matches());
    }
}

TEST(Operations, OpTensorScalesItsInputsAndWorksInPlace) {
  const std::pair<cudnnOpTensorOp_t, double (*)(double, double)> functions[] = {
      {CUDNN_OP_TENSOR_ADD, [](double a, double b) { return a + b; }},
      {CUDNN_OP_TENSOR_MUL, [](double a, double b) { return a * b; }},
      {CUDNN_OP_TENSOR_MIN, [](double a, double b) { return std::min(a, b); }},
      {CUDNN_OP_TENSOR_MAX, [](double a, double b) { return std::max(a, b); }},
      {CUDNN_OP_TENSOR_SQRT, [](double a, double) { return std::sqrt(a); }},
      {CUDNN_OP_TENSOR_NOT, [](double a, double) { return 1 - a; }}};
  for (const auto [type, layout] : storages)
    for (const auto& [function, reference] : functions) {
      const DESCRIPTOR(OpTensor) operation;
      ASSERT_OK(cudnnSetOpTensorDescriptor(operation, function,
                                           type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT,
                                           CUDNN_PROPAGATE_NAN));
      Tensor a(type, {2, 3, 4, 19}, layout);
      a.transform([](double value) { return std::abs(value); });
      const Tensor b(type, {1, 3, 1, 19}, layout);
      ASSERT_OK(cudnnOpTensor(dnnHandle(), operation, Factor(type, 2), BOTH_OF(a), Factor(type, 3),
                              BOTH_OF(b), Factor(type, 0.5), BOTH_OF(a)));
      a.expect([&](const Axes& at) { return reference(2 * a[at], 3 * b[at]); }, 1, 0.5);
      EXPECT_TRUE(a.matches()) << function;
    }
}

TEST(Operations, TransformTensorChangesLayoutAndType) {
  for (const Storage& from : storages)
    for (const Layout layout : layouts) {
      const Tensor x(from.type, {2, 19, 3, 2, 7}, from.layout);
      const Tensor y(CUDNN_DATA_FLOAT, x.extents, layout);
      ASSERT_OK(cudnnTransformTensor(dnnHandle(), Factor(x.type, 1), BOTH_OF(x), Factor(x.type, 0),
                                     BOTH_OF(y)));
      EXPECT_TRUE(holds(y, x.values));
    }
}

TEST(Operations, BytesAreRoundedToEvenAndSaturate) {
  const Tensor x = rowOf({0.5, 1.5, -2.7, 300, -300, NAN});
  const Tensor y(CUDNN_DATA_INT8, x.extents);
  ASSERT_OK(cudnnTransformTensor(dnnHandle(), &one, BOTH_OF(x), &zero, BOTH_OF(y)));
  EXPECT_TRUE(holds(y, {0, 2, -3, 127, -128, 0}));
}

TEST(Operations, SetAndScaleReachEveryElementOfALongTensor) {
  for (const auto [type, layout] : storages) {
    const Tensor y(type, {1, 2, 3, 1501}, layout);
    ASSERT_OK(cudnnSetTensor(dnnHandle(), BOTH_OF(y), Factor(type, 3)));
    ASSERT_OK(cudnnScaleTensor(dnnHandle(), BOTH_OF(y), Factor(type, -0.5)));
    EXPECT_TRUE(holds(y, std::vector(y.values.size(), -1.5)));
  }
}

TEST(Operations, AZeroFactorIgnoresNaNs) {
  const Tensor a = rowOf({NAN, 2});
  const Tensor c = rowOf({1, NAN});
  ASSERT_OK(cudnnAddTensor(dnnHandle(), &zero, BOTH_OF(a), &one, BOTH_OF(c)));
  EXPECT_TRUE(holds(c, {1, NAN}));
  ASSERT_OK(cudnnAddTensor(dnnHandle(), &one, BOTH_OF(a), &zero, BOTH_OF(c)));
  EXPECT_TRUE(holds(c, {NAN, 2}));
}

TEST(Operations, TensorsThatDoNotFitAreRefused) {
  const Tensor c(CUDNN_DATA_FLOAT, {2, 3, 4, 5});
  for (const Tensor& a : {Tensor(c.type, {1, 2, 1, 1}), Tensor(c.type, {1, 3, 1}),
                          Tensor(CUDNN_DATA_HALF, c.extents)}) {
    EXPECT_EQ(cudnnAddTensor(dnnHandle(), &one, BOTH_OF(a), &one, BOTH_OF(c)),
              CUDNN_STATUS_BAD_PARAM);
    EXPECT_EQ(cudnnActivationForward(dnnHandle(),
                                     activationOf(CUDNN_ACTIVATION_RELU, CUDNN_PROPAGATE_NAN), &one,
                                     BOTH_OF(a), &zero, BOTH_OF(c)),
              CUDNN_STATUS_BAD_PARAM);
  }
  EXPECT_TRUE(c.matches());
}

double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

struct Activation {
  cudnnActivationMode_t mode;
  double (*value)(double x);
  double (*slope)(double x, double y);
};

constexpr Activation activations[] = {
    {CUDNN_ACTIVATION_SIGMOID, sigmoid, [](double, double y) { return y * (1 - y); }},
    {CUDNN_ACTIVATION_RELU, [](double x) { return std::max(x, 0.0); },
     [](double x, double) { return x > 0 ? 1.0 : 0; }},
    {CUDNN_ACTIVATION_TANH, [](double x) { return std::tanh(x); },
     [](double, double y) { return 1 - y * y; }},
    {CUDNN_ACTIVATION_CLIPPED_RELU, [](double x) { return std::clamp(x, 0.0, 0.5); },
     [](double x, double) { return x > 0 && x <= 0.5 ? 1.0 : 0; }},
    {CUDNN_ACTIVATION_ELU, [](double x) { return x > 0 ? x : std::expm1(x) / 2; },
     [](double, double y) { return y >= 0 ? 1 : y + 0.5; }},
    {CUDNN_ACTIVATION_SWISH, [](double x) { return x * sigmoid(2 * x); },
     [](double x, double) { return sigmoid(2 * x) * (1 + 2 * x * sigmoid(-2 * x)); }}};

TEST(Activations, EachHasItsValueAndItsGradient) {
  for (const auto [type, layout] : storages)
    for (const Activation& row : activations) {
      const auto activation = activationOf(row.mode, CUDNN_PROPAGATE_NAN);
      const Tensor x(type, {2, 5, 3, 7}, layout);
      const Tensor dy(type, x.extents, layout);
      Tensor y(type, x.extents, layout);
      Tensor dx(type, x.extents, layout);
      ASSERT_OK(cudnnActivationForward(dnnHandle(), activation, Factor(type, 1), BOTH_OF(x),
                                       Factor(type, 0), BOTH_OF(y)));
      y.expect([&](const Axes& at) { return row.value(x[at]); });
      EXPECT_TRUE(y.matches()) << row.mode;

      y.upload();
      ASSERT_OK(cudnnActivationBackward(dnnHandle(), activation, Factor(type, 2), BOTH_OF(y),
                                        BOTH_OF(dy), BOTH_OF(x), Factor(type, 0.5), BOTH_OF(dx)));
      dx.expect([&](const Axes& at) { return dy[at] * row.slope(x[at], y[at]); }, 2, 0.5);
      EXPECT_TRUE(dx.matches()) << row.mode;
    }
}

TEST(Activations, ReluKeepsANaNOnlyIfAsked) {
  for (const auto nans : {CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN}) {
    const Tensor x = rowOf({NAN, -HUGE_VAL, HUGE_VAL});
    ASSERT_OK(cudnnActivationForward(dnnHandle(), activationOf(CUDNN_ACTIVATION_RELU, nans), &one,
                                     BOTH_OF(x), &zero, BOTH_OF(x)));
    EXPECT_TRUE(holds(x, {nans == CUDNN_PROPAGATE_NAN ? NAN : 0, 0, HUGE_VAL}));
  }
}

/// The sum of `term` over the distribution that holds `place`.
double sumAround(const Axes& place, const Axes& extents, cudnnSoftmaxMode_t mode,
                 const std::function<double(const Axes&)>& term) {
  const bool isByChannel = mode == CUDNN_SOFTMAX_MODE_CHANNEL;
  double sum = 0;
  forPositions({1, extents[1], isByChannel ? 1 : extents[2], isByChannel ? 1 : extents[3]},
               [&](const Axes& at) {
                 const Axes& spatial = isByChannel ? place : at;
                 sum += term({place[0], at[1], spatial[2], spatial[3]});
               });
  return sum;
}

void checkSoftmax(const Storage& storage, cudnnSoftmaxAlgorithm_t algorithm,
                  cudnnSoftmaxMode_t mode) {
  const auto [type, layout] = storage;
  const bool isLogarithmic = algorithm == CUDNN_SOFTMAX_LOG;
  const Axes extents = {2, 17, 1, 3};
  const Tensor x(type, extents, layout);
  const Tensor dy(type, extents, layout);
  Tensor y(type, extents, layout);
  Tensor dx(type, extents, layout);
  ASSERT_OK(cudnnSoftmaxForward(dnnHandle(), algorithm, mode, Factor(type, 1), BOTH_OF(x),
                                Factor(type, 0), BOTH_OF(y)));
  const auto power = [&](const Axes& at) { return std::exp(x[at]); };
  y.expect([&](const Axes& at) {
    const double probability = power(at) / sumAround(at, extents, mode, power);
    return isLogarithmic ? std::log(probability) : probability;
  });
  EXPECT_TRUE(y.matches());

  y.upload();
  ASSERT_OK(cudnnSoftmaxBackward(dnnHandle(), algorithm, mode, Factor(type, 2), BOTH_OF(y),
                                 BOTH_OF(dy), Factor(type, 0.5), BOTH_OF(dx)));
  const auto pull = [&](const Axes& at) { return isLogarithmic ? dy[at] : dy[at] * y[at]; };
  dx.expect(
      [&](const Axes& at) {
        return pull(at) -
               (isLogarithmic ? std::exp(y[at]) : y[at]) * sumAround(at, extents, mode, pull);
      },
      2, 0.5);
  EXPECT_TRUE(dx.matches());
}

TEST(Softmax, EachAlgorithmAndModeHasItsValueAndItsGradient) {
  for (const Storage& storage : storages)
    for (const auto algorithm : {CUDNN_SOFTMAX_FAST, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_LOG})
      for (const auto mode : {CUDNN_SOFTMAX_MODE_INSTANCE, CUDNN_SOFTMAX_MODE_CHANNEL})
        checkSoftmax(storage, algorithm, mode);
}

TEST(Softmax, LargeAndMaskedInputsGiveNoNaN) {
  Tensor x(CUDNN_DATA_FLOAT, {2, 3, 1, 1});
  x.values = {1000, -HUGE_VAL, 1000, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  x.upload();
  ASSERT_OK(cudnnSoftmaxForward(dnnHandle(), CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL,
                                &one, BOTH_OF(x), &zero, BOTH_OF(x)));
  EXPECT_TRUE(holds(x, {0.5, 0, 0.5, 0, 0, 0}));
}

} // namespace
} // namespace cudaway::tests
