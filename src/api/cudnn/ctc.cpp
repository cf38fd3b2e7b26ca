// cuDNN's entry points for the CTC loss. Both of its algorithms are our one, deterministic one.
#include "libraries/dnn/ctc.h"

#include "api/cudnn/sequences.h"

#include <algorithm>

namespace cudaway::api::cudnn {
namespace {

struct CtcDescriptor {
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  cudnnLossNormalizationMode_t normalization = CUDNN_LOSS_NORMALIZATION_NONE;
  /// CUDNN_CTC_SKIP_OOB_GRADIENTS, or in the older calls CUDNN_PROPAGATE_NAN. Both are 1.
  bool skipsImpossible = false;
  int longestLabel = 0; ///< Where the labels are on the device.
};

void setCtc(const void* descriptor, int type, int normalization, int gradients, int longestLabel) {
  expectSupport(type == CUDNN_DATA_FLOAT || type == CUDNN_DATA_DOUBLE,
                "the CTC loss computes in float or double, and not in type {}", type);
  descriptorAt<CtcDescriptor>(descriptor) = {
      static_cast<cudnnDataType_t>(type),
      choiceOf(normalization, CUDNN_LOSS_NORMALIZATION_SOFTMAX, "a kind of normalization"),
      gradients != 0, longestLabel};
}

void setCtcModes(const void* descriptor, int type, int normalization, int gradients) {
  setCtc(descriptor, type, normalization, gradients, 0);
}

void setCtcType(const void* descriptor, int type) {
  setCtcModes(descriptor, type, CUDNN_LOSS_NORMALIZATION_NONE, CUDNN_CTC_ZERO_OOB_GRADIENTS);
}

void getCtc(const void* descriptor, int* type, int* normalization, int* gradients,
            int* longestLabel) {
  const auto& ctc = descriptorAt<CtcDescriptor>(descriptor);
  outIfWanted(type, ctc.type);
  outIfWanted(normalization, ctc.normalization);
  outIfWanted(gradients, ctc.skipsImpossible);
  outIfWanted(longestLabel, ctc.longestLabel);
}

void getCtcModes(const void* descriptor, int* type, int* normalization, int* gradients) {
  getCtc(descriptor, type, normalization, gradients, nullptr);
}

void getCtcType(const void* descriptor, int* type) {
  getCtcModes(descriptor, type, nullptr, nullptr);
}

dnn::CtcLoss lossOf(int algorithm, const void* descriptor, cudnnTensorDescriptor_t scores,
                    cudnnTensorDescriptor_t gradients) {
  choiceOf(algorithm, CUDNN_CTC_LOSS_ALGO_NON_DETERMINISTIC, "an algorithm for the CTC loss");
  const auto& ctc = descriptorAt<CtcDescriptor>(descriptor);
  const dnn::CtcLoss loss{.scores = tensorAt(scores),
                          .gradients = tensorAt(gradients == nullptr ? scores : gradients),
                          .longestLabel = ctc.longestLabel,
                          .takesSoftmax = ctc.normalization == CUDNN_LOSS_NORMALIZATION_SOFTMAX,
                          .skipsImpossible = ctc.skipsImpossible};
  expect(loss.scores.rank >= 3 &&
             loss.scores.elementCount() == loss.steps() * loss.samples() * loss.symbols(),
         "the scores are {}, and must be steps by samples by symbols", shapeOf(loss.scores));
  expect(std::ranges::equal(extentsOf(loss.scores), extentsOf(loss.gradients)),
         "the scores are {}, but their gradients are {}", shapeOf(loss.scores),
         shapeOf(loss.gradients));
  expectSupport(loss.scores.type == storageOf(ctc.type) && loss.gradients.type == loss.scores.type,
                "the scores and their gradients must have the type of the CTC descriptor");
  return loss;
}

void expectPresent(const dnn::CtcLabels& labels, bool needsSymbols) {
  expect(labels.lengths != nullptr && labels.inputLengths != nullptr &&
             (labels.symbols != nullptr || !needsSymbols),
         "the labels or their lengths are null");
}

dnn::CtcLoss withHostLabels(dnn::CtcLoss loss, const dnn::CtcLabels& labels) {
  loss.labels = labels;
  loss.areLabelsOnHost = true;
  loss.longestLabel = 0;
  expectPresent(labels, false);
  const int* symbol = labels.symbols;
  for (Size sample = 0; sample < loss.samples(); ++sample) {
    const int length = labels.lengths[sample];
    const int steps = labels.inputLengths[sample];
    expect(length >= 0, "sample {} has {} labels", sample, length);
    expect(steps >= 0 && steps <= loss.steps(), "sample {} has {} steps, and the scores have {}",
           sample, steps, loss.steps());
    expectPresent(labels, length > 0);
    for (const int* end = symbol + length; symbol != end; ++symbol)
      expect(*symbol >= 0 && *symbol < loss.symbols(), "label {} is not one of the {} symbols",
             *symbol, loss.symbols());
    // A sample with more labels than steps has no path, and needs no room for one.
    if (length <= steps)
      loss.longestLabel = std::max<Size>(loss.longestLabel, length);
    loss.hostLabelCount += length;
  }
  return loss;
}

dnn::CtcLoss withDeviceLabels(dnn::CtcLoss loss, const dnn::CtcLabels& labels = {}) {
  expect(loss.longestLabel >= 0, "the longest label has a length of {}", loss.longestLabel);
  loss.labels = labels;
  return loss;
}

void run(cudnnHandle_t handle, dnn::CtcLoss loss, const void* scores, void* costs, void* gradients,
         void* workspace, std::size_t workspaceBytes) {
  expect(scores != nullptr && costs != nullptr, "the scores or the costs are null");
  expectSpace("workspace", workspace, workspaceBytes, dnn::ctcWorkspaceBytes(loss));
  loss.scores = loss.scores.at(scores);
  loss.gradients = loss.gradients.at(gradients);
  loss.costs = costs;
  dnn::findCtcLoss(*streamOf(handle), loss, workspace);
}

void getBytesForHostLabels(cudnnHandle_t /*handle*/, cudnnTensorDescriptor_t scores,
                           cudnnTensorDescriptor_t gradients, const int* labels, const int* lengths,
                           const int* inputLengths, int algorithm, const void* descriptor,
                           std::size_t* bytes) {
  out(bytes) = dnn::ctcWorkspaceBytes(withHostLabels(
      lossOf(algorithm, descriptor, scores, gradients), {labels, lengths, inputLengths}));
}

void getBytesForDeviceLabels(cudnnHandle_t /*handle*/, int algorithm, const void* descriptor,
                             cudnnTensorDescriptor_t scores, cudnnTensorDescriptor_t gradients,
                             std::size_t* bytes) {
  out(bytes) =
      dnn::ctcWorkspaceBytes(withDeviceLabels(lossOf(algorithm, descriptor, scores, gradients)));
}

void lossOfHostLabels(cudnnHandle_t handle, cudnnTensorDescriptor_t scoreLayout, const void* scores,
                      const int* labels, const int* lengths, const int* inputLengths, void* costs,
                      cudnnTensorDescriptor_t gradientLayout, void* gradients, int algorithm,
                      const void* descriptor, void* workspace, std::size_t workspaceBytes) {
  const dnn::CtcLoss loss = lossOf(algorithm, descriptor, scoreLayout, gradientLayout);
  run(handle, withHostLabels(loss, {labels, lengths, inputLengths}), scores, costs, gradients,
      workspace, workspaceBytes);
}

void lossOfDeviceLabels(cudnnHandle_t handle, int algorithm, const void* descriptor,
                        cudnnTensorDescriptor_t scoreLayout, const void* scores, const int* labels,
                        const int* lengths, const int* inputLengths, void* costs,
                        cudnnTensorDescriptor_t gradientLayout, void* gradients,
                        std::size_t workspaceBytes, void* workspace) {
  const dnn::CtcLoss loss = withDeviceLabels(
      lossOf(algorithm, descriptor, scoreLayout, gradientLayout), {labels, lengths, inputLengths});
  // PyTorch gives null for an empty array, as it has when every label is empty.
  expectPresent(loss.labels, false);
  run(handle, loss, scores, costs, gradients, workspace, workspaceBytes);
}

} // namespace

#include "api/cudnn/symbols_ctc.def"

} // namespace cudaway::api::cudnn
