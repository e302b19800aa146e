import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.errors import InputError
from aes_offline.intake.text import clean


def paragraphs(text):
    return [line.split() for line in text.split("\n") if line.strip()]


@pytest.mark.parametrize("width", [None, 60, 72, 100])
@pytest.mark.parametrize(("between", "indent"), [("\n\n", ""), ("\n", "    ")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_paragraphs_survive_wrapping_and_line_ends(essays, width, between, indent, line_end):
    for essay in essays:
        blocks = [line for line in essay.split("\n") if line]
        saved = between.join(
            textwrap.fill(b, width or 9999, initial_indent=indent, break_on_hyphens=False) for b in blocks
        )
        assert paragraphs(clean(saved.replace("\n", line_end))) == paragraphs(essay)


def test_a_sentence_to_a_line_is_not_taken_for_wrapping():
    text = "Dogs are the best pets that anyone can have at home.\n"
    text += "They are loyal and they like to play outside all day.\nGet one."
    assert clean(text) == text


def test_invisible_characters_go_and_emoji_stay_whole():
    family = "\U0001f468\u200d\U0001f467"
    assert (
        clean(f"\ufeffsc\u200bho\xado\u200dl\x1b \x1b[32mcafe\u0301 {family}") == f"school caf\u00e9 {family}"
    )


@given(st.text(st.characters()))
def test_cleaned_text_is_valid_unicode_with_plain_line_ends(text):
    assert b"\r" not in clean(text).encode()


def test_past_the_limit_is_refused():
    assert clean("word " * 10_000)
    with pytest.raises(InputError, match="10,000 words"):
        clean("word " * 10_001)
