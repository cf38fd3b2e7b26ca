// The RNN calls that only cuDNN 8 has. Our header is version 9's, so they are found by name.
#include "dnn/networks.h"

#include <dlfcn.h>

namespace cudaway::tests {
namespace {

class Recurrent8 : public testing::Test {
protected:
  void SetUp() override {
    if (isNvidiasLibrary())
      GTEST_SKIP() << "NVIDIA ships version 8 apart";
    library_ = dlopen("libcudnn.so.8", RTLD_NOW);
    ASSERT_NE(library_, nullptr) << dlerror();
    handle = create("");
  }

  void TearDown() override {
    for (const auto& [kind, object] : created_)
      call("cudnnDestroy" + kind, object);
  }

  template <class... Arguments>
  void call(const std::string& name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name.c_str()));
    ASSERT_NE(function, nullptr) << name;
    ASSERT_EQ(function(arguments...), 0) << name;
  }

  void* create(const std::string& kind) {
    void* object = nullptr;
    call("cudnnCreate" + kind, &object);
    return created_.emplace_back(kind, object).second;
  }

  void* tensor(const Axes& extents) {
    void* descriptor = create("TensorDescriptor");
    call("cudnnSetTensorNdDescriptor", descriptor, CUDNN_DATA_FLOAT, 3, extents.data(),
         stridesOf(extents, Layout::ChannelsFirst).data());
    return descriptor;
  }

  /// Describes the network's arrays to cuDNN 8, with a tensor for each step of `counts` sequences.
  void describe(const Network& network, const Axes& counts) {
    const NetworkShape& shape = network.shape;
    rnn = create("RNNDescriptor");
    call("cudnnSetRNNDescriptor_v6", handle, rnn, shape.hiddenSize, shape.layers,
         create("DropoutDescriptor"), shape.input, CUDNN_BIDIRECTIONAL, shape.cell,
         CUDNN_RNN_ALGO_STANDARD, CUDNN_DATA_FLOAT);
    call("cudnnSetRNNMatrixMathType", rnn, CUDNN_FMA_MATH);
    call("cudnnSetRNNBiasMode", rnn, shape.biases);
    call("cudnnSetRNNProjectionLayers", handle, rnn, shape.stateSize(), 0);
    for (const int count : counts) {
      xs.push_back(tensor({count, shape.inputSize, 1}));
      ys.push_back(tensor({count, network.y.extents[1], 1}));
    }
    h = tensor(network.hx.extents);
    c = tensor(network.cx.extents);
    w = create("FilterDescriptor");
    call("cudnnSetFilterNdDescriptor", w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 3,
         network.weights.extents.data());
    for (const auto& [name, space] : {std::pair("cudnnGetRNNWorkspaceSize", &workspace),
                                      std::pair("cudnnGetRNNTrainingReserveSize", &reserve)}) {
      call(name, handle, rnn, shape.steps, xs.data(), &space->bytes);
      *space = Space(space->bytes);
    }
  }

  void* handle = nullptr;
  void *rnn = nullptr, *h = nullptr, *c = nullptr, *w = nullptr;
  std::vector<void*> xs, ys;
  Space workspace, reserve;

private:
  void* library_ = nullptr;
  std::vector<std::pair<std::string, void*>> created_;
};

