// BLAS levels 1 and 2.
#include "libraries/blas.h"

namespace cudaway::tests {
namespace {

double sizeOf(Number number) {
  return std::abs(number.real()) + std::abs(number.imag());
}

int anyLength() {
  return oneOf({1, 31, 257, 4999});
}

TEST_F(Blas, VectorsAreCopiedScaledAddedAndSwapped) {
  repeat(4, [&] {
    const int n = anyLength();
    Stored x = randomVector(type, n), y = randomVector(type, n),
           z = randomVector(type, n, oneOf({1, 3}));
    const Array alpha = scalar(), real = scalar(realOf(type));
    ASSERT_OK(TYPED(axpy, n, alpha, x, x.leading, y, y.leading));
    y.expect(alpha.values[0] * x.dense() + y.dense());
    EXPECT_TRUE(y.matches());
    ASSERT_OK(TYPED(copy_64, n, y, y.leading, z, z.leading));
    ASSERT_OK(TYPED(scal, n, alpha, z, z.leading));
    ASSERT_OK(EITHER(Sscal, Dscal, Csscal, Zdscal, n, real, z, z.leading));
    ASSERT_OK(TYPED(swap, n, x, x.leading, z, z.leading));
    z.expect(x.dense());
    x.expect(real.values[0] * alpha.values[0] * y.dense());
    EXPECT_TRUE(x.matches());
    EXPECT_TRUE(z.matches(0));
  });
}

TEST_F(Blas, DotProductsConjugateOnlyWhenAsked) {
  repeat(4, [&] {
    const int n = anyLength();
    const Stored x = randomVector(type, n), y = randomVector(type, n);
    Array result = scalar();
    ASSERT_OK(TWO_NAMES(dot, dotu, n, x, x.leading, y, y.leading, result));
    result.values = (x.dense().operated(1) * y.dense()).values;
    EXPECT_TRUE(result.matches(16 + n / 4.0));
    ASSERT_OK(TWO_NAMES(dot, dotc, n, x, x.leading, y, y.leading, result));
    result.values = (x.dense().operated(2) * y.dense()).values;
    EXPECT_TRUE(result.matches(16 + n / 4.0));
  });
}

TEST_F(Blas, ALongDotProductKeepsItsDigits) {
  constexpr int n = 1 << 18;
  const Array x(CUDA_R_32F, std::vector<Number>(n, 0.3F));
  float sum = 0;
  ASSERT_OK(cublasSdot(handle, n, x, 1, x, 1, &sum));
  EXPECT_NEAR(sum / (n * double{0.3F} * 0.3F), 1, 1e-5);
}

TEST_F(Blas, VectorsAreMeasured) {
  repeat(3, [&] {
    const int n = anyLength();
    const Stored x = randomVector(type, n, oneOf({1, 2}));
    std::vector<double> sizes;
    double sum = 0, squares = 0;
    for (const Number& value : x.dense().values) {
      sum += sizes.emplace_back(sizeOf(value));
      squares += norm(value);
    }
    Array result = scalar(realOf(type)), position = scalar(CUDA_R_32I), wide = scalar(CUDA_R_64I);
    ASSERT_OK(EITHER(Sasum, Dasum, Scasum, Dzasum, n, x, x.leading, result));
    result.values = {sum};
    EXPECT_TRUE(result.matches(64));
    ASSERT_OK(EITHER(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, x, x.leading, result));
    result.values = {std::sqrt(squares)};
    EXPECT_TRUE(result.matches(64));
    ASSERT_OK(EITHER(Isamax, Idamax, Icamax, Izamax, n, x, x.leading, position));
    EXPECT_EQ(position.download()[0].real(), std::ranges::max_element(sizes) - sizes.begin() + 1);
    ASSERT_OK(EITHER(Isamin_64, Idamin_64, Icamin_64, Izamin_64, n, x, x.leading, wide));
    EXPECT_EQ(wide.download()[0].real(), std::ranges::min_element(sizes) - sizes.begin() + 1);
  });
}

TEST_F(Blas, ANormNeitherOverflowsNorVanishes) {
  for (const double scale : {1e-300, 1e-160, 1e300}) {
    double norm = 0;
    ASSERT_OK(cublasDnrm2(handle, 2, Array(CUDA_R_64F, {Number(3 * scale), 4 * scale}), 1, &norm));
    EXPECT_NEAR(norm / scale, 5, 1e-14);
  }
}

TEST_F(Blas, TheFirstOfEqualExtremesWinsAndAnEmptyVectorGivesZero) {
  const Array x(CUDA_R_32F, std::vector<Number>(9000, -2));
  int position = -1;
  float sum = -1;
  ASSERT_OK(cublasIsamax(handle, 9000, x, 1, &position));
  EXPECT_EQ(position, 1);
  ASSERT_OK(cublasIsamax(handle, 0, x, 1, &position));
  EXPECT_EQ(position, 0);
  ASSERT_OK(cublasSdot(handle, 0, x, 1, x, 1, &sum));
  EXPECT_EQ(sum, 0);
}

TEST_F(Blas, AFoundRotationZeroesTheSecondNumber) {
  repeat(4, [&] {
    const Array a = scalar(), b = scalar(), cosine = scalar(realOf(type)), sine = scalar();
    Stored x = randomVector(type, 67, 1), y = randomVector(type, 67, 2);
    x.values[0] = a.values[0];
    y.values[0] = b.values[0];
    x.upload();
    y.upload();
    ASSERT_OK(TYPED(rotg, a, b, cosine, sine));
    ASSERT_OK(TYPED(rot, 67, x, 1, y, 2, cosine, sine));
    const Number c = cosine.download()[0], s = sine.download()[0];
    const Dense xs = x.dense(), ys = y.dense();
    x.expect(c * xs + s * ys);
    y.expect(c * ys + -conj(s) * xs);
    x.values[0] = a.download()[0];
    y.values[0] = 0;
    EXPECT_NEAR(norm(c) + norm(s), 1, 1e-6);
    EXPECT_TRUE(x.matches());
    EXPECT_TRUE(y.matches());
  });
}

TEST_F(Blas, AModifiedRotationZeroesTheSecondNumberAndKeepsTheWeightedNorm) {
  for (const Array::Place where : {Array::Place::Host, Array::Place::Device})
    for (const auto [first, second] :
         {std::pair(2.0, 0.1), {0.1, 3.0}, {1e-9, 1e-10}, {1.0, 1e9}}) {
      usePointers(where);
      const Array inputs(CUDA_R_64F, {Number(first), second, 0.7, -0.4}, place);
      const Array parameters(CUDA_R_64F, 5, place), pair(CUDA_R_64F, {Number(0.7), -0.4});
      ASSERT_OK(
          cublasDrotmg(handle, inputs.at(0), inputs.at(1), inputs.at(2), inputs.at(3), parameters));
      ASSERT_OK(cublasDrotm(handle, 1, pair.at(0), 1, pair.at(1), 1, parameters));
      const std::vector<Number> found = inputs.download(), rotated = pair.download();
      EXPECT_NEAR(std::abs(rotated[0] / found[2]), 1, 1e-12);
      EXPECT_NEAR(std::abs(rotated[1]), 0, 1e-12);
      EXPECT_NEAR(found[0].real() * norm(found[2]) / (first * 0.49 + second * 0.16), 1, 1e-12);
    }
}

TEST_F(Blas, NarrowVectorsAreComputedInFloat) {
  for (const cudaDataType narrow : {CUDA_R_16F, CUDA_R_16BF}) {
    const Stored x = randomVector(narrow, 301, 2);
    Stored y = randomVector(narrow, 301, 1);
    const Array alpha = scalar(CUDA_R_32F);
    Array result = scalar(narrow);
    ASSERT_OK(cublasDotEx(handle, 301, x, narrow, 2, y, narrow, 1, result, narrow, CUDA_R_32F));
    result.values = (x.dense().operated(1) * y.dense()).values;
    EXPECT_TRUE(result.matches());
    ASSERT_OK(cublasNrm2Ex(handle, 301, x, narrow, 2, result, narrow, CUDA_R_32F));
    result.values = {sqrt((x.dense().operated(1) * x.dense())(0, 0))};
    EXPECT_TRUE(result.matches());
    ASSERT_OK(cublasAxpyEx(handle, 301, alpha, CUDA_R_32F, x, narrow, 2, y, narrow, 1, CUDA_R_32F));
    ASSERT_OK(cublasScalEx(handle, 301, alpha, CUDA_R_32F, y, narrow, 1, CUDA_R_32F));
    y.expect(alpha.values[0] * (alpha.values[0] * x.dense() + y.dense()));
    EXPECT_TRUE(y.matches());
  }
}

TEST_F(Blas, FullAndBandedMatricesMultiplyVectors) {
  repeat(8, [&] {
    const int m = oneOf({1, 37, 64, 300}), n = oneOf({1, 45, 288}), below = randomBetween(0, 40),
              above = randomBetween(0, 3);
    const cublasOperation_t operation = anyOperation();
    const Stored full = randomMatrix(type, m, n, 1, oneOf({0, 1})),
                 banded = band(m, n, below, above);
    const Stored x = randomVector(type, operation == CUBLAS_OP_N ? n : m);
    Stored y = randomVector(type, operation == CUBLAS_OP_N ? m : n);
    const Array alpha = scalar(), beta = scalar();
    ASSERT_OK(
        TYPED(gemv, operation, m, n, alpha, full, full.leading, x, x.leading, beta, y, y.leading));
    ASSERT_OK(TYPED(gbmv, operation, m, n, below, above, alpha, banded, banded.leading, x,
                    x.leading, beta, y, y.leading));
    for (const Stored* a : {&full, &banded})
      y.expect(alpha.values[0] * a->dense().operated(operation) * x.dense() +
               beta.values[0] * y.dense());
    EXPECT_TRUE(y.matches(128));
  });
}

TEST_F(Blas, MirroredMatricesMultiplyVectors) {
  repeat(4, [&] {
    const int n = oneOf({1, 33, 150}), bands = randomBetween(0, 9);
    const cublasFillMode_t fill = anyFill();
    const Stored full = half(fill, n), banded = half(fill, n, Storage::Banded, bands),
                 packed = half(fill, n, Storage::Packed);
    const Stored x = randomVector(type, n);
    Stored y = randomVector(type, n);
    const Array alpha = scalar(), beta = scalar();
    ASSERT_OK(TYPED(symv, fill, n, alpha, full, full.leading, x, x.leading, beta, y, y.leading));
    ASSERT_OK(TWO_NAMES(symv, hemv, fill, n, alpha, full, full.leading, x, x.leading, beta, y,
                        y.leading));
    ASSERT_OK(TWO_NAMES(sbmv, hbmv, fill, n, bands, alpha, banded, banded.leading, x, x.leading,
                        beta, y, y.leading));
    ASSERT_OK(TWO_NAMES(spmv, hpmv, fill, n, alpha, packed, x, x.leading, beta, y, y.leading));
    for (const Dense& a : {mirrored(full, false), mirrored(full, true), mirrored(banded, true),
                           mirrored(packed, true)})
      y.expect(alpha.values[0] * a * x.dense() + beta.values[0] * y.dense());
    EXPECT_TRUE(y.matches(128));
  });
}

TEST_F(Blas, TrianglesMultiplyAndDivideVectors) {
  repeat(9, [&] {
    const int n = oneOf({1, 32, 33, 101}), bands = randomBetween(0, 40);
    const auto fill = anyFill();
    const auto operation = anyOperation();
    const auto diagonal = anyDiagonal();
    const Storage storage = oneOf({Storage::Full, Storage::Banded, Storage::Packed});
    Stored a = half(fill, n, storage, bands), x = randomVector(type, n);
    condition(a);
    const Dense original = x.dense();
    ASSERT_OK(storage == Storage::Full
                  ? TYPED(trmv, fill, operation, diagonal, n, a, a.leading, x, x.leading)
              : storage == Storage::Banded
                  ? TYPED(tbmv, fill, operation, diagonal, n, bands, a, a.leading, x, x.leading)
                  : TYPED(tpmv, fill, operation, diagonal, n, a, x, x.leading));
    x.expect(triangle(a, diagonal).operated(operation) * original);
    EXPECT_TRUE(x.matches());
    ASSERT_OK(storage == Storage::Full
                  ? TYPED(trsv, fill, operation, diagonal, n, a, a.leading, x, x.leading)
              : storage == Storage::Banded
                  ? TYPED(tbsv, fill, operation, diagonal, n, bands, a, a.leading, x, x.leading)
                  : TYPED(tpsv, fill, operation, diagonal, n, a, x, x.leading));
    x.expect(original);
    EXPECT_TRUE(x.matches(32));
  });
}

TEST_F(Blas, OuterProductsUpdateAFullMatrix) {
  repeat(4, [&] {
    const int m = oneOf({1, 70}), n = oneOf({1, 3, 41});
    const Stored x = randomVector(type, m), y = randomVector(type, n);
    Stored a = randomMatrix(type, m, n);
    const Array alpha = scalar();
    ASSERT_OK(TWO_NAMES(ger, geru, m, n, alpha, x, x.leading, y, y.leading, a, a.leading));
    ASSERT_OK(TWO_NAMES(ger, gerc, m, n, alpha, x, x.leading, y, y.leading, a, a.leading));
    a.expect(a.dense() +
             alpha.values[0] * x.dense() * (y.dense().operated(1) + y.dense().operated(2)));
    EXPECT_TRUE(a.matches());
  });
}

TEST_F(Blas, OuterProductsUpdateOnlyTheStoredHalf) {
  repeat(4, [&] {
    const int n = oneOf({1, 5, 43});
    const cublasFillMode_t fill = anyFill();
    const Stored x = randomVector(type, n), y = randomVector(type, n);
    Stored symmetric = half(fill, n), hermitian = half(fill, n),
           packed = half(fill, n, Storage::Packed);
    const Array alpha = scalar(), real = scalar(realOf(type));
    ASSERT_OK(TYPED(syr, fill, n, alpha, x, x.leading, symmetric, symmetric.leading));
    ASSERT_OK(
        TYPED(syr2, fill, n, alpha, x, x.leading, y, y.leading, symmetric, symmetric.leading));
    ASSERT_OK(TWO_NAMES(syr, her, fill, n, real, x, x.leading, hermitian, hermitian.leading));
    ASSERT_OK(TWO_NAMES(syr2, her2, fill, n, alpha, x, x.leading, y, y.leading, hermitian,
                        hermitian.leading));
    ASSERT_OK(TWO_NAMES(spr, hpr, fill, n, real, x, x.leading, packed));
    ASSERT_OK(TWO_NAMES(spr2, hpr2, fill, n, alpha, x, x.leading, y, y.leading, packed));
    for (Stored* a : {&symmetric, &hermitian, &packed}) {
      const int mirror = a == &symmetric ? 1 : 2;
      const Dense cross = alpha.values[0] * x.dense() * y.dense().operated(mirror);
      a->expect(mirrored(*a, mirror == 2) + cross + cross.operated(mirror) +
                (mirror == 1 ? alpha : real).values[0] * x.dense() * x.dense().operated(mirror));
      EXPECT_TRUE(a->matches());
    }
  });
}

TEST_F(Blas, BatchesOfMatricesMultiplyVectors) {
  repeat(2, [&] {
    constexpr int m = 19, n = 24, batches = 3;
    const Stored a = randomMatrix(type, m, n, batches), x = randomVector(type, m, 2, batches);
    Stored y = randomVector(type, n, 1, batches);
    const Array alpha = scalar(), beta = scalar();
    ASSERT_OK(TYPED(gemvStridedBatched, CUBLAS_OP_C, m, n, alpha, a, a.leading, a.stride, x, 2,
                    x.stride, beta, y, 1, y.stride, batches));
    ASSERT_OK(TYPED(gemvBatched, CUBLAS_OP_C, m, n, alpha, pointersInto(a, a.stride, batches),
                    a.leading, pointersInto(x, x.stride, batches), 2, beta,
                    pointersInto(y, y.stride, batches), 1, batches));
    for (int call = 0; call < 2 * batches; ++call) {
      const int batch = call % batches;
      y.expect(alpha.values[0] * a.dense(batch * a.stride).operated(2) * x.dense(batch * x.stride) +
                   beta.values[0] * y.dense(batch * y.stride),
               batch * y.stride);
    }
    EXPECT_TRUE(y.matches(32));
  });
}

} // namespace
} // namespace cudaway::tests
