// The operations of a graph that need no more than a pointwise function or a reduction.
#include "api/cudnn/backend/operations.h"

#include <algorithm>
#include <cfloat>

namespace cudaway::api::cudnn {
namespace {

using enum dnn::Function;

struct Mode {
  cudnnPointwiseMode_t mode;
  dnn::Function function;
  std::optional<AttributeName> coefficient = {};
};

constexpr Mode modes[] = {
    {CUDNN_POINTWISE_ADD, Add},
    {CUDNN_POINTWISE_ADD_SQUARE, AddSquare},
    {CUDNN_POINTWISE_SUB, Subtract},
    {CUDNN_POINTWISE_MUL, Multiply},
    {CUDNN_POINTWISE_DIV, Divide},
    {CUDNN_POINTWISE_MOD, Modulo},
    {CUDNN_POINTWISE_POW, Power},
    {CUDNN_POINTWISE_MIN, Minimum},
    {CUDNN_POINTWISE_MAX, Maximum},
    {CUDNN_POINTWISE_ATAN2, Atan2},
    {CUDNN_POINTWISE_IDENTITY, Identity},
    {CUDNN_POINTWISE_ABS, Absolute},
    {CUDNN_POINTWISE_NEG, Negate},
    {CUDNN_POINTWISE_CEIL, Ceiling},
    {CUDNN_POINTWISE_FLOOR, Floor},
    {CUDNN_POINTWISE_RECIPROCAL, Reciprocal},
    {CUDNN_POINTWISE_SQRT, SquareRoot},
    {CUDNN_POINTWISE_RSQRT, ReciprocalSquareRoot},
    {CUDNN_POINTWISE_EXP, Exponential},
    {CUDNN_POINTWISE_LOG, Logarithm},
    {CUDNN_POINTWISE_SIN, Sine},
    {CUDNN_POINTWISE_COS, Cosine},
    {CUDNN_POINTWISE_TAN, Tangent},
    {CUDNN_POINTWISE_ERF, Erf},
    {CUDNN_POINTWISE_RELU_FWD, Relu},
    {CUDNN_POINTWISE_RELU_BWD, ReluBackward},
    {CUDNN_POINTWISE_TANH_FWD, Tanh},
    {CUDNN_POINTWISE_TANH_BWD, TanhBackward},
    {CUDNN_POINTWISE_SIGMOID_FWD, Sigmoid},
    {CUDNN_POINTWISE_SIGMOID_BWD, SigmoidBackward},
    {CUDNN_POINTWISE_ELU_FWD, Elu, CUDNN_ATTR_POINTWISE_ELU_ALPHA},
    {CUDNN_POINTWISE_ELU_BWD, EluBackward, CUDNN_ATTR_POINTWISE_ELU_ALPHA},
    {CUDNN_POINTWISE_GELU_FWD, Gelu},
    {CUDNN_POINTWISE_GELU_BWD, GeluBackward},
    {CUDNN_POINTWISE_GELU_APPROX_TANH_FWD, GeluByTanh},
    {CUDNN_POINTWISE_GELU_APPROX_TANH_BWD, GeluByTanhBackward},
    {CUDNN_POINTWISE_SOFTPLUS_FWD, Softplus, CUDNN_ATTR_POINTWISE_SOFTPLUS_BETA},
    {CUDNN_POINTWISE_SOFTPLUS_BWD, SoftplusBackward, CUDNN_ATTR_POINTWISE_SOFTPLUS_BETA},
    {CUDNN_POINTWISE_SWISH_FWD, Swish, CUDNN_ATTR_POINTWISE_SWISH_BETA},
    {CUDNN_POINTWISE_SWISH_BWD, SwishBackward, CUDNN_ATTR_POINTWISE_SWISH_BETA},
    {CUDNN_POINTWISE_CMP_EQ, Equal},
    {CUDNN_POINTWISE_CMP_NEQ, Unequal},
    {CUDNN_POINTWISE_CMP_GT, Greater},
    {CUDNN_POINTWISE_CMP_GE, GreaterOrEqual},
    {CUDNN_POINTWISE_CMP_LT, Less},
    {CUDNN_POINTWISE_CMP_LE, LessOrEqual},
    {CUDNN_POINTWISE_LOGICAL_AND, And},
    {CUDNN_POINTWISE_LOGICAL_OR, Or},
    {CUDNN_POINTWISE_LOGICAL_NOT, Not},
    {CUDNN_POINTWISE_GEN_INDEX, Index},
    {CUDNN_POINTWISE_BINARY_SELECT, Select},
};

/// In the order of cudnnReduceTensorOp_t.
constexpr dnn::Reducer reducers[] = {dnn::Reducer::Sum,
                                     dnn::Reducer::Product,
                                     dnn::Reducer::Minimum,
                                     dnn::Reducer::Maximum,
                                     dnn::Reducer::AbsoluteMaximum,
                                     dnn::Reducer::Mean,
                                     dnn::Reducer::AbsoluteSum,
                                     dnn::Reducer::Norm,
                                     dnn::Reducer::NonzeroProduct};

const Mode& modeOf(const Descriptor& settings) {
  const Size number = settings.integer(CUDNN_ATTR_POINTWISE_MODE);
  const Mode* mode = std::ranges::find(modes, number, &Mode::mode);
  expect(mode != std::end(modes), "{} is not a pointwise mode", number);
  return *mode;
}

bool isGradient(const Mode& mode) {
  return mode.mode >= CUDNN_POINTWISE_RELU_BWD && mode.mode <= CUDNN_POINTWISE_GELU_APPROX_TANH_BWD;
}

std::vector<AttributeName> inputsOf(const Mode& mode) {
  if (isGradient(mode))
    return {CUDNN_ATTR_OPERATION_POINTWISE_DYDESC, CUDNN_ATTR_OPERATION_POINTWISE_XDESC};
  constexpr AttributeName names[] = {CUDNN_ATTR_OPERATION_POINTWISE_XDESC,
                                     CUDNN_ATTR_OPERATION_POINTWISE_BDESC,
                                     CUDNN_ATTR_OPERATION_POINTWISE_TDESC};
  return {names, names + dnn::arityOf(mode.function)};
}

AttributeName outputOf(const Mode& mode) {
  return isGradient(mode) ? CUDNN_ATTR_OPERATION_POINTWISE_DXDESC
                          : CUDNN_ATTR_OPERATION_POINTWISE_YDESC;
}

Type arithmeticAt(const Descriptor& settings, AttributeName name) {
  const Type type = typeAt(settings, name);
  if (type == Type::Int32 || type == Type::Int64)
    return Type::Int64;
  return type == Type::Double ? Type::Double : Type::Float;
}

/// The elements of a packed tensor, in the order of their addresses.
Operand flattened(const Operand& operand) {
  return viewed(
      operand,
      {.type = operand.type, .rank = 1, .extents = {operand.elementCount()}, .strides = {1}});
}

} // namespace

dnn::Rectifier rectifierOf(const Descriptor& pointwise) {
  // Programs give the largest number for "no limit", and expect an infinity to stay one.
  const double upper = pointwise.real(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP);
  return {pointwise.real(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP),
          upper == FLT_MAX || upper == DBL_MAX ? __builtin_inf() : upper,
          pointwise.real(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP_SLOPE),
          pointwise.integer(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION) == CUDNN_PROPAGATE_NAN};
}

void checkPointwise(const Descriptor& operation) {
  const Mode& mode = modeOf(operation.part(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR));
  expect(isGradient(mode) || !operation.has(CUDNN_ATTR_OPERATION_POINTWISE_DXDESC),
         "only an activation's gradient has a DXDESC");
  const int rank = shapeAt(operation.part(outputOf(mode))).rank;
  for (const AttributeName name : inputsOf(mode))
    expect(shapeAt(operation.part(name)).rank == rank,
           "a pointwise operation's tensors differ in rank");
}

void planPointwise(Planner& planner, const Descriptor& operation) {
  const Descriptor& settings = operation.part(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR);
  const Mode& mode = modeOf(settings);
  const auto [lower, upper, slopeBelow, keepsNan] = rectifierOf(settings);
  const dnn::Pointwise problem{
      .function = mode.function,
      .scales = {operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1),
                 operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2)},
      .parameters = {lower, upper, slopeBelow,
                     mode.coefficient ? settings.real(*mode.coefficient) : 1, keepsNan},
      .axis = static_cast<int>(
          std::clamp<Size>(settings.integer(CUDNN_ATTR_POINTWISE_AXIS), -1, dnn::maxRank)),
      .arithmetic = arithmeticAt(settings, CUDNN_ATTR_POINTWISE_MATH_PREC)};
  expectSupport(!(isGradient(mode) || mode.function == Index) ||
                    (problem.scales[0] == 1 && problem.scales[1] == 1),
                "an activation's gradient or an index cannot be scaled");
  std::array<Operand, dnn::maxInputs> inputs;
  std::ranges::transform(inputsOf(mode), inputs.begin(),
                         [&](AttributeName name) { return planner.readIfSet(name); });
  const Operand output = planner.writeIfSet(outputOf(mode));
  expectSupport(mode.function != Index || (problem.axis >= 0 && problem.axis < output.rank),
                "an index needs one of its tensor's axes");
  planner.apply(problem, inputs, output);
}

