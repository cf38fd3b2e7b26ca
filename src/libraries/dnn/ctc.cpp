#include "libraries/dnn/ctc.h"

#include "libraries/common/work.h"
#include "libraries/dnn/arena.h"
#include "libraries/dnn/upload.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

constexpr Size warpsOfBlock = 8;

/// The workspace, with room for labels that come from the host.
struct Parts {
  CtcWork work;
  int* symbols;
  int* lengths;
  int* inputLengths;
};

Parts partsOf(const CtcLoss& loss, Arena& arena) {
  const Type type = arithmeticOf(loss.scores.type);
  const Size samples = loss.samples();
  const auto takePaths = [&] {
    return arena.takeMatrix(type, loss.mostStates(), loss.steps(), samples).data;
  };
  return {{loss,
           arena.take<Size>(samples),
           arena.take<CtcWork::Verdict>(samples),
           arena.take<CtcWork::Link>(samples * loss.longestLabel),
           arena.takeMatrix(type, loss.steps(), samples).data,
           {takePaths(), takePaths()}},
          arena.take<int>(loss.hostLabelCount),
          arena.take<int>(samples),
          arena.take<int>(samples)};
}

CtcLabels uploaded(Stream& stream, const CtcLoss& loss, const Parts& parts) {
  const auto [symbols, lengths, inputLengths] = loss.labels;
  constexpr Size bytes = sizeof(int);
  upload(stream, parts.symbols, symbols, loss.hostLabelCount * bytes);
  upload(stream, parts.lengths, lengths, loss.samples() * bytes);
  upload(stream, parts.inputLengths, inputLengths, loss.samples() * bytes);
  return {parts.symbols, parts.lengths, parts.inputLengths};
}

} // namespace

Size ctcWorkspaceBytes(const CtcLoss& loss) {
  Arena arena;
  partsOf(loss, arena);
  return arena.bytes();
}

void findCtcLoss(Stream& stream, const CtcLoss& loss, void* workspace) {
  Arena arena(workspace);
  const Parts parts = partsOf(loss, arena);
  CtcWork work = parts.work;
  if (loss.areLabelsOnHost)
    work.loss.labels = uploaded(stream, loss, parts);

  const Type type = arithmeticOf(loss.scores.type);
  const bool wantsGradients = loss.gradients.data != nullptr;
  const Shape warpForEachStep{gridOf(divideUp(loss.steps() * loss.samples(), warpsOfBlock)),
                              {32, warpsOfBlock, 1}};
  const auto threads =
      static_cast<std::uint32_t>(32 * std::min(divideUp(loss.mostStates(), 32), warpsOfBlock));

  launch(stream, {"dnn_ctc", "findFirstLabels"}, {gridOf(1), {32, 1, 1}}, work);
  launch(stream, {"dnn_ctc", "judgeLabels"}, {gridOf(loss.samples()), {32, 1, 1}}, work);
  if (loss.takesSoftmax)
    launch(stream, {"dnn_ctc", "findNormalizers", type}, warpForEachStep, work);
  launch(stream, {"dnn_ctc", "sumPaths", type},
         {gridOf(loss.samples(), wantsGradients ? 2 : 1), {threads, 1, 1}}, work);
  if (wantsGradients)
    launch(stream, {"dnn_ctc", "findGradients", type}, warpForEachStep, work);
}

} // namespace cudaway::libraries::dnn
