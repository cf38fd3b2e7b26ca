// The RNN calls that cuDNN 9 removed. Their descriptor has no data type or input size: each call
// takes those from x.
#include "api/cudnn/recurrent/passes.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

using TensorHandle = cudnnTensorDescriptor_t;
/// The plain calls describe sequences by a tensor for each step.
using Steps = const TensorHandle*;
/// Those whose names end in Ex have arguments for attention, which were never put to use.
using Unused = const void*;

/// NVIDIA's holds a kernel that is compiled for one size of batch. Our kernels take any size.
struct PersistentPlan {};

void setNetwork(cudnnHandle_t /*handle*/, const void* descriptor, int hiddenSize, int layers,
                const void* dropout, int input, int directions, int cell, int algorithm,
                int arithmetic) {
  descriptorAt<RnnDescriptor>(descriptor) = RnnDescriptor{.algorithm = algorithm,
                                                          .cell = cell,
                                                          .directions = directions,
                                                          .input = input,
                                                          .type = arithmetic,
                                                          .arithmetic = arithmetic,
                                                          .inputSize = hiddenSize,
                                                          .hiddenSize = hiddenSize,
                                                          .projectedSize = hiddenSize,
                                                          .layers = layers,
                                                          .dropout = dropoutAt(dropout)}
                                                .checked();
}

void getNetwork(cudnnHandle_t /*handle*/, const void* descriptor, int* hiddenSize, int* layers,
                void** dropout, int* input, int* directions, int* cell, int* algorithm,
                int* arithmetic) {
  const auto& rnn = descriptorAt<RnnDescriptor>(descriptor);
  outIfWanted(hiddenSize, rnn.hiddenSize);
  outIfWanted(layers, rnn.layers);
  outIfWanted(dropout, rnn.dropout.get());
  outIfWanted(input, rnn.input);
  outIfWanted(directions, rnn.directions);
  outIfWanted(cell, rnn.cell);
  outIfWanted(algorithm, rnn.algorithm);
  outIfWanted(arithmetic, rnn.arithmetic);
}

template <auto Field>
void setField(const void* descriptor, int value) {
  auto& rnn = descriptorAt<RnnDescriptor>(descriptor);
  RnnDescriptor changed = rnn;
  changed.*Field = value;
  rnn = rnn.layers == 0 ? changed : changed.checked();
}

template <auto Field>
void getField(const void* descriptor, int* value) {
  out(value) = static_cast<int>(descriptorAt<RnnDescriptor>(descriptor).*Field);
}

void setProjection(cudnnHandle_t /*handle*/, const void* descriptor, int size, int /*unused*/) {
  setField<&RnnDescriptor::projectedSize>(descriptor, size);
}

void getProjection(cudnnHandle_t /*handle*/, const void* descriptor, int* size, int* unused) {
  getField<&RnnDescriptor::projectedSize>(descriptor, size);
  outIfWanted(unused, 0);
}

void setClip(cudnnHandle_t /*handle*/, const void* descriptor, int mode, int nans, double lowest,
             double highest) {
  setClipping(descriptor, mode, nans, lowest, highest);
}

void getClip(cudnnHandle_t /*handle*/, const void* descriptor, int* mode, int* nans, double* lowest,
             double* highest) {
  getClipping(descriptor, mode, nans, lowest, highest);
}

void createPlan(const void* descriptor, int /*batchSize*/, int /*type*/, void** plan) {
  descriptorAt<RnnDescriptor>(descriptor);
  createDescriptor<PersistentPlan>(plan);
}

void setPlan(const void* descriptor, const void* plan) {
  descriptorAt<RnnDescriptor>(descriptor);
  descriptorAt<PersistentPlan>(plan);
}

