import pytest

from aes_offline.annotate.edits import Edit
from aes_offline.annotate.guards import is_allowed
from aes_offline.annotate.sentences import sentences
from aes_offline.layout import Layout


@pytest.mark.parametrize(
    ("text", "old", "new", "allowed"),
    [
        ("I met Jaylen today.", "Jaylen", "Jayden", False),
        ("I met Dr. Okoro today.", "Okoro", "Oreo", False),
        ("We love the Electorial College.", "Electorial", "Electoral", True),
        ("We took Lukes car.", "Lukes", "Luke's", True),
        ("We like School.", "School", "school", True),
        ("See www.example.org today.", "www", "WWW", False),
        ("I lost money and no one else lost money.", "and no one else lost money", "", False),
    ],
)
def test_names_addresses_and_long_stretches_are_not_rewritten(pipeline, text, old, new, allowed):
    [sentence], at = sentences(Layout.of(text), str.isascii), text.index(old)
    edit = Edit("", at, at + len(old), at, at + len(new))
    assert is_allowed(sentence, text.replace(old, new), [edit], pipeline.conventions.lexicon) == allowed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the sapceship and its atmsphere.", "the spaceship and its atmosphere."),
        ("my favorite colour, said Okonkwo", "my favorite colour, said Okonkwo"),
        ("i dont know xqzvbn", "i dont know xqzvbn"),
        ("we practiced dialing, enroll and sulfur", "we practiced dialing, enroll and sulfur"),
        ("we practicd with alumnum", "we practiced with aluminum"),
    ],
)
def test_the_dictionary_respells_only_rare_non_words_with_a_near_neighbour(pipeline, text, expected):
    assert pipeline.conventions.lexicon.respell(text) == expected


def test_no_coarse_word_is_suggested(pipeline):
    respelled = pipeline.conventions.lexicon.respell("bich shti fukc ashole dickk").split()
    assert {"bitch", "shit", "fuck", "asshole", "dick"}.isdisjoint(respelled)


def test_a_huge_run_of_characters_is_one_fixed_stand_in():
    [sentence] = sentences(Layout.of(f"Stop {'!?' * 9000}x it now."), str.isascii)
    assert (sentence.text, sentence.fixed, sentence.offsets[5:8]) == (
        "Stop * it now.",
        {5},
        [5, 18006, 18007],
    )
