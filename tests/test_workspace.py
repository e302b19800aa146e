import os
import sqlite3
from contextlib import closing

import pytest

from aes_offline import Engine, Essay
from aes_offline.errors import WorkspaceError
from aes_offline.records import WORKSPACE_FILE
from aes_offline.workspace.batch import assess_into

TEXTS = ["He have a dog.", "She like cats.", "They is late."]


def rows(texts):
    return [Essay("same id", text, f"table.csv:{i}", kept={"ell": "private"}) for i, text in enumerate(texts)]


@pytest.fixture
def asked(engine, monkeypatch):
    """The texts that the real engine is given."""
    seen, real = [], engine._pipeline
    monkeypatch.setattr(engine, "_pipeline", lambda essay: seen.append(essay.text) or real(essay))
    return seen


def test_only_new_text_is_scored_again_even_when_rows_move(tmp_path, engine, asked):
    first = list(assess_into(tmp_path, engine, rows(TEXTS), 1))
    assert list(assess_into(tmp_path, engine, rows(TEXTS), 1)) == first
    moved = list(assess_into(tmp_path, engine, rows(["A new one.", *TEXTS]), 1))
    assert asked == [*TEXTS, "A new one."]
    assert [result.mistakes for result in moved[1:]] == [result.mistakes for result in first]


def test_a_stopped_run_keeps_what_it_finished(tmp_path, engine, asked):
    with closing(assess_into(tmp_path, engine, rows(TEXTS), 1)) as results:
        next(results)
    assert [result.text for result in assess_into(tmp_path, engine, rows(TEXTS), 1)] == TEXTS
    assert asked == TEXTS


def test_another_model_scores_again(tmp_path, engine):
    list(assess_into(tmp_path, engine, rows(TEXTS[:1]), 1))
    other = Engine(device="cpu")
    other.model = "another"
    assert [result.model for result in assess_into(tmp_path, other, rows(TEXTS[:1]), 1)] == ["another"]


def test_a_workspace_is_private_and_holds_no_other_columns(tmp_path, engine):
    list(assess_into(tmp_path / "new", engine, rows(TEXTS[:1]), 1))
    path = tmp_path / "new" / WORKSPACE_FILE
    assert b"private" not in path.read_bytes()
    assert os.name == "nt" or not (path.stat().st_mode | path.parent.stat().st_mode) & 0o077


def test_a_newer_or_damaged_workspace_is_refused_and_left_as_it_is(tmp_path, engine):
    path = tmp_path / WORKSPACE_FILE
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for content, message in [(path.read_bytes(), "newer"), (b"no database at all" * 99, "--out")]:
        path.write_bytes(content)
        with pytest.raises(WorkspaceError, match=message):
            list(assess_into(tmp_path, engine, rows(TEXTS), 1))
        assert path.read_bytes() == content
