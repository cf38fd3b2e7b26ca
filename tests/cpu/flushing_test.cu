// Where every float operation has `.ftz`, the processor's mode flushes. Those that only pick or
// pass on an operand must flush all the same.
#include "managed.h"

#include <array>

namespace {

constexpr unsigned sign = 0x80000000;
constexpr unsigned leastNormal = 0x00800000;
constexpr std::array<unsigned, 8> magnitudes{0,           1,          0x1234,     leastNormal - 1,
                                             leastNormal, 0x00ABCDEF, 0x3F800000, 0x7F7FFFFF};
constexpr int threads = 2 * magnitudes.size();
constexpr int forms = 6;

__global__ void passOn(const float* in, float* out, float infinity, float one) {
  const float x = in[threadIdx.x];
  float* own = out + threadIdx.x * size_t{forms};
  asm("add.ftz.f32 %0, %1, 0f80000000;" : "=f"(own[0]) : "f"(x));
  asm("mul.ftz.f32 %0, %1, 0f3F800000;" : "=f"(own[1]) : "f"(x));
  asm("fma.rn.ftz.f32 %0, %1, 0f3F800000, 0f80000000;" : "=f"(own[2]) : "f"(x));
  asm("min.ftz.f32 %0, %1, %2;" : "=f"(own[3]) : "f"(x), "f"(infinity));
  asm("max.ftz.f32 %0, %1, %1;" : "=f"(own[4]) : "f"(x));
  asm("div.rn.ftz.f32 %0, %1, %2;" : "=f"(own[5]) : "f"(x), "f"(one));
}

unsigned operandOf(int thread) {
  return magnitudes[thread / 2] | (thread % 2 == 0 ? 0 : sign);
}

TEST(Flushing, AnOperandThatIsPassedOnLosesAllButItsSignIfSubnormal) {
  const Managed<unsigned> in(threads);
  const Managed<unsigned> out(std::size_t{threads} * forms);
  for (int thread = 0; thread < threads; ++thread)
    in.get()[thread] = operandOf(thread);
  passOn<<<1, threads>>>(reinterpret_cast<float*>(in.get()), reinterpret_cast<float*>(out.get()),
                         __builtin_inff(), 1);
  EXPECT_EQ(out.result(), tabulate(threads * forms, [](int at) {
              const unsigned operand = operandOf(at / forms);
              return (operand & ~sign) < leastNormal ? operand & sign : operand;
            }));
}

} // namespace
