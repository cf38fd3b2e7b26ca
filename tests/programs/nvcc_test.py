"""Programs that NVIDIA's compiler built, under `cudaway run`."""

import sys
import unittest

from harness import PROGRAMS, PYTHON, RUN, SOURCES, SUM, ProgramTest

STATIC = PROGRAMS / "nvcc_static"
LIBRARY = PROGRAMS / "libnvcc_sum.so"
OPEN_THRICE = """
import _ctypes, ctypes, sys
for _ in range(3):
    library = ctypes.CDLL(sys.argv[1])
    print(library.sumOnDevice(100))
    _ctypes.dlclose(library._handle)
"""
LOAD_MODULE = """
import ctypes, sys
cuda, handle = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
cuda.cuInit(0)
cuda.cuDevicePrimaryCtxRetain(ctypes.byref(handle), 0)
cuda.cuCtxSetCurrent(handle)
print(cuda.cuModuleLoad(ctypes.byref(handle), sys.argv[1].encode()))
"""


class Nvcc(ProgramTest):
    def test_a_static_runtime_in_the_program(self):
        self.assert_prints(SUM, *RUN, STATIC)
        self.assert_prints(SUM, *RUN, PROGRAMS / "nvcc_fixed_address")

    def test_a_shared_runtime_whose_rpath_names_nvidias(self):
        self.assert_prints(SUM, *RUN, PROGRAMS / "nvcc_shared")

    def test_a_static_runtime_in_a_linked_library(self):
        self.call("clang-22", SOURCES / "print_sum.c", LIBRARY, "-o", "app")
        self.assert_prints(SUM, *RUN, "./app")

    def test_a_static_runtime_in_a_library_that_python_opens_closes_and_opens_again(self):
        self.assert_prints(SUM * 3, *RUN, *PYTHON, OPEN_THRICE, LIBRARY)

    def test_a_cubin_that_a_program_has_nvcc_build_holds_ptx(self):
        self.write("source/kernel.cu", 'extern "C" __global__ void mark(int* p) { *p = 1; }')
        for words, file in ([], "kernel.cubin"), (["-o", "named"], "named"):
            self.call(*RUN, "nvcc", "--cubin", "-arch", "sm_86", "source/kernel.cu", *words)
            self.assert_prints("0\n", *RUN, *PYTHON, LOAD_MODULE, file)

    def test_a_cubin_with_line_numbers_loads_by_its_ptx(self):
        source = self.write("a.cu", 'extern "C" __global__ void mark(int* p) { *p = 1; }')
        for flags, status in ([], "209\n"), (["-lineinfo"], "0\n"):
            self.call("nvcc", "-cubin", "-arch=sm_86", *flags, source)
            self.assertEqual(self.call(*RUN, *PYTHON, LOAD_MODULE, "a.cubin").stdout, status)
        whole = (self.folder / "a.cubin").read_bytes()
        (self.folder / "a.cubin").write_bytes(whole[: len(whole) // 2])
        self.assert_refuses(0, "cut short", *RUN, *PYTHON, LOAD_MODULE, "a.cubin")

    def test_child_processes_are_reached(self):
        self.assert_prints(SUM * 2, *RUN, "sh", "-c", '"$0" && cd / && sh -c \'"$0"\' "$0"', STATIC)

    def test_only_the_stripping_of_symbols_is_refused(self):
        self.call("strip", "-g", STATIC, "-o", "my app")
        self.assert_prints(SUM, *RUN, "./my app")
        for flag in ("-s", "-x"):
            self.call("strip", flag, STATIC, "-o", "app")
            self.assert_refuses(126, "-cudart shared", *RUN, "./app")

    def test_a_stripped_library_is_reported_and_its_calls_fail(self):
        self.call("strip", LIBRARY, "-o", "stripped.so")
        result = self.call(*RUN, *PYTHON, OPEN_THRICE, "./stripped.so")
        self.assertRegex(result.stderr, "stripped.so.*-cudart shared")
        self.assertRegex(result.stdout, r"\A(-\d+\n){3}\Z")

    def test_a_program_without_ptx_gets_error_209_and_the_flag_that_adds_it(self):
        result = self.call(*RUN, PROGRAMS / "nvcc_no_ptx")
        self.assertEqual(result.stdout, "-209\n")
        self.assertRegex(result.stderr, "-gencode|-arch")

    def test_a_debug_build_of_what_differs_between_versions(self):
        self.assert_prints("all is well\n", *RUN, PROGRAMS / "nvcc_versions")

    def test_a_profile_names_each_kernel_and_counts_its_launches(self):
        result = self.call(*RUN, PROGRAMS / "nvcc_versions", CUDAWAY_LOG="profile")
        self.assertRegex(result.stderr, r"cudaway: +[\d.]+ +3 +[\d.]+  increment\(int\*\)")

    def test_printf_and_assert_in_a_kernel(self):
        self.check_messages(*RUN, PROGRAMS / "nvcc_messages")


if __name__ == "__main__":
    if not STATIC.exists():
        print("Skipped: nvcc was not found when the build was configured.")
        sys.exit(77)
    unittest.main()
