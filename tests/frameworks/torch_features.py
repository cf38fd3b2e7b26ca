"""What a training script uses beside operations. Run it under `cudaway run`."""

import copy
import subprocess
import sys
import unittest

import torch
from torch import nn
from torch.nn import functional
from torch.testing import assert_close

SCRIPT = """
import torch
model = torch.nn.Sequential(torch.nn.Conv2d(2, 4, 3), torch.nn.BatchNorm2d(4)).cuda()
model(torch.ones(2, 2, 5, 5, device="cuda")).sum().backward()
print(model[1].bias.grad.tolist())
"""


def small_network():
    layers = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 36, 4)
    return nn.Sequential(*layers)


class Features(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def test_a_script_prints_only_its_own_output(self):
        result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
        self.assertEqual((result.stdout, result.stderr), ("[18.0, 18.0, 18.0, 18.0]\n", ""))

    def test_a_captured_training_step_replays_on_new_data(self):
        def step(model, optimiser, images):
            optimiser.zero_grad(set_to_none=False)
            model(images).square().mean().backward()
            optimiser.step()

        peer, batches = small_network(), torch.randn(4, 2, 3, 8, 8)
        model, images = copy.deepcopy(peer).cuda(), batches[0].cuda()
        ours, theirs = (torch.optim.SGD(each.parameters(), 0.01) for each in (model, peer))
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            step(model, ours, images)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            step(model, ours, images)
        for batch in batches[1:]:
            images.copy_(batch)
            graph.replay()
        for batch in batches:
            step(peer, theirs, batch)
        assert_close(model.state_dict(), peer.state_dict(), check_device=False)

    def test_each_replay_draws_new_random_numbers(self):
        graph, ones = torch.cuda.CUDAGraph(), torch.ones(256, device="cuda")
        with torch.cuda.graph(graph):
            kept = functional.dropout(ones)
        graph.replay()
        first = kept.clone()
        graph.replay()
        self.assertEqual(set(kept.tolist()), {0, 2})
        self.assertFalse(torch.equal(first, kept))

    def test_autocast_gives_nearly_the_gradients_of_float(self):
        peer, images = small_network(), torch.randn(4, 3, 8, 8)
        models = {dtype: copy.deepcopy(peer).cuda() for dtype in (torch.half, torch.bfloat16)}
        peer(images).square().mean().backward()
        for dtype, model in models.items():
            scaler = torch.amp.GradScaler(init_scale=256)
            with torch.autocast("cuda", dtype):
                scores = model(images.cuda())
            self.assertEqual(scores.dtype, dtype)
            scaler.scale(scores.float().square().mean()).backward()
            scaler.unscale_(torch.optim.SGD(model.parameters(), 0.01))
            expected = peer[-1].weight.grad
            error = (model[-1].weight.grad.cpu() - expected).norm() / expected.norm()
            self.assertLess(error, 4 * torch.finfo(dtype).eps)

    def test_a_loader_forks_workers_after_cuda_started_and_pins_their_batches(self):
        numbers, total = torch.arange(640.0).view(64, 10), torch.zeros((), device="cuda")
        loader = torch.utils.data.DataLoader(numbers, 8, num_workers=2, pin_memory=True)
        for _ in range(2):
            for batch in loader:
                self.assertTrue(batch.is_pinned())
                total += batch.cuda(non_blocking=True).sum()
        self.assertEqual(total.item(), 639 * 640)

    def test_the_allocator_frees_its_cache_and_retries_when_memory_is_short(self):
        def reserve(share):
            return torch.empty(int(free * share), dtype=torch.uint8, device="cuda")

        torch.cuda.empty_cache()
        free = torch.cuda.mem_get_info()[0]
        retries = torch.cuda.memory_stats().get("num_alloc_retries", 0)
        reserve(0.6)
        held = reserve(0.7)
        self.assertEqual(torch.cuda.memory_stats()["num_alloc_retries"], retries + 1)
        with self.assertRaises(torch.OutOfMemoryError):
            reserve(0.6)
        self.assertEqual(held[-100:].fill_(2).sum().item(), 200)
        del held
        torch.cuda.empty_cache()

    def test_attention_with_every_size_of_head(self):
        def attend(*inputs):
            inputs = [x.requires_grad_() for x in inputs]
            result = functional.scaled_dot_product_attention(*inputs, is_causal=True)
            return result, *torch.autograd.grad(result, inputs, torch.ones_like(result))

        for dtype, tolerance in (torch.float, 1e-4), (torch.half, 8e-3), (torch.bfloat16, 6e-2):
            for head in 32, 64, 96, 128, 192, 256, 320:
                with self.subTest(dtype=dtype, head=head):
                    inputs = torch.randn(3, 1, 1, 19, head).to(dtype)
                    ours = [x.float().cpu() for x in attend(*inputs.cuda())]
                    theirs = attend(*inputs.to(torch.float, copy=True))
                    assert_close(ours, list(theirs), rtol=tolerance, atol=tolerance)

    def test_random_numbers_have_the_cpu_back_ends_distributions(self):
        count = 20000
        draws = {
            "uniform": lambda x: x.uniform_(),
            "normal": lambda x: x.normal_(),
            "exponential": lambda x: x.exponential_(),
            "cauchy": lambda x: x.cauchy_(),
            "geometric": lambda x: x.geometric_(0.2),
            "integers": lambda x: x.random_(100),
            "bernoulli": lambda x: x.bernoulli_(0.3),
            "poisson": lambda x: torch.poisson(x + 3),
            "multinomial": lambda x: x[:9].cumsum(0).multinomial(count, True).float(),
        }
        for name, draw in draws.items():
            with self.subTest(name):
                ours, theirs = (
                    draw(torch.ones(count, device=device)).cpu().sort()[0]
                    for device in ("cuda", "cpu")
                )
                # Kolmogorov and Smirnov's test, at a level of one in a million.
                ranks = [torch.searchsorted(x, ours, right=True) for x in (ours, theirs)]
                self.assertLess((ranks[0] - ranks[1]).abs().max() / count, 2.7 * (2 / count) ** 0.5)


if __name__ == "__main__":
    unittest.main(verbosity=2)
