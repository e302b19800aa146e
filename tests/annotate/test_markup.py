from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.annotate.markup import NAMES, Tag, tags, to_xml, with_tags
from aes_offline.annotate.tokens import windows
from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Element, Mistake


@st.composite
def annotated(draw):
    pieces = ["word", " ", "\n", ".", "<Claim>", "</Lead>", "&", "[SEP]", "\u00e9", "\U0001f600"]
    text = "a" + "".join(draw(st.lists(st.sampled_from(pieces), max_size=40)))

    def stretches():
        cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=12)))
        return zip(cuts[::2], cuts[1::2], strict=False)

    elements = [Element(draw(st.sampled_from(ELEMENT_TYPES)), a, b) for a, b in stretches() if a < b]
    return (
        text,
        elements,
        [Mistake(draw(st.sampled_from(MISTAKE_CATEGORIES)), "", a, b, "") for a, b in stretches()],
    )


@given(annotated())
def test_markup_is_well_nested_around_the_students_own_words(case):
    text, elements, mistakes = case
    root = ElementTree.fromstring(f"<essay>{to_xml(text, tags(elements, mistakes))}</essay>")
    assert "".join(root.itertext()) == text
    found = [(n.tag, "".join(n.itertext())) for n in root if n.tag not in MISTAKE_CATEGORIES]
    assert found == [(e.type.replace(" ", ""), text[e.start : e.end]) for e in elements]
    assert [n.tag for n in root.iter() if n.tag in MISTAKE_CATEGORIES] == [m.category for m in mistakes]


@given(case=annotated())
def test_each_tag_is_one_token_and_typed_ones_are_none(pipeline, runtime, case):
    text, elements, mistakes = case
    tokens, marks = pipeline.reader.read(Layout.of(text)).tokens, tags(elements, mistakes)
    ids, special = with_tags(tokens, marks).ids, runtime.pack.settings("shared/windows.json")
    assert ids[ids < 0].tolist() == [tag.id for tag in marks]
    assert ids[ids >= 0].tolist() == tokens.ids.tolist()
    assert not np.isin(ids, [special["cls_id"], special["sep_id"]]).any()


def test_twenty_tags_have_twenty_ids():
    assert sorted(Tag(0, name, closes).id for name in NAMES for closes in (False, True)) == list(
        range(-20, 0)
    )


def test_a_missing_full_stop_stays_inside_its_element():
    marks = tags([Element("Claim", 0, 5)], [Mistake("PunctOrth", "M:PUNCT", 5, 5, ".")])
    assert to_xml("It is", marks) == "<Claim>It is<PunctOrth></PunctOrth></Claim>"


@given(words=st.integers(1, 900), size=st.integers(16, 300))
def test_windows_hold_every_token_once(pipeline, essays, words, size):
    tokens = pipeline.reader.read(Layout.of(" ".join(essays[-1].split(" ")[:words]))).tokens
    cut = windows(tokens, size, -1, -2)
    assert cut.ids[cut.places].tolist() == cut.ids[cut.ids >= 0].tolist() == tokens.ids.tolist()
    assert sum(cut.lengths) == len(cut.ids)
    assert max(cut.lengths) <= 1.25 * size + 3
