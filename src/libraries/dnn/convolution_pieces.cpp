#include "libraries/dnn/convolution_pieces.h"

#include <algorithm>

namespace cudaway::libraries::dnn {
namespace {

// Costs are counted in multiplications, and were measured on an AMD EPYC with AVX2.

/// Of bringing a number to the engine's layout or back, while a block fits in the caches.
constexpr double packingCost = 10;
/// With this many numbers in a block, packing takes twice as long.
constexpr double cachedNumbers = 1 << 20;
constexpr double partialSumCost = 30;
constexpr double blockCost = 1 << 18;
/// Whole tiles of an engine's innermost loop.
constexpr Size channelMultiple = 32;
constexpr Size depthwiseMultiple = 16;

/// The extents of a block. Its channels are the result's, or whole groups if there are several.
struct Cut {
  Size images;
  Size rows;
  Size channels;
  Size parts = 1;
};

/// Lengths that cut `extent` into ever more parts, each a multiple of `unit`.
std::vector<Size> lengthsFor(Size extent, Size unit) {
  std::vector<Size> lengths;
  for (Size parts = 1; lengths.empty() || lengths.back() > unit; parts += 1 + parts / 32)
    lengths.push_back(std::min(extent, divideUp(divideUp(extent, parts), unit) * unit));
  lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
  return lengths;
}

class Cutter {
public:
  Cutter(Pass pass, const Convolution& problem, Size threads)
      : pass_(pass), problem_(problem), threads_(threads) {
    const Tensor& written = isData() ? problem.input : problem.output;
    while (axis_ + 1 < problem.spatialRank() && written.extents[2 + axis_] == 1)
      ++axis_;
    whole_ = {written.extents[0], written.extents[2 + axis_],
              problem.groups > 1 ? problem.groups : written.extents[1]};
  }

  [[nodiscard]] Cut best(bool mayCutRows) const {
    std::vector<Cut> places;
    for (const Size images : lengthsFor(whole_.images, 1))
      places.push_back({images, whole_.rows, 0});
    if (mayCutRows)
      for (const Size rows : lengthsFor(whole_.rows, isData() ? problem_.sweeps[axis_].stride : 1))
        places.push_back({1, rows, 0});
    const Size unit = problem_.groups == 1              ? channelMultiple
                      : problem_.filter.extents[1] == 1 ? depthwiseMultiple
                                                        : 1;
    Cut best = whole_;
    double least = costOf(best);
    for (const Size channels : lengthsFor(whole_.channels, unit))
      for (Cut cut : places) {
        cut.channels = channels;
        if (pass_ == Pass::BackwardFilter)
          cut.parts = std::clamp<Size>(threads_ / slicesOf(cut), 1, placesOf(cut));
        if (const double cost = costOf(cut); cost < least)
          std::tie(best, least) = std::pair(cut, cost);
      }
    return best;
  }

  /// Pieces with the same channels follow each other, so that a thread packs their weights once.
  [[nodiscard]] ConvolutionPieces piecesOf(const Cut& cut) const {
    const Size places = placesOf(cut);
    const Size bands = divideUp(whole_.rows, cut.rows);
    const Size piecesPerSlice = pass_ == Pass::BackwardFilter ? cut.parts : places;
    ConvolutionPieces result{{}, cut.parts};
    result.pieces.resize(slicesOf(cut) * piecesPerSlice);
    for (Size slice = 0; slice < slicesOf(cut); ++slice)
      for (Size place = 0; place < places; ++place) {
        const Cut first{place / bands * cut.images, place % bands * cut.rows, slice * cut.channels};
        result.pieces[slice * piecesPerSlice + place * piecesPerSlice / places].push_back(
            blockAt(first, {std::min(cut.images, whole_.images - first.images),
                            std::min(cut.rows, whole_.rows - first.rows),
                            std::min(cut.channels, whole_.channels - first.channels)}));
      }
    return result;
  }

private:
  [[nodiscard]] bool isData() const { return pass_ == Pass::BackwardData; }
  [[nodiscard]] Size slicesOf(const Cut& cut) const {
    return divideUp(whole_.channels, cut.channels);
  }
  [[nodiscard]] Size placesOf(const Cut& cut) const {
    return divideUp(whole_.images, cut.images) * divideUp(whole_.rows, cut.rows);
  }

