"""Published figures, each within four standard errors of our sample."""

import math
import unittest

import numpy as np

import holo

# Frady, Kleyko and Sommer, arXiv 1707.01429: 1,000 items at 1,024 dimensions.
RECALL_OF_PAIRS = {50: 0.887, 75: 0.667, 100: 0.486}
# Fitted to the results of Schlegel, Neubert and Protzel: 15 of 1,000 items at 99%.
DIMENSIONS_FOR_SETS = {"fhrr": 333, "hrr": 514, "binary": 752}
# Those results are small samples themselves, so the dimensions give 99% only roughly. For FHRR
# the true share is 0.995, as the model in NumPy below shows.
FIT_ERROR = 0.003


class Figures(unittest.TestCase):
    def assert_share(self, hits, expected, slack=0.0):
        print(f"{self.id()}: {hits.mean():.4f} of {hits.size}, against {expected}")
        error = math.sqrt(expected * (1 - expected) / hits.size)
        self.assertAlmostEqual(hits.mean(), expected, delta=4 * error + slack)

    def test_recall_of_pairs(self):
        space = holo.Space("hrr", 1024, seed=1)
        memory, items, keys = holo.Memory(space), space.random(1000), space.unitary(100)
        memory.add(items)
        random = np.random.default_rng(1)
        for pairs, expected in RECALL_OF_PAIRS.items():
            with self.subTest(pairs=pairs):
                chosen = random.integers(1000, size=(6000 // pairs, pairs))
                traces = holo.bind_bundle(keys[:pairs], items[chosen])
                found = memory.search(holo.unbind(traces[:, None], keys[:pairs])).ids[..., 0]
                self.assert_share(found == chosen, expected)
                self.assertAlmostEqual(holo.recall("hrr", 1024, pairs, 1000), expected, delta=0.001)

    def test_recall_of_sets(self):
        random = np.random.default_rng(2)
        for kind, dimensions in DIMENSIONS_FOR_SETS.items():
            with self.subTest(kind):
                space = holo.Space(kind, dimensions, seed=2)
                memory, items = holo.Memory(space), space.random(1000)
                memory.add(items)
                chosen = np.array([random.choice(1000, 15, replace=False) for _ in range(300)])
                found = memory.search(holo.bundle(items[chosen]), 15).ids
                self.assert_share((found[:, None] == chosen[..., None]).any(-1), 0.99, FIT_ERROR)
                planned = holo.plan(kind, 15, 1000, 0.99, "set")
                self.assertAlmostEqual(planned / dimensions, 1, delta=0.1)

    def test_recall_of_phase_sets_is_that_of_a_model_in_numpy(self):
        random, space = np.random.default_rng(4), holo.Space("fhrr", 333, seed=4)
        chosen = np.array([random.choice(1000, 15, replace=False) for _ in range(1000)])
        waves = np.exp(2j * np.pi * random.random((1000, 333)))
        traces = np.exp(1j * np.angle(waves[chosen].sum(1)))
        modelled = np.argsort(-(traces @ waves.conj().T).real)[:, :15]
        memory, items = holo.Memory(space), space.random(1000)
        memory.add(items)
        for found in modelled, memory.search(holo.bundle(items[chosen]), 15).ids:
            self.assert_share((found[:, None] == chosen[..., None]).any(-1), 0.995)

    def test_a_resonator_solves_three_factors_of_128(self):
        """Kent, Frady, Sommer and Olshausen: about 99% at 2,000 dimensions."""
        space = holo.Space("binary", 2000, seed=3)
        books = [space.random(128) for _ in range(3)]
        chosen = np.random.default_rng(3).integers(128, size=(100, 3))
        first, second, third = (book[picks] for book, picks in zip(books, chosen.T, strict=True))
        found = holo.factor(holo.bind(holo.bind(first, second), third), books)
        self.assert_share((found.indices == chosen).all(-1), 0.99)

    def test_a_plan_is_the_least_that_suffices(self):
        for kind in ("fhrr", "binary"):
            dimensions = holo.plan(kind, 40, 5000, 0.95)
            self.assertLess(holo.recall(kind, dimensions - 1, 40, 5000), 0.95)
            self.assertGreaterEqual(holo.recall(kind, dimensions, 40, 5000), 0.95)
        self.assertRaises(holo.ArgumentError, holo.plan, "hrr", 10, 10, 1)
