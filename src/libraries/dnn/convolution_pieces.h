// Cuts a convolution into smaller ones for the CPU's threads, by images, rows and channels.
#pragma once

#include "libraries/dnn/convolution_passes.h"

namespace cudaway::libraries::dnn {

/// A smaller convolution, whose tensors are blocks of the whole one's.
struct ConvolutionBlock {
  Convolution problem; ///< Without data.
  /// In elements, of the pass's source, weights and result.
  Size offsets[3] = {};
};

/// A thread takes a piece, which is one block but in a backward-filter pass. There a piece adds up
/// several, and pieces with the same channels each write one of `parts` copies of the result.
struct ConvolutionPieces {
  std::vector<std::vector<ConvolutionBlock>> pieces;
  Size parts = 1; ///< Piece i belongs to part i % parts.
};

/// The cut that should end soonest. It depends only on the sizes and the number of threads, so the
/// result is the same whichever thread takes which piece. Fails with `Status::NotSupported` where a
/// block of rows is no convolution, as when it lies in the padding.
ConvolutionPieces cutConvolution(Pass pass, const Convolution& problem, Size threads,
                                 bool mayCutRows);

} // namespace cudaway::libraries::dnn
