"""Stepwise linear regression: features enter and leave by their F statistics."""

import numpy as np
from numpy.typing import NDArray

# About the 1% and 5% levels. With 57 candidates, entry at 5% would let in three by chance.
F_TO_ENTER, F_TO_STAY = 6.7, 3.9
ESSAYS_A_FEATURE = 10

Array = NDArray[np.float64]


def stepwise(x: Array, y: Array) -> Array:
    """A weight for each column of `x`, 0 for those left out. `x` and `y` are centred."""
    chosen: list[int] = []
    for _ in range(2 * x.shape[1]):
        basis = np.linalg.qr(x[:, chosen])[0]
        others, rest = x - basis @ (basis.T @ x), y - basis @ (basis.T @ y)
        sizes = (others**2).sum(axis=0)
        # A constant feature, or one that the chosen ones already hold, has nothing left to add.
        gains = np.where(sizes > 1e-8 * len(y), (rest @ others) ** 2 / np.maximum(sizes, 1e-12), 0)
        best = int(gains.argmax())
        noise = max(rest @ rest - gains[best], 1e-9) / (len(y) - len(chosen) - 2)
        if gains[best] / noise < F_TO_ENTER or len(chosen) >= len(y) // ESSAYS_A_FEATURE:
            break
        chosen.append(best)
        inverse = np.linalg.inv(x[:, chosen].T @ x[:, chosen])
        losses = (inverse @ x[:, chosen].T @ y) ** 2 / inverse.diagonal()
        if losses.min() / noise < F_TO_STAY:
            del chosen[int(losses.argmin())]
    weights = np.zeros(x.shape[1])
    weights[chosen] = np.linalg.lstsq(x[:, chosen], y)[0]
    return weights
