"""Takes ratings back. A workspace holds a set of reviews, so no order or repeat of merging can change it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from aes_offline.errors import AesError, InputError
from aes_offline.records import PACKET_SUFFIX, RATINGS_SUFFIX
from aes_offline.reports.files import replace_file
from aes_offline.workspace.reviews import Review
from aes_offline.workspace.store import Store, open_store

KIND, FORMAT = "aes-offline ratings", 1
MOST_BYTES = 200 * 2**20


@dataclass(frozen=True)
class Merged:
    rater: str
    new: int
    deleted: int
    """Reviews of essays that the workspace no longer holds."""


def write_ratings(packet: Store) -> Path:
    """The small file beside a packet, with its ratings and no essay."""
    content = _content(packet)
    path = packet.path.with_suffix(RATINGS_SUFFIX)
    replace_file(path, json.dumps({"kind": KIND, "format": FORMAT, "checksum": _checksum(content)} | content))
    return path


def merge(store: Store, path: Path) -> Merged:
    """All of the file or, with an `InputError` that names it, none."""
    try:
        content = _read(path)
        rater, reviews = content["rater"], [Review.loads(body) for body in content["reviews"].values()]
        if [review.id for review in reviews] != [*content["reviews"]] or any(
            r.rater != rater for r in reviews
        ):
            raise ValueError("a review is not what its id says")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except InputError:
        raise
    except (AesError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged, or is no packet or ratings file. Nothing was taken from it. Copy it again."
        ) from error
    if content["identity"] != store.get("identity"):
        raise InputError(f"{path} comes from another workspace. Nothing was taken from it.")
    with store.transaction():
        held = [review for review in reviews if store.sql("SELECT 1 FROM essays WHERE key = ?", review.essay)]
        new = [review for review in held if not store.sql("SELECT 1 FROM reviews WHERE id = ?", review.id)]
        store.add_reviews(new)
    return Merged(rater, len(new), len(reviews) - len(held))


def _read(path: Path) -> dict:
    if path.stat().st_size > MOST_BYTES and path.suffix != PACKET_SUFFIX:
        raise ValueError("too large")
    if path.suffix == PACKET_SUFFIX:
        with open_store(path) as packet:
            if packet.sql("PRAGMA integrity_check") != [("ok",)]:
                raise ValueError("not whole")
            return _content(packet)
    content: dict = json.loads(path.read_bytes())
    if content.pop("kind") == KIND and content.pop("format") > FORMAT:
        raise InputError(f"A newer aes-offline wrote {path}. Upgrade to merge it.")
    if content.pop("checksum") != _checksum(content):
        raise ValueError("changed since it was written")
    return content


def _content(packet: Store) -> dict:
    reviews = dict(packet.sql("SELECT id, body FROM reviews ORDER BY id"))
    return {"identity": packet.get("identity"), "rater": packet.get("rater"), "reviews": reviews}


def _checksum(content: dict) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
