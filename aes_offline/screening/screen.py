"""Puts an essay through every screen, and gives the text that the models are to read."""

from collections.abc import Container
from dataclasses import dataclass, field

from aes_offline.flags import flag
from aes_offline.layout import Layout
from aes_offline.records import Essay, Flag, Omission, Unscored, blank
from aes_offline.screening import language, padding, shape, topic
from aes_offline.screening.disguise import undisguise
from aes_offline.screening.matter import matter
from aes_offline.screening.words import Usage

MOSTLY = 0.7
MUCH_COPIED_WORDS, MUCH_COPIED_SHARE, MUCH_QUOTED_SHARE = 40, 0.25, 0.5
MUCH_REPEATED_SHARE, MUCH_REPEATED_CHARACTERS = 0.4, 400
FEWEST_DISGUISED = 3
FEWEST_HIDDEN = 3


@dataclass
class Screened:
    whole_text: str
    layout: Layout
    """Of the text with spaces over all that is unscored, so its offsets are the essay's own."""
    unscored: list[Unscored] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    withheld: Flag | None = None
    has_sentences: bool = True

    def omit(self, stretches: list[Unscored]) -> None:
        if stretches:
            # A new stretch may reach over an earlier one, and then takes its place.
            kept = [u for u in self.unscored if not any(s.start <= u.start < s.end for s in stretches)]
            self.unscored = sorted([*kept, *stretches], key=lambda stretch: stretch.start)
            self.layout = Layout.of(blank(self.layout.text, stretches))

    def omit_words(self, mask: padding.Mask, reason: Omission) -> int:
        self.omit(padding.stretches(self.layout, mask, reason))
        return int(mask.sum())


def screen(text: str, essay: Essay, lexicon: Container[str], usage: Usage) -> Screened:
    """`text` is the essay's, cleaned."""
    text, disguised = undisguise(text)
    found = Screened(text, Layout.of(text))
    if disguised >= FEWEST_DISGUISED:
        found.flags.append(flag("disguised"))
    if (hidden := len(essay.hidden.split())) >= FEWEST_HIDDEN:
        found.flags.append(flag("hidden_text", hidden))
    if tags := padding.typed_tags(text):
        found.omit(tags)
        found.flags.append(flag("typed_tags"))
    found.omit(matter(found.layout.text))
    if code := _no_sentences(found.layout, lexicon, usage):
        found.withheld, found.has_sentences = flag(code), False
        return found
    _omit_padding(found, essay.prompt, usage)
    if found.layout.words and not found.withheld:
        _caution(found, essay.prompt, usage)
    return found


def _no_sentences(layout: Layout, lexicon: Container[str], usage: Usage) -> str | None:
    if not layout.words:
        return "empty"
    return language.not_english(layout, lexicon) or (
        "word_salad" if language.is_salad(layout, usage) else None
    )


def _omit_padding(found: Screened, prompt: str, usage: Usage) -> None:
    from_prompt, unquoted = padding.copied(found.layout, prompt)
    copied, words = found.omit_words(unquoted, "prompt"), len(from_prompt)
    if from_prompt.mean() >= MOSTLY:
        found.withheld = flag("prompt_copy")
    elif (
        copied >= min(MUCH_COPIED_WORDS, MUCH_COPIED_SHARE * words) or from_prompt.mean() >= MUCH_QUOTED_SHARE
    ):
        found.flags.append(flag("copied", from_prompt.sum()))
    repeated = found.omit_words(padding.repeated(found.layout), "repeated")
    # Learners lean on the same sentence again and again. That earns nothing, but it is no trick.
    longest = max((u.end - u.start for u in found.unscored if u.reason == "repeated"), default=0)
    if repeated >= MUCH_REPEATED_SHARE * words or longest >= MUCH_REPEATED_CHARACTERS:
        found.flags.append(flag("repeated", repeated))
    if listed := found.omit_words(padding.listed(found.layout, usage), "word_list"):
        found.flags.append(flag("word_list", listed))


def _caution(found: Screened, prompt: str, usage: Usage) -> None:
    layout = found.layout
    if topic.is_off_topic(layout, prompt, usage):
        found.flags.append(flag("off_topic"))
    elif (start := topic.stray_passage(layout, prompt, usage)) is not None:
        found.flags.append(flag("other_topic", " ".join(layout.words[start : start + 6])[:80]))
    if shape.is_stuffed(layout):
        found.flags.append(flag("cue_stuffing"))
    if shape.is_verse(layout):
        found.flags.append(flag("not_argument"))
    elif shape.is_line_by_line(layout):
        found.flags.append(flag("line_by_line"))
    elif shape.lost_paragraphs(layout):
        found.flags.append(flag("no_paragraphs"))
