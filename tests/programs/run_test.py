"""`cudaway run` as a way to start programs, and its mapping of library names."""

import re
import signal
import subprocess
import unittest

from harness import BUILD, CUDAWAY, PROGRAMS, PYTHON, RUN, SUM, ProgramTest

COUNT_DEVICES = """
import ctypes, sys
driver, count = ctypes.CDLL(sys.argv[1]), ctypes.c_int()
print(driver.cuInit(0), driver.cuDeviceGetCount(ctypes.byref(count)), count.value)
"""


class Starting(ProgramTest):
    def test_the_exit_status_is_the_programs(self):
        self.call(*RUN, "sh", "-c", "exit 42", status=42)

    def test_a_signal_reaches_the_program_and_its_death_is_passed_on(self):
        command = [*RUN, "sh", "-c", "echo ready; exec sleep 60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as program:
            program.stdout.readline()
            program.terminate()
        self.assertEqual(program.returncode, -signal.SIGTERM)

    def test_a_program_that_cannot_run_gets_the_shells_status(self):
        self.assert_refuses(127, "cannot run absent-program", *RUN, "absent-program")
        self.assert_refuses(126, "Permission denied", *RUN, "./" + self.write("notes", ""))
        self.assert_refuses(127, "write ./notes", *RUN, "notes")

    def test_a_wrong_call_gets_status_2(self):
        self.assert_refuses(2, "usage:", CUDAWAY)
        self.assert_refuses(2, "unknown command 'walk'", CUDAWAY, "walk")
        self.assert_refuses(2, "name a program", *RUN)
        self.assert_refuses(2, "'gpu' is no device", CUDAWAY, "run", "--device=gpu", "true")
        self.assert_refuses(2, "'amd:' is no device", *RUN, "true", CUDAWAY_DEVICE="amd:")
        self.assert_refuses(2, "like 8.6", CUDAWAY, "run", "--compute-capability=86", "true")

    def test_options_become_variables_that_survive_a_change_of_folder(self):
        options = ["--device=amd:1", "--compute-capability=12.0", "--cache-dir=k", "--log=api"]
        show = "echo $CUDAWAY_DEVICE $CUDAWAY_COMPUTE_CAPABILITY $CUDAWAY_CACHE_DIR $CUDAWAY_LOG"
        expected = f"amd:1 12.0 {self.folder}/k api\n"
        self.assert_prints(expected, CUDAWAY, "run", *options, "sh", "-c", show)

    def test_nesting_keeps_one_launcher_and_the_users_own_settings(self):
        audit = self.c_library("audit.so", "unsigned la_version(unsigned v) { return v; }")
        show = ["sh", "-c", 'echo "${LD_AUDIT##*/cudaway/} $LD_PRELOAD"']
        expected = f"libcudaway-launcher.so:{audit} libm.so.6\n"
        self.assert_prints(expected, *RUN, *RUN, *show, LD_AUDIT=audit, LD_PRELOAD="libm.so.6")
        self.assertEqual(self.call(*RUN, *RUN, "printenv", "LD_AUDIT").stdout.count(".so"), 1)

    def test_a_process_without_cuda_loads_the_launcher_alone(self):
        maps = self.call(*RUN, "cat", "/proc/self/maps").stdout
        loaded = {line.rpartition("/")[2] for line in maps.splitlines()}
        ours = {name for name in loaded if "cuda" in name or "stdc++" in name}
        self.assertEqual(ours, {"libcudaway-launcher.so"})

    def test_a_warm_cache_starts_no_compiler_and_takes_little_memory(self):
        measure = (
            "import os, sys\n"
            "print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
        )
        run = [*PYTHON, measure, CUDAWAY, "run", "--cache-dir=new", "--log=compile", "--"]
        cold, warm = (self.call(*run, PROGRAMS / "cc_sum") for _ in range(2))
        self.assertIn("starting the compiler", cold.stderr)
        self.assertNotIn("starting the compiler", warm.stderr)
        self.assertTrue(warm.stdout.startswith(SUM))
        self.assertLess(int(warm.stdout.removeprefix(SUM)), 40_000)


class Libraries(ProgramTest):
    def test_the_driver_is_ours_by_any_name_or_path(self):
        decoy = self.c_library("libcuda.so.1", "int cuInit(void) { return 100; }")
        for name in ("libcuda.so", "libcuda.so.1", decoy):
            self.assert_prints("0 0 1\n", *RUN, *PYTHON, COUNT_DEVICES, name)

    def test_it_works_from_a_moved_folder_with_spaces(self):
        run = [self.moved_installation(), "run", "--cache-dir=new"]
        self.assert_prints("0 0 1\n", *run, *PYTHON, COUNT_DEVICES, "libcuda.so.1")
        self.assert_prints(SUM, *run, PROGRAMS / "cc_sum")

    def test_wheels_that_each_bring_a_runtime_under_a_hashed_name_share_ours(self):
        versions = self.write("versions", "libcudart.so.12 { global: *; };")
        wheels = []
        for name in ("libcudart-0123abcd.so.12", "libcudart-4567ef01.so.12.9.79"):
            flags = [f"-Wl,-soname,{name},--version-script,{versions}"]
            decoy = self.c_library(name, "int cudaRuntimeGetVersion(void) { return 1; }", *flags)
            source = (
                "int cudaRuntimeGetVersion(int*);"
                "int major(void) { int v = 0; cudaRuntimeGetVersion(&v); return v / 1000; }"
            )
            rpath = "-Wl,--disable-new-dtags,-rpath,$ORIGIN"
            wheels.append(self.c_library(f"wheel{len(wheels)}.so", source, decoy, rpath))
        script = "import ctypes, sys; print(*(ctypes.CDLL(w).major() for w in sys.argv[1:]))"
        self.assert_prints("0 0\n", *PYTHON, script, *wheels)
        self.assert_prints("12 12\n", *RUN, *PYTHON, script, *wheels)

    def test_a_library_that_we_lack_is_named_even_where_nvidias_is_present(self):
        decoy = self.c_library("libnvinfer.so.10", "")
        script = f"import ctypes; ctypes.CDLL({str(decoy)!r})"
        message = "needs NVIDIA's libnvinfer.so.10, for which CUDAway has no replacement"
        self.assert_refuses(1, message, *RUN, *PYTHON, script)

    def test_no_library_of_ours_forces_another_on_the_program(self):
        files = [*BUILD.glob("lib/cudaway/lib*.so.*"), BUILD / "lib/libcudaway.so.1"]
        self.assertGreater(len(files), 20)
        rows = self.call("readelf", "--dynamic", *files).stdout
        needed = set(re.findall(r"NEEDED.*\[(.*)\]", rows)) - {file.name for file in files}
        self.assertEqual(needed, {"ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6"})

    def test_a_program_gets_its_own_standard_library_after_ours_are_loaded(self):
        own = self.c_library("libstdc++.so.6", "int newer = 15;", "-Wl,-soname,libstdc++.so.6")
        source = "extern int newer; int get(void) { return newer; }"
        user = self.c_library("user.so", source, own, "-Wl,-rpath,$ORIGIN")
        script = COUNT_DEVICES + "print(ctypes.CDLL(sys.argv[2]).get())"
        self.assert_prints("0 0 1\n15\n", *RUN, *PYTHON, script, "libcuda.so.1", user)


if __name__ == "__main__":
    unittest.main()