/// Each step is a matrix of the sequences that are still running, so the layout is the packed one.
RnnDataDescriptor dataOf(int count, Steps steps) {
  expect(count > 0 && steps != nullptr, "sequences need a descriptor for each of their steps");
  const dnn::Tensor first = tensorAt(steps[0]);
  const Size width = first.extents[1];
  RnnDataDescriptor data{descriptorAt<TensorDescriptor>(steps[0]).type,
                         {recurrent::Layout::Packed, count, std::vector<int>(first.extents[0])},
                         static_cast<int>(width)};
  Size running = first.extents[0];
  for (int index = 0; index < count; ++index) {
    const dnn::Tensor step = tensorAt(steps[index]);
    expect(step.type == first.type && step.extents[0] <= running && step.extents[1] == width &&
               step.elementCount() == step.extents[0] * width,
           "step {} is {}, after one of {}x{}", index, shapeOf(step), running, width);
    running = step.extents[0];
    expect((running == 1 || step.strides[0] == width) && (width == 1 || step.strides[1] == 1),
           "step {} is not packed", index);
    std::fill_n(data.batch.lengths.begin(), running, index + 1);
  }
  return data;
}

const RnnDataDescriptor& dataOf(const void* descriptor) {
  return descriptorAt<RnnDataDescriptor>(descriptor);
}

RnnDescriptor networkFor(const void* descriptor, const RnnDataDescriptor& x) {
  RnnDescriptor rnn = descriptorAt<RnnDescriptor>(descriptor);
  rnn.type = x.type;
  rnn.inputSize = x.width;
  return rnn.checked();
}

Space weightsAt(const void* filter, const void* data) {
  return {data, static_cast<std::size_t>(descriptorAt<FilterDescriptor>(filter).bytes())};
}

template <Size recurrent::SpaceSizes::* Which>
void getSpaceBytes(cudnnHandle_t /*handle*/, const void* rnn, int count, Steps xs,
                   std::size_t* bytes) {
  const RnnDataDescriptor x = dataOf(count, xs);
  out(bytes) = spaceSizesOf(networkFor(rnn, x), x, true).*Which;
}

void getWeightBytes(cudnnHandle_t /*handle*/, const void* rnn, TensorHandle step,
                    std::size_t* bytes, int type) {
  const RnnDataDescriptor x = dataOf(1, &step);
  expect(type == x.type, "the weights' data type, {}, is not that of x", type);
  out(bytes) = weightBytesOf(networkFor(rnn, x).network());
}

template <Matrix WeightPart::* Which>
void getWeights(cudnnHandle_t /*handle*/, const void* descriptor, int lane, TensorHandle step,
                const void* filter, const void* weights, int part, const void* layout,
                void** address) {
  const RnnDescriptor rnn = networkFor(descriptor, dataOf(1, &step));
  const WeightPart found =
      weightPartOf(rnn.network(), lane, weightsAt(filter, weights).bytes, weights, part);
  describe(found.*Which, rnn.type, descriptorAt<FilterDescriptor>(layout), address);
}

/// A pass that owns the descriptors which it had to make.
struct OldPass {
  OldPass(const void* descriptor, RnnDataDescriptor x, RnnDataDescriptor y)
      : rnn(networkFor(descriptor, x)), x(std::move(x)), y(std::move(y)) {}

  [[nodiscard]] Pass in(cudnnHandle_t handle, Space weights, Space workspace, Space reserve) const {
    return {handle, rnn, x, y, weights, workspace, reserve};
  }

  RnnDescriptor rnn;
  RnnDataDescriptor x;
  RnnDataDescriptor y;
};

