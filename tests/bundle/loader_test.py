"""The loader, in a real bundle that is built without optimisation, beside stand-ins for GPUs."""

import json
import os
import shutil
import subprocess
import sys
import unittest

import fixtures
from harness import BUILD, CUDAWAY, ProgramTest

WORK = BUILD / "tests/bundle"
MODEL = WORK / "tiny.gguf"
# It offers the CPU as its device, once NEEDS holds.
WORKING = """
#include <dlfcn.h>
#include <stdlib.h>
int cudaGetDeviceCount(int*);
void* ggml_backend_init(void) {
  int count = 0;
  void* (*init)(void) = dlsym(dlopen(getenv("CPU_BACKEND"), RTLD_NOW), "ggml_backend_init");
  return NEEDS ? init() : 0;
}
"""
HANG = "#include <unistd.h>\nvoid* ggml_backend_init(void) { for (;;) pause(); }"
CLIENT = """
#include <cudaway_llama.h>
#include <llama.h>
#include <stdio.h>
int main(void) {
  if (cudaway_llama_symbol("llama_max_devices") || cudaway_llama_load(99))
    return 1;
  puts(cudaway_llama_error());
  puts(cudaway_llama_load(CUDAWAY_LLAMA_METAL)->name);
  __typeof__(&ggml_backend_dev_count) devices = cudaway_llama_symbol("ggml_backend_dev_count");
  printf("%zu %d\\n", devices(), cudaway_llama_symbol("llama_decode") != NULL);
}
"""


def setUpModule():
    unoptimised = "-DCMAKE_BUILD_TYPE=None", "-DGGML_CPU_ALL_VARIANTS=OFF", "-DGGML_AVX2=OFF"
    source = "--source", fixtures.fetch_source(WORK)
    build = CUDAWAY, "bundle", "build", "linux-x64-cpu", *source, "-o", WORK, *unoptimised
    subprocess.run(build, env=os.environ | {"CC": "clang-22", "CXX": "clang++-22"}, check=True)
    if not MODEL.exists():
        fixtures.pip("install", "--upgrade", "--target", WORK / "python", "gguf==0.19.0")
        script = fixtures.HERE.parent / "llama/tiny_model.py"
        settings = os.environ | {"PYTHONPATH": str(WORK / "python")}
        subprocess.run([sys.executable, script, MODEL], env=settings, check=True)


class LoaderTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.bundle = self.folder / "bündel"
        self.call(
            CUDAWAY, "bundle", "unpack", WORK / "llama-linux-x64-cpu.tar.gz", "-o", self.bundle
        )
        (self.folder / "root").mkdir()
        self.settings = {
            "PATH": str(CUDAWAY.parent),
            "CPU_BACKEND": str(self.bundle / "libggml-cpu.so"),
            "CUDAWAY_LLAMA_ROOT": str(self.folder / "root"),
            "CUDAWAY_DEVICE": "",
        }

    def program(self, *words, status=0, **variables):
        # A random model's bytes are no text.
        result = subprocess.run(
            [self.bundle / "cudaway-llama", *words],
            env=os.environ | self.settings | variables,
            capture_output=True,
            encoding="latin-1",
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def backends(self, **variables):
        lines = self.program("list", **variables).stdout.splitlines()
        return {line.split()[0]: " ".join(line.split()[1:]) for line in lines}

    def usable(self, **variables):
        return [
            name for name, text in self.backends(**variables).items() if text.startswith("usable")
        ]

    def add(self, name, code=WORKING, *flags):
        fixtures.compile_backend(code, self.bundle / f"libggml-{name}.so", "-DNEEDS=1", *flags)

    def add_amd_card(self, version):
        self.write("root/dev/kfd", "")
        properties = f"simd_count 44\ngfx_target_version {version}\n"
        self.write("root/sys/class/kfd/kfd/topology/nodes/1/properties", properties)

    def add_manifest(self, name, **changes):
        manifest = json.loads((self.bundle / "linux-x64-cpu.manifest.json").read_text())
        (self.bundle / f"{name}.manifest.json").write_text(json.dumps(manifest | changes))

    def add_hip_and_cuda(self):
        self.add("hip")
        targets = {"gpu_targets": ["gfx1012", "gfx1030"], "rocblas_targets": ["gfx1030"]}
        self.add_manifest("rocm", backend="hip", **targets)
        needs = "-UNEEDS", "-DNEEDS=cudaGetDeviceCount(&count) == 0"
        self.add(
            "cuda",
            WORKING,
            *needs,
            BUILD / "lib/cudaway/libcudart.so.13",
            "-l:libcuda.so.1",
            f"-L{BUILD}/lib/cudaway",
        )

    def test_usable_back_ends_come_best_first_and_the_cpu_last(self):
        self.assertEqual(self.usable(), ["cpu"])
        for name in "opencl", "metal", "vulkan":
            self.add(name)
        self.assertEqual(self.usable(), ["metal", "vulkan", "opencl", "cpu"])

    def test_each_kind_of_failure_has_its_reason(self):
        self.add("vulkan", fixtures.CRASH)
        self.add("opencl", "void* ggml_backend_init(void) { return 0; }")
        self.add(
            "metal", "void absent(void); void* ggml_backend_init(void) { absent(); return 0; }"
        )
        self.add("hip")
        backends = self.backends()
        self.assertRegex(backends["vulkan"], r"crashed \(Segmentation fault\).*the driver is lost")
        self.assertRegex(backends["opencl"], "finds no device.*only Adreno and Intel")
        self.assertRegex(backends["metal"], "does not load.*undefined symbol: absent")
        self.assertEqual(backends["hip"], "rejected this machine has no AMD GPU")
        self.assertEqual(backends["cuda"], "rejected the bundle has no libggml-cuda.so")

    def test_a_back_end_that_hangs_is_given_up(self):
        self.add("vulkan", HANG)
        self.assertIn("no answer in 1 s", self.backends(CUDAWAY_LLAMA_PROBE_SECONDS="1")["vulkan"])

    def test_a_card_that_rocblas_lacks_goes_through_cudaway(self):
        self.add_hip_and_cuda()
        self.add("vulkan")
        self.add_amd_card(100102)
        backends = self.backends(CUDAWAY_DEVICE="emulated:gfx1012")
        self.assertEqual(list(backends)[:3], ["cuda", "vulkan", "cpu"])
        self.assertRegex(backends["cuda"], "^usable.*through CUDAway$")
        self.assertEqual(backends["hip"], "rejected the bundle's rocBLAS has no code for gfx1012")
        self.assertIn("no cudaway on PATH", self.backends(PATH="/nonexistent")["cuda"])
        # No real card answers, and CUDAway's CPU is not taken in its place.
        self.assertRegex(self.backends()["cuda"], "^rejected.*through CUDAway: it finds no device")

    def test_hip_comes_before_cudaway_where_it_has_code(self):
        self.add_hip_and_cuda()
        self.add_amd_card(100300)
        self.assertEqual(self.usable(CUDAWAY_DEVICE="cpu"), ["hip", "cuda", "cpu"])
        self.add_amd_card(110000)
        self.assertIn("not built for gfx1100", self.backends()["hip"])

    def test_generation_falls_back_to_the_same_text_and_says_why(self):
        plain = self.program("generate", MODEL, "Hello", "6", "cpu")
        self.assertEqual(len(plain.stdout), 7)
        self.assertNotEqual(self.program("generate", MODEL, "Other", "6").stdout, plain.stdout)
        self.add("vulkan", fixtures.CRASH)
        fallen = self.program("generate", MODEL, "Hello", "6", "vulkan")
        self.assertEqual(fallen.stdout, plain.stdout)
        self.assertRegex(fallen.stderr, r"Passed over:\nvulkan: it crashed.*\ncpu +usable")

    def test_bad_models_and_prompts_fail(self):
        cut = self.folder / "cut.gguf"
        cut.write_bytes(MODEL.read_bytes()[:-100])
        for words, message in [
            (["absent.gguf", "a"], "no model file"),
            ([cut, "a"], "not within the file bounds"),
            ([MODEL, "a" * 300], "does not fit the context"),
        ]:
            self.assertIn(message, self.program("generate", *words, status=1).stderr)

    def test_a_library_that_was_cut_short_is_not_loaded(self):
        os.truncate(self.bundle / "libllama.so", 5000)
        result = self.program("generate", MODEL, "a", status=1)
        self.assertIn("libllama.so is damaged: it has 5000 bytes", result.stderr)

    def test_manifests_must_be_whole_and_of_one_source(self):
        for changes, message in [
            ({"source": "another"}, "of another llama.cpp source"),
            ({"format": 2}, "of a newer CUDAway"),
            ({"files": {"a": 1}}, "is damaged"),
        ]:
            self.add_manifest("other", **changes)
            self.assertIn(message, self.program("list", status=1).stderr)

    def test_only_the_bundle_supplies_libraries(self):
        (self.folder / "other").mkdir()
        for name in "ggml", "ggml-base", "llama":
            self.write(f"other/lib{name}.so", "not a library")
        self.program("generate", MODEL, "a", "1", LD_LIBRARY_PATH=str(self.folder / "other"))
        foreign = shutil.copy(self.bundle / "libggml-base.so", self.folder / "other")
        result = self.call(
            sys.executable,
            "-c",
            "import ctypes, sys; ctypes.CDLL(sys.argv[1]); loader = ctypes.CDLL(sys.argv[2]);"
            "loader.cudaway_llama_error.restype = ctypes.c_char_p;"
            "print(loader.cudaway_llama_load(1), loader.cudaway_llama_error())",
            foreign,
            self.bundle / "libcudaway-llama.so",
        )
        self.assertRegex(result.stdout, "^0 .*already loaded ggml from another folder")

    def test_a_c_program_loads_and_calls_llama_itself(self):
        link = f"-L{self.bundle}", "-lcudaway-llama", f"-Wl,-rpath,{self.bundle}"
        self.call("cc", self.write("a.c", CLIENT), f"-I{self.bundle}/include", *link)
        self.assert_prints("there is no kind of back end with the number 99\ncpu\n1 1\n", "./a.out")


if __name__ == "__main__":
    unittest.main()
