"""Word's .docx. It walks the XML, because python-docx's own text leaves out tracked insertions and
text boxes.
"""

import io
from collections.abc import Iterator
from typing import Any

import docx

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import Document, Look, Run, check_unpacked, damaged, look_of

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {
    f"{_W}{name}": text
    for name, text in (("tab", "\t"), ("ptab", "\t"), ("br", "\n"), ("cr", "\n"), ("noBreakHyphen", "-"))
}
# Tracked deletions, settings such as tab stops, and the second copy that Word keeps of a text box.
_NOT_BODY = {
    *(f"{_W}{name}" for name in ("del", "moveFrom", "pPr", "rPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_OFF = ("0", "false", "off")

Format = dict[str, str]


def read(data: bytes) -> Document:
    try:
        check_unpacked(data, "Word file")
        document = docx.Document(io.BytesIO(data))
        return Document.of(_runs(document.element.body, {}, _styles(document.styles.element)))
    except InputError:
        raise
    except Exception as error:  # a broken file can fail anywhere in zipfile, lxml or python-docx
        raise damaged("Word file") from error


def _styles(root: Any) -> dict[str, Format]:
    """Each style's character format, with what it takes from the styles that it is based on."""
    styles = {style.get(f"{_W}styleId"): style for style in root.iter(f"{_W}style")}
    formats = {}
    for name in styles:
        chain = [name]
        while (base := _settings(styles[chain[-1]]).get("basedOn")) in styles and base not in chain:
            chain.append(base)
        formats[name] = {
            k: v for each in chain[::-1] for k, v in _settings(styles[each].find(f"{_W}rPr")).items()
        }
    return formats


def _settings(parent: Any) -> Format:
    children = () if parent is None else parent.iterchildren(f"{_W}*")
    return {c.tag.removeprefix(_W): c.get(f"{_W}fill") or c.get(f"{_W}val", "on") for c in children}


def _runs(element: Any, outer: Format, styles: dict[str, Format]) -> Iterator[Run]:
    kind = element.tag.removeprefix(_W)
    own = _settings(element.find(f"{_W}{kind}Pr")) if kind in ("r", "p", "tc") else {}
    format_ = outer | styles.get(own.get("rStyle") or own.get("pStyle", ""), {}) | own
    for child in element.iterchildren("{*}*"):
        if child.tag == f"{_W}t":
            yield child.text or "", _look(format_)
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag], Look.SEEN
        elif child.tag not in _NOT_BODY and child.tag != f"{_W}txbxContent":
            yield from _runs(child, format_, styles)
    if kind == "p":
        if element.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:
            yield "\n", Look.SEEN
        # A text box hangs from some point of a paragraph; read there, it would split a sentence.
        for box in element.iter(f"{_W}txbxContent"):
            if next(box.iterancestors(f"{_W}p", *_NOT_BODY)) is element:
                yield from _runs(box, {}, styles)


def _look(format_: Format) -> Look:
    half_points = format_.get("sz", "")
    return look_of(
        hidden=format_.get("vanish", "off") not in _OFF,
        size=int(half_points) / 2 if half_points.isdecimal() else None,
        colour=format_.get("color", ""),
        behind=format_.get("highlight") or format_.get("shd", ""),
    )
