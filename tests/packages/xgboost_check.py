"""XGBoost on "cuda", beside its own CPU code."""

import unittest

import numpy as np
import xgboost


class Xgboost(unittest.TestCase):
    def setUp(self):
        # With fewer values than bins, both devices have the same splits to choose from.
        self.random = np.random.default_rng(0)
        self.rows = self.random.integers(0, 200, (3000, 6)).astype(np.float32)
        self.signal = np.sin(self.rows[:, 0] / 30) + self.rows[:, 1] * self.rows[:, 2] / 2e4
        self.rows[self.random.random(self.rows.shape) < 0.03] = np.nan

    def check(self, labels, **settings):
        predictions = {}
        for device in ("cpu", "cuda"):
            data = xgboost.DMatrix(self.rows, labels)
            model = xgboost.train({"device": device, "max_depth": 3, **settings}, data, 5)
            # It falls back to the CPU with only a warning.
            self.assertIn(f'"device":"{device}', model.save_config())
            predictions[device] = model.predict(xgboost.DMatrix(self.rows))
        np.testing.assert_allclose(predictions["cuda"], predictions["cpu"], atol=1e-5)

    def test_regression(self):
        self.check(self.signal + self.random.normal(0, 0.1, len(self.signal)))

    def test_classes(self):
        self.check(np.digitize(self.signal, [0, 1]), objective="multi:softprob", num_class=3)


if __name__ == "__main__":
    unittest.main()
