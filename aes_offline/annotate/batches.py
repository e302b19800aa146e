"""Sequences of many lengths, laid out for graphs that want rectangles."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from aes_offline.annotate.tokens import Floats, Indices


def by_length(lengths: Mapping[int, int], size: int) -> list[list[int]]:
    """The keys in batches of like length."""
    order = sorted(lengths, key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]


def real_places(lengths: Sequence[int] | Indices) -> NDArray[np.bool_]:
    """Which places of a padded batch hold something."""
    return np.arange(max(lengths)) < np.array(lengths)[:, None]


def close_ranks(rows: list[int], stays: Callable[[int], bool], arrays: Sequence[Floats]) -> list[int]:
    """The rows that stay. The last fill the gaps in `arrays`, whose start can then be used uncopied."""
    staying = [place for place, row in enumerate(rows) if stays(row)]
    gaps = sorted(set(range(len(staying))) - set(staying))
    left = rows[: len(staying)]
    for gap, place in zip(gaps, reversed(staying), strict=False):
        left[gap] = rows[place]
        for array in arrays:
            array[gap] = array[place]
    return left


def shelve(lengths: Sequence[int]) -> dict[str, Indices]:
    """Rows as wide as the longest sequence, which the shorter ones share.

    `shelves` has the sequence at each place, or -1; `shelved` has each item's place in the whole.
    """
    width, used, starts = max(lengths), [0] * len(lengths), [0] * len(lengths)
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        row = next(row for row, taken in enumerate(used) if taken + lengths[index] <= width)
        starts[index] = row * width + used[row]
        used[row] += lengths[index]
    owners, offsets = np.nonzero(real_places(lengths))
    shelves, shelved = np.full((np.count_nonzero(used), width), -1), np.take(starts, owners) + offsets
    shelves.flat[shelved] = owners
    return {"shelves": shelves, "shelved": shelved}
