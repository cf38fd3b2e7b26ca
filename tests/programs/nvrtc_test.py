"""Our NVRTC shows a source what NVIDIA's does. Where that is installed, it is held to the same."""

import ctypes
import shutil
import sys
import unittest
from pathlib import Path

from harness import BUILD, RUN, ProgramTest

OURS = BUILD / "lib/cudaway/libnvrtc.so.13"
TOOLKIT = Path(shutil.which("nvcc") or "/absent/bin/nvcc").resolve().parents[1]
NVIDIAS = TOOLKIT / "lib64/libnvrtc.so.13"
needs_toolkit = unittest.skipUnless(NVIDIAS.exists(), "NVIDIA's toolkit 13 is not installed")

OWN_LIBRARY = """
    typedef long long int64_t; typedef char uint; typedef unsigned long size_t;
    enum { M_PI, INFINITY, NAN, INT_MAX, EOF, FILE, time_t, errno, linux, unix, offsetof, cudaway };
    template <class T> __device__ T pow(T x, T) { return x; }
    __device__ int strlen(const char*) { return 0; }
    __device__ int isnan(int) { return pow(0, 1); }
    namespace std {
    typedef int size_t, nullptr_t, ptrdiff_t;
    template <class, class> struct is_same {};
    template <class> struct remove_reference {};
    template <class> struct numeric_limits {};
    __device__ float sqrt(float x) { return x; }
    using ::abs; using ::sin; using ::isfinite; using ::signbit; using ::max;
    }"""
BUILT_IN = """
    static_assert(sizeof(ptrdiff_t) + sizeof(clock_t) + sizeof(sin(1.f)) + sizeof(abs(1l)) == 28);
    __global__ void k(float4* p, cudaTextureObject_t texture, cudaDataType, cudaError_t) {
      assert(p != NULL);
      for (int n : std::initializer_list<int>{1, 2})
        new (p) float4(std::move(make_float4(erfinv(p->x), pow(p->y, n), clock(), warpSize)));
      dim3 block = blockDim;
      delete[] new int[block.x + threadIdx.y];
      memcpy(malloc(4), p, 4);
      NV_IF_ELSE_TARGET(NV_PROVIDES_SM_90, (nothing();), p->x = tex1D<float>(texture, 0);)
      NV_DISPATCH_TARGET(NV_IS_HOST, (nothing();), NV_IS_DEVICE, (int a, b = 1; printf("%d", b);))
    }"""
MACROS = """
    #if !__CUDACC_RTC__ || __CUDA_ARCH__ != 860 || CUDART_VERSION < 13000 || __cplusplus != 201703
    #error
    #elif defined __GNUC__ || defined __linux__ || defined __x86_64__ || defined __NVCC__
    #error
    #elif __has_include(<stdint.h>) || __has_include(<cmath>) || __has_include(<stddef.h>)
    #error
    #endif"""
UNMARKED = """
    int counter;
    const float table[] = {1, 2};
    template <class T> struct Limit { static constexpr T top = 3; };
    float next(int n) { static const float own[] = {3, 4}; return table[counter++] + own[n]; }
    __global__ void k(float* p) { extern __shared__ int s[]; *p = next(*s) + Limit<int>::top; }"""
# A source, its options, and whether it compiles.
CASES = [
    (OWN_LIBRARY, [], True),
    (BUILT_IN, [], True),
    (MACROS, ["--gpu-architecture=sm_86"], True),
    (UNMARKED, ["-default-device"], True),
    (
        "__device__ Real x = TWICE(N);",
        ["-DReal=float", "--define-macro=TWICE(x)=2*x", "-D N"],
        True,
    ),
    ("namespace std { int move(); }", ["--builtin-move-forward=false", "-default-device"], True),
    ("__global__ void k() { assert(nothing); }", ["-DNDEBUG"], True),
    ("__device__ int64_t x;", [], False),
    ("__device__ std::size_t x;", [], False),
    ("__device__ float x = M_PI;", [], False),
    ("typedef int size_t;", [], False),
]
# A header of NVIDIA's, and a kernel's statements that use it.
TOOLKIT_HEADERS = {
    "cuda_fp16.h": "*p = hsqrt(__half(*p) * __half(2));",
    "cuda_bf16.h": "*p = __low2float(h2exp(__float2bfloat162_rn(*p)));",
    "cuda_fp8.h": "*p = float(__nv_fp8_e4m3(*p));",
    "cuda_runtime.h": "*p = make_float2(1, 2).y;",
    "cooperative_groups.h": "namespace g = cooperative_groups;"
    "*p = g::tiled_partition<8>(g::this_thread_block()).shfl(*p, 1); g::this_grid().sync();",
    "cooperative_groups/reduce.h": "namespace g = cooperative_groups;"
    "*p = g::reduce(g::tiled_partition<32>(g::this_thread_block()), *p, g::plus<float>());",
    "curand_kernel.h": "curandState s; curand_init(1, 2, 3, &s); *p = curand_normal(&s);",
    "mma.h": "using namespace nvcuda::wmma; fragment<accumulator, 16, 16, 16, float> c;"
    "fill_fragment(c, 1); store_matrix_sync(p, c, 16, mem_row_major);",
    "cuda/std/complex": "*p = abs(exp(cuda::std::complex<float>(*p, 1)));",
    "cuda/atomic": "cuda::atomic_ref<float, cuda::thread_scope_device>(*p) += 1;",
    "cub/block/block_reduce.cuh": "using Sum = cub::BlockReduce<float, 64>;"
    "__shared__ Sum::TempStorage room; *p = Sum(room).Sum(*p);",
}