TEST_F(Recurrent8, StepsOfShrinkingBatchesArePackedSequences) {
  Network n({.biases = CUDNN_RNN_SINGLE_REC_BIAS, .projection = 2, .lengths = {4, 2, 1}});
  describe(n, {3, 2, 1, 1});
  n.expectReference();
  void* work = workspace.memory;
  void* kept = reserve.memory;
  const auto forward = [&](const char* name, auto... more) {
    call(name, handle, rnn, 4, xs.data(), n.x.data(), h, n.hx.data(), c, n.cx.data(), w,
         n.weights.data(), ys.data(), n.y.data(), h, n.hy.data(), c, n.cy.data(), work,
         workspace.bytes, more...);
    n.checkForward();
  };
  forward("cudnnRNNForwardInference");
  forward("cudnnRNNForwardTraining", kept, reserve.bytes);
  call("cudnnRNNBackwardData", handle, rnn, 4, ys.data(), n.y.data(), ys.data(), n.dy.data(), h,
       n.dhy.data(), c, n.dcy.data(), w, n.weights.data(), h, n.hx.data(), c, n.cx.data(),
       xs.data(), n.dx.data(), h, n.dhx.data(), c, n.dcx.data(), work, workspace.bytes, kept,
       reserve.bytes);
  call("cudnnRNNBackwardWeights", handle, rnn, 4, xs.data(), n.x.data(), h, n.hx.data(), ys.data(),
       n.y.data(), work, workspace.bytes, w, n.dw.data(), kept, reserve.bytes);
  n.checkBackward();
}

TEST_F(Recurrent8, TheExtendedCallsTakePaddedSequences) {
  Network n({.layout = CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, .lengths = {2, 4, 1}});
  describe(n, {3, 3, 3, 3});
  call("cudnnSetRNNPaddingMode", rnn, CUDNN_RNN_PADDED_IO_ENABLED);
  void* x = create("RNNDataDescriptor");
  void* y = create("RNNDataDescriptor");
  const float padding = 0;
  for (const auto& [data, width] : {std::pair(x, 3), std::pair(y, 10)})
    call("cudnnSetRNNDataDescriptor", data, CUDNN_DATA_FLOAT, n.shape.layout, 4, 3, width,
         n.shape.lengths.data(), &padding);
  n.expectReference();
  void* work = workspace.memory;
  void* kept = reserve.memory;
  void* none = nullptr;
  const auto forward = [&](const char* name, auto... more) {
    call(name, handle, rnn, x, n.x.data(), h, n.hx.data(), c, n.cx.data(), w, n.weights.data(), y,
         n.y.data(), h, n.hy.data(), c, n.cy.data(), none, none, none, none, none, none, none, none,
         work, workspace.bytes, more...);
    n.checkForward();
  };
  forward("cudnnRNNForwardInferenceEx");
  forward("cudnnRNNForwardTrainingEx", kept, reserve.bytes);
  call("cudnnRNNBackwardDataEx", handle, rnn, y, n.y.data(), y, n.dy.data(), none, none, h,
       n.dhy.data(), c, n.dcy.data(), w, n.weights.data(), h, n.hx.data(), c, n.cx.data(), x,
       n.dx.data(), h, n.dhx.data(), c, n.dcx.data(), none, none, work, workspace.bytes, kept,
       reserve.bytes);
  call("cudnnRNNBackwardWeightsEx", handle, rnn, x, n.x.data(), h, n.hx.data(), y, n.y.data(), work,
       workspace.bytes, w, n.dw.data(), kept, reserve.bytes);
  n.checkBackward();
}

TEST_F(Recurrent8, WeightsLieAsInVersion9) {
  const Network n({.cell = CUDNN_GRU});
  describe(n, {3, 2, 1, 1});
  std::size_t bytes = 0;
  call("cudnnGetRNNParamsSize", handle, rnn, xs[0], &bytes, CUDNN_DATA_FLOAT);
  EXPECT_EQ(bytes, n.weightBytes);
  for (const bool isBias : {false, true}) {
    void* layout = create("FilterDescriptor");
    float* start = nullptr;
    call(isBias ? "cudnnGetRNNLinLayerBiasParams" : "cudnnGetRNNLinLayerMatrixParams", handle, rnn,
         2, xs[0], w, n.weights.data(), 1, layout, &start);
    EXPECT_EQ(start - static_cast<float*>(n.weights.data()), n.offsetOf(2, 1, isBias));
    Axes unread(3);
    Axes extents(3);
    call("cudnnGetFilterNdDescriptor", layout, 3, &unread[0], &unread[1], &unread[2],
         extents.data());
    EXPECT_EQ(extents, (Axes{1, 5, isBias ? 1 : 10}));
  }
}

} // namespace
} // namespace cudaway::tests
