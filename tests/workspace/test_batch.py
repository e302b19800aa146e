import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from aes_offline.errors import WorkspaceError
from aes_offline.records import WORKSPACE_FILE
from aes_offline.workspace.batch import Batch
from aes_offline.workspace.job import Job
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.similar import near_identical, sketch
from aes_offline.workspace.store import open_store

TEXTS = ["He have a dog.", "She like cats.", "They is late."]


@pytest.fixture
def asked(remembering, monkeypatch):
    """The texts that the real engine is given."""
    seen, real = [], remembering._stages
    monkeypatch.setattr(
        remembering, "_stages", lambda essays: seen.extend(e.text for e in essays) or real(essays)
    )
    return seen


@pytest.fixture
def run(tmp_path, score_into):
    def score(texts, id_=None, **options):
        rows = (
            {"text": text, "ell": "a secret", "q": "Why?", **({"id": id_} if id_ else {})} for text in texts
        )
        (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return score_into(tmp_path / "t.jsonl", tmp_path / "w", **options)

    return score


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "w" / WORKSPACE_FILE, create=True) as opened:
        yield opened


def finals(store):
    roster = Roster(store)
    return {roster.record(e.key).text: roster.final(e.key).score for e in roster.present()}


@pytest.mark.parametrize("id_", [None, "same id"])
def test_ratings_and_results_follow_their_essays_when_rows_move(run, store, asked, id_):
    assert run(TEXTS, id_) == run(TEXTS, id_)
    roster = Roster(store)
    for score, key in enumerate(roster.entries, 1):
        roster.rate(key, "ana", score=score)
    run(["A new one.", *TEXTS[::-1]], id_)
    assert asked == [*TEXTS, "A new one."]
    assert finals(store) == {"A new one.": None, TEXTS[0]: 1, TEXTS[1]: 2, TEXTS[2]: 3}


def test_a_rating_of_an_older_text_is_kept_and_never_passes_as_the_new_ones(run, store):
    run(TEXTS[:1], "ana")
    [key] = (roster := Roster(store)).entries
    roster.rate(key, "teacher", score=5)
    run(TEXTS[1:2], "ana")
    roster.reload()
    assert (roster.final(key).score, [review.score for review in roster.outdated(key)]) == (None, [5])
    run(TEXTS[:1], "ana")
    assert finals(store) == {TEXTS[0]: 5}


def test_ratings_survive_a_moved_folder_and_a_removed_file(classroom, roster, score_into):
    folder, workspace = classroom
    first, second, *_ = roster.entries
    roster.rate(first, "teacher", score=2)
    score_into(moved := folder.rename(folder.with_name("moved")), workspace)
    for path in sorted(moved.iterdir())[:2]:
        path.unlink()
    score_into(moved, workspace)
    roster.reload()
    assert (len(roster.present()), roster.final(first).score, second in roster.entries) == (6, 2, False)


def test_a_second_download_brings_no_student_in_twice(classroom, roster, score_into):
    folder, workspace = classroom
    keys = [*roster.entries]
    score_into(shutil.copytree(folder, folder.with_name("class (1)")), workspace)
    roster.reload()
    assert [*roster.entries] == keys


def test_evaluating_leaves_the_workspaces_prompt_and_scores(tmp_path, essays, command):
    (table := tmp_path / "t.jsonl").write_text(json.dumps({"text": essays[2], "score": 3}))
    (tmp_path / "q.txt").write_text("Explain why volcanoes erupt with lava and ash.")
    command("score", table, "--prompt", tmp_path / "q.txt", "--out", tmp_path / "w")
    assert command("evaluate", table, "--out", tmp_path / "w")[0] == 0
    with open_store(tmp_path / "w" / WORKSPACE_FILE) as store:
        assert "off_topic" in store.entries()[0].flags


def test_a_new_prompt_or_model_scores_again(run, asked, remembering, monkeypatch):
    run(TEXTS[:1])
    run(TEXTS[:1], prompt_column="q")
    monkeypatch.setattr(remembering, "fingerprint", "another model's")
    run(TEXTS[:1], prompt_column="q")
    assert asked == TEXTS[:1] * 3


