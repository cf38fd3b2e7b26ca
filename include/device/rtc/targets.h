// NV_IF_TARGET and its kin, which NVRTC has built in. NVIDIA's cuda_fp16.h relies on that.
// A condition is 0 or 1. Those that name an architecture come from the command line.
#pragma once

#define NV_ANY_TARGET 1
#define NV_NO_TARGET 0
#define NV_IS_DEVICE 1
#define NV_IS_HOST 0

#define CUDAWAY_JOIN(first, ...) CUDAWAY_JOIN_AS_IS(first, __VA_ARGS__)
#define CUDAWAY_JOIN_AS_IS(first, ...) first##__VA_ARGS__

// Statements may come in brackets. Either way, they follow one CUDAWAY_OPEN, which is then dropped.
#define CUDAWAY_OPEN(...) CUDAWAY_OPEN __VA_ARGS__
#define CUDAWAY_DROP_CUDAWAY_OPEN
#define CUDAWAY_BLOCK(statements) {CUDAWAY_JOIN(CUDAWAY_DROP_, CUDAWAY_OPEN statements)}

#define CUDAWAY_BRANCH_0(ifTrue, ifFalse, ...) CUDAWAY_BLOCK(ifFalse)
#define CUDAWAY_BRANCH_1(ifTrue, ifFalse, ...) CUDAWAY_BLOCK(ifTrue)
#define NV_IF_TARGET(condition, ...) CUDAWAY_JOIN(CUDAWAY_BRANCH_, condition)(__VA_ARGS__, , )
#define NV_IF_ELSE_TARGET NV_IF_TARGET

// A macro cannot call itself, so each pair of a condition and its statements has its own.
#define NV_DISPATCH_TARGET(condition, statements, ...)                                             \
  NV_IF_TARGET(condition, statements, (__VA_OPT__(CUDAWAY_PAIR_2(__VA_ARGS__))))
#define CUDAWAY_PAIR_2(condition, statements, ...)                                                 \
  NV_IF_TARGET(condition, statements, (__VA_OPT__(CUDAWAY_PAIR_3(__VA_ARGS__))))
#define CUDAWAY_PAIR_3(condition, statements, ...)                                                 \
  NV_IF_TARGET(condition, statements, (__VA_OPT__(CUDAWAY_PAIR_4(__VA_ARGS__))))
#define CUDAWAY_PAIR_4(condition, statements, ...)                                                 \
  NV_IF_TARGET(condition, statements, (__VA_OPT__(CUDAWAY_PAIR_5(__VA_ARGS__))))
#define CUDAWAY_PAIR_5(condition, statements, ...)                                                 \
  NV_IF_TARGET(condition, statements, (__VA_OPT__(NV_IF_TARGET(__VA_ARGS__))))
