"""Paths as people type them, or as a terminal writes one that is dragged in."""

import os
import re
from pathlib import Path


def typed_path(text: str) -> Path | None:
    """A terminal may add quotes, backslashes or `file://`. A path that exists as typed is taken as typed."""
    text = text.strip()
    if text and not os.path.lexists(text):
        text = re.sub(r"""^(?:& )?(['"])(.*)\1$""", r"\2", text).replace("'\\''", "'")
        if text.startswith("file://"):
            escaped = re.sub(
                rb"%([0-9A-Fa-f]{2})", lambda code: bytes.fromhex(code[1].decode()), text[7:].encode()
            )
            text = re.sub(r"^/(?=[A-Za-z]:)", "", os.fsdecode(escaped))
        elif os.name != "nt":
            text = re.sub(r"\\(.)", r"\1", text)
    return Path(os.path.expanduser(text)) if text else None  # noqa: PTH111 - Path's raises for an unknown user
