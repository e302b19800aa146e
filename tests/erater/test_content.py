import math
from collections import Counter

import numpy as np
import pytest

from aes_offline.erater.content import Content
from aes_offline.erater.stepwise import stepwise


def sample():
    rng, words = np.random.default_rng(0), ["bad", "dull", "fine", "good", "superb", "filler"]
    scores = np.repeat([1.0, 2, 3], 12)
    chances = {1: [5, 4, 1, 0, 0, 2], 2: [1, 1, 6, 2, 0, 2], 3: [0, 0, 1, 4, 5, 2]}
    draw = lambda s: Counter(rng.choice(words, 6, p=np.divide(chances[s], 12)).tolist())  # noqa: E731
    return [[draw(score), draw(score)] for score in scores], scores


def test_a_training_essay_is_scored_as_if_it_had_never_been_counted():
    essays, scores = sample()
    _, own = Content.fit(essays, scores)
    for index in range(0, len(essays), 5):
        without, _ = Content.fit(essays[:index] + essays[index + 1 :], np.delete(scores, index))
        assert own[index] == pytest.approx(without.features(essays[index]))


def test_the_papers_formulas_on_a_worked_example():
    content = Content(["bad", "good", "common"], [[8, 0, 4], [1, 6, 40]], [5, 5, 10], 10, [1, 2])
    found = content.features([Counter(good=2), Counter(bad=1, common=9), Counter(good=1, unknown=4)])
    # "common" is in every essay, so it sways the raw counts and has no weight in an argument.
    assert (found["EssayContent"], found["ArgContent"]) == (2, (2 + 1 + 2 + 3) / 4)
    assert found["content_likeness"] == pytest.approx((1 + 3 * 6) / math.hypot(1, 3) / math.hypot(1, 6))


def test_stepwise_keeps_what_predicts_and_drops_noise_constants_and_copies():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(200, 8))
    x[:, 5], x[:, 6] = 0, x[:, 0]
    y = 2 * x[:, 0] - x[:, 3] + 0.3 * rng.normal(size=200)
    weights = stepwise(x - x.mean(axis=0), y - y.mean())
    assert (weights[0] + weights[6], weights[3]) == pytest.approx((2, -1), abs=0.1)
    assert np.count_nonzero(weights) == 2


def test_the_annotated_essay_shows_arguments_and_cues(engine):
    shown = engine.discourse(engine.assess("Sleep matters. First, we might learn more."))
    assert "Argument 2\n  [arg_init#PARALLEL] First, we [arg_aux#SPECULATE] might" in shown
