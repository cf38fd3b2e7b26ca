// Reductions. Each warp reduces a part, and a second kernel joins the parts, so that the result
// never depends on the order in which warps run.
#include "libraries/dnn/kernels/walk.cuh"
#include "libraries/dnn/reduction_problem.h"

namespace cudaway::libraries::dnn {

using enum Reducer;
using enum ReductionDetails::Reading;
using enum ReductionDetails::Writing;

template <class T>
CUDAWAY_INLINE Partial<T> emptyFor(Reducer reducer) {
  constexpr T highest = std::numeric_limits<T>::max();
  if (reducer == Minimum || reducer == Maximum)
    return {reducer == Minimum ? highest : -highest, 0, INT64_MAX};
  return {reducer == Product || reducer == NonzeroProduct ? T(1) : T(0), 0, INT64_MAX};
}

template <class T>
CUDAWAY_INLINE Partial<T> added(const Partial<T>& a, const Partial<T>& b) {
  return {a.first + b.first, a.second + b.second, 0};
}

template <class T>
CUDAWAY_INLINE Partial<T> chosen(const ReductionDetails& details, const Partial<T>& a,
                                 const Partial<T>& b) {
  if (details.reducer < Minimum)
    return {a.first * b.first, 0, 0};
  const bool isEarlier = b.position < a.position;
  const bool isBeyond = details.reducer == Minimum ? b.first < a.first : b.first > a.first;
  const bool wins = isNan(b.first) ? details.keepsNan && (!isNan(a.first) || isEarlier)
                                   : isBeyond || (b.first == a.first && isEarlier);
  return {wins ? b.first : a.first, 0, wins ? b.position : a.position};
}

template <class At, class T = At::Number>
CUDAWAY_INLINE Partial<T> termsAt(Terms terms, const At& at) {
  const T x = at[Input];
  if (terms == Terms::Values || terms == Terms::Magnitudes)
    return {terms == Terms::Values ? x : fabs(x), 0, 0};
  const T deviation = x - at[Shift];
  if (terms == Terms::Deviations)
    return {deviation, deviation * deviation, 0};
  if (terms == Terms::Exponentials)
    return {exp(deviation), 0, 0};
  const T weight = at[Weight] * at.orOne(Scale);
  return {weight, weight * deviation * at.orOne(Spread), 0};
}

template <class T>
CUDAWAY_INLINE T candidateOf(Reducer reducer, T x) {
  if (reducer == NonzeroProduct)
    return x == 0 ? 1 : x;
  if (reducer == FiniteAbsoluteMaximum && !isfinite(x))
    return 0;
  return reducer >= AbsoluteMaximum ? fabs(x) : x;
}

/// Joins `element(at)` over the warp's share, and calls `keep(at, result)` once for each result.
template <class At, class Element, class Join, class Keep>
CUDAWAY_INLINE void fold(const Walking<ReductionDetails>& arguments, Element element, Join join,
                         Keep keep) {
  const At start(arguments.walk);
  auto partial = emptyFor<typename At::Number>(arguments.details.reducer);
  start.forEach([&](const At& at) { partial = join(partial, element(at)); });
  if (start.settle(partial, join))
    keep(start, partial);
}

template <class At, class Element, class Join>
CUDAWAY_INLINE void foldPart(const Walking<ReductionDetails>& arguments, Element element,
                             Join join) {
  using Result = Partial<typename At::Number>;
  fold<At>(arguments, element, join, [&](const At& at, const Result& result) {
    const Size index = at.offset(Slot) * arguments.walk.partCount() + at.part();
    static_cast<Result*>(arguments.details.partials)[index] = result;
  });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void add(const Walking<ReductionDetails>& arguments) {
  const Terms terms = arguments.details.terms;
  foldPart<At>(
      arguments, [&](const At& at) { return termsAt(terms, at); },
      [](const Partial<T>& a, const Partial<T>& b) { return added(a, b); });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void choose(const Walking<ReductionDetails>& arguments) {
  const ReductionDetails details = arguments.details;
  foldPart<At>(
      arguments,
      [&](const At& at) {
        return Partial<T>{candidateOf(details.reducer, at[Input]), 0, at.offset(Position)};
      },
      [&](const Partial<T>& a, const Partial<T>& b) { return chosen(details, a, b); });
}

template <class At, class T = At::Number>
CUDAWAY_INLINE void finish(const Walking<ReductionDetails>& arguments) {
  const ReductionDetails details = arguments.details;
  const Reducer reducer = details.reducer;
  fold<At>(
      arguments,
      [&](const At& at) { return static_cast<Partial<T>*>(details.partials)[at.offset(Part)]; },
      [&](const Partial<T>& a, const Partial<T>& b) {
        return reducer < Product ? added(a, b) : chosen(details, a, b);
      },
      [&](const At& at, const Partial<T>& result) {
        if (at.has(First))
          at.blend(First, details.blend, result.first / T(reducer == Mean ? details.count : 1));
        if (at.has(Second))
          at.blend(Second, details.blend, reducer == Norm ? sqrt(result.second) : result.second);
        if (at.has(Positions))
          at.setWhole(Positions, result.position == INT64_MAX ? 0 : result.position);
      });
}

CUDAWAY_WALKERS(add, ReductionDetails, add)
CUDAWAY_WALKERS(choose, ReductionDetails, choose)
CUDAWAY_STRIDED_WALKERS(finish, ReductionDetails, finish)

} // namespace cudaway::libraries::dnn
