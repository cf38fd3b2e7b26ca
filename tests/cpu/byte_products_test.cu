// `dp4a` takes shortcuts by what is known of its bytes, none of which may saturate.
#include "managed.h"

#include <array>

namespace {

constexpr int threads = 256;
constexpr std::array<unsigned, 16> words{
    0x00000000, 0x80808080, 0x7F7F7F7F, 0xFFFFFFFF, 0x81818181, 0x807F807F, 0x7F807F80, 0x01010101,
    0x80800000, 0xFF80FF80, 0x12345678, 0x9ABCDEF0, 0x7F7F8080, 0x40C040C0, 0xFE02FD03, 0x00FF00FF};

template <bool IsASigned, bool IsBSigned>
__device__ int dot(unsigned a, unsigned b, int sum) {
  if constexpr (IsASigned && IsBSigned)
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else if constexpr (IsASigned)
    asm("dp4a.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else if constexpr (IsBSigned)
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  else
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

constexpr int variants = 4;

/// All bits of an operand, or those below each byte's top bit.
__host__ __device__ constexpr unsigned bitsOf(int variant, int operand) {
  return (variant >> operand & 1) != 0 ? 0x7F7F7F7F : ~0U;
}

template <bool IsASigned, bool IsBSigned>
__global__ void multiplyAll(const unsigned* in, int* out) {
  const unsigned a = in[threadIdx.x / 16];
  const unsigned b = in[threadIdx.x % 16];
#pragma unroll
  for (int variant = 0; variant < variants; ++variant)
    out[variant * threads + threadIdx.x] =
        dot<IsASigned, IsBSigned>(a & bitsOf(variant, 0), b & bitsOf(variant, 1), -5);
}

int byteOf(unsigned word, int index, bool isSigned) {
  const int byte = static_cast<int>(word >> 8 * index & 0xFF);
  return isSigned && byte >= 128 ? byte - 256 : byte;
}

template <bool IsASigned, bool IsBSigned>
void checkAllPairs() {
  const Managed<unsigned> in(words.size());
  const Managed<int> out(std::size_t{variants} * threads);
  std::copy(words.begin(), words.end(), in.get());
  multiplyAll<IsASigned, IsBSigned><<<1, threads>>>(in.get(), out.get());
  EXPECT_EQ(out.result(), tabulate(variants * threads, [](int at) {
              int sum = -5;
              for (int index = 0; index < 4; ++index)
                sum += byteOf(words[at / 16 % 16] & bitsOf(at / threads, 0), index, IsASigned) *
                       byteOf(words[at % 16] & bitsOf(at / threads, 1), index, IsBSigned);
              return sum;
            }));
}

TEST(ByteProducts, AreExactAtTheEndsOfEveryRange) {
  checkAllPairs<true, true>();
  checkAllPairs<true, false>();
  checkAllPairs<false, true>();
  checkAllPairs<false, false>();
}

} // namespace
