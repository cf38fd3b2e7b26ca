"""torch.profiler shows the device's work under the operators that asked for it."""

import os
import tempfile
import unittest

import torch


class Profiler(unittest.TestCase):
    def setUp(self):
        """Kineto and CUDAway write their warnings straight to the descriptor."""
        self.said = self.enterContext(tempfile.TemporaryFile())
        self.addCleanup(os.dup2, os.dup(2), 2)
        os.dup2(self.said.fileno(), 2)

    def test_each_operator_has_its_kernels_in_each_session(self):
        expected = {
            "aten::copy_": "Memcpy HtoD",
            "aten::mm": "(?i)gemm|multiply",
            "aten::neg": "elementwise_kernel.*neg_kernel",
        }
        for _ in range(2):
            with torch.profiler.profile(acc_events=True) as profiler:
                x = torch.ones(64, 64).cuda()
                (x @ x).neg()
                torch.cuda.synchronize()
            events = {event.name: event for event in profiler.events()}
            for operator, name in expected.items():
                (kernel,) = events[operator].kernels
                self.assertRegex(kernel.name, name)
                self.assertGreater(kernel.duration, 0)
            self.assertIn("cudaLaunchKernel", events)
            self.assertNotIn("INVALID", events)
        self.said.seek(0)
        self.assertEqual(self.said.read(), b"")


if __name__ == "__main__":
    unittest.main()
