// From cuFFT's descriptions of a transform to ours. A wrong size is `Status::InvalidConfiguration`,
// and a wrong type `Status::IllegalState`.
#pragma once

#include "api/math/arguments.h"
#include "libraries/fft/plan.h"

#include <algorithm>
#include <cufftXt.h>

namespace cudaway::api {

namespace fft = libraries::fft;
using fft::Content;

struct Description {
  cufftType type;
  fft::Problem problem;
  /// In cuFFT's basic layout, real rows are padded when a transform is in place.
  bool isBasic;
};

inline Description describeBasic(std::span<const Size> sizes, cufftType type, Size batches) {
  const int kind = type & ~0x40;
  require(kind == CUFFT_C2C || kind == CUFFT_R2C || kind == CUFFT_C2R, Status::IllegalState);
  fft::Problem problem{.precision = kind == type ? Type::Float : Type::Double,
                       .rank = static_cast<int>(sizes.size()),
                       .batches = batches};
  std::ranges::reverse_copy(sizes, problem.sizes.begin());
  Size count = 16;
  for (const Size factor : {problem.sizes[0], problem.sizes[1], problem.sizes[2], batches})
    require(factor > 0 && !__builtin_mul_overflow(count, factor, &count),
            Status::InvalidConfiguration);
  const auto sideOf = [&](int realKind) {
    const Content content = kind == CUFFT_C2C  ? Content::Complex
                            : kind == realKind ? Content::Real
                                               : Content::HalfSpectrum;
    return problem.packedSide(content, problem.countOf(content, 0));
  };
  problem.input = sideOf(CUFFT_R2C);
  problem.output = sideOf(CUFFT_C2R);
  return {type, problem, true};
}

inline Description describe1d(int size, cufftType type, int batches) {
  return describeBasic(std::array<Size, 1>{size}, type, batches);
}

inline Description describe2d(int slowest, int fastest, cufftType type) {
  return describeBasic(std::array<Size, 2>{slowest, fastest}, type, 1);
}

inline Description describe3d(int slowest, int middle, int fastest, cufftType type) {
  return describeBasic(std::array<Size, 3>{slowest, middle, fastest}, type, 1);
}

template <class Int>
Description describeMany(int rank, const Int* sizes, const Int* inputExtents, Int inputStep,
                         Int inputDistance, const Int* outputExtents, Int outputStep,
                         Int outputDistance, cufftType type, Int batches) {
  require(rank >= 1 && rank <= 3 && sizes != nullptr);
  Description description = describeBasic(std::vector<Size>(sizes, sizes + rank), type, batches);
  if (inputExtents == nullptr)
    return description;
  require(outputExtents != nullptr);
  fft::Problem& problem = description.problem;
  const auto place = [&](fft::Side& side, const Int* extents, Size step, Size distance) {
    require(step > 0 && distance >= 0);
    side.batchStep = distance;
    side.steps = {step};
    for (int dimension = 1; dimension < rank; ++dimension) {
      const Size extent = extents[rank - dimension];
      require(extent > 0);
      side.steps[dimension] = side.steps[dimension - 1] * extent;
    }
  };
  place(problem.input, inputExtents, inputStep, inputDistance);
  place(problem.output, outputExtents, outputStep, outputDistance);
  description.isBasic = false;
  return description;
}

struct Precision {
  cudaDataType real;
  cudaDataType complex;
  Type type;
};

constexpr Precision precisions[] = {{CUDA_R_32F, CUDA_C_32F, Type::Float},
                                    {CUDA_R_64F, CUDA_C_64F, Type::Double},
                                    {CUDA_R_16F, CUDA_C_16F, Type::Half},
                                    {CUDA_R_16BF, CUDA_C_16BF, Type::Bfloat16}};

inline Description describeTyped(int rank, long long* sizes, long long* inputExtents,
                                 long long inputStep, long long inputDistance, cudaDataType input,
                                 long long* outputExtents, long long outputStep,
                                 long long outputDistance, cudaDataType output, long long batches,
                                 cudaDataType arithmetic) {
  const Precision* precision = std::ranges::find(precisions, arithmetic, &Precision::complex);
  require(precision != std::end(precisions), Status::IllegalState);
  const auto fits = [&](cudaDataType type) {
    return type == arithmetic || type == precision->real;
  };
  require(fits(input) && fits(output) && (input == arithmetic || output == arithmetic),
          Status::IllegalState);
  const int kind = input != arithmetic ? CUFFT_R2C : output != arithmetic ? CUFFT_C2R : CUFFT_C2C;
  Description description = describeMany(
      rank, sizes, inputExtents, inputStep, inputDistance, outputExtents, outputStep,
      outputDistance, cufftType(precision->type == Type::Double ? kind | 0x40 : kind), batches);
  description.problem.precision = precision->type;
  return description;
}

struct FftHandle {
  std::mutex mutex;
  CUstream stream = nullptr;
  std::optional<Description> description;
  std::unique_ptr<fft::Plan> plan;
};

inline const void* keyOf(cufftHandle handle) {
  return pointerAt(handle);
}

inline std::shared_ptr<FftHandle> fftHandleAt(cufftHandle handle) {
  return handles<FftHandle>().get(keyOf(handle), Status::NotFound);
}

inline void createFftHandle(cufftHandle* result) {
  require(result != nullptr);
  libraries::areKernelsForced();
  *result = static_cast<cufftHandle>(root().newId());
  handles<FftHandle>().add(keyOf(*result), std::make_shared<FftHandle>());
}

inline void destroyFftHandle(cufftHandle handle) {
  handles<FftHandle>().take(keyOf(handle), Status::NotFound);
}

inline void setFftStream(cufftHandle handle, CUstream stream) {
  const auto state = fftHandleAt(handle);
  const std::lock_guard lock(state->mutex);
  state->stream = stream;
}

inline void getWorkBytes(cufftHandle handle, std::size_t* bytes) {
  fftHandleAt(handle);
  out(bytes) = 0;
}

template <class Setting>
void ignoreWorkArea(cufftHandle handle, Setting /*setting*/) {
  fftHandleAt(handle);
}

/// The four entry points of one way to describe a transform.
template <auto Describe>
struct Planner;

template <class... Arguments, Description (*Describe)(Arguments...)>
struct Planner<Describe> {
  static void estimate(Arguments... arguments, std::size_t* workBytes) {
    Describe(arguments...);
    out(workBytes) = 0;
  }

