"""LibreOffice's .odt."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import Document, Look, Run, check_unpacked, damaged, look_of

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# Deleted text is kept under tracked-changes. `title` and `desc` describe a picture.
_NOT_BODY = {"tracked-changes", "annotation", "note", "title", "desc", "number", "binary-data"}

Format = dict[str, str]


def read(data: bytes) -> Document:
    try:
        check_unpacked(data, "OpenDocument file")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parser = etree.XMLParser(resolve_entities=False)
            names = [name for name in ("styles.xml", "content.xml") if name in archive.namelist()]
            roots = [etree.fromstring(archive.read(name), parser) for name in names]
        styles: dict[str, Format] = {}
        for style in (style for root in roots for style in root.iter("{*}style")):
            own = _attributes(style)
            inherited = styles.get(own.get("parent-style-name", ""), {})
            styles[own["name"]] = inherited | {k: v for part in style for k, v in _attributes(part).items()}
        return Document.of(_runs(roots[-1].find("{*}body/{*}text"), {}, styles, in_paragraph=False))
    except InputError:
        raise
    except Exception as error:  # a broken file can fail anywhere in zipfile or lxml
        raise damaged("OpenDocument file") from error


def _attributes(element: Any) -> Format:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _runs(element: Any, outer: Format, styles: dict[str, Format], *, in_paragraph: bool) -> Iterator[Run]:
    kind = etree.QName(element).localname
    format_ = outer | styles.get(_attributes(element).get("style-name", ""), {})
    size = re.fullmatch(r"([\d.]+)pt", format_.get("font-size", ""))
    look = look_of(
        hidden=format_.get("display") == "none",
        size=float(size[1]) if size else None,
        colour=format_.get("color", ""),
        behind=format_.get("background-color", ""),
    )
    in_paragraph |= kind in ("p", "h")
    yield _CHARACTERS.get(kind, ""), Look.SEEN
    yield re.sub(r"[\r\n]", " ", element.text or "") * in_paragraph, look
    for child in element:
        name = etree.QName(child).localname if isinstance(child.tag, str) else "note"
        if name not in _NOT_BODY and not (name == "text-box" and in_paragraph):
            yield from _runs(child, format_, styles, in_paragraph=in_paragraph)
        yield re.sub(r"[\r\n]", " ", child.tail or "") * in_paragraph, look
    if kind in ("p", "h"):
        yield "\n", Look.SEEN
        # As in Word files, a text box follows the paragraph that it hangs from.
        for box in element.iter("{*}text-box"):
            if next(box.iterancestors("{*}p", "{*}h")) is element:
                yield from _runs(box, {}, styles, in_paragraph=False)
