import csv
import json
import shutil
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aes_offline.errors import InputError
from aes_offline.records import WORKSPACE_FILE
from aes_offline.scale import SHIPPED
from aes_offline.team.assign import assign
from aes_offline.team.merge import merge, write_ratings
from aes_offline.tui.request import Request
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.human_scores import to_compare_with, to_learn_from
from aes_offline.workspace.reviews import Review, decide
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store

RATERS = ["ana", "bo", "cy"]


def deal(roster, folder, raters=RATERS, **options):
    return {
        r: path
        for r, (path, _) in assign(roster, raters, folder, **{"twice": 0.5, "marks": True} | options).items()
    }


def test_a_whole_round(classroom, roster, command, drive, tmp_path):
    workspace, packets = classroom[1], tmp_path / "stick"
    named = [f"--rater={rater}" for rater in RATERS]
    status, out, _ = command("assign", workspace, *named, "--to", packets, "--twice", "50", "--rule", "mean")
    assert (status, out.count(": 4 essays")) == (0, 3)
    roster.reload()
    disputed = next(key for key, readers in roster.readers.items() if len(readers) == 2 and "cy" in readers)

    def rate(rater, keys):
        async def person(ui):
            await ui.press("enter")
            assert not any(words in ui.text for words in ("Machine", "Tanaka", "[\u2192"))
            for _ in range(4):
                await ui.press(*keys(ui.app.screen.key))

        assert f"{rater}.aes-ratings" in drive(Request(packets / f"{rater}.aes-packet"), person).farewell[0]

    rate("ana", lambda key: ["3"])
    rate("bo", lambda key: ["1"])
    assert "not merged" in command("assign", workspace, *named, "--to", packets)[2]
    out = command("merge", workspace, packets / "ana.aes-ratings", packets / "bo.aes-ratings")[1]
    assert "cy" in out.partition("Still out")[2]
    shutil.copy(packets / "bo.aes-ratings", tmp_path / "old.aes-ratings")
    rate("bo", lambda key: ["4"])
    rate("cy", lambda key: ["6" if key == disputed else "4"])
    out = command(
        "merge",
        workspace,
        packets / "bo.aes-ratings",
        tmp_path / "old.aes-ratings",
        packets / "cy.aes-packet",
    )[1]
    assert ("Still out" in out, "7 final" in out, "1 to adjudicate" in out) == (False, True, True)

    async def lead(ui):
        await ui.press("n", "enter")
        assert "TO ADJUDICATE" in ui.text
        await ui.press("5")

    drive(Request(workspace, rater="lead"), lead)
    command("report", workspace, "--to", tmp_path / "r")
    scores, history = (
        [*csv.DictReader((tmp_path / "r" / name).open(encoding="utf-8-sig"))]
        for name in ("scores.csv", "ratings.csv")
    )
    assert Counter(row["scored_by"] for row in scores) == {"rater": 4, "raters": 3, "adjudicator": 1}
    assert {row["score"] for row in scores} == {"3", "3.5", "4", "5"}
    assert Counter(row["blind"] for row in history) == {"True": 16, "False": 1}
    found = json.loads(command("evaluate", workspace, "--format", "json")[1])
    assert (found["overall"]["essays"], found["raters"]["essays"]) == (8, 4)


def test_a_packet_holds_no_name_and_no_machine_score(roster, tmp_path):
    roster.rate(next(iter(roster.entries)), "lead", comment="a secret")
    [path] = deal(roster, tmp_path, ["ana"], twice=0).values()
    content = path.read_bytes().lower()
    for key, entry in roster.entries.items():
        name = roster.record(key).text.partition("\n")[0].lower()
        assert not [
            s
            for s in (name, name.split()[1], entry.name, str(entry.estimate)[:7], str(entry.confidence)[:7])
            if s.encode() in content
        ]
    assert not [
        s
        for s in (b"tanaka", b"secret", b"raised it", b"uncertain", str(tmp_path).lower().encode())
        if s in content
    ]
    with open_store(path) as packet:
        records = [packet.record(key) for key in roster.entries]
    assert {record.score for record in records} == {None}
    assert [len(r.text) for r in records] == [len(roster.record(key).text) for key in roster.entries]


