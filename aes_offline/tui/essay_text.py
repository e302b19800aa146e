"""An essay's text with its elements and mistakes in place. Each mark is words as well as colour."""

from collections.abc import Collection, Sequence

from textual.content import Content
from textual.style import Style

from aes_offline.records import Assessment
from aes_offline.reports.marking import Mark, pieces
from aes_offline.tui.plain import plain

LAYERS = ("Elements and mistakes", "Elements", "Mistakes", "As written")

_STYLES = {"Spelling": "$text-error", "PunctOrth": "$text-accent", "Grammar": "$text-success"}
_UNSCORED = {"prompt": "from the prompt", "word_list": "word list", "tags": "tag", "references": "sources"}


def marked_text(
    record: Assessment,
    marks: Sequence[Mark],
    dismissed: Collection[tuple[int, int]],
    layer: str,
    current: int | None,
) -> tuple[Content, int]:
    """Also where the `current` mark stands in it."""
    elements = record.elements if "Elements" in layer else ()
    numbers = {mark: i for i, mark in enumerate(marks) if mark.stretch not in dismissed or i == current}
    shown = [*numbers] if "mistakes" in layer.lower() else []
    parts, length, at = [], 0, 0
    for piece in pieces(record.text, elements, shown, record.unscored):
        if piece.mark:
            is_current = numbers[piece.mark] == current
            at = length if is_current else at
            part = _mark(
                piece.mark, piece.text, is_current=is_current, is_dismissed=piece.mark.stretch in dismissed
            )
            part = part.stylize(Style.from_meta({"mark": numbers[piece.mark]}))
        elif piece.kind == "unscored":
            inside = f": {piece.text}" if piece.text.strip() else ""
            part = plain(
                f"{{{_UNSCORED.get(piece.reason, piece.reason)}, not scored{inside}}}", "italic $text-muted"
            )
        elif piece.kind == "text":
            part = plain(piece.text)
        else:
            part = plain("\u00bb" if piece.kind == "close" else f"\u00ab{piece.text}: ", "bold $text-primary")
        parts.append(part)
        length += len(part)
    return Content("").join(parts), at


def _mark(mark: Mark, old: str, *, is_current: bool, is_dismissed: bool) -> Content:
    new, colour = mark.new.strip() or ("space" if mark.new else ""), _STYLES[mark.mistake.category]
    advice = (
        "dismissed" if is_dismissed else f"+{new}" if not mark.old else f"\u2192{new}" if new else "remove"
    )
    part = plain(old, f"underline {colour}") + plain(f"[{advice}]", f"bold {colour}")
    gap = " " * (not mark.old and bool(mark.new.strip()) and mark.new.endswith(" "))
    return (part.stylize("reverse") if is_current else part) + plain(gap)