  /// Of the thread that ends last.
  [[nodiscard]] double costOf(const Cut& cut) const {
    const auto& [input, filter, output, sweeps, groups, flipsFilter] = problem_;
    const auto share = [](Size part, Size whole) { return double(part) / double(whole); };
    const Size halo = (sweeps[axis_].reachOf(filter.extents[2 + axis_]) - 1) /
                      (isData() ? 1 : sweeps[axis_].stride);
    const double images = share(cut.images, whole_.images);
    const double rows = share(cut.rows, whole_.rows);
    const double channels = share(cut.channels, whole_.channels);
    const double read = double((isData() ? output : input).elementCount()) * images *
                        std::min(share(cut.rows + halo, whole_.rows), 1.0) *
                        (groups > 1 ? channels : 1);
    const double written =
        double((isData() ? input : output).elementCount()) * images * rows * channels;
    const double weights = double(filter.elementCount()) * channels;
    const double products =
        weights * share(output.elementCount(), output.extents[1]) * images * rows;
    const double packing = packingCost * (1 + (read + written + weights) / cachedNumbers);
    const double block = blockCost + products + packing * (read + written + weights / 4);

    const Size slices = slicesOf(cut);
    const Size places = placesOf(cut);
    if (pass_ == Pass::BackwardFilter)
      return double(divideUp(slices * cut.parts, threads_) * divideUp(places, cut.parts)) *
                 (block + packing * weights) +
             (cut.parts > 1 ? partialSumCost * share(filter.elementCount() * cut.parts, threads_)
                            : 0);
    return double(divideUp(slices * places, threads_)) * block +
           double(divideUp(slices * std::min(places, threads_), threads_)) * packing * weights;
  }

  [[nodiscard]] ConvolutionBlock blockAt(const Cut& first, const Cut& count) const {
    ConvolutionBlock block{problem_};
    auto& [input, filter, output, sweeps, groups, flipsFilter] = block.problem;
    const auto [source, weights, result] = rolesOf(pass_);
    const auto narrow = [&](Tensor& tensor, int axis, Size start, Size length) {
      const int role = &tensor == &(block.problem.*source)    ? 0
                       : &tensor == &(block.problem.*weights) ? 1
                                                              : 2;
      block.offsets[role] += start * tensor.strides[axis];
      tensor.extents[axis] = length;
    };
    const auto narrowChannels = [&](Tensor& tensor, int axis) {
      const Size unit = tensor.extents[axis] / whole_.channels;
      narrow(tensor, axis, first.channels * unit, count.channels * unit);
    };
    for (Tensor* tensor : {&input, &output}) {
      narrow(*tensor, 0, first.images, count.images);
      if (groups > 1 || tensor == (isData() ? &input : &output))
        narrowChannels(*tensor, 1);
    }
    narrowChannels(filter, groups == 1 && isData() ? 1 : 0);
    groups = groups > 1 ? count.channels : 1;
    if (count.rows == whole_.rows)
      return block;

    // The rows of the other tensor that meet ours.
    Sweep& sweep = sweeps[axis_];
    const Size reach = sweep.reachOf(filter.extents[2 + axis_]);
    const Size before = sweep.paddingBefore;
    const Size last = first.rows + count.rows - 1;
    Tensor& other = isData() ? output : input;
    const Size start =
        isData() ? divideUp(std::max<Size>(first.rows + before - reach + 1, 0), sweep.stride)
                 : std::max<Size>(first.rows * sweep.stride - before, 0);
    const Size end =
        std::min(other.extents[2 + axis_], isData() ? (last + before) / sweep.stride + 1
                                                    : last * sweep.stride - before + reach);
    narrow(other, 2 + axis_, start, end - start);
    narrow(isData() ? input : output, 2 + axis_, first.rows, count.rows);
    sweep.paddingBefore +=
        isData() ? first.rows - start * sweep.stride : start - first.rows * sweep.stride;
    sweep.paddingAfter = std::max<Size>((output.extents[2 + axis_] - 1) * sweep.stride + reach -
                                            sweep.paddingBefore - input.extents[2 + axis_],
                                        0);
    if (end <= start || sweep.paddingBefore < 0 ||
        outputExtentOf(block.problem, axis_) != output.extents[2 + axis_])
      fail(Status::NotSupported, "rows {} to {} are no convolution", first.rows, last);
    return block;
  }

  Pass pass_;
  const Convolution& problem_;
  Size threads_;
  int axis_ = 0; ///< The spatial axis that counts rows.
  Cut whole_{};
};

} // namespace

ConvolutionPieces cutConvolution(Pass pass, const Convolution& problem, Size threads,
                                 bool mayCutRows) {
  const Cutter cutter(pass, problem, threads);
  return cutter.piecesOf(cutter.best(mayCutRows));
}

} // namespace cudaway::libraries::dnn
