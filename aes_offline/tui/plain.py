"""Text from files and people goes on screen through here, so that it is never markup or an escape code."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual.content import Content
from textual.dom import DOMNode

from aes_offline.errors import AesError
from aes_offline.reports.safe import for_terminal


def plain(text: object, style: str = "") -> Content:
    shown = for_terminal(str(text)).replace("\t", " ")
    return Content.styled(shown, style) if style else Content(shown)


def lines(*parts: Content | str) -> Content:
    return Content("\n").join(plain(part) if isinstance(part, str) else part for part in parts)


@contextmanager
def telling(node: DOMNode) -> Iterator[None]:
    """A full disk or a pulled stick is shown, and does not end the program."""
    try:
        yield
    except AesError as error:
        tell(node, f"Not saved. {error}", is_error=True)


def tell(node: DOMNode, message: object, *, is_error: bool = False) -> None:
    node.app.notify(
        for_terminal(str(message)),
        severity="error" if is_error else "information",
        timeout=10 if is_error else 3,
        markup=False,
    )
