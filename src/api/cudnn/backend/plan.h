// A graph as a sequence of problems for libraries/dnn, with all but their addresses worked out.
#pragma once

#include "api/cudnn/backend/graph.h"

#include <functional>

namespace cudaway::api::cudnn {

/// A tensor whose address is known only when the plan runs.
struct Operand : dnn::Tensor {
  std::optional<std::size_t> buffer = {}; ///< Without one, the operand is absent.
  Size offset = 0;                        ///< In elements.
};

struct Buffer {
  std::optional<Size> id = {}; ///< In the variant pack. Without one, it is in the workspace.
  Size alignment = 1;
  Size bytes = 0;
  Size offset = 0; ///< In the workspace.
};

/// One execution of a plan.
struct Run {
  Stream& stream;
  std::vector<char*> addresses = {}; ///< Of each buffer.

  /// An absent operand has no data.
  dnn::Tensor operator[](const Operand& operand) const;
  /// Of an operand in the host's memory.
  [[nodiscard]] double number(const Operand& operand) const {
    return libraries::widened((*this)[operand].data, operand.type).real;
  }
};

using Step = std::function<void(const Run&)>;

struct Plan {
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  Size workspaceBytes = 0;
};

/// Fails for a graph that we cannot run, so that execution refuses nothing but bad addresses.
Plan planOf(const Graph& graph);

void execute(Stream& stream, const Plan& plan, const Descriptor& variantPack);

} // namespace cudaway::api::cudnn
