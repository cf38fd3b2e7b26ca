"""Which block shapes get a version of their own on the CPU."""

import shutil
import unittest

from binaries import PTX_HEADER
from harness import PYTHON, RUN, ProgramTest

KERNEL = """.entry work(.param .u64 address) {{ .reg .u32 x; .reg .u64 p;
ld.param.u64 p, [address]; atom.global.add.u32 x, [p], 1;
{}
red.global.add.u32 [p], x; ret; }}
"""
LAUNCH = """
import ctypes, sys
cuda = ctypes.CDLL("libcuda.so.1")
context, module, kernel, memory = (ctypes.c_void_p() for _ in range(4))
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
cuda.cuCtxSetCurrent(context)
cuda.cuModuleLoad(ctypes.byref(module), b"work.ptx"), cuda.cuMemAlloc_v2(ctypes.byref(memory), 4)
cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"work")
arguments = ctypes.pointer(ctypes.pointer(memory))
for block in map(int, sys.argv[1:]):
    assert cuda.cuLaunchKernel(kernel, 1, 1, 1, block, 1, 1, 0, None, arguments, None) == 0
assert cuda.cuCtxSynchronize() == 0
"""


class Shapes(ProgramTest):
    def compilations(self, steps, *blocks):
        body = "".join(f"mad.lo.u32 x, x, x, {step};" for step in range(steps))
        self.write("work.ptx", PTX_HEADER + KERNEL.format(body))
        settings = {"CUDAWAY_LOG": "compile", "CUDAWAY_CACHE_DIR": str(self.folder / "cache")}
        log = self.call(*RUN, *PYTHON, LAUNCH, *map(str, blocks), **settings).stderr
        return log.count("compiled kernel")

    def test_a_small_kernel_gets_one_for_each_shape(self):
        self.assertEqual(self.compilations(10, 32, 64, 96), 3)

    def test_a_large_kernels_later_shapes_share_one_until_they_have_done_much_work(self):
        self.assertEqual(self.compilations(4000, 32, 64, 96, 128), 2)
        self.assertEqual(self.compilations(4000, 32, *[64] * 63), 0)
        shutil.rmtree(self.folder / "cache")
        self.assertEqual(self.compilations(4000, 32, *[64] * 64), 3)


if __name__ == "__main__":
    unittest.main()
