"""CuPy's sorts, beside NumPy's."""

import unittest

import cupy
import numpy as np


class Sorts(unittest.TestCase):
    def setUp(self):
        random = np.random.default_rng(0)
        self.reals = random.standard_normal(20_000).astype(np.float32)
        self.table = random.integers(0, 50, (3, 3000), dtype=np.int32)

    def check(self, name, values, **options):
        expected = getattr(np, name)(values, **options)
        result = getattr(cupy, name)(cupy.asarray(values), **options)
        np.testing.assert_equal(
            tuple(part.get() for part in result) if isinstance(result, tuple) else result.get(),
            expected,
        )

    def test_sort(self):
        self.check("sort", self.reals)
        self.check("sort", self.table, axis=0)
        self.check("sort", self.table, axis=1)

    def test_argsort(self):
        self.check("argsort", self.reals, kind="stable")
        self.check("argsort", self.table, axis=1, kind="stable")

    def test_lexsort(self):
        self.check("lexsort", self.table)

    def test_unique(self):
        self.check("unique", self.table, return_index=True, return_counts=True)

    def test_partition(self):
        ordered = np.sort(self.reals)
        for place in (7, 9000):
            result = cupy.partition(cupy.asarray(self.reals), place).get()
            self.assertEqual(result[place], ordered[place])
            np.testing.assert_equal(np.sort(result[:place]), ordered[:place])
            np.testing.assert_equal(np.sort(result[place:]), ordered[place:])


if __name__ == "__main__":
    unittest.main()
