"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import MOST_MARKUP_BYTES, Document, Look, damaged, look_of
from aes_offline.intake.documents.plain import decode

_PICTURE_DATA = re.compile(r"(?:[0-9a-fA-F]{64,}+\s*+){2,}+")
_SWITCH = re.compile(r"\\[\\{}]|[{}]|\\(v|deleted|plain|fs|cf|highlight|chcbpat)(\d*)(?![a-z]) ?")
_COLOUR = re.compile(r"\\red(\d+)\s*\\green(\d+)\s*\\blue(\d+)")
# Noncharacters, which pass through striprtf and tell the look of the text after them.
_MARKS = {Look.SEEN: "\ufdd0", Look.HIDDEN: "\ufdd1", Look.WHITE: "\ufdd2", None: "\ufdd3"}
_MOST_CHARACTERS = MOST_MARKUP_BYTES // 6


def read(data: bytes) -> Document:
    if not data.lstrip().startswith(b"{\\rtf"):
        raise damaged("RTF file")
    source = _PICTURE_DATA.sub("", decode(data) if b"\\bin" not in data else data.decode("cp1252", "replace"))
    if len(source) > _MOST_CHARACTERS:
        raise InputError(f"This RTF file is over the limit of {_MOST_CHARACTERS >> 20} MB, pictures aside.")
    try:
        text = _MARKS[Look.SEEN] + rtf_to_text(_marked(source), errors="replace")
    except (ValueError, LookupError, TypeError) as error:
        raise damaged("RTF file") from error
    # An emoji is stored as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    looks = {mark: look for look, mark in _MARKS.items()}
    runs = re.findall("([\ufdd0-\ufdd3])([^\ufdd0-\ufdd3]*)", text)
    return Document.of((part, look) for mark, part in runs if (look := looks[mark]))


def _marked(source: str) -> str:
    """striprtf knows nothing of formatting, so each change of look is written into the text."""
    table = re.search(r"\\colortbl([^}]*)", source)
    found = map(_COLOUR.search, table[1].split(";") if table else ())
    colours = {str(i): "{:02x}{:02x}{:02x}".format(*map(int, c.groups())) for i, c in enumerate(found) if c}
    formats: list[dict[str, str]] = [{}]
    looks: list[Look | None] = [Look.SEEN]

    def follow(match: re.Match[str]) -> str:
        if match[0] == "{":
            formats.append(dict(formats[-1]))
        elif match[0] == "}" and len(formats) > 1:
            formats.pop()
        elif match[1]:
            formats[-1] = {} if match[1] == "plain" else formats[-1] | {match[1]: match[2] or "1"}
        now = formats[-1]
        look = look_of(
            hidden=now.get("v", "0") != "0",
            size=int(now["fs"]) / 2 if "fs" in now else None,
            colour=colours.get(now.get("cf", ""), ""),
            behind=colours.get(now.get("highlight") or now.get("chcbpat", ""), ""),
        )
        looks.append(None if now.get("deleted", "0") != "0" else look)
        return match[0] + (_MARKS[looks[-1]] if looks[-1] != looks[-2] else "")

    return _SWITCH.sub(follow, source)
