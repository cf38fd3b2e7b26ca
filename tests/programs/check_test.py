"""`cudaway check`, on programs, libraries, folders and wheels."""

import json
import random
import shutil
import subprocess
import unittest
import zipfile
from unittest import mock

from binaries import PTX_HEADER, amd_bundle, kernel, rocm_source
from harness import BUILD, CUDAWAY, PROGRAMS, SOURCES, ProgramTest

CHECK = (CUDAWAY, "check")
PROGRAM = PROGRAMS / "cc_sum"


class CheckTest(ProgramTest):
    def check(self, verdict, *words):
        """The files of the report."""
        status = 0 if verdict in ("runs", "no_gpu_code") else 1
        report = json.loads(self.call(*CHECK, "--json", *words, status=status).stdout)
        self.assertEqual((report["version"], report["verdict"]), (1, verdict))
        return report["files"]

    def assert_finds(self, file, *ids):
        self.assertEqual(tuple(finding["id"] for finding in file["findings"]), ids)


class Cuda(CheckTest):
    def test_a_program_with_ptx_and_a_shared_runtime_runs(self):
        (file,) = self.check("runs", PROGRAM)
        self.assertEqual((file["runtime"], file["kernels"]), ("shared", 1))
        self.assertEqual(file["ptx_architectures"], ["sm_75"])
        printed = self.call(*CHECK, PROGRAM, "--target", "gfx1012").stdout
        self.assertIn("Verdict: it runs on gfx1012.", printed)

    def test_a_program_without_gpu_code_has_nothing_to_fear(self):
        self.assertEqual(self.check("no_gpu_code", "/bin/true"), [])

    def test_every_missing_instruction_is_named_with_its_count_of_kernels(self):
        both = kernel("both", "frobnicate.u32 x; mov.u32 x, 1; twiddle.b32 x")
        text = PTX_HEADER + kernel("good") + kernel("bad", "frobnicate.u32 x") + both
        (file,) = self.check("runs_in_part", self.write("some.ptx", text))
        self.assertEqual((file["kernels"], file["failing_kernels"]), (3, 2))
        missing = {each["form"]: each["kernels"] for each in file["missing_instructions"]}
        self.assertEqual(missing, {"frobnicate.u32": 2, "twiddle.b32": 1})
        self.check("fails", self.write("all.ptx", PTX_HEADER + both))

    def test_a_missing_function_and_a_missing_library_are_named(self):
        source = "int cudaFree(), cudaGLGetDevices(); int f() { cudaFree(); cudaGLGetDevices(); }"
        runtime = BUILD / "lib/cudaway/libcudart.so.13"
        (file,) = self.check("runs_in_part", self.c_library("gl.so", source, runtime, "-w"))
        self.assertEqual(file["libraries"][0]["missing_functions"], ["cudaGLGetDevices"])

        absent = self.c_library("libnvinfer.so.10", "", "-Wl,-soname,libnvinfer.so.10")
        (file,) = self.check("fails", self.c_library("net.so", "", "-Wl,--no-as-needed", absent))
        self.assertIn("libnvinfer.so.10", file["findings"][0]["message"])

    def test_linked_libraries_are_followed_and_lost_ones_named(self):
        shutil.copy(BUILD / "lib/cudaway/libcudart.so.13", self.folder)
        source = "int cudaFree(); int f() { return cudaFree(); }"
        self.c_library("libinner.so", source, "libcudart.so.13")
        flags = ("-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-linner")
        outer = self.c_library("outer.so", "", *flags)
        self.assertRegex(self.check("runs", outer)[0]["name"], "libinner.so$")
        (self.folder / "libinner.so").unlink()
        self.assert_finds(self.check("runs_in_part", outer)[0], "library-not-found")

    def test_a_static_runtime_needs_its_symbols(self):
        self.call("clang-22", SOURCES / "imitation_runtime.c", '-DMARK="__cudaLaunchKernel"')
        self.call("strip", "a.out")
        (file,) = self.check("fails", "a.out")
        self.assertEqual(file["runtime"], "static")
        self.assertIn("-cudart shared", file["findings"][0]["cure"])

    @unittest.skipUnless((PROGRAMS / "nvcc_static").exists(), "needs nvcc")
    def test_the_output_of_nvcc(self):
        self.assertEqual(self.check("runs", PROGRAMS / "nvcc_static")[0]["runtime"], "static")
        self.assert_finds(self.check("fails", PROGRAMS / "nvcc_no_ptx")[0], "no-ptx")
        for flag in ("-s", "-x"):
            self.call("strip", flag, PROGRAMS / "nvcc_static", "-o", "app")
            self.assert_finds(self.check("fails", "app")[0], "runtime-stripped")

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_objects_that_nvcc_linked_are_one_module(self):
        callee = self.write("callee.cu", "__device__ int next(int x) { return x + 1; }")
        source = "__device__ int next(int); __global__ void step(int* p) { *p = next(*p); }"
        self.call("nvcc", "-rdc=true", callee, self.write("main.cu", source + "int main() {}"))
        (file,) = self.check("runs", "a.out")
        self.assertEqual((file["modules_with_ptx"], file["kernels"]), (1, 1))

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_of_a_static_runtime_only_the_functions_in_use_count(self):
        self.write("main.c", "int cudaGLGetDevices(); int main() { return cudaGLGetDevices(); }")
        self.call("nvcc", "main.c")
        (file,) = self.check("runs_in_part", "a.out")
        self.assertEqual(file["libraries"][0]["missing_functions"], ["cudaGLGetDevices"])


