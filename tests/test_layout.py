import pytest
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.layout import Layout, plain


@given(st.text())
def test_words_are_at_their_offsets_and_sentences_cover_them(text):
    layout = Layout.of(text)
    assert [plain(text[a:b]) for a, b in zip(layout.starts, layout.ends, strict=True)] == plain(text).split()
    assert [i for first, last in layout.sentences() for i in range(first, last)] == list(
        range(len(layout.words))
    )


@pytest.mark.parametrize(
    "sentences",
    [
        ["I ran.", "then I sat down"],
        ["Ask Dr. Lee about the U.S. vote.", "She knows!"],
        ['"Why?" she asked.', '"Because."', "It ended."],
        ["We ran we sat we ate, it was late."],
        ["It cost 3.50 and... nobody paid."],
    ],
)
def test_sentences_end_at_stops_alone(sentences):
    layout = Layout.of(" ".join(sentences))
    assert [" ".join(layout.words[a:b]) for a, b in layout.sentences()] == sentences


def test_a_paragraph_end_ends_a_sentence():
    assert Layout.of("Dear Board,\n\n  I object").sentences() == [(0, 2), (2, 4)]


def test_a_span_snaps_to_the_words_mostly_inside_it():
    assert Layout.of("first second third").word_range(4, 14) == (1, 2)
