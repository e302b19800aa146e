"""The essays are stretches of the examples, each scored by which example it came from."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from aes_offline import Engine, Essay
from aes_offline.errors import UsageError
from aes_offline.fitting.fit import fit
from aes_offline.fitting.model import FittedModel
from aes_offline.layout import Layout
from aes_offline.scale import Scale
from aes_offline.scoring.judge import judge


@pytest.fixture(scope="module")
def answers(essays):
    found = []
    for rank, essay in enumerate(essays):
        layout = Layout.of(essay)
        starts = [start for start, _ in layout.sentences() if start + 40 < len(layout.words)][:5]
        found += [(" ".join(layout.words[at : at + 40]) + " Zebediah agrees.", rank // 2) for at in starts]
    return found


@pytest.fixture(scope="module")
def analyses(engine, answers):
    return list(engine.analyse_many([text for text, _ in answers], 1, "hybrid"))


def fitted(engine, analyses, scores, method="hybrid"):
    about = {"name": "ours", "pack": engine.pack_name, "pack_digest": engine.pack_digest}
    return fit(analyses, np.array(scores, dtype=float)[:, None], {"score": Scale.parse("0-3")}, method, about)


def test_it_learns_a_scale_from_zero_and_short_answers_and_gives_reasons(engine, analyses, answers):
    result = fitted(engine, analyses, [score for _, score in answers])
    assert result.model.good_enough
    assert result.traits[0].qwk > result.by_length[0].qwk + 0.3
    weak, strong = (judge(analyses[at], result.model) for at in (0, -1))
    assert (weak.score, strong.score, weak.status) == (0, 3, "scored")
    assert "lowered" in weak.reasons[0]
    assert "raised" in strong.reasons[0]
    assert "short" not in [flag.code for flag in weak.flags]


def test_random_scores_are_judged_not_good_enough_and_order_does_not_matter(engine, analyses):
    scores = np.random.default_rng(0).integers(4, size=len(analyses))
    one, other = fitted(engine, analyses, scores).model, fitted(engine, analyses[::-1], scores[::-1]).model
    assert "NOT good enough" in one.warning
    assert one == other


def test_erater_has_its_named_features_and_word_count_is_not_one(engine, analyses, answers):
    result = fitted(engine, analyses, [score for _, score in answers], "erater")
    assert len(result.model.usual) == 58
    assert not [name for name in result.model.usual if "word" in name]
    assert [each.name for each in result.content] == ["EssayContent", "ArgContent"]


def test_the_file_holds_no_names_and_refuses_damage_another_pack_and_a_newer_format(
    engine, analyses, answers
):
    model = fitted(engine, analyses, [score for _, score in answers]).model
    text = model.dumps()
    assert "zebediah" not in text.lower()
    assert FittedModel.loads(text, "m") == model
    for changed, message in [
        (text.replace('"mean": 1', '"mean": 2'), "damaged"),
        (text[:-9], "damaged"),
        (text.replace('"format": 1', '"format": 2'), "newer"),
    ]:
        with pytest.raises(UsageError, match=message):
            FittedModel.loads(changed, "m")
    with pytest.raises(UsageError, match=r"older-1.*--models.*--like"):
        Engine(model=replace(model, pack="older-1", pack_digest="other"))


def test_fit_score_and_evaluate_with_letters_and_a_trait(command, tmp_path, answers):
    table, model = tmp_path / "t.csv", tmp_path / "ours.json"
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = [[text, "DCBA"[score], 1 + score / 2] for text, score in answers]
        csv.writer(file).writerows([["essay", "grade", "style"], *rows, ["", "A", 2]])
    columns = "--score-column", "grade", "--score-column", "style"
    status, out, said = command("fit", table, "--output", model, *columns, "--jobs", "1")
    assert status == 0
    assert all(
        words in out for words in ("D, C, B, A", "steps of 0.5", "length alone", "Good enough", "More essays")
    )
    assert "Left out 1 (empty)" in said
    result = Engine(model=model).assess(Essay("a", answers[-1][0]))
    assert (result.score, result.traits["style"], result.model[:5]) == ("A", 2.5, "ours-")
    found = json.loads(command("evaluate", table, "--model", model, "--format", "json", "--jobs", "1")[1])
    assert (found["scores"], found["overall"]["qwk"] > 0.8) == ([*"DCBA"], True)
    assert "trait_style" in command("score", table, "--model", model, "--format", "csv")[1]
    assert "not a model" in command("fit", table, "--output", table)[2]
    status, out, _ = command(
        "fit", table, "--like", model, "--method", "erater", "--output", model, "--jobs", "1"
    )
    assert (status, "ArgContent" in out, "Features chosen for style" in out) == (0, True, True)
