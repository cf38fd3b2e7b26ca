// The forward-backward algorithm, on logarithms. No sum depends on the order in which threads run.
#include "libraries/common/access.cuh"
#include "libraries/dnn/ctc.h"

namespace cudaway::libraries::dnn {

using Verdict = CtcWork::Verdict;

template <class T>
constexpr T never = -T(__builtin_inf());

template <class T>
CUDAWAY_INLINE T largestOfLanes(T value) {
  for (int distance = 1; distance < 32; distance *= 2)
    value = fmax(value, __shfl_xor_sync(~0U, value, distance));
  return value;
}

/// The logarithm of a sum, from those of its terms.
template <class T>
CUDAWAY_INLINE T addLogarithms(T a, T b, T c) {
  const T largest = fmax(a, fmax(b, c)), shift = largest == never<T> ? T{} : largest;
  return shift + log(exp(a - shift) + exp(b - shift) + exp(c - shift));
}

/// The same for `term(0)` to `term(count - 1)`, by a whole warp.
template <class T, class Term>
CUDAWAY_INLINE T addLogarithms(Size count, Term term) {
  T largest = never<T>, sum{};
#pragma nounroll
  for (Size index = threadIdx.x; index < count; index += 32)
    largest = fmax(largest, term(index));
  largest = largestOfLanes(largest);
  const T shift = largest == never<T> ? T{} : largest;
#pragma nounroll
  for (Size index = threadIdx.x; index < count; index += 32)
    sum += exp(term(index) - shift);
  return shift + log(sumOfLanes(sum));
}

template <class T>
class Sample {
public:
  CUDAWAY_INLINE Sample(const CtcWork& work, Size number)
      : steps(work.loss.labels.inputLengths[number]), labels(work.loss.labels.lengths[number]),
        states(2 * labels + 1), verdict(work.verdicts[number]), work_(work), number_(number),
        symbols_(work.loss.labels.symbols + work.firstLabels[number]) {}

  [[nodiscard]] CUDAWAY_INLINE int symbolOf(Size state) const {
    return state % 2 == 0 ? 0 : symbols_[state / 2];
  }

  [[nodiscard]] CUDAWAY_INLINE T score(Size step, Size symbol) const {
    const Tensor& scores = work_.loss.scores;
    return load<T>(scores.data, offsetOf(scores, step, symbol), scores.type);
  }

  [[nodiscard]] CUDAWAY_INLINE T& normalizer(Size step) const {
    return static_cast<T*>(work_.normalizers)[number_ * work_.loss.steps() + step];
  }

  [[nodiscard]] CUDAWAY_INLINE T logProbability(Size step, Size symbol) const {
    const T value = score(step, symbol);
    return work_.loss.takesSoftmax ? value - normalizer(step) : log(value);
  }

  [[nodiscard]] CUDAWAY_INLINE T* paths(bool isBackward, Size step) const {
    return static_cast<T*>(isBackward ? work_.paths[1] : work_.paths[0]) +
           (number_ * work_.loss.steps() + step) * work_.loss.mostStates();
  }

  CUDAWAY_INLINE void setGradient(Size step, Size symbol, T value) const {
    const Tensor& gradients = work_.loss.gradients;
    store(gradients.data, offsetOf(gradients, step, symbol), gradients.type, value);
  }

  Size steps;
  Size labels;
  Size states;
  Verdict verdict;

private:
  [[nodiscard]] CUDAWAY_INLINE Size offsetOf(const Tensor& tensor, Size step, Size symbol) const {
    return step * tensor.strides[0] + number_ * tensor.strides[1] + symbol * tensor.strides[2];
  }