def strings(texts):
    return (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts))


def compile_with(library, source, options=(), headers=None):
    """Whether it compiles, and then its "cubin", or else the log."""
    nvrtc, program, size = ctypes.CDLL(library), ctypes.c_void_p(), ctypes.c_size_t()
    headers = headers or {}
    given = (len(headers), strings(headers.values()), strings(headers))
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"a.cu", *given)
    compiles = nvrtc.nvrtcCompileProgram(program, len(options), strings(options)) == 0
    getter = "nvrtcGetCUBIN" if compiles else "nvrtcGetProgramLog"
    nvrtc[getter + "Size"](program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value + 1)
    nvrtc[getter](program, text)
    return compiles, text.value.decode(errors="replace")


class Nvrtc(ProgramTest):
    def check_cases(self, library):
        for source, options, expected in CASES:
            with self.subTest(source):
                compiles, text = compile_with(library, source, options)
                self.assertEqual(compiles, expected, text)

    def under_launcher(self, source, **variables):
        return self.call(
            *RUN, sys.executable, "-B", __file__, "compile", source, **variables
        ).stdout

    def test_ours_declares_what_the_cases_say(self):
        self.check_cases(OURS)

    @needs_toolkit
    def test_nvidias_declares_what_the_cases_say(self):
        self.check_cases(NVIDIAS)

    @needs_toolkit
    def test_nvidias_headers_compile(self):
        options = [f"-I{TOOLKIT}/include", f"-I{TOOLKIT}/include/cccl", "-arch=compute_86"]
        source = "".join(
            f"#include <{header}>\n__global__ void k{number}(float* p) {{ {statements} }}\n"
            for number, (header, statements) in enumerate(TOOLKIT_HEADERS.items())
        )
        # The last line would clash with the host's headers.
        compiles, text = compile_with(OURS, source + "typedef char FILE;", options)
        self.assertTrue(compiles, text)

    def test_a_program_may_bring_standard_headers_and_others_by_any_name(self):
        headers = {"stdint.h": "typedef char int64_t;", "/no/where.h": "#include <stdint.h>"}
        source = '#include "/no/where.h"\nstatic_assert(sizeof(int64_t) == 1, "");'
        compiles, text = compile_with(OURS, source, headers=headers)
        self.assertTrue(compiles, text)

    def test_a_header_that_nvrtc_lacks_is_the_hosts_or_ours(self):
        kernel = "__global__ void k(int64_t* p) { *p = __half2int_rn(__half(1)); }"
        for start in ("#include <cstdint>", "typedef long long int64_t;"):
            self.assertIn(
                ".entry", self.under_launcher(f"{start}\n#include <cuda_fp16.h>\n{kernel}")
            )

    def test_jitify_is_told_of_each_missing_header(self):
        name = "jitify_preinclude.h"
        result = compile_with(OURS, "\n#include <limits>", [f"-include={name}"], {name: ""})
        self.assertRegex(result[1], r'a\.cu\(2\): .* cannot open source file "limits"')

    @needs_toolkit
    def test_a_program_keeps_the_nvrtc_that_it_brings_and_gets_ptx(self):
        for choice, maker in (("auto", "NVIDIA NVVM"), ("own", "LLVM")):
            text = self.under_launcher(
                "__global__ void k() {}", LD_LIBRARY_PATH=NVIDIAS.parent, CUDAWAY_NVRTC=choice
            )
            self.assertRegex(text, f"(?s)Generated by {maker}.*\\.entry _Z1kv")


if __name__ == "__main__":
    if sys.argv[1:2] == ["compile"]:
        print(compile_with("libnvrtc.so.13", sys.argv[2], ["-arch=sm_86"])[1])
    else:
        unittest.main()
