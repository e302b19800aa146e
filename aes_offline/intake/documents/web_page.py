"""HTML, as learning platforms save typed answers and word processors export pages."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import MOST_MARKUP_BYTES, Document, Look, Run, look_of
from aes_offline.intake.documents.plain import decode

_NOT_BODY = {"head", "script", "style", "template", "noscript", "nav", "footer", "del", "svg"}
_BLOCKS = {*html.defs.block_tags, "br", "section", "article", "main", "header", "figure"} - {"del", "ins"}
_EMBEDDED = re.compile(r"base64,[A-Za-z0-9+/=\s]++")
_MOST_CHARACTERS = MOST_MARKUP_BYTES // 6


def read(data: bytes) -> Document:
    source = _EMBEDDED.sub("", decode(data))
    if len(source) > _MOST_CHARACTERS:
        raise InputError(f"This page is over the limit of {_MOST_CHARACTERS >> 20} MB, pictures aside.")
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(source.encode(), parser) if source.strip() else None
    try:
        document = Document.of(() if root is None else _runs(root, {}))
    except RecursionError as error:
        raise InputError("This page's tags are nested too deeply to read. Save it as .docx.") from error
    lines = (re.sub(" +", " ", line).strip() for line in document.text.split("\n"))
    return Document("\n".join(filter(None, lines)), document.hidden)


def _runs(element: Any, outer: dict[str, str]) -> Iterator[Run]:
    own = dict(re.findall(r"([\w-]+)\s*:\s*([^;!]*[^;!\s])", element.get("style", "").lower()))
    style = outer | ({"color": element.get("color")} if element.get("color") else {}) | own
    if element.get("hidden") is not None or own.get("display") == "none" or own.get("opacity") == "0":
        style["visibility"] = "hidden"
    if element.tag == "pre":
        style["white-space"] = "pre"
    size = re.fullmatch(r"(\d*\.?\d+)p[tx]|(0)\D*", style.get("font-size", ""))
    look = look_of(
        hidden=style.get("visibility") == "hidden",
        size=float(size[1] or 0) if size else None,
        colour=re.sub(r"rgba?\((\d+), *(\d+), *(\d+).*", _hex, style.get("color", "")),
        behind=style.get("background-color") or style.get("background", ""),
    )
    spacing = "[\r\t]" if style.get("white-space", "").startswith("pre") else "[\r\t\n]"
    edge = "\n" * (element.tag in _BLOCKS), Look.SEEN
    yield from (edge, (re.sub(spacing, " ", element.text or ""), look))
    for child in element:
        # LibreOffice exports a page's header and footer as titled blocks.
        if child.tag not in _NOT_BODY and child.get("title") not in ("header", "footer"):
            yield from _runs(child, style)
        yield re.sub(spacing, " ", child.tail or ""), look
    yield edge


def _hex(rgb: re.Match[str]) -> str:
    return "".join(f"{int(channel):02x}" for channel in rgb.groups())