def test_a_workspace_is_private_and_holds_no_other_columns(tmp_path, remembering, run, store):
    run(TEXTS[:1])
    job = Job.of(tmp_path / "t.jsonl", prompt_column="q")
    assert next(Batch(store, remembering, job.read(("ell",)).essays, job).results(1)).kept == {
        "ell": "a secret"
    }
    assert b"a secret" not in store.path.read_bytes()
    assert os.name == "nt" or not (store.path.stat().st_mode | store.path.parent.stat().st_mode) & 0o077


def test_a_newer_or_damaged_workspace_is_refused_and_left_as_it_is(tmp_path, run):
    (path := tmp_path / "w" / WORKSPACE_FILE).parent.mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, message in [(path.read_bytes(), "newer"), (b"no database at all" * 99, "damaged")]:
        path.write_bytes(content)
        with pytest.raises(WorkspaceError, match=message):
            run(TEXTS)
        assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")]
)
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(roster, pragma, message):
    first, second, *_ = roster.entries
    roster.rate(first, "teacher", score=2)
    roster.store.sql(f"PRAGMA {pragma}")
    with pytest.raises(WorkspaceError, match=message):
        roster.rate(second, "teacher", score=3, comment="long " * 99_999)
    with open_store(roster.store.path) as store:
        assert [Roster(store).final(key).score for key in (first, second)] == [2, None]


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("victim", "sign", "message"),
    [(0, "SIGINT", "Stopped"), (0, "SIGKILL", ""), (-1, "SIGKILL", "worker stopped")],
)
def test_a_stopped_run_leaves_no_worker_and_goes_on_where_it_was(
    tmp_path, examples, essays, score_into, asked, victim, sign, message
):
    arguments = ["score", examples, "--out", tmp_path / "w", "--jobs=2", "--format=jsonl", "--device=cpu"]
    # A run in the background inherits an order to ignore Ctrl-C.
    with subprocess.Popen(
        [sys.executable, "-m", "aes_offline", *arguments],
        stdout=-1,
        stderr=-1,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        first = json.loads(run.stdout.readline())
        family = [parent := psutil.Process(run.pid), *parent.children()]
        family[victim].send_signal(getattr(signal, sign))
        said = run.communicate(timeout=60)[1]
    assert (message in said, "Traceback" in said) == (True, False)
    assert not [p for p in psutil.wait_procs(family, 5)[1] if p.status() != psutil.STATUS_ZOMBIE]
    results = score_into(examples, tmp_path / "w")
    assert (results[0].to_dict(), len(results), essays[0] in asked) == (first, 8, False)


def test_two_runs_on_one_workspace_do_no_harm(tmp_path, run, store, remembering):
    run(TEXTS[:1], "ana")
    job = Job.of(tmp_path / "t.jsonl", prompt_column="q")
    slow = Batch(store, remembering, job.read().essays, job)
    run(TEXTS[1:2], "ana")
    assert [result.text for result in slow.results(1)] == TEXTS[:1]
    assert finals(store) == {TEXTS[1]: None}


def test_near_identical_essays_are_found(essays):
    edited = " ".join("thing" if i % 25 == 0 else word for i, word in enumerate(essays[4].split()))
    texts = [*essays, edited, "Hi.", "Hi.", essays[4].upper()]
    assert near_identical({str(i): sketch(text) for i, text in enumerate(texts)}) == [["4", "8", "11"]]


def test_deleting_leaves_nothing_in_the_files(classroom, command):
    folder, workspace = classroom
    command("report", workspace)
    assert command("delete", workspace, "--student", "101")[0] == 2
    assert command("delete", workspace, "--student", "101", "--yes")[0] == 0
    left = b"".join(path.read_bytes() for path in workspace.rglob("*") if path.is_file()).lower()
    assert (b"bergstrom" in left, b"abiola" in left) == (False, True)
    assert command("delete", workspace, "--yes")[0] == 0
    assert (workspace.exists(), len([*folder.iterdir()])) == (False, 8)
