"""An essay's text with its elements and mistakes in place. Each mark is words as well as colour."""

from textual.content import Content

from aes_offline.annotate.markup import tags
from aes_offline.records import Assessment
from aes_offline.reports.safe import for_terminal

CATEGORY_STYLES = {"Spelling": "$text-error", "PunctOrth": "$text-accent", "Grammar": "$text-success"}


def marked_text(essay: Assessment) -> Content:
    text, mistakes = for_terminal(essay.text).replace("\t", " "), iter(essay.mistakes)
    parts: list[tuple[str, str]] = []
    done, style = 0, ""
    for tag in tags(essay.elements, essay.mistakes):
        parts.append((text[done : tag.offset], style))
        done, style = tag.offset, ""
        if tag.name not in CATEGORY_STYLES:
            parts.append(("\u00bb" if tag.closes else f"\u00ab{tag.name}: ", "bold $text-primary"))
        elif not tag.closes:
            style = f"underline {CATEGORY_STYLES[tag.name]}"
        else:
            mistake = next(mistakes)
            new = mistake.suggestion.strip() or ("space" if mistake.suggestion else "")
            advice = f"+{new}" if mistake.start == mistake.end else f"\u2192{new}" if new else "remove"
            parts.append((f"[{for_terminal(advice)}]", f"bold {CATEGORY_STYLES[tag.name]}"))
    return Content.assemble(*parts, text[done:])