class Rocm(CheckTest):
    def library(self, name, *bundles):
        return self.c_library(name, rocm_source(*bundles) + 'const char* text = "gfx1012";')

    def test_only_targets_with_code_count(self):
        bundles = (amd_bundle("gfx90a:xnack-"), amd_bundle("gfx11-generic", compressed=True))
        library = self.library("librocsparse.so", *bundles)
        (file,) = self.check("fails", library, "--target", "gfx1012")
        self.assertEqual(file["amd_targets"], ["gfx11-generic", "gfx90a"])
        self.assert_finds(file, "no-code-for-gpu")
        self.check("runs", library, "--target", "gfx90a")
        self.check("runs", library, "--target", "gfx1102")
        self.assert_finds(self.check("fails", library, "--target", "cpu")[0], "no-amd-gpu")

    def test_hip_need_not_be_installed_to_ask_about_a_gpu(self):
        hip = self.c_library("hip.so", "", "-Wl,-soname,libamdhip64.so.99")
        source = rocm_source(amd_bundle("gfx1030"))
        library = self.c_library("librocrand.so", source, "-Wl,--no-as-needed", hip)
        self.assert_finds(self.check("runs", library, "--target=gfx1030")[0], "library-not-found")

    def test_rocblas_needs_its_tensile_file_too(self):
        library = self.library("librocblas.so.4", amd_bundle("gfx1012", "gfx1030"))
        self.write("rocblas/library/TensileLibrary_lazy_gfx1030.dat", "")
        self.check("runs", library, "--target", "gfx1030")
        files = self.check("fails", library, "--target", "gfx1012")
        self.assertIn("rocBLAS aborts", files[-1]["findings"][0]["message"])


class Containers(CheckTest):
    def wheel(self, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(self.folder / "package.whl", "w", method) as wheel:
            wheel.writestr("package/__init__.py", "")
            wheel.write(PROGRAM, "package/größe.so")
            wheel.comment = b"a comment"
        return self.folder / "package.whl"

    def test_a_wheel_is_read_however_it_is_packed(self):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            for limit in (zipfile.ZIP64_LIMIT, 10):
                with mock.patch("zipfile.ZIP64_LIMIT", limit):
                    (file,) = self.check("runs", self.wheel(method))
                self.assertEqual((file["name"], file["kernels"]), ("package/größe.so", 1))

    def test_a_damaged_member_does_not_hide_the_others(self):
        shutil.copy(PROGRAM, self.folder / "whole")
        (self.folder / "cut").write_bytes(PROGRAM.read_bytes()[:5000])
        cut, whole = self.check("fails", self.folder)
        self.assert_finds(cut, "damaged")
        self.assertEqual(whole["kernels"], 1)

    def test_what_is_no_binary_gets_a_clear_error(self):
        for text, message in {"": "empty", "#!/bin/sh": "script", "hi": "not a program"}.items():
            self.assert_refuses(1, message, *CHECK, self.write("file", text))
        self.assert_refuses(1, "No such file", *CHECK, "absent")
        self.assert_refuses(1, "holds no program", *CHECK, self.folder)
        self.call(*CHECK, status=2)

    def test_a_file_that_is_cut_short_gets_a_clear_error(self):
        for whole in (PROGRAM.read_bytes(), self.wheel().read_bytes(), amd_bundle("gfx900")):
            for size in (30, 100, len(whole) // 2, len(whole) - 30):
                (self.folder / "cut").write_bytes(whole[:size])
                self.assert_refuses(1, "cut short", *CHECK, "cut")

    def test_no_damage_is_a_crash(self):
        chance = random.Random(1)
        library = self.c_library("library.so", rocm_source(amd_bundle("gfx900")), "-s")
        for whole in (library.read_bytes(), self.wheel().read_bytes()) * 20:
            damaged = bytearray(whole)
            for _ in range(8):
                damaged[chance.randrange(-1500, 1500)] = chance.choice((0, 1, 127, 255))
            (self.folder / "damaged").write_bytes(damaged)
            result = subprocess.run([*CHECK, self.folder / "damaged"], capture_output=True)
            self.assertIn(result.returncode, (0, 1), result.stderr)


if __name__ == "__main__":
    unittest.main()
