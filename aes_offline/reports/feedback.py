"""What went well, and what to try next, in words for a twelve-year-old.

Each rests on something in the essay.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from aes_offline.layout import Layout
from aes_offline.mistake_kinds import Kind, kind_of
from aes_offline.records import Assessment, Element
from aes_offline.reports.marking import Mark

MOST_POINTS = 3
QUOTED_WORDS = 12
LONG_SENTENCE = 40
THIN_EVIDENCE = 35

_OPINION = re.compile(r"\b(should|must|I (think|believe|agree|disagree)|my opinion)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Point:
    says: str
    example: str = ""


def feedback(
    record: Assessment, marks: Sequence[Mark], *, is_argument: bool
) -> tuple[list[Point], list[Point]]:
    """The strengths and the next steps.

    A withheld essay was not tagged, so nothing is said of its argument.
    """
    layout = Layout.of(record.scored_text)
    if not layout.words or (record.status != "scored" and not marks):
        return [], []
    is_argument &= record.status == "scored" and all(flag.code != "not_argument" for flag in record.flags)
    parts = defaultdict(list)
    for element in record.elements if is_argument else ():
        parts[element.type].append(element)
    argument = [*_argument_steps(record.text, parts, layout)] if is_argument else []
    mistakes = [*_mistake_steps(marks)]
    steps = [*argument[:1], *mistakes[:1], *argument[1:2], *mistakes[1:]][:MOST_POINTS]
    steps += islice(_general_steps(layout), max(0, 2 - len(steps)))
    return [*islice(_strengths(record.text, parts, layout, marks), MOST_POINTS)], steps


def _strengths(
    text: str, parts: dict[str, list[Element]], layout: Layout, marks: Sequence[Mark]
) -> Iterator[Point]:
    if parts["Position"]:
        yield Point("You say what you think.", _quote(text, parts["Position"][0]))
    if parts["Counterclaim"]:
        answered = " and answer it" * bool(parts["Rebuttal"])
        yield Point(f"You look at the other side{answered}.", _quote(text, parts["Counterclaim"][0]))
    if len(parts["Claim"]) > 1:
        yield Point("You give more than one reason.", _quote(text, parts["Claim"][-1]))
    if parts["Evidence"]:
        fullest = max(parts["Evidence"], key=lambda element: element.end - element.start)
        yield Point("You back up your ideas with details.", _quote(text, fullest))
    if (
        len(layout.words) >= 50
        and sum(m.mistake.category == "Spelling" for m in marks) <= len(layout.words) / 200
    ):
        yield Point("Your spelling is careful.")
    if layout.opens_paragraph.sum() > 2:
        yield Point("You use paragraphs to keep your ideas apart.")
    if not parts["Position"]:
        yield Point("You have made a start on your ideas.", _start(layout.words))


def _argument_steps(text: str, parts: dict[str, list[Element]], layout: Layout) -> Iterator[Point]:
    first, last = (layout.words[slice(*layout.sentences()[at])] for at in (0, -1))
    # The tagger may miss a position, and telling a child to add what is there would be worse than silence.
    if not parts["Position"] and not _OPINION.search(" ".join(layout.words[:150])):
        yield Point("Near the start, say in one clear sentence what you think. You begin:", _start(first))
    if not parts["Evidence"]:
        reason = _quote(text, parts["Claim"][0]) if parts["Claim"] else _start(first)
        yield Point("Add an example or a fact that shows this is true:", reason)
    if len(parts["Claim"]) < 2 and parts["Position"]:
        yield Point(
            "Give one more reason, in a paragraph of its own, for your view:",
            _quote(text, parts["Position"][0]),
        )
    if not parts["Concluding Statement"]:
        yield Point(
            "Finish by reminding the reader of your main point. Your last sentence begins:", _start(last)
        )
    if layout.opens_paragraph.sum() == 1 and len(layout.words) > 120:
        yield Point(
            f"Start a new paragraph for each reason. All {len(layout.words)} of your words are in one."
        )
    if parts["Counterclaim"] and not parts["Rebuttal"]:
        yield Point(
            "You name the other side. Now say why you still disagree with:",
            _quote(text, parts["Counterclaim"][0]),
        )
    thin = [e for e in parts["Evidence"] if len(text[e.start : e.end].split()) < THIN_EVIDENCE]
    if thin:
        yield Point("Say more here. Explain how this detail proves your point:", _quote(text, thin[0]))
    if not parts["Counterclaim"] and parts["Position"]:
        yield Point(
            "What would someone who disagrees say? Answer them. Your view is:",
            _quote(text, parts["Position"][0]),
        )
    if not parts["Lead"]:
        yield Point("Open with a question or a surprising fact. You begin:", _start(first))


def _mistake_steps(marks: Sequence[Mark]) -> Iterator[Point]:
    by_kind: dict[Kind, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_kind[kind_of(mark.mistake)].append(mark)
    for kind, found in sorted(by_kind.items(), key=lambda pair: -len(pair[1])):
        # One mark may be the machine's mistake; several of a kind are a habit.
        if len(found) < 2:
            return
        examples = dict.fromkeys(mark.advice for mark in found if mark.old.strip() and mark.new.strip())
        yield Point(f"{kind.tip} This is marked {len(found)} times.", "; ".join([*examples][:3]))


def _general_steps(layout: Layout) -> Iterator[Point]:
    sentences = [layout.words[start:end] for start, end in layout.sentences()]
    longest = max(sentences, key=len)
    if len(longest) >= LONG_SENTENCE:
        yield Point(f"Try splitting your longest sentence, which has {len(longest)} words:", _start(longest))
    [(opener, times)] = Counter(sentence[0].strip(",") for sentence in sentences).most_common(1)
    if times > 3:
        yield Point(f'{times} of your sentences begin with "{opener}". Try starting some another way.')
    yield Point("Add a detail that helps the reader picture this:", _start(min(sentences, key=len)))
    yield Point("Read this sentence aloud. Could one stronger word make it clearer?", _start(longest))


def _quote(text: str, element: Element) -> str:
    return _start(text[element.start : element.end].split())


def _start(words: Sequence[str]) -> str:
    more = "\u2026" * (len(words) > QUOTED_WORDS)
    return f"\u201c{' '.join(words[:QUOTED_WORDS])}{more}\u201d"
