from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.annotate.spans import Candidates, candidates, choose
from aes_offline.layout import Layout


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 6), st.integers(-3, 9)), min_size=1, max_size=8))
def test_the_chosen_spans_gain_as_much_as_any_that_fit(drawn):
    gain = {(start, start + length): value for start, length, value in drawn}
    ranges = sorted(gain, key=lambda pair: pair[1])
    found = Candidates(*np.array(ranges).T, np.zeros(0))
    chosen = [
        (first, end)
        for _, first, end in choose(found, np.array([[gain[r]] for r in ranges], dtype=np.float32))
    ]

    def fits(group):
        return all(a[1] <= b[0] for a, b in pairwise(group))

    groups = (group for size in range(len(ranges) + 1) for group in combinations(ranges, size))
    assert fits(chosen)
    assert sum(map(gain.get, chosen)) == max(sum(map(gain.get, group)) for group in groups if fits(group))


@pytest.mark.parametrize("words", [1, 2, 50])
def test_candidates_lie_in_the_essay_and_have_finite_features(words):
    logits = np.random.default_rng(words).normal(0, 30, (words, 9)).astype(np.float32)
    found = candidates(Layout.of("word " * words), logits)
    assert np.isfinite(found.features).all()
    assert ((found.starts >= 0) & (found.starts < found.ends) & (found.ends <= words)).all()
    assert len(found.starts) or words == 1
