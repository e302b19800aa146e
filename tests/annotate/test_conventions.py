import re

import errant
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.annotate import drafts
from aes_offline.annotate.corrector import Corrector
from aes_offline.annotate.edits import category, edit_groups
from aes_offline.annotate.sentences import sentences as cut_sentences
from aes_offline.layout import Layout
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
        "Mr Jones said that we had five millimetres of rain.",
        'The old man said, "I aint got no time for nobody."',
        "The boat was towed to the harbour after losing its rudder.",
        "She learnt a lot and burnt the toast.",
        "The debate was fueled by anger, and the costs totaled ten dollars afterward.",
        "The can is made of aluminum and holds two liters of water.",
        "He snuck out of the house with a phony excuse.",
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


def test_a_run_on_sentence_is_marked(engine):
    assert re.match(
        "I like school[.;] [Ii]t is", engine.assess("I like school it is fun we learn alot.").corrected_text
    )


def test_drafts_give_what_one_piece_at_a_time_gives(runtime, essays, monkeypatch):
    corrector = Corrector(runtime)
    corrector.least_doubt = 0
    texts = [each.text for each in cut_sentences(Layout.of(essays[1]), corrector.knows)]
    drafted = [rewrite.text for rewrite in corrector(texts).rewrites]
    monkeypatch.setattr(drafts, "MOST_DRAFTED", 1)
    assert drafted == [rewrite.text for rewrite in corrector(texts).rewrites] != texts


@given(st.lists(st.integers(2, 9), max_size=30), st.lists(st.integers(2, 9), max_size=8), st.randoms())
def test_a_search_writes_the_decoders_choices_whatever_its_drafts(source, target, rng):
    doubts = [rng.random() ** 4 for _ in range(len(source) + 1)]
    search, wanted = drafts.Search([*source, 1], doubts, frozenset({3, 4}), frozenset({5}), 0), [*target, 1]
    while search.goes_on():
        fed, asked = search.propose()
        assert fed[0] == search.written[-1]
        search.take({at: ((wanted + [1] * 40)[len(search.chances) + at], 1.0) for at in asked})
    assert search.written[1:] == wanted