  static void getSize(cufftHandle handle, Arguments... arguments, std::size_t* workBytes) {
    fftHandleAt(handle);
    estimate(arguments..., workBytes);
  }

  static void make(cufftHandle handle, Arguments... arguments, std::size_t* workBytes) {
    const auto state = fftHandleAt(handle);
    const Description description = Describe(arguments...);
    const std::lock_guard lock(state->mutex);
    require(state->plan == nullptr, Status::NotFound);
    state->plan = fft::makePlan(currentContext(), description.problem);
    state->description = description;
    outIfWanted(workBytes, 0);
  }

  static void create(cufftHandle* result, Arguments... arguments) {
    createFftHandle(result);
    try {
      make(*result, arguments..., nullptr);
    } catch (...) {
      destroyFftHandle(*result);
      throw;
    }
  }
};

/// cuFFT's typed calls take the arithmetic after the place for the work area's size.
template <auto Planned>
void planTyped(cufftHandle handle, int rank, long long* sizes, long long* inputExtents,
               long long inputStep, long long inputDistance, cudaDataType inputType,
               long long* outputExtents, long long outputStep, long long outputDistance,
               cudaDataType outputType, long long batches, std::size_t* workBytes,
               cudaDataType arithmetic) {
  Planned(handle, rank, sizes, inputExtents, inputStep, inputDistance, inputType, outputExtents,
          outputStep, outputDistance, outputType, batches, arithmetic, workBytes);
}

/// `Expected` is the plan's type, or 0 for any.
template <int Expected>
void execute(cufftHandle handle, void* input, void* output, int direction) {
  const auto state = fftHandleAt(handle);
  const std::lock_guard lock(state->mutex);
  require(state->description.has_value(), Status::NotFound);
  auto [type, problem, isBasic] = *state->description;
  require(Expected == 0 ||
          (type == Expected && arithmeticOf(problem.precision) == problem.precision));
  if (problem.input.content != Content::Complex)
    direction = problem.input.content == Content::Real ? CUFFT_FORWARD : CUFFT_INVERSE;
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE);
  for (const auto& [data, side] :
       {std::pair(input, &problem.input), std::pair(output, &problem.output)}) {
    const bool isReal = side->content == Content::Real;
    require(data != nullptr &&
            addressOf(data) % (bytesOf(problem.precision) * (isReal ? 1 : 2)) == 0);
    if (isReal && isBasic && input == output)
      *side = problem.packedSide(Content::Real, 2 * problem.countOf(Content::HalfSpectrum, 0));
  }
  state->plan->execute(*streamAt(state->stream), problem, input, output,
                       direction == CUFFT_INVERSE);
}

template <cufftType Expected>
void executeReal(cufftHandle handle, void* input, void* output) {
  execute<Expected>(handle, input, output, 0);
}

} // namespace cudaway::api
