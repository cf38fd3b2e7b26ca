// The tail of a convolution whose sums an engine has written.
#include "libraries/dnn/kernels/tail.cuh"
#include "libraries/dnn/kernels/walk.cuh"

namespace cudaway::libraries::dnn {

template <class At, class T = At::Number>
CUDAWAY_INLINE void finish(const Walking<TailDetails>& arguments) {
  using enum TailDetails::Tracks;
  const Tail<T> tail(arguments.details.blend, arguments.details.rectifier);
  At(arguments.walk).forEach([&](const At& at) {
    at.set(Result, tail(at[Sum], at[Bias], [&] { return at[Residual]; }));
  });
}

CUDAWAY_WALKER(finish, Float, TailDetails, finish, float)
CUDAWAY_WALKER(finishContiguous, Float, TailDetails, finish, float, true)

} // namespace cudaway::libraries::dnn