void infer(cudnnHandle_t handle, const void* rnn, int count, Steps xs, const void* x,
           TensorHandle hxs, const void* hx, TensorHandle cxs, const void* cx, const void* ws,
           const void* w, Steps ys, void* y, TensorHandle hys, void* hy, TensorHandle cys, void* cy,
           void* workspace, std::size_t workspaceBytes) {
  OldPass(rnn, dataOf(count, xs), dataOf(count, ys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {})
      .forward(false, {x, {hxs, hx}, {cxs, cx}}, {y, {hys, hy}, {cys, cy}});
}

void train(cudnnHandle_t handle, const void* rnn, int count, Steps xs, const void* x,
           TensorHandle hxs, const void* hx, TensorHandle cxs, const void* cx, const void* ws,
           const void* w, Steps ys, void* y, TensorHandle hys, void* hy, TensorHandle cys, void* cy,
           void* workspace, std::size_t workspaceBytes, void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(count, xs), dataOf(count, ys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .forward(true, {x, {hxs, hx}, {cxs, cx}}, {y, {hys, hy}, {cys, cy}});
}

void backwardData(cudnnHandle_t handle, const void* rnn, int count, Steps /*ys*/, const void* /*y*/,
                  Steps dys, const void* dy, TensorHandle dhys, const void* dhy, TensorHandle dcys,
                  const void* dcy, const void* ws, const void* w, TensorHandle /*hxs*/,
                  const void* /*hx*/, TensorHandle /*cxs*/, const void* /*cx*/, Steps dxs, void* dx,
                  TensorHandle dhxs, void* dhx, TensorHandle dcxs, void* dcx, void* workspace,
                  std::size_t workspaceBytes, void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(count, dxs), dataOf(count, dys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .backwardData({dy, {dhys, dhy}, {dcys, dcy}}, {dx, {dhxs, dhx}, {dcxs, dcx}});
}

void backwardWeights(cudnnHandle_t handle, const void* rnn, int count, Steps xs, const void* /*x*/,
                     TensorHandle /*hxs*/, const void* /*hx*/, Steps ys, const void* /*y*/,
                     void* workspace, std::size_t workspaceBytes, const void* dws, void* dw,
                     void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(count, xs), dataOf(count, ys))
      .in(handle, weightsAt(dws, dw), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .backwardWeights(true);
}

void inferEx(cudnnHandle_t handle, const void* rnn, const void* xs, const void* x, TensorHandle hxs,
             const void* hx, TensorHandle cxs, const void* cx, const void* ws, const void* w,
             const void* ys, void* y, TensorHandle hys, void* hy, TensorHandle cys, void* cy,
             Unused, Unused, Unused, Unused, Unused, Unused, Unused, Unused, void* workspace,
             std::size_t workspaceBytes) {
  OldPass(rnn, dataOf(xs), dataOf(ys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {})
      .forward(false, {x, {hxs, hx}, {cxs, cx}}, {y, {hys, hy}, {cys, cy}});
}

void trainEx(cudnnHandle_t handle, const void* rnn, const void* xs, const void* x, TensorHandle hxs,
             const void* hx, TensorHandle cxs, const void* cx, const void* ws, const void* w,
             const void* ys, void* y, TensorHandle hys, void* hy, TensorHandle cys, void* cy,
             Unused, Unused, Unused, Unused, Unused, Unused, Unused, Unused, void* workspace,
             std::size_t workspaceBytes, void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(xs), dataOf(ys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .forward(true, {x, {hxs, hx}, {cxs, cx}}, {y, {hys, hy}, {cys, cy}});
}

void backwardDataEx(cudnnHandle_t handle, const void* rnn, const void* /*ys*/, const void* /*y*/,
                    const void* dys, const void* dy, Unused, Unused, TensorHandle dhys,
                    const void* dhy, TensorHandle dcys, const void* dcy, const void* ws,
                    const void* w, TensorHandle /*hxs*/, const void* /*hx*/, TensorHandle /*cxs*/,
                    const void* /*cx*/, const void* dxs, void* dx, TensorHandle dhxs, void* dhx,
                    TensorHandle dcxs, void* dcx, Unused, Unused, void* workspace,
                    std::size_t workspaceBytes, void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(dxs), dataOf(dys))
      .in(handle, weightsAt(ws, w), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .backwardData({dy, {dhys, dhy}, {dcys, dcy}}, {dx, {dhxs, dhx}, {dcxs, dcx}});
}

void backwardWeightsEx(cudnnHandle_t handle, const void* rnn, const void* xs, const void* /*x*/,
                       TensorHandle /*hxs*/, const void* /*hx*/, const void* ys, const void* /*y*/,
                       void* workspace, std::size_t workspaceBytes, const void* dws, void* dw,
                       void* reserve, std::size_t reserveBytes) {
  OldPass(rnn, dataOf(xs), dataOf(ys))
      .in(handle, weightsAt(dws, dw), {workspace, workspaceBytes}, {reserve, reserveBytes})
      .backwardWeights(true);
}

} // namespace

#include "api/cudnn/symbols_recurrent8.def"

} // namespace cudaway::api::cudnn
