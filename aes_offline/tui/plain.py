"""Text from files and people goes on screen through here, so that it is never markup or an escape code."""

from textual.content import Content
from textual.dom import DOMNode

from aes_offline.reports.safe import for_terminal


def plain(text: object, style: str = "") -> Content:
    shown = for_terminal(str(text)).replace("\t", " ")
    return Content.styled(shown, style) if style else Content(shown)


def lines(*parts: Content | str) -> Content:
    return Content("\n").join(plain(part) if isinstance(part, str) else part for part in parts)


def tell(node: DOMNode, message: object, *, is_error: bool = False) -> None:
    node.app.notify(
        for_terminal(str(message)),
        severity="error" if is_error else "information",
        timeout=10 if is_error else 3,
        markup=False,
    )