void planReduction(Planner& planner, const Descriptor& operation) {
  const Descriptor& settings = operation.part(CUDNN_ATTR_OPERATION_REDUCTION_DESC);
  const auto reducer = choiceOf(static_cast<int>(settings.integer(CUDNN_ATTR_REDUCTION_OPERATOR)),
                                CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS, "a reduction");
  const Operand input = planner.readIfSet(CUDNN_ATTR_OPERATION_REDUCTION_XDESC);
  expectSupport(input.type != Type::Int64, "a reduction of 64-bit integers is not supported");
  planner.reduce(reducers[reducer], input, planner.writeIfSet(CUDNN_ATTR_OPERATION_REDUCTION_YDESC),
                 arithmeticAt(settings, CUDNN_ATTR_REDUCTION_COMP_TYPE));
}

/// The result is a view: its extents and strides describe the input's memory anew.
void planReshape(Planner& planner, const Descriptor& operation) {
  const Descriptor& input = operation.part(CUDNN_ATTR_OPERATION_RESHAPE_XDESC);
  const Descriptor& output = operation.part(CUDNN_ATTR_OPERATION_RESHAPE_YDESC);
  for (const Descriptor* tensor : {&input, &output})
    if (!isPacked(layoutAt(*tensor)) || tensor->integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) != 1)
      refuse(CUDNN_STATUS_NOT_SUPPORTED_LAYOUT, "only packed tensors can be reshaped");
  const Operand source = flattened(planner.read(input));
  const Operand target = flattened(planner.write(output));
  expect(haveOneShape(source, target), "a reshape changes the count of elements");
  planner.copy(source, target);
}

