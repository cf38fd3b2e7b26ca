// Searching a shelf: how the work is cut up, and how its results are merged.
#include "src/memory/shelf.h"

#include <cmath>

namespace holo {
namespace {

using kernels::Candidate;
using kernels::queryGroup;

/// Queries are taken in batches whose scores or lists fit in this.
constexpr std::uint64_t workBytes = 64 << 20;
/// Each group of queries reads a span in turn, and should find it in the cache.
constexpr std::uint64_t mostSpanBytes = 2 << 20;
constexpr std::uint64_t usualSpanBytes = 64 << 10;
/// Several times what a GPU runs at once, so that the last round, which is not full, counts little.
constexpr std::uint64_t tasksPerMultiprocessor = 256;

Index groupSizeFor(Index queries) {
  return queries == 1 ? 1 : queryGroup;
}

Index inWholeGroups(Index queries) {
  return roundUp(queries, groupSizeFor(queries));
}

bool ranksBefore(const Candidate& left, const Candidate& right) {
  return left.score != right.score ? left.score > right.score : left.place < right.place;
}

} // namespace

Buffer Shelf::prepare(const Vectors& queries) const {
  const auto count = static_cast<Index>(queries.count());
  const std::uint64_t words = std::uint64_t{tiles_.chunks} * queryWordsPerChunk(tiles_.format);
  Buffer prepared(space_.device(), inWholeGroups(count) * words * sizeof(Word));
  streamOf(space_).run(kernels::PrepareQueries{.tiles = tiles_,
                                               .words = static_cast<Index>(space_.words()),
                                               .count = count,
                                               .groupSize = groupSizeFor(count),
                                               .input = queries.data(),
                                               .output = prepared.as<Word>()},
                       inWholeGroups(count));
  return prepared;
}

Index Shelf::longestSpan() const {
  return divideUp(mostSpanBytes, tileBytes());
}

kernels::Scan Shelf::planScan(const Buffer& prepared, Index queries) const {
  const std::uint64_t tiles = divideUp(places_, kernels::lanes);
  const std::uint64_t tasks = tasksPerMultiprocessor * streamOf(space_).processor().multiprocessors;
  const std::uint64_t work = tiles * divideUp(queries, queryGroup);
  // Each span costs a list to fill and to merge, so short rows get fewer while there is enough
  // work.
  const std::uint64_t least =
      std::min(divideUp(usualSpanBytes, tileBytes()), divideUp(work * 8, tasks));
  const Index span = std::min<std::uint64_t>(std::max(divideUp(work, tasks), least), longestSpan());
  return {.tiles = tiles_,
          .dimensions = static_cast<Index>(space_.dimensions()),
          .places = places_,
          .spans = static_cast<Index>(divideUp(tiles, span)),
          .tilesPerSpan = span,
          .queries = prepared.as<Word>()};
}

void Shelf::run(const kernels::Scan& scan, Index queries) const {
  constexpr const char* names[][2] = {{"scan_floats", "scan_floats_grouped"},
                                      {"scan_halves", "scan_halves_grouped"},
                                      {"scan_bits", "scan_bits_grouped"}};
  streamOf(space_).run(scan, scan.spans, divideUp(queries, queryGroup),
                       names[static_cast<int>(tiles_.format)][queries > 1 ? 1 : 0]);
}

Candidates Shelf::searchByLists(const Vectors& queries, Index k) const {
  const auto count = static_cast<Index>(queries.count());
  const Buffer prepared = prepare(queries);
  kernels::Scan scan = planScan(prepared, count);
  Index candidates = scan.spans * k;
  Buffer lists(space_.device(), sizeof(Candidate) * inWholeGroups(count) * candidates);
  scan.k = k;
  scan.lists = lists.as<Candidate>();
  run(scan, count);

  while (candidates > k) {
    const Index pieces = divideUp(candidates, kernels::candidatesPerMerge);
    Buffer merged(space_.device(), sizeof(Candidate) * count * pieces * k);
    streamOf(space_).run(kernels::Merge{.candidates = candidates,
                                        .k = k,
                                        .input = lists.as<Candidate>(),
                                        .output = merged.as<Candidate>()},
                         count, pieces);
    lists = std::move(merged);
    candidates = pieces * k;
  }
  return lists.download<Candidate>(std::uint64_t{count} * k);
}

/// For more results than a warp can hold.
Candidates Shelf::searchBySorting(const Vectors& queries, Index k) const {
  const auto count = static_cast<Index>(queries.count());
  const Buffer prepared = prepare(queries);
  const Buffer onDevice(space_.device(), sizeof(float) * inWholeGroups(count) * places_);
  kernels::Scan scan = planScan(prepared, count);
  scan.scores = onDevice.as<float>();
  run(scan, count);

  const std::vector<float> scores = onDevice.download<float>(std::uint64_t{count} * places_);
  Candidates best;
  Candidates all(places_);
  for (std::uint64_t query = 0; query < count; ++query) {
    for (Index place = 0; place < places_; ++place) {
      const float score = scores[query * places_ + place];
      all[place] =
          std::isfinite(score) ? Candidate{score, place} : Candidate{-INFINITY, kernels::noPlace};
    }
    std::ranges::partial_sort(all, all.begin() + k, ranksBefore);
    best.insert(best.end(), all.begin(), all.begin() + k);
  }
  return best;
}

Candidates Shelf::search(const Vectors& queries, Index k) const {
  const bool sorts = k > kernels::longestList;
  const std::uint64_t spans = divideUp(divideUp(places_, kernels::lanes), longestSpan());
  const std::uint64_t bytesPerQuery =
      bytesOf(space_, 1) + (sorts ? sizeof(float) * places_ : sizeof(Candidate) * spans * k);
  const auto step =
      static_cast<std::int64_t>(roundUp(divideUp(workBytes, bytesPerQuery), queryGroup));

  const Vectors all = queries.reshape({-1});
  Candidates best;
  for (std::int64_t first = 0; first < all.count(); first += step) {
    const Vectors batch = all.slice(first, std::min(all.count(), first + step));
    const Candidates found = sorts ? searchBySorting(batch, k) : searchByLists(batch, k);
    best.insert(best.end(), found.begin(), found.end());
  }
  return best;
}

} // namespace holo
