"""Cross-builds CUDAway for Windows, and runs Windows programs on it under Wine."""

import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import threading
import unittest
from pathlib import Path

from harness import BUILD, CUDAWAY, PRODUCT, ProgramTest

ROOT = Path(__file__).resolve().parents[2]
WINDOWS = BUILD / "windows-tests"
PARTS = WINDOWS / "lib/cudaway"
KERNELS = WINDOWS / "tests/kernels.exe"
DRIVER = WINDOWS / "tests/driver.exe"
PTX = WINDOWS / "tests/kernels.ptx"
COMMAND = ("wine", WINDOWS / "bin/cudaway.exe")
RUN = (*COMMAND, "run", "--")
SUM = "500500\n"
ALL = f"{SUM}{SUM}240\n65536\nthread 0 of one says 0.25\n"


def setUpModule():
    toolchain = ROOT / "cmake/toolchains/windows-mingw.cmake"
    options = ("--toolchain", toolchain, "-DCUDAWAY_QUICK=ON", f"-DCUDAWAY_NATIVE_BUILD={BUILD}")
    subprocess.run(["cmake", "-S", ROOT, "-B", WINDOWS, "-G", "Ninja", *options], check=True)
    subprocess.run(["cmake", "--build", WINDOWS], check=True)

    os.environ.update(
        WINEPREFIX=str(WINDOWS / "wine"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        LC_ALL="C.UTF-8",
        CUDAWAY_CACHE_DIR=str(WINDOWS / "cache"),
        CUDAWAY_CPU_ISA="sse",
    )
    # Wine's services would hold the pipes of the first test that starts them.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    (WINDOWS / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent=60"], **quiet)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])
    subprocess.run(["wine", "wineboot"], **quiet)
    shipping = ("--target", "x86-64-v2-windows", "--output", PARTS / "kernels")
    subprocess.run([CUDAWAY, "precompile", *shipping, KERNELS, PTX], check=True)
    for kernel in ("addColumnsFloat", "basicContiguousFloat", "drawSobol32Any", "gatherRowsFloat"):
        command = [CUDAWAY, "precompile", *shipping, "--kernel", kernel, PARTS / "ptx"]
        subprocess.run(command, check=True)


def copy_without_kernels(folder):
    """Returns the command that runs the program beside our DLLs."""
    shutil.copytree(PARTS, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("kernels"))
    return ("wine", shutil.copy(KERNELS, folder))


class PrecompiledTest(ProgramTest):
    def test_kernels_give_the_right_results(self):
        self.assert_prints(ALL, *RUN, KERNELS, "all")

    def test_cublas_multiplies(self):
        self.assert_prints(PRODUCT, *RUN, WINDOWS / "tests/product.exe")

    def test_the_other_math_libraries_compute(self):
        expected = "10 -2+2i\n0 80000000 c0000000 40000000\n210 300\n22 44\n"
        self.assert_prints(expected, *RUN, WINDOWS / "tests/math.exe")

    def test_a_faulting_kernel_is_an_error_that_a_reset_clears(self):
        self.assertEqual(
            self.call(*RUN, KERNELS, "fault").stdout, f"cudaErrorIllegalAddress\n{SUM}"
        )

    def test_a_search_of_system32_alone_finds_our_driver(self):
        self.call("wine", DRIVER, "nvcuda.dll", PTX, status=1)
        self.assert_prints(SUM, *RUN, DRIVER, "nvcuda.dll", PTX)

    def test_ours_is_used_where_nvidias_dll_is_named_by_its_path(self):
        shutil.copy(WINDOWS / "tests/decoy.dll", self.folder / "nvcuda.dll")
        path = f"Z:{self.folder}/nvcuda.dll".replace("/", "\\")
        self.assertEqual(
            self.call("wine", DRIVER, path, PTX, status=1).stdout, "cuInit gives 100\n"
        )
        self.assert_prints(SUM, *RUN, DRIVER, path, PTX)

    def test_ours_is_used_where_the_program_brings_nvidias_runtime(self):
        shutil.copy(WINDOWS / "tests/decoy.dll", self.folder / "cudart64_13.dll")
        self.assert_prints(SUM, *RUN, shutil.copy(KERNELS, self.folder), "sum")

    def test_a_child_gets_our_dlls_too(self):
        shutil.copy(KERNELS, self.folder)
        self.assert_prints(SUM, *RUN, "cmd", "/c", "kernels.exe", "sum")

    def test_dlls_beside_the_program_need_no_launcher(self):
        shutil.copytree(PARTS, self.folder, dirs_exist_ok=True)
        self.assert_prints(SUM, "wine", shutil.copy(KERNELS, self.folder), "sum")

    def test_arguments_and_exit_status_pass_through(self):
        words = ["two words", 'a"quote', "", "trailing slash\\"]
        result = self.call(*RUN, KERNELS, *words, status=5)
        self.assertEqual(result.stdout, "".join(f"[{word}]\n" for word in words))

    def test_a_missing_program_is_named(self):
        self.assert_refuses(127, "absent.exe", *RUN, "absent.exe")

    def test_a_kernel_that_was_not_precompiled_fails_with_its_name(self):
        result = self.call(*copy_without_kernels(self.folder), "sum", status=1)
        self.assertEqual(result.stdout, "cudaErrorJitCompilerNotFound\n")
        self.assertIn("addUp", result.stderr)


class DiagnosisTest(ProgramTest):
    def test_doctor_finds_each_dll_and_asks_hip_for_the_gpus(self):
        for name in ("hiprtc0604.dll", "rocblas.dll", "rocblas/library/TensileLibrary_gfx1100.dat"):
            self.write(f"HIP SDK/bin/{name}", "")
        shutil.copy(WINDOWS / "tests/hip/amdhip64_6.dll", self.folder / "HIP SDK/bin")
        shutil.copy(WINDOWS / "tests/decoy.dll", self.folder / "HIP SDK/bin/amdhip64_7.dll")
        settings = {"HIP_PATH": f"Z:{self.folder}/HIP SDK", "CUDAWAY_DEVICE": "auto"}
        report = json.loads(self.call(*COMMAND, "doctor", "--json", **settings).stdout)

        self.assertEqual((report["system"], report["device"]), ("windows", "amd"))
        gpus = [(gpu["device"], gpu["name"], gpu["target"]) for gpu in report["gpus"]]
        self.assertEqual(gpus, [(0, "AMD Radeon RX 5500 XT", "gfx1012")])
        runtimes = [(each["version"], each["state"]) for each in report["hip_runtimes"]]
        self.assertEqual(runtimes, [("7", "fails"), ("6", "in_use")])
        states = [component["state"] for component in report["components"]]
        self.assertEqual(states, ["present"] * 2 + ["absent"] * 3 + ["not_offered"] * 5)
        cures = {finding["id"]: finding["cure"] for finding in report["findings"]}
        self.assertLessEqual({"no-code-for-gpu", "use-wsl2"}, set(cures))
        self.assertIn("TdrDelay", cures["watchdog"])

    def test_check_reads_a_windows_program_on_linux(self):
        (file,) = json.loads(self.call(CUDAWAY, "check", "--json", KERNELS).stdout)["files"]
        self.assertEqual((file["format"], file["runtime"], file["kernels"]), ("pe", "shared", 4))

    def test_check_knows_our_dlls_and_says_what_it_could_not_check(self):
        shutil.copy(KERNELS, self.folder / "größe.exe")
        result = self.call(*COMMAND, "check", "--json", "größe.exe", status=1)
        (file,) = json.loads(result.stdout)["files"]
        ours = {"name": "libcudart.so.13", "linked": True, "replaced": True}
        self.assertEqual(file["libraries"], [ours | {"missing_functions": []}])
        self.assertEqual([each["id"] for each in file["findings"]], ["kernels-unchecked"])


class CompilerTest(ProgramTest):
    """relay.exe has the compiler's place, and passes each request to the compiler for Linux."""

    def setUp(self):
        super().setUp()
        self.program = copy_without_kernels(self.folder)
        shutil.copy(WINDOWS / "tests/relay.exe", self.folder / "cudaway-compile.exe")

    def relay(self, done):
        ours, theirs = socket.socketpair()
        compiler = subprocess.Popen([BUILD / "lib/cudaway/cudaway-compile"], stdin=theirs)
        request, answer = self.folder / "request", self.folder / "answer"
        with compiler, ours, theirs, ours.makefile("rb") as stream:
            while not done.wait(0.005):
                if request.exists():
                    message = request.read_bytes()
                    request.unlink()
                    ours.sendall(struct.pack("Q", len(message)) + message)
                    partial = answer.with_suffix(".tmp")
                    partial.write_bytes(stream.read(*struct.unpack("Q", stream.read(8))))
                    partial.rename(answer)

    def test_kernels_are_compiled_for_this_processor_and_cached(self):
        done = threading.Event()
        relay = threading.Thread(target=self.relay, args=[done])
        settings = {"CUDAWAY_CACHE_DIR": "cache größe", "CUDAWAY_CPU_ISA": ""}
        relay.start()
        try:
            self.assert_prints(ALL, *self.program, "all", **settings)
        finally:
            done.set()
            relay.join()
        self.assertTrue(any((self.folder / "cache größe").iterdir()))
        self.assert_prints(ALL, *self.program, "all", RELAY_CRASHES="1", **settings)

    def test_a_crash_of_the_compiler_is_an_error_of_the_launch(self):
        settings = {"CUDAWAY_CACHE_DIR": "cache", "RELAY_CRASHES": "1"}
        self.assert_refuses(1, "the compiler crashed", *self.program, "sum", **settings)


if __name__ == "__main__":
    if not all(map(shutil.which, ["wine", "x86_64-w64-mingw32-windres"])):
        print("skipped: Wine or MinGW is not installed")
        sys.exit(77)
    unittest.main()
