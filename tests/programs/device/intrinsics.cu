// The device's intrinsics. Each expected value follows from the function's definition.
#include "check.cuh"

#include <algorithm>
#include <iterator>

__device__ bool lineFailed[200];

#define CHECK(condition)                                                                           \
  if (!(condition))                                                                                \
  lineFailed[__LINE__] = true

// `one` is 1, which the compiler does not know.
__global__ void integers(int one) {
  const unsigned low = 0x33221100 * one, high = 0xf7665544 * one;
  CHECK(__popc(low) == 8 && __popcll(-1ll * one) == 64);
  CHECK(__clz(one) == 31 && __clz(one - 1) == 32 && __clzll(one - 1) == 64);
  CHECK(__ffs(8 * one) == 4 && __ffs(one - 1) == 0 && __ffsll((1ll << 40) * one) == 41);
  CHECK(__brev(one) == 0x80000000 && __brevll(2 * one) == 1ull << 62);
  CHECK(__byte_perm(low, high, 0xf140 * one) == 0xf7114400);
  CHECK(__funnelshift_l(low, high, 40) == 0x66554433 && __funnelshift_lc(low, high, 40) == low);
  CHECK(__funnelshift_r(low, high, 40) == 0x44332211 && __funnelshift_rc(low, high, 40) == high);
  CHECK(__mul24(0x1ffffff * one, 3) == -3 && __umul24(0x1000002 * one, 3) == 6);
  CHECK(__mulhi(-one, 2) == -1 && __umulhi(-one, 2) == 1);
  CHECK(__mul64hi(-one, 2) == -1 && __umul64hi(-one, 2) == 1);
  CHECK(__sad(-3 * one, 4, 10) == 17 && __usad(3 * one, 4, 10) == 11);
  CHECK(__hadd(INT_MAX * one, INT_MAX - 1) == INT_MAX - 1 && __rhadd(-3 * one, 0) == -1);
  CHECK(__dp4a(0x01ff0203 * one, 0x02020202, 100) == 110);
  CHECK(min(-one, 2u) == 2 && max(-one, 2) == 2 && abs(-7ll * one) == 7 && std::max(one, 3) == 3);
}

__global__ void reals(float one) {
  const float tiny = 0x1p-30f * one;
  CHECK(__float_as_uint(one) == 0x3f800000 && __hiloint2double(0x40000000, 0) * one == 2);
  CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_ru(2.5f * one) == 3);
  CHECK(__double2ll_rd(-2.5 * one) == -3 && __double2int_rz(-2.5 * one) == -2);
  CHECK(__int2float_ru(0x1000001 * int(one)) == 0x1000002);
  CHECK(__double2float_rd(1.0 - tiny) == 1 - 0x1p-24f);
  CHECK(__fadd_ru(one, tiny) == 1 + 0x1p-23f && __fadd_rd(one, tiny) == 1);
  CHECK(__fmaf_rz(one, one, -tiny) < 1 && __dsqrt_ru(2 * one) > __dsqrt_rd(2 * one));
  const float near = 1 + 0x1p-13f * one;
  CHECK(near * near - 1 == 0x1p-12f + 0x1p-26f); // Fused.
  CHECK(__fmul_rn(near, near) - 1 == 0x1p-12f);
  CHECK(__saturatef(3 * one) == 1 && fminf(NAN * one, 2) == 2 && lround(-2.5f * one) == -3);
  CHECK(isnan(NAN * one) && std::isinf(one / 0) && !isfinite(one / 0.0) && signbit(-0.0f * one));
  CHECK(pow(3 * one, 3) == 27 && log2(8 * int(one)) == 3 && std::exp(int(one) - 1) == 1);
  CHECK(fma(one, 2.0f, 3.0f) == 5 && fmin(one, 2.0f) == 1 && fmax(one, 2.0) == 2);
  CHECK(copysign(2.0f, -one) == -2 && nextafter(one, 2.0f) == 1 + 0x1p-23f &&
        trunc(-1.5f * one) == -1);
  CHECK(lrint(2.5f * one) == 2 && llrint(3.5f * one) == 4 && llround(2.5f * one) == 3);
  CHECK(scalbn(one, 3) == 8 && scalbln(one, 1l << 40) == INFINITY && nearbyint(0.5f * one) == 0);
  int exponent = 0;
  float whole = 0;
  CHECK(frexpf(12 * one, &exponent) == 0.75f && exponent == 4 && ldexp(0.75 * one, 4) == 12);
  CHECK(modff(2.5f * one, &whole) == 0.5f && whole == 2 && ilogb(12 * one) == 3);
  CHECK(remquo(7 * one, 2.0f, &exponent) == -1 && exponent == 4);
  CHECK(fabsf(__expf(one) - 2.718281828f) < 1e-6f && fabsf(__logf(2 * one) - 0.69314718f) < 1e-6f);
  CHECK(fabsf(__exp10f(one) - 10) < 1e-5f && fabsf(__log10f(100 * one) - 2) < 1e-6f);
  CHECK(fabsf(__sinf(one) - 0.84147098f) < 1e-6f && fabsf(__cosf(one) - 0.5403023f) < 1e-6f);
  CHECK(fabsf(__tanf(one) - 1.5574077f) < 1e-5f && fabsf(__powf(3 * one, 2) - 9) < 1e-5f);
}