def test_dealing_is_repeatable_and_unrated_essays_can_be_taken_back(classroom, roster, score_into, tmp_path):
    score_into(classroom[0], tmp_path / "other")
    with open_store(tmp_path / "other" / WORKSPACE_FILE) as store:
        rosters = [roster, Roster(store)]
        for index, each in enumerate(rosters):
            deal(each, tmp_path / str(index))
    one, other = (
        {each.entries[key].id: readers for key, readers in each.readers.items()} for each in rosters
    )
    assert one == other
    deal(roster, tmp_path / "0", ["ana", "bo", "di"], take_back=["cy"])
    assert all(
        "cy" not in readers and len(set(readers)) == len(readers) for readers in roster.readers.values()
    )
    assert sum(map(len, roster.readers.values())) == 12


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.sampled_from(RATERS), st.integers(0, 3), st.integers(1, 6)), min_size=1, max_size=8
    ),
    st.randoms(),
)
def test_any_order_and_repetition_of_merges_gives_the_same_workspace(roster, ratings, rng):
    with TemporaryDirectory() as scratch, ExitStack() as opened:
        folder, files = Path(scratch), []
        packets = deal(roster, folder)
        for step, (rater, index, score) in enumerate(ratings):
            # A rater may also go on from a copy of the packet, on a machine with any clock.
            path = (
                packets[rater]
                if rng.random() < 0.7
                else Path(shutil.copy(packets[rater], folder / f"{step}.aes-packet"))
            )
            own = Roster(opened.enter_context(open_store(path)))
            own.rate([*own.entries][index], rater, score=score)
            files += [path, Path(shutil.copy(write_ratings(own.store), folder / f"{step}.copy"))]
        ends = []
        for name in "ab":
            store = opened.enter_context(open_store(Path(shutil.copy(roster.store.path, folder / name))))
            again = files + rng.choices(files, k=3)
            for path in rng.sample(again, len(again)):
                merge(store, path)
            merged = Roster(store)
            ends.append(
                (
                    store.sql("SELECT * FROM reviews ORDER BY id"),
                    [merged.final(key) for key in merged.entries],
                )
            )
        assert ends[0] == ends[1]
        assert ends[0][0]


def test_a_damaged_or_foreign_file_is_refused_whole_by_name(classroom, roster, score_into, tmp_path):
    path = deal(roster, tmp_path)["ana"]
    with open_store(path) as packet:
        own = Roster(packet)
        for key in own.entries:
            own.rate(key, "ana", score=3)
        small = write_ratings(packet)
    score_into(classroom[0], tmp_path / "other")
    with (
        open_store(tmp_path / "other" / WORKSPACE_FILE) as other,
        pytest.raises(InputError, match=r"ana\.aes.*another"),
    ):
        merge(other, small)
    for file, old, new in ((small, b'score\\": 3', b'score\\": 5'), (path, b'"score": 3', b'"score": 5')):
        whole = file.read_bytes()
        for content in (whole.replace(old, new, 1), whole[: len(whole) // 2], b""):
            file.write_bytes(content)
            with pytest.raises(InputError, match=f"{file.name} is damaged"):
                merge(roster.store, file)
    assert not roster.store.reviews()


@pytest.mark.parametrize(
    ("rule", "given", "expected"),
    [
        ("mean", [3, 4], 3.5),
        ("higher", [3, 4], 4),
        ("first", [3, 4], 3),
        ("mean", [3, 5], "disputed"),
        ("first", [5], "disputed"),
        ("mean", [5], 5),
        ("mean", [3, None], "waiting"),
        ("mean", [3, "blank"], "disputed"),
        ("mean", ["blank", "blank"], "coded"),
    ],
)
def test_the_final_score_follows_the_rule(rule, given, expected):
    said = [{"code": each} if isinstance(each, str) else {"score": each} for each in given]
    reviews = [Review("k", "", rater, "1-6", **what) for rater, what in zip(RATERS, said, strict=False)]
    entry = Entry("k", "", None, "", status="scored", score=3)
    final = decide(entry, reviews[::-1], RATERS[: len(given)], rule, [("score", SHIPPED)])
    assert (final.score or final.state) == expected


def test_accepted_scores_never_pass_as_a_persons(roster):
    first, second, *_ = roster.entries
    roster.rate(first, "teacher", score=2, blind=True)
    roster.rate(second, "teacher", score=5)
    accepted = len(roster.accept("teacher"))
    assert to_learn_from(roster).scores.ravel().tolist() == [2, 5]
    humans, _, note = to_compare_with(roster, blind_only=True)
    assert [human.score for human in humans] == [2]
    assert f"Left out {accepted} with only an accepted machine score, and 1 rated" in note
    assert len(to_compare_with(roster, blind_only=False)[0]) == 2