void planConcatenation(Planner& planner, const Descriptor& operation) {
  const auto inputs = operation.parts(CUDNN_ATTR_OPERATION_CONCAT_INPUT_DESCS);
  const Descriptor& output = operation.part(CUDNN_ATTR_OPERATION_CONCAT_OUTPUT_DESC);
  const Size axis = operation.integer(CUDNN_ATTR_OPERATION_CONCAT_AXIS);
  const Size inPlace = operation.integer(CUDNN_ATTR_OPERATION_CONCAT_INPLACE_INDEX);
  Operand slice = planner.write(output);
  expect(axis >= 0 && axis < slice.rank && inPlace >= -1 && inPlace < std::ssize(inputs),
         "a concatenation's axis or in-place index is out of range");
  Size room = slice.extents[axis];
  for (Size index = 0; index < std::ssize(inputs); ++index) {
    const Descriptor& input = *inputs[index];
    const dnn::Tensor layout = layoutAt(input);
    slice.extents[axis] = layout.extents[axis];
    room -= layout.extents[axis];
    expect(haveOneShape(layout, slice) && room >= 0,
           "a tensor of {} does not fit its concatenation", shapeOf(layout));
    // The program has already put that input in the output's memory.
    const bool isThere = index == inPlace && !isVirtual(input) && !isVirtual(output) &&
                         output.integer(CUDNN_ATTR_TENSOR_VECTOR_COUNT) == 1;
    if (!isThere)
      planner.copy(planner.read(input), slice);
    slice.offset += slice.extents[axis] * slice.strides[axis];
  }
  expect(room == 0, "a concatenation's inputs do not fill its output");
}

} // namespace cudaway::api::cudnn
