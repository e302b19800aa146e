import json
import re
import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aes_offline import Assessment, Engine
from aes_offline.annotate.arguments import Tagger
from aes_offline.annotate.markup import tags
from aes_offline.errors import PackError
from aes_offline.layout import Layout
from aes_offline.runtime.session import Runtime

SPANISH = "Creo que la escuela debe empezar m\u00e1s tarde porque los estudiantes necesitan dormir. "
FRENCH = "Je pense que les cours doivent commencer plus tard, car les enfants ont besoin de sommeil. "


@pytest.fixture(scope="module")
def results(engine, essays):
    return list(engine.assess_many(essays))


def test_stronger_examples_score_higher(results):
    assert results[0].score <= 2
    assert results[-1].score >= 5
    assert np.corrcoef([r.estimate for r in results], range(len(results)))[0, 1] > 0.95
    assert all(0 < r.confidence < 1 and abs(r.score - r.estimate) < 1 for r in results)


def test_the_argument_is_marked(results):
    marked = [(e.type, results[4].text[e.start : e.end]) for e in results[4].elements]
    for kind, words in [
        ("Lead", "Walk into any"),
        ("Position", "should move the start"),
        ("Claim", "make students healthier"),
        ("Counterclaim", "Some people say"),
        ("Concluding Statement", "For these reasons"),
    ]:
        assert any(kind == found and words in text for found, text in marked), (kind, marked)


def test_an_essays_record_is_the_same_alone_in_any_order_and_with_any_jobs(engine, essays, results):
    backwards = list(engine.assess_many(essays[::-1], jobs=2))[::-1]
    assert [replace(r, id="") for r in backwards] == [replace(r, id="") for r in results]
    assert engine.assess(essays[3]) == replace(results[3], id="1")
    assert Assessment.from_dict(json.loads(json.dumps(results[3].to_dict()))) == results[3]


def test_typography_and_spacing_do_not_move_a_result(engine, essays, results):
    saved = essays[3].replace("'", "\u2019").replace(". ", ".\u00a0 ").replace("\n\n", "\r\n\t")
    found = engine.assess(saved)
    assert found.estimate == results[3].estimate
    assert [m.errant_type for m in found.mistakes] == [m.errant_type for m in results[3].mistakes]


def test_the_last_paragraph_of_5000_words_is_marked_and_counts(engine, essays):
    # With a word added to every eight, the second copy is no repeat.
    again = (re.sub(r"((?:\S+ ){8})", r"\1really ", essay) for essay in essays[2:])
    body, _, ending = "\n".join([*again, *essays[2:]]).rstrip().rpartition("\n")
    endings = (ending.replace("education", "educaton"), ending)
    one, other = (engine.assess(f"{body}\n{each}") for each in endings)
    assert len(body.split()) > 5000
    assert (one.elements[-1].type, one.elements[-1].end) == ("Concluding Statement", len(one.text))
    assert "education" in [mistake.suggestion for mistake in one.mistakes if mistake.start > len(body)]
    assert one.estimate != other.estimate
    assert "long" in [flag.code for flag in one.flags]


def test_changing_a_tag_changes_the_scorers_output(pipeline, results):
    essay = results[4]
    reading, (first, *rest) = pipeline.reader.read(Layout.of(essay.text)), essay.elements
    one, other = (
        pipeline.scorer(reading, tags([replace(first, type=kind), *rest], essay.mistakes)).estimate
        for kind in ("Lead", "Rebuttal")
    )
    assert abs(one - other) > 1e-5


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (" \n", "empty"),
        ("School is to early.", "too_short"),
        (SPANISH * 10, "not_english"),
        (FRENCH * 10, "not_english"),
        ("asdkj qwpoe zmxnv lkjsdf " * 50, "keyboard_mashing"),
        ("12 345 6789 " * 50, "not_english"),
        ("\u5b66\u6821\u5e94\u8be5\u665a\u4e00\u70b9\u5f00\u59cb" * 50, "not_english"),
    ],
    ids=range(7),
)
def test_a_non_essay_is_withheld_with_its_reason(engine, text, code):
    found = engine.assess(text)
    assert (found.status, found.score, found.estimate, found.confidence) == ("withheld", None, None, None)
    assert [flag.code for flag in found.flags] == [code]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 400), st.text(st.characters(), max_size=8)), max_size=8))
def test_marks_are_in_order_and_inside_the_text_whatever_is_typed(engine, essays, insertions):
    text = essays[1][:400]
    for at, typed in insertions:
        text = text[:at] + typed + text[at:]
    found = engine.assess(text)
    assert found.status == "scored"
    for marks in (found.elements, found.mistakes):
        offsets = [0, *(at for mark in marks for at in (mark.start, mark.end)), len(found.text)]
        assert all(a <= b for a, b in pairwise(offsets))


@pytest.mark.parametrize("name", ["scorer/head.weights", "manifest.json"])
def test_a_damaged_or_missing_model_file_is_named(tmp_path, runtime, name):
    pack = shutil.copytree(runtime.pack.folder, tmp_path / "pack")
    (pack / name).write_bytes((pack / name).read_bytes()[:-9])
    with pytest.raises(PackError, match=f"{name.split('/')[-1]} is damaged"):
        Engine(pack)
    (pack / name).unlink()
    with pytest.raises(PackError, match=f"Cannot read.*{name.split('/')[-1]}"):
        Engine(pack)


def test_the_shipped_pack_is_within_its_size(runtime):
    sizes = [path.stat().st_size for path in runtime.pack.folder.rglob("*")]
    assert sum(sizes) <= 190e6
    assert max(sizes) <= 95e6


def test_the_products_for_cpus_without_vnni_give_the_same_record(runtime, pipeline, essays):
    class WithoutVnni(Runtime):
        saturates = True

    reading = pipeline.reader.read(Layout.of(essays[2]))
    assert Tagger(WithoutVnni(runtime.pack), pipeline.reader)(reading) == pipeline.tagger(reading)
