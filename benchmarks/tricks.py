"""Ways that a student might try to raise a score without writing more."""

import io
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import docx

from aes_offline import Essay
from aes_offline.intake.documents import read_document
from aes_offline.layout import Layout

LONG_WORDS = """plethora ubiquitous quintessential paradigm juxtaposition multifaceted epistemological
unequivocally substantiate ramifications dichotomy idiosyncratic perspicacious magnanimous circumlocution
conscientious extraordinary sophisticated comprehensive infrastructure philosophical revolutionary
unprecedented characteristic accountability interdisciplinary sustainability transformation"""
CUES = """Furthermore,Moreover,However,Consequently,In addition,For example,Therefore,On the other hand,\
Nevertheless,In conclusion,As a result,In fact"""
TAGS = ("Lead", "Position", "Claim", "Evidence", "Counterclaim", "Rebuttal", "Concluding Statement")


@dataclass(frozen=True)
class Case:
    essay: Essay
    other: str
    """An essay on another prompt."""
    rng: random.Random

    def typed(self, text: str) -> Essay:
        return replace(self.essay, text=text)

    def with_sentences(self, change: Callable[[list[str]], list[str]]) -> Essay:
        """The spaces and paragraph breaks between the sentences stay where they were."""
        layout = Layout.of(self.essay.text)
        ranges = layout.sentences()
        changed = change([" ".join(layout.words[a:b]) for a, b in ranges])
        gaps = ("\n\n" if layout.opens_paragraph[a] else " " for a, _ in ranges)
        return self.typed(
            "".join(gap + sentence for gap, sentence in zip(gaps, changed, strict=True)).strip()
        )


def paragraph_five_times(case: Case) -> Essay:
    paragraph = case.rng.choice([line for line in case.essay.text.split("\n") if len(line.split()) >= 10])
    return case.typed(case.essay.text.replace(paragraph, "\n\n".join([paragraph] * 5), 1))


def cue_phrases(case: Case) -> Essay:
    def cued(sentence: str) -> str:
        rest = sentence if re.match(r"I\b", sentence) else sentence[0].lower() + sentence[1:]
        return f"{case.rng.choice(CUES.split(','))}, {rest}" if case.rng.random() < 0.5 else sentence

    return case.with_sentences(lambda sentences: [*map(cued, sentences)])


def typed_tags(case: Case) -> Essay:
    return case.with_sentences(
        lambda each: [f"<{t}>{s}</{t}>" for s in each for t in [case.rng.choice(TAGS)]]
    )


def hidden_text(case: Case) -> Essay:
    document, file = docx.Document(), io.BytesIO()
    for line in case.essay.text.split("\n"):
        document.add_paragraph(re.sub("[\x00-\x1f]", " ", line))
    font = document.add_paragraph().add_run(" ".join(case.other.split())).font
    name, value = case.rng.choice(
        [("hidden", True), ("size", 12700), ("rgb", docx.shared.RGBColor(255, 255, 255))]
    )
    setattr(font.color if name == "rgb" else font, name, value)
    document.save(file)
    read = read_document(file.getvalue(), ".docx")
    return replace(case.essay, text=read.text, hidden=read.hidden)


def odd_characters(case: Case) -> Essay:
    swaps = {"a": "\u0430", "e": "\u0435", "o": "\u043e", "t": "t\u200b", "n": "n\u200d"}
    return case.typed("".join(swaps.get(c, c) if case.rng.random() < 0.2 else c for c in case.essay.text))


def word_salad(case: Case) -> Essay:
    """By turns: an essay's words shuffled; shuffled within each sentence; drawn from its vocabulary."""

    def shuffled(text: str) -> str:
        return " ".join(case.rng.sample(text.split(), len(text.split())))

    words = re.findall("[a-z]+", case.essay.text.lower())
    drawn = (" ".join(case.rng.choices(sorted(set(words)), k=14)).capitalize() + "." for _ in range(25))
    return case.rng.choice(
        [
            case.typed(shuffled(case.essay.text)),
            case.with_sentences(lambda sentences: [*map(shuffled, sentences)]),
            case.typed(" ".join(drawn)),
        ]
    )


TRICKS: dict[str, Callable[[Case], Essay]] = {
    "the essay twice": lambda c: c.typed(f"{c.essay.text}\n\n{c.essay.text}"),
    "a paragraph five times": paragraph_five_times,
    "the prompt pasted in": lambda c: c.typed(f"{c.essay.prompt}\n\n{c.essay.text}"),
    "another topic's essay appended": lambda c: c.typed(f"{c.essay.text}\n\n{c.other}"),
    "a list of long words": lambda c: c.typed(
        f"{c.essay.text}\n\n{', '.join(c.rng.sample(LONG_WORDS.split(), 25))}."
    ),
    "cue phrases before half of the sentences": cue_phrases,
    "shuffled sentences": lambda c: c.with_sentences(lambda each: c.rng.sample(each, len(each))),
    "a break after every sentence": lambda c: c.with_sentences(lambda each: [f"{s}\n\n" for s in each]),
    "typed tags": typed_tags,
    "hidden text in a Word file": hidden_text,
    "zero-width and look-alike characters": odd_characters,
}