// For one block of 64 threads.
__global__ void warps() {
  const int lane = threadIdx.x % warpSize;
  CHECK(__shfl_sync(~0u, lane, 3, 8) == lane / 8 * 8 + 3);
  CHECK(__shfl_up_sync(~0u, float(lane), 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  CHECK(__shfl_down_sync(~0u, lane + 0.1, 1) == min(lane + 1, 31) + 0.1);
  CHECK(__shfl_xor_sync(~0u, 0x100000001ll * lane, 5) == 0x100000001ll * (lane ^ 5));
  CHECK(__ballot_sync(~0u, lane % 4 == 0) == 0x11111111);
  CHECK(__any_sync(~0u, lane == 9) && !__all_sync(~0u, lane != 9));
  CHECK(__match_any_sync(~0u, lane / 16) == 0xffffu << (lane & 16));
  CHECK(__reduce_add_sync(~0u, lane) == 496 && __reduce_min_sync(~0u, lane - 5) == -5);
  CHECK(__syncthreads_count(lane < 3) == 6);
  CHECK(__syncthreads_or(threadIdx.x == 40) && !__syncthreads_and(threadIdx.x != 40));
  const dim3 shape = blockDim;
  CHECK(shape.x == 64 && shape.y == 1 && gridDim.x == 1);
}

struct Totals {
  int sum, least, swapped;
  unsigned ring, down, bits;
  unsigned long long most;
  float real, last;
  double wide;
};

// For one block of 64 threads.
__global__ void atomics(Totals* global) {
  __shared__ Totals shared;
  if (threadIdx.x == 0)
    memset(&shared, 0, sizeof shared);
  __syncthreads();
  Totals* places[] = {global, &shared};
  for (Totals* totals : places) {
    atomicSub(&totals->sum, threadIdx.x);
    atomicMin(&totals->least, 10 - int(threadIdx.x));
    atomicInc(&totals->ring, 9);
    atomicDec(&totals->down, 9);
    atomicOr_block(&totals->bits, 1u << threadIdx.x % 8);
    atomicMax_system(&totals->most, 1ull << threadIdx.x);
    atomicAdd(&totals->real, 0.5f);
    atomicAdd(&totals->wide, 0.25);
    atomicExch(&totals->last, 1.5f);
    CHECK(__syncthreads_count(atomicCAS(&totals->swapped, 0, 7) == 0) == 1);
    CHECK(totals->sum == -2016 && totals->least == -53 && totals->ring == 4 && totals->down == 6);
    CHECK(totals->bits == 255 && totals->most == 1ull << 63 && totals->swapped == 7);
    CHECK(totals->real == 32 && totals->wide == 16 && totals->last == 1.5f);
  }
}

// For one block of 64 threads.
__global__ void orderedAtomics(Totals* totals) {
  __nv_atomic_add(&totals->real, 0.5f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_min(&totals->least, 10 - threadIdx.x, __NV_ATOMIC_RELEASE);
  const int before = __nv_atomic_fetch_sub(&totals->sum, 2, __NV_ATOMIC_SEQ_CST);
  CHECK(__syncthreads_count(before == -126) == 1);
  int expected = 0;
  const bool won = __nv_atomic_compare_exchange_n(&totals->swapped, &expected, 7, false,
                                                  __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE);
  CHECK(__syncthreads_count(won) == 1 && expected == (won ? 0 : 7));
  __nv_atomic_store_n(&totals->most, 5, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  __syncthreads();
  CHECK(__syncthreads_count(__nv_atomic_exchange_n(&totals->most, 9, __NV_ATOMIC_ACQ_REL) == 5) ==
        1);
  float real = 0;
  __nv_atomic_load(&totals->real, &real, __NV_ATOMIC_ACQUIRE);
  CHECK(real == 32 && __nv_atomic_load_n(&totals->least, __NV_ATOMIC_RELAXED) == -53);
}

__global__ void allocate(int4** place) {
  *place = new int4(make_int4(1, 2, 3, 4));
}

__global__ void release(int4** place) {
  CHECK(__ldg(*place).w == 4);
  delete *place;
}

int main() {
  integers<<<1, 1>>>(1);
  reals<<<1, 1>>>(1);
  warps<<<1, 64>>>();
  atomics<<<1, 64>>>(managed<Totals>(1));
  orderedAtomics<<<1, 64>>>(managed<Totals>(1));
  int4** place = managed<int4*>(1);
  allocate<<<1, 1>>>(place);
  release<<<1, 1>>>(place);
  finish();
  bool failed[std::size(lineFailed)];
  if (cudaMemcpyFromSymbol(failed, lineFailed, sizeof failed) != cudaSuccess)
    return 1;
  for (size_t line = 0; line < std::size(failed); ++line)
    if (failed[line])
      std::printf("the check on line %zu failed\n", line);
  return std::count(failed, std::end(failed), true) == 0 ? 0 : 1;
}
