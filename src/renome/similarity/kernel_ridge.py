"""Ridge regression under a Gaussian kernel, in time linear in the number of rows."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from renome.similarity.base import Scores
from renome.storage.estimators import Saveable

_MOST_LANDMARKS = 1500
_WIDTH = 0.25  # of the kernel, over the mean squared distance per feature
_PENALTIES = np.logspace(-1.5, 2.5, 9)


class KernelRidge(Saveable):
    """Nyström's map makes it a plain ridge regression, whose leave-one-out error chooses the penalty."""

    def fit(self, rows: Scores, wanted: Scores) -> Self:
        self.centre_, self.spread_, self.bias_ = rows.mean(axis=0), rows.std(axis=0).clip(0.02), wanted.mean()
        chosen = rows[np.random.default_rng(0).permutation(len(rows))[:_MOST_LANDMARKS]]
        self.landmarks_ = ((chosen - self.centre_) / self.spread_).astype(np.float32)
        values, axes = np.linalg.eigh(self._kernel(chosen))
        mapping = axes[:, values > 1e-5] / np.sqrt(values[values > 1e-5])
        mapped = self._kernel(rows) @ mapping
        values, axes = np.linalg.eigh(mapped.T @ mapped)
        mapped, shrunk, rest = mapped @ axes, 1 / (values[:, None] + _PENALTIES), wanted - self.bias_
        weights = shrunk * (mapped.T @ rest)[:, None]
        errors = (rest[:, None] - mapped @ weights) / (1 - mapped**2 @ shrunk)
        self.weights_ = mapping @ (axes @ weights[:, (errors**2).sum(axis=0).argmin()])
        return self

    def predict(self, rows: Scores) -> Scores:
        return np.asarray((self._kernel(rows) * self.weights_).sum(axis=1) + self.bias_)

    def _kernel(self, rows: Scores) -> Scores:
        distances = cdist((rows - self.centre_) / self.spread_, self.landmarks_, "sqeuclidean")
        return np.asarray(np.exp(-_WIDTH * distances / rows.shape[1]))
