"""Writes a report so that its file is always whole: the old one or the new."""

import tempfile
from pathlib import Path

from aes_offline.errors import UsageError


def replace_file(path: Path, content: str | bytes) -> None:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            partial = Path(folder) / "partial"
            partial.touch(0o600)
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
