"""What differs for a published package that CUDAway knows."""

import json
import shutil
import unittest

from harness import BUILD, CUDAWAY, PYTHON, RUN, ProgramTest

LIBRARY = "env/lib/python3.13/site-packages/torch/lib/libtorch_cuda.so"
COMMAND = "-c conda-forge 'pytorch=2.10.0=cuda129_mkl*'"
MODULE = """
__global__ void kernel{0}() {{}}
extern "C" int launch{0}() {{ kernel{0}<<<1, 1>>>(); return cudaGetLastError(); }}
"""
LAUNCH = (
    "import ctypes, sys; torch = ctypes.CDLL(sys.argv[1]); print(torch.launch0(), torch.launch1())"
)
ASK = """
import ctypes, sys
cuda, value, memory = ctypes.CDLL("libcudart.so.13"), ctypes.c_int(), ctypes.c_void_p()
libraries = [ctypes.CDLL(path) for path in sys.argv[1:]]
MOST_SHARED_MEMORY = 97
cuda.cudaDeviceGetAttribute(ctypes.byref(value), MOST_SHARED_MEMORY, 0)
print(value.value // 1024, cuda.cudaMalloc(ctypes.byref(memory), ctypes.c_size_t(9 << 30)))
"""


@unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
class Packages(ProgramTest):
    def install(self, code):
        """Two modules, where a Python in env/bin would find PyTorch's."""
        self.write("env/bin/python", "")
        sources = [self.write(f"module{n}.cu", MODULE.format(n)) for n in range(2)]
        flags = "-shared", "-Xcompiler=-fPIC", f"-gencode=arch=compute_80,code={code}"
        runtime = "-cudart=none", f"-L{BUILD}/lib/cudaway", "-lcudart"
        self.call("nvcc", *sources, *flags, *runtime, "-o", self.write(LIBRARY, ""))

    def diagnose(self):
        path = {"PATH": str(self.folder / "env/bin")}
        findings = json.loads(self.call(CUDAWAY, "doctor", "--json", **path).stdout)["findings"]
        return [each["cure"] for each in findings if each["id"] == "package-without-ptx"]

    def test_a_kernel_check_and_doctor_each_name_a_build_that_works_once(self):
        self.install("sm_80")
        result = self.call(*RUN, *PYTHON, LAUNCH, self.folder / LIBRARY)
        self.assertEqual((result.stdout, result.stderr.count(COMMAND)), ("209 209\n", 1))
        self.assertEqual(result.stderr.count("cudaway:"), 1)

        shutil.copy(self.folder / LIBRARY, (self.folder / LIBRARY).with_name("liblinalg.so"))
        printed = self.call(CUDAWAY, "check", "env", status=1).stdout
        self.assertEqual((printed.count(COMMAND), printed.count("build it again")), (1, 0))

        (cure,) = self.diagnose()
        self.assertIn(COMMAND, cure)

    def test_a_build_with_ptx_gets_no_advice_and_what_pytorch_needs_of_a_gpu(self):
        self.install("compute_80")
        self.assert_prints("0 0\n", *RUN, *PYTHON, LAUNCH, self.folder / LIBRARY)
        self.assertEqual(self.diagnose(), [])

        ask = *RUN[:2], "--device=emulated:gfx1010", *PYTHON, ASK
        self.assert_prints("99 2\n", *ask, self.folder / LIBRARY)
        other = self.call(*ask)
        self.assertEqual((other.stdout, "do not fit" in other.stderr), ("64 2\n", True))


if __name__ == "__main__":
    unittest.main()
