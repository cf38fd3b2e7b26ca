"""torch.profiler shows the device's work under the operators that asked for it."""

import unittest

import torch


class Profiler(unittest.TestCase):
    def test_each_operator_has_its_kernels_in_each_session(self):
        expected = {
            "aten::copy_": "Memcpy HtoD",
            "aten::mm": "(?i)gemm|product",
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


if __name__ == "__main__":
    unittest.main()
