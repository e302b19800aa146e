"""Deals a workspace's essays out to raters, and writes each a packet."""

import hashlib
import heapq
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aes_offline.errors import UsageError
from aes_offline.records import PACKET_SUFFIX
from aes_offline.reports.safe import for_file_name
from aes_offline.team.anonymous import Names, pseudonym
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store


def shuffled(entries: Sequence[Entry], salt: str) -> list[Entry]:
    """An order that looks random, and is the same for the same essays on any machine."""
    return sorted(entries, key=lambda e: hashlib.sha256(json.dumps([salt, e.id, e.digest]).encode()).digest())


def assign(
    roster: Roster,
    raters: Sequence[str],
    folder: Path,
    *,
    twice: float,
    marks: bool,
    take_back: Sequence[str] = (),
) -> dict[str, tuple[Path, int]]:
    """Deals what is not yet dealt or rated.

    Returns each rater's packet, which holds all that they were ever dealt.
    """
    paths = {rater: folder / f"{for_file_name(rater)}{PACKET_SUFFIX}" for rater in raters}
    if not all(map(str.strip, raters)) or len({path.name.casefold() for path in paths.values()}) < len(
        raters
    ):
        raise UsageError("Each rater needs a name of their own, in letters or digits.")
    if twice and len(raters) < 2 and not take_back:
        raise UsageError("Second reads need at least two raters. Add one, or give --twice 0.")
    if waiting := sum(entry.status == "pending" for entry in roster.present()):
        raise UsageError(f"{waiting} essays are not scored yet. Finish `aes-offline score` first.")
    for path in paths.values():
        _check_replaceable(roster, path)
    with roster.store.transaction():
        roster.store.sql_many(
            "INSERT OR REPLACE INTO readers VALUES (?, ?, ?)", _deal(roster, raters, twice, take_back)
        )
        roster.reload()
    dealt = defaultdict(list)
    for key, readers in roster.readers.items():
        for rater in readers:
            dealt[rater].append(roster.entries[key])
    names = Names(record for key in roster.entries if (record := roster.record(key)))
    for rater, path in paths.items():
        _write_packet(roster, rater, shuffled(dealt[rater], rater), names, path, marks=marks)
    return {rater: (path, len(dealt[rater])) for rater, path in paths.items()}


def _deal(
    roster: Roster, raters: Sequence[str], twice: float, take_back: Sequence[str]
) -> list[tuple[str, int, str]]:
    """Each read goes to whoever has least, so loads differ by at most one.

    Ties rotate, so that all pairs meet.
    """
    if unknown := set(take_back) - {rater for readers in roster.readers.values() for rater in readers}:
        raise UsageError(f"Nothing was dealt to {', '.join(sorted(unknown))}.")
    entries = shuffled([entry for entry in roster.present() if entry.status != "failed"], "deal")
    new = [
        e.key for e in entries if e.key not in roster.readers and roster.final(e.key).by in ("", "accepted")
    ]
    reads = [
        (key, turn) for index, key in enumerate(new) for turn in range(1 + (index < round(twice * len(new))))
    ]
    reads += [
        (entry.key, turn)
        for entry in entries
        for turn, rater in enumerate(roster.readers.get(entry.key, ()))
        if rater in take_back and not has_rated(roster, entry.key, rater)
    ]
    loads = Counter(rater for readers in roster.readers.values() for rater in readers)
    queue = sorted((loads[rater], b"", rater) for rater in raters)
    taken, dealt = {key: [*readers] for key, readers in roster.readers.items()}, list[tuple[str, int, str]]()
    for key, turn in reads:
        passed = []
        while queue and queue[0][2] in taken.setdefault(key, []):
            passed.append(heapq.heappop(queue))
        if not queue:
            raise UsageError("An essay that was taken back has no other rater left to read it. Add one.")
        load, _, rater = heapq.heappop(queue)
        for item in (*passed, (load + 1, hashlib.sha256(f"{len(dealt)}".encode()).digest(), rater)):
            heapq.heappush(queue, item)
        taken[key].append(rater)
        dealt.append((key, turn, rater))
    return dealt


def has_rated(roster: Roster, key: str, rater: str) -> bool:
    review = roster.reviews(key).get(rater)
    return bool(review and review.kind != "accepted" and (review.score is not None or review.code))


def _check_replaceable(roster: Roster, path: Path) -> None:
    if path.exists():
        with open_store(path) as old:
            theirs = {id_ for (id_,) in old.sql("SELECT id FROM reviews")}
            is_ours = old.get("identity") == roster.store.get("identity")
        if not is_ours or theirs - {id_ for (id_,) in roster.store.sql("SELECT id FROM reviews")}:
            why = "holds ratings that are not merged yet" if is_ours else "is another workspace's packet"
            raise UsageError(
                f"{path} {why}, and would be replaced. Merge it first, or name another folder with --to."
            )


def _write_packet(
    roster: Roster, rater: str, entries: list[Entry], names: Names, path: Path, *, marks: bool
) -> None:
    """Built in a new file, so that no byte of the workspace's own can be left in it."""
    source, scale = roster.store, roster.store.get("scales")[0][1]
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            with open_store(Path(folder) / path.name, create=True) as packet, packet.transaction():
                packet.set(
                    **{name: source.get(name) for name in ("identity", "scales", "rubric")}, rater=rater
                )
                packet.set(job={"prompt": source.get("job", {}).get("prompt", "")})
                for position, entry in enumerate(entries):
                    if record := roster.record(entry.key):
                        record = names.hide(record, pseudonym(entry.key))
                        record = record if marks else replace(record, elements=(), mistakes=())
                        row = "INSERT INTO essays (key, position, place, id, digest) VALUES (?, ?, '', ?, ?)"
                        packet.sql(row, entry.key, position, record.id, entry.digest)
                        packet.save(entry.key, entry.digest, "", record, scale, "")
                        history = roster.history.get(entry.key, ())
                        packet.add_reviews(r for r in history if r.rater == rater and r.kind == "rating")
            (Path(folder) / path.name).replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
