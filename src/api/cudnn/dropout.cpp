// cuDNN's entry points for dropout.
#include "api/cudnn/dropout.h"

namespace cudaway::api::cudnn {
namespace {

Size maskBytesOf(const dnn::Tensor& tensor) {
  return dnn::maskWordsFor(tensor.elementCount()) * Size{sizeof(std::uint32_t)};
}

void getStateBytes(cudnnHandle_t handle, std::size_t* bytes) {
  descriptorAt<Handle>(handle);
  out(bytes) = sizeof(dnn::DropoutState);
}

void getMaskBytes(cudnnTensorDescriptor_t x, std::size_t* bytes) {
  out(bytes) = maskBytesOf(tensorAt(x));
}

void restoreDropout(const void* descriptor, cudnnHandle_t handle, float probability, void* state,
                    std::size_t stateBytes, unsigned long long seed) {
  descriptorAt<Handle>(handle);
  if (state != nullptr)
    expectSpace("state of dropout", state, stateBytes, sizeof(dnn::DropoutState));
  descriptorAt<DropoutDescriptor>(descriptor) = {
      {probability, static_cast<dnn::DropoutState*>(state)}, seed};
}

/// Given no state, it keeps the one that it has.
void setDropout(const void* descriptor, cudnnHandle_t handle, float probability, void* state,
                std::size_t stateBytes, unsigned long long seed) {
  auto& settings = descriptorAt<DropoutDescriptor>(descriptor);
  if (state == nullptr) {
    settings = {{probability, settings.dropout.state}, seed};
    return;
  }
  restoreDropout(descriptor, handle, probability, state, stateBytes, seed);
  dnn::seedDropout(*streamOf(handle), settings.dropout.state, seed);
}

void getDropout(const void* descriptor, cudnnHandle_t /*handle*/, float* probability, void** state,
                unsigned long long* seed) {
  const auto& found = descriptorAt<DropoutDescriptor>(descriptor);
  outIfWanted(probability, found.dropout.probability);
  outIfWanted(state, found.dropout.state);
  outIfWanted(seed, found.seed);
}

template <bool IsForward>
void drop(cudnnHandle_t handle, const void* descriptor, cudnnTensorDescriptor_t inputLayout,
          const void* inputData, cudnnTensorDescriptor_t outputLayout, void* outputData, void* mask,
          std::size_t maskBytes) {
  const auto& settings = descriptorAt<DropoutDescriptor>(descriptor);
  const dnn::Tensor input = tensorAt(inputLayout, inputData);
  const dnn::Tensor output = tensorAt(outputLayout, outputData);
  expect(input.elementCount() == output.elementCount() && input.type == output.type,
         "dropout's tensors, of {} and {}, differ in size or type", shapeOf(input),
         shapeOf(output));
  realStorageOf(descriptorAt<TensorDescriptor>(inputLayout).type);
  expectSpace("reserve space", mask, maskBytes, maskBytesOf(input));
  const dnn::Masking masking{IsForward ? settings.forDrawing() : settings.dropout, input, output,
                             static_cast<std::uint32_t*>(mask)};
  (IsForward ? dnn::drawMask : dnn::applyMask)(*streamOf(handle), masking);
}

} // namespace

const dnn::Dropout& DropoutDescriptor::forDrawing() const {
  expect(dropout.probability >= 0 && dropout.probability <= 1, "{} is not a probability",
         dropout.probability);
  expect(dropout.state != nullptr || dropout.probability == 0,
         "the dropout descriptor was given no memory for its state");
  return dropout;
}

#include "api/cudnn/symbols_dropout.def"

} // namespace cudaway::api::cudnn
