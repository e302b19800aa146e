"""A pack is a folder of models, with a manifest that vouches for every file in it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aes_offline.errors import PackError
from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, SCORES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMAT = 4
MANIFEST = "manifest.json"
LABELS = {"elements": [*ELEMENT_TYPES], "mistakes": [*MISTAKE_CATEGORIES], "scores": [*SCORES]}

_FIX = "Install aes-offline again, or name an intact pack with --models."


def shipped_pack() -> Path:
    """Inside the package once installed; beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package.parent if (package.parent / "models" / MANIFEST).exists() else package) / "models"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Pack:
    folder: Path

    def verify(self) -> str:
        """Checks every file against the manifest, and returns the pack's name and version."""
        try:
            manifest = self.settings(MANIFEST)
            if manifest["format"] != FORMAT or manifest["labels"] != LABELS:
                raise PackError(
                    f"The pack in {self.folder} was made for another version of aes-offline "
                    f"(pack format {manifest['format']}; this version reads {FORMAT})."
                )
            for name, expected in manifest["files"].items():
                if checksum(self.folder / name) != expected:
                    raise PackError(f"The model file {self.folder / name} is damaged. {_FIX}")
            return f"{manifest['name']}-{manifest['version']}"
        except OSError as error:
            raise PackError(
                f"Cannot read the model file {error.filename}: {error.strerror}. {_FIX}"
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise PackError(f"The model file {self.folder / MANIFEST} is damaged. {_FIX}") from error

    def settings(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def array(self, name: str) -> NDArray[Any]:
        """Mapped, not read, so that workers share one copy."""
        import numpy as np

        return np.asarray(np.load(self.folder / name, mmap_mode="r"))


@cache
def common_words() -> frozenset[str]:
    """The shipped pack's English words, for the few readers and writers that run with no engine."""
    return frozenset(Pack(shipped_pack()).settings("corrector/lexicon.json")["words"])


class Embeddings:
    """A table of token vectors, each row stored with a scale of its own."""

    def __init__(self, pack: Pack, name: str) -> None:
        self.rows, self.scales = pack.array(f"{name}.npy"), pack.array(f"{name}.scales.npy")

    def __call__(self, ids: NDArray[np.int64]) -> NDArray[np.float32]:
        return self.rows[ids] * self.scales[ids, None]
