import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from aes_offline.metrics import agreement
from aes_offline.records import SCORES

scores = st.lists(st.tuples(st.sampled_from(SCORES), st.sampled_from(SCORES)), min_size=2, max_size=40)


@given(scores)
def test_measures_equal_scikit_learns_and_scipys(pairs):
    human, machine = zip(*pairs, strict=True)
    assume(len(set(human)) > 1 and len(set(machine)) > 1)
    kappa = cohen_kappa_score(human, machine, labels=SCORES, weights="quadratic")
    assert agreement.qwk(human, machine) == pytest.approx(kappa, abs=1e-9)
    assert agreement.correlation(human, machine) == pytest.approx(stats.pearsonr(human, machine)[0], abs=1e-9)
    assert (
        agreement.confusion(human, machine, SCORES) == confusion_matrix(human, machine, labels=SCORES)
    ).all()


def test_worked_examples():
    human, machine = [1, 3, 3, 5], [3, 3, 4, 6]
    assert agreement.within(human, machine) == 0.25
    assert agreement.within(human, machine, 1) == 0.75
    assert agreement.smd(human, machine) == pytest.approx((4 - 3) / math.sqrt((2 + 1.5) / 2))
    # Two bins: 0.9 said and 0.5 right; 0.4 said and 0.5 right.
    assert agreement.calibration_error([0.9, 0.9, 0.4, 0.4], [1, 0, 1, 0]) == pytest.approx((0.4 + 0.1) / 2)


def test_prmse_recovers_the_share_of_true_variance_explained():
    rng = np.random.default_rng(0)
    true = rng.normal(size=100_000)
    first, second, machine = (true + rng.normal(0, noise, len(true)) for noise in (0.8, 0.8, 0.5))
    assert agreement.prmse(first, second, machine) == pytest.approx(1 - 0.5**2, abs=0.01)


def test_the_interval_is_scipys_and_does_not_depend_on_order():
    rng = np.random.default_rng(0)
    human = rng.integers(1, 7, 300)
    machine = (human + rng.integers(-1, 2, 300)).clip(1, 6)
    expected = stats.bootstrap(
        (human, machine), agreement.qwk, paired=True, method="percentile", n_resamples=2000, rng=rng
    )
    found = agreement.interval(agreement.qwk, human, machine)
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.004)
    assert found == agreement.interval(agreement.qwk, human[::-1], machine[::-1])


def test_one_score_for_all_leaves_kappa_undefined():
    assert math.isnan(agreement.qwk([3, 3], [3, 3]))
