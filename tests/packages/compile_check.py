"""torch.compile through Triton on "cuda", beside eager PyTorch on its CPU back end."""

import copy
import unittest

import torch
from torch._dynamo.utils import counters
from torch._inductor import config, metrics
from triton_product import product


def mlp():
    nn = torch.nn
    return nn.Sequential(nn.Linear(24, 40), nn.LayerNorm(40), nn.GELU(), nn.Linear(40, 5))


class Compile(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        torch.compiler.reset()
        metrics.reset()
        counters.clear()

    def check(self, function, *inputs, **tolerances):
        result = torch.compile(function, fullgraph=True)(*(each.cuda() for each in inputs))
        torch.testing.assert_close(result, function(*inputs), check_device=False, **tolerances)
        self.assertGreater(metrics.generated_kernel_count, 0)

    def check_training(self, mode):
        reference = mlp()
        model = copy.deepcopy(reference).cuda()
        runs = [
            (forward, torch.optim.SGD(owner.parameters(), lr=0.1), device)
            for forward, owner, device in (
                (reference, reference, "cpu"),
                (torch.compile(model, mode=mode, fullgraph=True), model, "cuda"),
            )
        ]
        # A CUDA graph is recorded in the second step, and replayed in the later ones.
        for _ in range(4):
            batch, labels = torch.randn(16, 24), torch.randint(5, (16,))
            for forward, optimizer, device in runs:
                optimizer.zero_grad()
                scores = forward(batch.to(device))
                torch.nn.functional.cross_entropy(scores, labels.to(device)).backward()
                optimizer.step()
        torch.testing.assert_close(model.state_dict(), reference.state_dict(), check_device=False)
        self.assertGreater(metrics.generated_kernel_count, 0)

    def test_pointwise(self):
        self.check(
            lambda x, y: (x.sin() * y.T + 1).relu(), torch.randn(37, 130), torch.randn(130, 37)
        )

    def test_reductions(self):
        self.check(lambda x: (x.softmax(1), x.var(0), x.argmax(1), x.amax()), torch.randn(19, 700))

    def test_a_product_by_tritons_own_kernel(self):
        # Inductor would leave it to cuBLAS on a device with few multiprocessors.
        for dtype in (torch.float32, torch.float16):
            a, b = torch.randn(70, 50, dtype=dtype), torch.randn(50, 90, dtype=dtype)
            result = torch.compile(product, fullgraph=True)(a.cuda(), b.cuda())
            torch.testing.assert_close(result.cpu(), a.float() @ b.float())

    def test_a_product_with_an_epilogue(self):
        self.check(lambda a, b: (a @ b).tanh(), torch.randn(70, 50), torch.randn(50, 90) / 8)

    def test_training(self):
        self.check_training("default")

    @config.patch({"triton.cudagraph_or_error": True})
    def test_training_in_cuda_graphs(self):
        self.check_training("reduce-overhead")
        self.assertEqual(counters["inductor"]["cudagraph_skips"], 0)


if __name__ == "__main__":
    unittest.main()
