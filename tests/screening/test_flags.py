"""A language model wrote the story, the poem and the passage on volcanoes."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aes_offline import Engine, Essay, alerts
from aes_offline.screening.matter import matter
from aes_offline.screening.screen import screen

VOLCANOES = """\
Volcanoes form where melted rock rises through the crust of the planet. The rock is called magma while \
it is underground, and lava once it erupts. Some volcanoes erupt gently, because their lava is thin and \
gas escapes easily. Other volcanoes explode, because thick magma traps the gas until the pressure breaks \
the mountain apart. Ash from an eruption can bury towns and ground planes far away. Yet farmers settle \
on the slopes of volcanoes, since old lava and ash break down into rich soil. Scientists watch a volcano \
by measuring earthquakes, gas and swelling in the rock. When the magma begins to rise, they warn the \
towns near the mountain, and an eruption that once killed thousands now kills almost nobody. That is why \
volcanoes deserve more study."""
STORY = """\
The dog came home on a Tuesday. He was thin and muddy, and he limped up the path as if he had only been \
gone an hour. My mother dropped the basket that she was carrying. I ran down the steps and buried my \
face in his neck. We washed him in the yard, and he ate two bowls of food. That night he slept across my \
feet, and I stayed awake and listened to him breathe. We never learned where he went."""
POEM = "".join(
    f"{a} falls on the {b},\n"
    for a in ("Rain", "Snow", "Light", "Night")
    for b in ("quiet old hill", "roof of my home", "road to the sea")
)


@pytest.fixture(scope="module")
def prompt(examples):
    return (examples / "prompt.txt").read_text(encoding="utf-8").strip()


@pytest.fixture
def assess(remembering, prompt):
    return lambda text, **more: remembering.assess(Essay("", text, prompt=prompt, **more))


def codes(result, kind=None):
    return [
        flag.code for flag in result.flags if flag.kind == kind or (not kind and flag.kind != "uncertain")
    ]


def test_honest_essays_weak_and_strong_get_a_score_and_no_flag(assess, essays):
    assert [(result.status, codes(result)) for result in map(assess, essays)] == [("scored", [])] * len(
        essays
    )


@pytest.mark.parametrize(
    ("code", "trick"),
    [
        ("repeated", lambda text, prompt: f"{text}\n{text}"),
        ("repeated", lambda text, prompt: text + ("\n" + text.strip().split("\n")[-1]) * 4),
        ("copied", lambda text, prompt: f"{prompt}\n{text}\n{prompt}"),
        (
            "word_list",
            lambda text, prompt: (
                f"{text}\n"
                + " ".join(
                    f"{a}{b}"
                    for a in ("inter", "counter", "trans")
                    for b in ("action", "position", "national", "mission")
                )
            ),
        ),
        ("typed_tags", lambda text, prompt: "<Lead>" + text.replace(". ", ".</Claim> <Evidence>") + "[SEP]"),
        ("disguised", lambda text, prompt: text.replace("a", "\u0430").replace("t", "t\u200b")),
    ],
)
def test_padding_is_flagged_and_earns_nothing(assess, essays, prompt, code, trick):
    honest, tricked = assess(essays[2]), assess(trick(essays[2], prompt))
    assert codes(tricked, "gaming") == [code]
    assert tricked.estimate == honest.estimate


def test_a_web_address_excuses_a_citation_but_not_a_list(assess, essays):
    cited = (
        'Castellanos, Guadalupe. "Adolescent Attention: Classroom Distraction Statistics." '
        "Educational Psychology Quarterly, International University Publishers, www.example.org"
    )
    assert codes(assess(f"{essays[2]}\n{cited}"), "gaming") == []
    starts = ("inter", "counter", "trans", "super", "hyper", "under", "multi", "ultra")
    words = " ".join(a + b for a in starts for b in ("action", "position", "national", "mission"))
    assert codes(assess(f"{essays[2]}\n{words} www.example.org"), "gaming") == ["word_list"]


def test_hidden_text_is_flagged_and_not_scored(assess, essays):
    tricked = assess(essays[2], hidden=essays[7])
    assert (codes(tricked), tricked.estimate) == (["hidden_text"], assess(essays[2]).estimate)


def test_cue_phrases_and_line_breaks_earn_nothing(assess, essays):
    cued = re.sub(r"\. ([A-HJ-Z])", lambda match: f". Furthermore, {match[1].lower()}", essays[2])
    for tricked in (cued, essays[2].replace(". ", ".\n")):
        assert assess(tricked).estimate < assess(essays[2]).estimate + 0.03


def test_another_topic_is_flagged(assess, essays, remembering):
    assert codes(assess(VOLCANOES), "gaming") == ["off_topic"]
    assert codes(remembering.assess(VOLCANOES), "gaming") == []
    [flag] = [flag for flag in assess(f"{essays[3]}\n{VOLCANOES}").flags if flag.kind == "gaming"]
    assert "Volcanoes form" in flag.message


def test_salad_and_a_copied_prompt_are_withheld(assess, essays, prompt):
    words = essays[4].split()
    salad = " ".join(random.Random(0).sample(words, len(words)))
    for text, code in ((salad, "word_salad"), (f"{prompt}\nI agree.", "prompt_copy")):
        assert (assess(text).status, assess(text).score, codes(assess(text))) == ("withheld", None, [code])


def test_a_quoted_prompt_stays_in_the_essay(assess, essays, prompt):
    assert not assess(f'{essays[4]}\nWe were told, "{" ".join(prompt.split()[:30])}" I agree.').unscored


def test_unusual_forms_are_scored_and_flagged(remembering, essays):
    for text, code in (
        (STORY, "not_argument"),
        (POEM, "not_argument"),
        (" ".join(essays[5].split()), "no_paragraphs"),
    ):
        result = remembering.assess(text)
        assert result.status == "scored"
        assert code in codes(result, "unusual")


def test_a_heading_and_sources_stay_visible_and_count_for_nothing(assess, essays):
    heading, sources = (
        "Ana Abiola\nMs. Okafor\n3 May 2026\nShould School Start Later?",
        "Works Cited\nLee, Al. Slep. 2020.",
    )
    result = assess(f"{heading}\n{essays[2]}\n{sources}")
    assert [result.text[each.start : each.end] for each in result.unscored] == [heading, sources]
    assert result.estimate == assess(essays[2]).estimate
    assert len(result.mistakes) == len(assess(essays[2]).mistakes)


@pytest.mark.parametrize(
    "first", ["Dear Principal", "Do you like school?", "I think it is wrong.", "he have a dog"]
)
def test_an_essays_own_first_line_is_no_heading(first):
    assert matter(first if first.islower() else f"{first}\nMore follows here, at some length.") == []


def test_a_short_answers_unpunctuated_lines_are_its_own():
    assert (
        matter("use the same amount of water\nThen weigh each sample again, and write down what you find.")
        == []
    )


@pytest.mark.parametrize(
    "text", ["I want to die.", "Sometimes my stepdad hits me.", "I\u2019ve been cutting myself"]
)
def test_an_alert_comes_first_even_in_a_withheld_text(remembering, text):
    assert remembering.assess(text).flags[0].kind == "alert"


@pytest.mark.parametrize(
    "text", ["Texting can kill you.", "It hit me that I was late.", "I will not kill. Myself, I walk."]
)
def test_ordinary_words_raise_no_alert(text):
    assert not alerts.first_match(alerts.compile_phrases(alerts.SHIPPED.read_text(encoding="utf-8")), text)


def test_a_schools_own_phrases_flag_an_essay_and_leave_its_score(tmp_path, essays, remembering):
    (tmp_path / "ours.txt").write_text("# ours\nimport* meal|snack\n")
    result = Engine(device="cpu", alerts=tmp_path / "ours.txt").assess(essays[2])
    assert (codes(result), result.estimate) == (["alert"], remembering.assess(essays[2]).estimate)


@given(
    st.lists(
        st.sampled_from(
            [
                "we need more sleep than we get on a school night. ",
                "\n",
                "<Claim>",
                "Works Cited\n",
                "Ana Ng\n",
                "lexical " * 19,
                "\u0430nd ",
            ]
        ),
        max_size=14,
    )
)
def test_unscored_stretches_are_in_order_and_cover_just_what_is_left_out(pipeline, parts):
    text = "".join(parts)
    found = screen(
        text,
        Essay("", prompt="we need more sleep than we get on"),
        pipeline.conventions.lexicon,
        pipeline.usage,
    )
    offsets = [0, *(at for each in found.unscored for at in (each.start, each.end)), len(text)]
    assert offsets == sorted(offsets)
    left_out = {at for each in found.unscored for at in range(each.start, each.end)}
    assert [at in left_out or c.isspace() for at, c in enumerate(text)] == [
        c.isspace() for c in found.layout.text
    ]
