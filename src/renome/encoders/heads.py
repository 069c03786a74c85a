"""Fits the linear layer that turns features into class scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax


def refit_head(
    features: Any, targets: NDArray[np.float32], weight: NDArray[Any], bias: NDArray[Any], pull: float
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Softmax regression drawn toward the given weights, so that a few labels only adjust them."""
    start = features @ weight.T.astype(np.float32) + bias

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change = flat.reshape(len(bias), -1)
        logs = log_softmax(start + features @ change[:, :-1].T + change[:, -1], axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        gradient = np.column_stack([(features.T @ errors).T, errors.sum(axis=0)])
        return -(targets * logs).sum() + pull / 2 * flat @ flat, gradient.ravel() + pull * flat

    found = minimize(
        loss, np.zeros(weight.size + len(bias)), jac=True, method="L-BFGS-B", options={"maxiter": 200}
    )
    change = found.x.reshape(len(bias), -1)
    return (weight + change[:, :-1]).astype(np.float32), (bias + change[:, -1]).astype(np.float32)
