import errant
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.annotate.edits import category, edit_groups
from aes_offline.records import Mistake, splice

WORDS = [
    "the",
    "The",
    "dog",
    "dogs",
    "dont",
    "don't",
    "a",
    "lot",
    "alot",
    ",",
    ".",
    "ran,",
    "ran.",
    '"so"',
    "it's",
    "(",
    "I",
]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12)


@pytest.fixture(scope="module")
def annotator(runtime):
    return errant.load("en", spacy.load(runtime.pack.folder / "parser"))


def marks(engine, text):
    return [(text[m.start : m.end], m.suggestion, m.category) for m in engine.assess(text).mistakes]


@given(start=sentences, old=sentences, new=sentences, end=sentences)
def test_splicing_the_edits_gives_the_target_spaces_included(annotator, start, old, new, end):
    for source, target in (
        map(" ".join, pair) for pair in [(old, new), (start + old + end, start + new + end)]
    ):
        groups = edit_groups(annotator, annotator.nlp(source), annotator.nlp(target))
        edits = [
            Mistake("", "", e.start, e.end, target[e.new_start : e.new_end])
            for group in groups
            for e in group
        ]
        assert splice(source, edits) == target


@pytest.mark.parametrize(
    ("errant_type", "expected"),
    [("R:SPELL", "Spelling"), ("M:PUNCT", "PunctOrth"), ("R:ORTH", "PunctOrth"), ("R:VERB:SVA", "Grammar")],
)
def test_errant_types_fall_into_three_categories(errant_type, expected):
    assert category(errant_type) == expected


def test_each_kind_of_mistake_is_found_at_its_place(engine):
    assert marks(engine, "However we think  that i know he have a diffrent idea.") == [
        ("", ",", "PunctOrth"),
        ("i", "I", "PunctOrth"),
        ("have", "has", "Grammar"),
        ("diffrent", "different", "Spelling"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "My favourite colour is grey, and my neighbour agrees.",
        "I asked Generic_Name to help me at SCHOOL_NAME.",
        "She said, \u201cI don\u2019t think it\u2019s fair.\u201d",
        "We know that 3 < 5 and that {x} is ~4 \U0001f600 in the caf\u00e9.",
        "The model ends at </s> and pads with <pad> in this text.",
        "Ms. Okonkwo took us to Tuscaloosa last spring.",
    ],
)
def test_correct_text_is_left_alone(engine, text):
    assert marks(engine, text) == []


def test_characters_unknown_to_the_corrector_survive_beside_a_correction(engine):
    corrected = engine.assess("I like {cats} \U0001f600 becuase they are soft.").corrected_text
    assert corrected == "I like {cats} \U0001f600 because they are soft."


def test_the_end_of_a_very_long_sentence_is_read(engine, essays):
    text = " ".join(essays[4].replace(".", "").split()) + " on a beutiful day."
    assert ("beutiful", "beautiful", "Spelling") in marks(engine, text)
