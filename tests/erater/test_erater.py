import pytest

from aes_offline.erater.discourse import LABELS, RELATIONS, arguments, cues, discourse_features
from aes_offline.erater.syntax import structure, syntax_features
from aes_offline.layout import Layout

CASES = {
    "arg_init#PARALLEL": "Second, the buses are late.",
    "arg_dev#CONTRAST": "The buses, however, are late.",
    "arg_dev#CONCESSION": "We walk although the road is long.",
    "arg_dev#DETAIL": "For example, my bus was late.",
    "arg_dev#EVIDENCE": "According to the nurse, we are tired.",
    "arg_dev#REASON": "We are tired because we wake early.",
    "arg_dev#RESULT": "As a result, grades fall.",
    "arg_dev#CONDITION": "We learn more if we sleep.",
    "arg_dev#RESTATEMENT": "In other words, we are tired.",
    "arg_dev#EMPHASIS": "In fact, nobody is awake.",
    "arg_dev#BELIEF": "Perhaps the bell is too early.",
    "arg_init#SUMMARY": "In conclusion, the bell is too early.",
    "arg_dev#SAME_TOPIC": "This hurts our grades.",
    "arg_dev#CLAIM_THAT": "Doctors say that we need sleep.",
    "arg_dev#INFINITIVE": "We want to sleep.",
    "arg_aux#SPECULATE": "Grades might rise.",
}


@pytest.fixture
def parse(pipeline):
    return lambda text: pipeline.conventions.parse(Layout.of(text))


def test_every_relation_has_a_case():
    assert {label.partition("#")[2] for label in CASES} == {*RELATIONS, "SPECULATE"}


@pytest.mark.parametrize(("label", "text"), CASES.items())
def test_a_relation_is_labelled(parse, label, text):
    found = [cue.label for cue in cues(parse(text)[0].doc, opens_paragraph=False)]
    assert label in found
    assert set(found) <= set(LABELS)


@pytest.mark.parametrize("text", ["We came first in the race.", "Last summer we moved."])
def test_an_ordinal_that_orders_no_reasons_is_no_cue(parse, text):
    assert cues(parse(text)[0].doc, opens_paragraph=False) == []


def test_an_essay_is_partitioned_at_new_arguments(parse):
    text = "Sleep matters. First, it helps. It is free.\nThis is well known.\n"
    text += "However, buses cost money. We can pay."
    found = [cues(each.doc, each.sentence.opens_paragraph) for each in parse(text)]
    assert arguments(found) == [range(0, 1), range(1, 4), range(4, 6)]
    features = discourse_features(found)
    assert (features["arguments"], features["developed_arguments"], features["arg_init#CONTRAST"]) == (
        3,
        1,
        1,
    )


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("I think that she is right.", ["complement"]),
        ("We left because it was late.", ["subordinate"]),
        ("They want to help.", ["infinitive"]),
        ("Students who sleep are happy.", ["relative"]),
        ("We should go, and we can.", ["modal"]),
    ],
)
def test_clauses_and_modals_are_counted(parse, text, kinds):
    [parsed] = parse(text)
    assert [kind for token in parsed.doc if (kind := structure(token))] == kinds
    features = syntax_features([parsed.doc, parse("Dogs bark.")[0].doc])
    assert [features[f"{kinds[0]}_{form}"] for form in ("count", "per_sentence", "share")] == [1, 0.5, 1]
