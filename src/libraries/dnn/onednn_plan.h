// How oneDNN computes one convolution of floats: its pieces, and the primitives for each. A plan
// holds no data, so weights may change between calls.
#pragma once

#include "libraries/dnn/onednn_library.h"

#include <list>

namespace cudaway::libraries::dnn {

class OneDnnPlan {
public:
  /// Of the pass's source, weights and result.
  using Pointers = std::array<float*, 3>;

  /// What one thread needs to run pieces. Its pointers must stay the same.
  class Worker;

  /// Fails with `Status::NotSupported` where oneDNN refuses.
  OneDnnPlan(const OneDnnLibrary& library, Pass pass, const Convolution& problem, Size threads,
             bool mayCutRows);

  /// Equal for problems that one plan serves.
  static std::vector<Size> keyOf(Pass pass, const Convolution& problem);

  [[nodiscard]] Size pieces() const { return std::ssize(pieces_); }
  /// How many copies of the result are written, whose sum is the result.
  [[nodiscard]] Size parts() const { return parts_; }
  /// For each thread.
  [[nodiscard]] Size scratchBytes() const;

private:
  using Primitive = OneDnnLibrary::Primitive;

  /// For the blocks of one shape.
  struct Routine {
    Primitive convolution;
    /// To oneDNN's layouts, and for the result back. There is none where the layouts agree.
    Primitive reorders[3];
    Primitive addition; ///< In place of the last, to add to the result.
  };

  struct Step {
    const Routine* routine;
    std::array<Size, 3> offsets;
  };

  Routine routineFor(const Convolution& block);

  const OneDnnLibrary& library_;
  Pass pass_;
  std::list<Routine> routines_;
  std::vector<std::vector<Step>> pieces_;
  Size parts_ = 1;
  /// For the three operands in oneDNN's layouts, and for its scratchpad.
  std::array<Size, 4> bufferBytes_ = {};
};

class OneDnnPlan::Worker {
public:
  /// `partStep` elements lie between the copies of the result.
  Worker(const OneDnnPlan& plan, const Pointers& operands, Size partStep, std::byte* scratch);

  void run(Size piece);

private:
  void reorder(const Primitive& primitive, void* from, void* to);

  const OneDnnPlan& plan_;
  Pointers operands_;
  Size partStep_;
  std::array<void*, 4> buffers_ = {};
  OneDnnLibrary::Runner runner_;
  /// What the buffers of the source and the weights hold.
  std::array<std::pair<const Routine*, Size>, 2> packed_ = {};
};

} // namespace cudaway::libraries::dnn
