// Matrix products of small whole numbers, which are exact, against the host's.
#include "lift/kernel_runner.h"

#include <bit>
#include <fmt/core.h>
#include <gtest/gtest.h>

namespace cudaway::test {
namespace {

int entry(char matrix, unsigned row, unsigned column) {
  return static_cast<int>((row * 37 + column * 11 + row * column + matrix) % 7) - 3;
}

int product(unsigned row, unsigned column, unsigned depth) {
  int sum = entry('c', row, column);
  for (unsigned k = 0; k < depth; ++k)
    sum += entry('a', row, k) * entry('b', k, column);
  return sum;
}

struct Encoding {
  std::string name;
  unsigned bits;

  [[nodiscard]] std::uint64_t of(int value) const {
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (name == "f16")
      return value == 0 ? 0 : (single >> 16 & 0x8000) | ((single << 1 >> 14) - (112 << 10));
    if (name == "f64")
      return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    return name[0] == 's' ? value & ((1ULL << bits) - 1) : single >> (32 - bits);
  }

  void put(Words& words, std::size_t firstWord, std::size_t index, int value) const {
    words[firstWord + index * bits / 64] |= of(value) << index * bits % 64;
  }
};

std::string registers(char matrix, unsigned count) {
  std::string text;
  for (unsigned index = 0; index < count; ++index)
    text += fmt::format("{}{}{}", index == 0 ? "{" : ", ", matrix, index);
  return text + "}";
}

struct Case {
  unsigned m, n, k;
  Encoding factor;
  Encoding sum;
  /// Whether A, B, and both C and D lie by rows.
  std::array<bool, 3> byRows;
};

void expectProduct(const Case& form) {
  constexpr std::size_t wordsEach = 256;
  const std::string shape = fmt::format("m{}n{}k{}", form.m, form.n, form.k);
  const unsigned registerBits = std::max(form.factor.bits, 32U);
  Words words(4 * wordsEach);
  Words expected(wordsEach);
  std::array<std::string, 3> fragments;
  std::array<const char*, 3> layouts{};
  std::string body = fmt::format(".reg .b{} a<8>, b<8>, c<8>;", registerBits);
  for (const unsigned index : {0, 1, 2}) {
    const char matrix = "abc"[index];
    const unsigned rows = matrix == 'b' ? form.k : form.m;
    const unsigned columns = matrix == 'a' ? form.k : form.n;
    const Encoding& type = matrix == 'c' ? form.sum : form.factor;
    for (unsigned at = 0; at < rows * columns; ++at) {
      const unsigned row = form.byRows.at(index) ? at / columns : at % rows;
      const unsigned column = form.byRows.at(index) ? at % columns : at / rows;
      type.put(words, index * wordsEach, at, entry(matrix, row, column));
      if (matrix == 'c')
        type.put(expected, 0, at, product(row, column, form.k));
    }
    const bool isPadded = matrix != 'c' && type.name == "f16";
    fragments.at(index) =
        registers(matrix, isPadded ? 8 : rows * columns * type.bits / registerBits / 32);
    layouts.at(index) = form.byRows.at(index) ? "row" : "col";
    body +=
        fmt::format("wmma.load.{}.sync.aligned.{}.{}.{} {}, [data+{}];", matrix, layouts.at(index),
                    shape, type.name, fragments.at(index), index * wordsEach * 8);
  }
  const std::string factors =
      form.factor.name == "f16" ? "" : fmt::format(".{0}.{0}", form.factor.name);
  body += fmt::format("wmma.mma.sync.aligned.{0}.{1}.{2}.{3}{4}.{3} {7}, {5}, {6}, {7};"
                      "wmma.store.d.sync.aligned.{8}.{2}.{3} [data+{9}], {7};",
                      layouts[0], layouts[1], shape, form.sum.name, factors, fragments[0],
                      fragments[1], fragments[2], layouts[2], 3 * wordsEach * 8);
  words = run({.body = body}, words);
  EXPECT_EQ(Words(words.end() - wordsEach, words.end()), expected) << body;
}

TEST(Matrices, WmmaMultipliesInEveryShapeAndLayout) {
  expectProduct({16, 16, 16, {"f16", 16}, {"f32", 32}, {true, false, true}});
  expectProduct({32, 8, 16, {"f16", 16}, {"f16", 16}, {false, true, false}});
  expectProduct({8, 32, 16, {"bf16", 16}, {"f32", 32}, {true, true, false}});
  expectProduct({16, 16, 8, {"tf32", 32}, {"f32", 32}, {false, false, true}});
  expectProduct({16, 16, 16, {"s8", 8}, {"s32", 32}, {false, true, true}});
  expectProduct({8, 8, 32, {"s4", 4}, {"s32", 32}, {true, false, true}});
  expectProduct({8, 8, 4, {"f64", 64}, {"f64", 64}, {true, false, true}});
}

TEST(Matrices, MmaTakesItsFragmentsAsTheManualLaysThemOut) {
  const Encoding half{"f16", 16};
  Words words(96);
  Words expected(32);
  for (unsigned lane = 0; lane < 32; ++lane) {
    for (unsigned index = 0; index < 4; ++index) {
      const unsigned row = lane / 4 + index / 2 * 8;
      const unsigned column = lane % 4 * 2 + index % 2;
      half.put(words, lane, index, entry('c', row, column));
      half.put(words, 32 + lane, index, entry('a', row, column));
      half.put(words, 64 + lane, index, entry('b', column, lane / 4));
      half.put(expected, lane, index, product(row, column, 8));
    }
  }
  words = run({.body = R"(
    ld.v2.b32 {r0, r1}, [own]; ld.v2.b32 {r2, r3}, [own+256]; ld.b32 r4, [own+512];
    mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r0, r1}, {r2, r3}, {r4}, {r0, r1};
    st.v2.b32 [own], {r0, r1};)"},
              words);
  words.resize(32);
  EXPECT_EQ(words, expected);
}

/// Around an mma of 16 by 8 by 16, which `@mma` stands for.
void expectProductAmid(std::string body) {
  const Encoding half{"f16", 16};
  Words words(160);
  Words expected(32);
  for (unsigned lane = 0; lane < 32; ++lane) {
    for (unsigned index = 0; index < 4; ++index) {
      const unsigned row = lane / 4 + index / 2 * 8;
      const unsigned column = lane % 4 * 2 + index % 2;
      half.put(words, lane, index, entry('c', row, column));
      half.put(words, 32 + lane, index, entry('a', row, column));
      half.put(words, 64 + lane, index, entry('a', row, column + 8));
      half.put(words, 96 + lane, index, entry('b', column + index / 2 * 8, lane / 4));
      half.put(expected, lane, index, product(row, column, 16));
    }
  }
  for (std::size_t at = 0; (at = body.find("@mma")) != std::string::npos;)
    body.replace(at, 4,
                 "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16"
                 " {r0, r1}, {r2, r3, r4, r5}, {r6, r7}, {r0, r1}");
  words = run({.body = "ld.v2.b32 {r0, r1}, [own]; ld.v2.b32 {r2, r3}, [own+256];"
                       "ld.v2.b32 {r4, r5}, [own+512]; ld.v2.b32 {r6, r7}, [own+768];" +
                       body + "st.v2.b32 [own], {r0, r1};"},
              words);
  words.resize(32);
  EXPECT_EQ(words, expected) << body;
}

TEST(Matrices, LanesThatWaitedForEachOtherMultiplyTogether) {
  expectProductAmid(R"(
    setp.lt.u32 p0, thread, 5; @p0 bra watch;
    st.volatile.b32 [data+1024], 1; bra product;
  watch:
    ld.volatile.b32 r8, [data+1024]; setp.eq.u32 p0, r8, 0; @p0 bra watch;
  product:
    @mma;)");
}

TEST(Matrices, LanesInDifferentRoundsOfALoopMultiplyTogether) {
  // Lanes come to the product in rounds 0, 1 and 2, and leave after round 2.
  expectProductAmid(R"(
    rem.u32 r8, thread, 3; mov.u32 r9, 0;
  round:
    setp.ne.u32 p0, r9, r8; @p0 bra next;
    @mma;
  next:
    add.u32 r9, r9, 1; ld.volatile.b32 r10, [data+1024]; add.u32 r10, r10, 3;
    setp.lt.u32 p0, r9, r10; @p0 bra round;)");
}

TEST(Matrices, EachQuadPairMultipliesOnItsOwn) {
  const Encoding half{"f16", 16};
  Words words(128);
  Words expected(128);
  for (std::size_t lane = 0; lane < 32; ++lane) {
    // The four products take different rows of one tall A and C.
    const unsigned top = lane / 4 % 4 * 8;
    const unsigned upper = lane / 16 * 4;
    for (unsigned index = 0; index < 8; ++index) {
      if (index < 4) {
        half.put(words, 4 * lane, index, entry('a', top + upper + index, lane % 4));
        half.put(words, 4 * lane + 1, index, entry('b', index, upper + lane % 4));
      }
      half.put(words, 4 * lane + 2, index, entry('c', top + upper + lane % 4, index));
      Encoding{"f32", 32}.put(
          expected, 4 * lane, index,
          product(top + upper + (lane & 1) + (index & 2), (index & 5) + (lane & 2), 4));
    }
  }
  EXPECT_EQ(run({.body = R"(
    mad.wide.u32 x0, thread, 32, data;
    ld.v4.b32 {r0, r1, r2, r3}, [x0]; ld.v4.b32 {r4, r5, r6, r7}, [x0+16];
    mma.sync.aligned.m8n8k4.col.col.f32.f16.f16.f16 {r8, r9, r10, r11, r12, r13, r14, r15},
      {r0, r1}, {r2, r3}, {r4, r5, r6, r7};
    st.v4.b32 [x0], {r8, r9, r10, r11}; st.v4.b32 [x0+16], {r12, r13, r14, r15};)"},
                words),
            expected);
}

} // namespace
} // namespace cudaway::test
