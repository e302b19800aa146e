"""What the readers share: telling the text that a person sees from the text that they do not."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from aes_offline.errors import InputError
from aes_offline.intake.text import MOST_CHARACTERS, too_long

MOST_UNPACKED_BYTES = 100 * 2**20
MOST_MARKUP_BYTES = 24 * 2**20
# In points. Smaller than this, text looks like a rule or a smudge.
SMALLEST_TYPE = 4
_PALEST = 240
_FEWEST_INKED = 40


class Look(Enum):
    SEEN = 0
    HIDDEN = 1
    WHITE = 2


Run = tuple[str, Look]


@dataclass(frozen=True)
class Document:
    text: str
    hidden: str = ""

    @classmethod
    def of(cls, runs: Iterable[Run]) -> Document:
        listed, seen = [], 0
        for part, look in runs:
            listed.append((part, look))
            # Refused as it passes the limit, since walking the rest could take a long time.
            if (seen := seen + len(part) * (look is Look.SEEN)) > MOST_CHARACTERS:
                raise too_long()
        shown = visible_looks(listed)
        text = "".join(part if look in shown else "\n" * part.count("\n") for part, look in listed)
        return cls(text.strip("\n"), "".join(part for part, look in listed if look not in shown).strip())


def visible_looks(runs: Iterable[Run]) -> set[Look]:
    """White text is hidden, unless all the text is white: then the page must be dark."""
    inked = sum(len(part.strip()) for part, look in runs if look is Look.SEEN)
    return {Look.SEEN} if inked >= _FEWEST_INKED else {Look.SEEN, Look.WHITE}


def look_of(*, hidden: bool, size: float | None, colour: str, behind: str = "") -> Look:
    """`colour` and what lies `behind` it are as in CSS: `white`, or three or six hex digits."""
    if hidden or (size is not None and size < SMALLEST_TYPE):
        return Look.HIDDEN
    on_white = behind.lower() in ("", "auto", "none", "transparent") or _is_white(behind)
    return Look.WHITE if on_white and _is_white(colour) else Look.SEEN


def check_unpacked(data: bytes, kind: str) -> None:
    """Refuses an office file that would fill the memory as it opens."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    markup = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if markup > MOST_MARKUP_BYTES or sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise InputError(
            f"This {kind} unpacks to more than the limit of {MOST_MARKUP_BYTES >> 20} MB of text or "
            f"{MOST_UNPACKED_BYTES >> 20} MB in all. Save the essay's text alone."
        )


def damaged(kind: str) -> InputError:
    return InputError(f"This {kind} is damaged or has a password. Open it and save it again, without one.")


def _is_white(colour: str) -> bool:
    digits = colour.lower().lstrip("#").replace("white", "fff")
    try:
        channels = bytes.fromhex("".join(2 * digit for digit in digits) if len(digits) == 3 else digits)
    except ValueError:
        return False
    return len(channels) == 3 and min(channels) >= _PALEST