  const CtcWork& work_;
  Size number_;
  const int* symbols_;
};

/// One warp takes a running sum of the lengths. After a negative one, no start is known.
CUDAWAY_INLINE void findFirstLabels(const CtcWork& work) {
  const int lane = threadIdx.x;
  Size before = 0;
  bool isLost = false;
#pragma nounroll
  for (Size first = 0; first < work.loss.samples(); first += 32) {
    const bool isInside = first + lane < work.loss.samples();
    const Size length = isInside ? work.loss.labels.lengths[first + lane] : 0;
    const unsigned negatives = __ballot_sync(~0U, length < 0);
    Size sum = length;
    for (int distance = 1; distance < 32; distance *= 2)
      if (const Size earlier = fromLane(sum, lane - distance); lane >= distance)
        sum += earlier;
    if (isInside)
      work.firstLabels[first + lane] =
          isLost || negatives << (31 - lane) != 0 ? -1 : before + sum - length;
    before += fromLane(sum, 31);
    isLost = isLost || negatives != 0;
  }
}

/// A warp for each sample. A path needs a step for each label, and a blank between equal ones.
CUDAWAY_INLINE void judgeLabels(const CtcWork& work) {
  const CtcLoss& loss = work.loss;
  const Size sample = blockIdx.x, first = work.firstLabels[sample];
  const int length = loss.labels.lengths[sample], steps = loss.labels.inputLengths[sample];
  const bool fits = length <= steps;
  bool isInvalid = first < 0 || steps < 0 || steps > loss.steps() ||
                   (fits && length > loss.longestLabel) ||
                   (length > 0 && loss.labels.symbols == nullptr);
  const int count = isInvalid || !fits ? 0 : length;
  const int* symbols = loss.labels.symbols + first;
  int repeats = 0;
#pragma nounroll
  for (int place = threadIdx.x; place < count; place += 32) {
    const int symbol = symbols[place];
    isInvalid = isInvalid || symbol < 0 || symbol >= loss.symbols();
    CtcWork::Link link{0, true};
#pragma nounroll
    for (int other = count - 1; other >= 0; --other)
      if (symbols[other] == symbol) {
        link.next = other > place ? other : link.next;
        link.isFirst = other >= place;
      }
    work.links[sample * loss.longestLabel + place] = link;
    repeats += link.next == place + 1;
  }
  isInvalid = __any_sync(~0U, isInvalid);
  const bool isPossible = Size{length} + sumOfLanes(repeats) <= steps;
  if (threadIdx.x == 0)
    work.verdicts[sample] = isInvalid    ? Verdict::Invalid
                            : isPossible ? Verdict::Possible
                                         : Verdict::Impossible;
}

/// Calls `visit(number, sample, step)` in the warp that has that step.
template <class T, class Visit>
CUDAWAY_INLINE void forOwnStep(const CtcWork& work, Visit visit) {
  const Size warp = Size{blockIdx.x} * blockDim.y + threadIdx.y, samples = work.loss.samples();
  if (warp < work.loss.steps() * samples)
    visit(warp % samples, Sample<T>(work, warp % samples), warp / samples);
}

template <class T>
CUDAWAY_INLINE void findNormalizers(const CtcWork& work) {
  forOwnStep<T>(work, [&](Size, const Sample<T>& sample, Size step) {
    const T sum = addLogarithms<T>(work.loss.symbols(),
                                   [&](Size symbol) { return sample.score(step, symbol); });
    if (threadIdx.x == 0)
      sample.normalizer(step) = sum;
  });
}

/// A block for each sample and direction. Backward is forward with steps and states reversed.
template <class T>
CUDAWAY_INLINE void sumPaths(const CtcWork& work) {
  const Sample<T> sample(work, blockIdx.x);
  const bool isBackward = blockIdx.y == 1;
  const Size steps = sample.verdict == Verdict::Possible ? sample.steps : 0;
  const auto turned = [&](Size index, Size count) {
    return isBackward ? count - 1 - index : index;
  };
  const auto symbolOf = [&](Size state) { return sample.symbolOf(turned(state, sample.states)); };
  const auto paths = [&](Size step, Size state) -> T& {
    return sample.paths(isBackward, turned(step, steps))[turned(state, sample.states)];
  };
  const auto leaving = [&](Size step, Size state) {
    return state < 0
               ? never<T>
               : paths(step, state) + sample.logProbability(turned(step, steps), symbolOf(state));
  };

#pragma nounroll
  for (Size step = 0; step < steps; ++step) {
#pragma nounroll
    for (Size state = threadIdx.x; state < sample.states; state += blockDim.x) {
      const bool skipsBlank = state >= 2 && symbolOf(state) != symbolOf(state - 2);
      if (step == 0)
        paths(step, state) = state < 2 ? T{} : never<T>;
      else
        paths(step, state) = addLogarithms(leaving(step - 1, state), leaving(step - 1, state - 1),
                                           leaving(step - 1, skipsBlank ? state - 2 : -1));
    }
    __syncthreads();
  }
  if (isBackward || threadIdx.x != 0)
    return;
  T cost = sample.verdict == Verdict::Invalid ? T(__builtin_nan("")) : T{};
  if (steps > 0)
    cost = -addLogarithms(leaving(steps - 1, sample.states - 1),
                          leaving(steps - 1, sample.states - 2), never<T>);
  store(work.loss.costs, blockIdx.x, work.loss.scores.type, cost);
}

template <class T>
CUDAWAY_INLINE void findGradients(const CtcWork& work) {
  const CtcLoss& loss = work.loss;
  forOwnStep<T>(work, [&](Size number, const Sample<T>& sample, Size step) {
    if (sample.verdict == Verdict::Impossible && loss.skipsImpossible)
      return;
    const bool isUsed = sample.verdict == Verdict::Possible && step < sample.steps;
    const T unused = sample.verdict == Verdict::Invalid ? T(__builtin_nan("")) : T{};
    // `share` is the probability that a path has the symbol here, over the symbol's own.
    const auto set = [&](Size symbol, T logShare) {
      const T own = sample.logProbability(step, symbol);
      sample.setGradient(step, symbol,
                         loss.takesSoftmax ? exp(own) - exp(own + logShare) : -exp(logShare));
    };
#pragma nounroll
    for (Size symbol = threadIdx.x; symbol < loss.symbols(); symbol += 32)
      sample.setGradient(step, symbol,
                         isUsed && loss.takesSoftmax ? exp(sample.logProbability(step, symbol))
                                                     : unused);
    if (!isUsed)
      return;
    __syncwarp();

    const T *before = sample.paths(false, step), *after = sample.paths(true, step);
    const auto through = [&](Size state) { return before[state] + after[state]; };
    // Every step gives the same total, but this step's own cancels the rounding of long paths.
    const T total = addLogarithms<T>(sample.states, [&](Size state) {
      return through(state) + sample.logProbability(step, sample.symbolOf(state));
    });
    const T blank = addLogarithms<T>(sample.states, [&](Size state) {
      return sample.symbolOf(state) == 0 ? through(state) : never<T>;
    });
    if (threadIdx.x == 0)
      set(0, blank - total);

    const CtcWork::Link* links = work.links + number * loss.longestLabel;
#pragma nounroll
    for (Size first = threadIdx.x; first < sample.labels; first += 32) {
      const int symbol = sample.symbolOf(2 * first + 1);
      if (!links[first].isFirst || symbol == 0)
        continue;
      T sum = through(2 * first + 1);
#pragma nounroll
      for (Size place = links[first].next; place != 0; place = links[place].next)
        sum = addLogarithms(sum, through(2 * place + 1), never<T>);
      set(symbol, sum - total);
    }
  });
}

CUDAWAY_KERNEL(findFirstLabels, Any, 32, CtcWork, findFirstLabels)
CUDAWAY_KERNEL(judgeLabels, Any, 32, CtcWork, judgeLabels)
CUDAWAY_KERNEL(findNormalizers, Float, 256, CtcWork, findNormalizers<float>)
CUDAWAY_KERNEL(findNormalizers, Double, 256, CtcWork, findNormalizers<double>)
CUDAWAY_KERNEL(sumPaths, Float, 256, CtcWork, sumPaths<float>)
CUDAWAY_KERNEL(sumPaths, Double, 256, CtcWork, sumPaths<double>)
CUDAWAY_KERNEL(findGradients, Float, 256, CtcWork, findGradients<float>)
CUDAWAY_KERNEL(findGradients, Double, 256, CtcWork, findGradients<double>)

} // namespace cudaway::libraries::dnn
