import asyncio
import os
import subprocess
import sys
from functools import partial, partialmethod

import pytest
import typer
from textual.widgets import Input, TextArea

from aes_offline.records import WORKSPACE_FILE
from aes_offline.tui.app import ReviewApp
from aes_offline.tui.class_screen import ClassScreen
from aes_offline.tui.paths import typed_path
from aes_offline.tui.request import Request
from aes_offline.workspace.job import Job
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store


def test_from_the_start_screen_to_a_filled_gradebook(drive, tmp_path, essays, examples, monkeypatch):
    (folder := tmp_path / "my class").mkdir()
    for number, text in enumerate([essays[2], essays[1], "Hi. I want to die."], 1):
        (folder / f"pupil{number}_{number}_9_e.txt").write_text(text)
    (book := tmp_path / "book.csv").write_text("Student,ID,Essay (7)\nA,1,\nB,2,\nC,3,\n")
    opened = []
    monkeypatch.setattr(typer, "launch", lambda path: opened.append(path))

    async def teacher(ui):
        assert "persuasive essays" in ui.text
        ui.app.screen.query_one("#prompt", Input).value = str(examples / "prompt.txt")
        ui.app.screen.query_one("#essays", Input).value = f"'{folder}'"
        await ui.press("enter")
        await ui.until("3 essays", "withheld", without="Scoring")
        assert ui.text.index("ALERT") < ui.text.index("pupil1")
        await ui.press("down", "enter", "5", "escape", "a")
        assert "Accept 1 scores" in ui.text
        await ui.press("enter", "o")
        assert "Commonest mistakes" in ui.text
        await ui.press("escape", "r", "down", "enter")
        await ui.until("Opened")
        await ui.press("up", "enter")
        ui.app.screen.query_one("#file", Input).value = str(book)
        await ui.press("enter", "enter", "down", "enter")
        await ui.press(
            *(key for points in ("50", "60", "70", "80", "90", "99") for key in (*points, "enter"))
        )
        await ui.until("empty \u2192 90", "C: no final score yet")
        await ui.press("enter")
        await ui.until("Upload this copy")
        await ui.press("escape", "escape", "escape")
        await ui.until("my-class")

    drive(Request(device="cpu", rater="Ms Okafor"), teacher)
    [filled] = tmp_path.rglob("book-filled.csv")
    assert filled.read_text() == "Student,ID,Essay (7)\nA,1,90\nB,2,60\nC,3,\n"
    assert opened == [str(filled.with_name("class.html"))]


def test_reading_marking_rating_and_undoing(drive, classroom, roster):
    key = next(key for key, entry in roster.entries.items() if entry.name == "hillgrace")

    async def teacher(ui):
        await ui.press("slash", *"hill", "enter", "enter")
        assert all(
            words in ui.text
            for words in ("Machine: 3 of 6", "\u00abPosition: ", "importent[\u2192important]")
        )
        await ui.press("l")
        assert ("\u00abPosition" in ui.text, "[\u2192" in ui.text) == (True, False)
        await ui.press("c")
        assert "importent" not in ui.text
        await ui.press("n", "d")
        assert "[dismissed]" in ui.text
        await ui.press("w", *"Good", "enter", "i")
        assert all(words in ui.text for words in ("Why the machine", "Good"))
        await ui.press("escape", "r")
        assert "Adequate" in ui.text
        await ui.press("escape", "question_mark")
        assert "AN ESSAY" in ui.text
        await ui.press("escape", "9", "6", "2", "u")
        assert all(words in ui.text for words in ("Final: 6 of 6, given by Ms Okafor", "Machine: 3"))

    drive(Request(classroom[1], rater="Ms Okafor"), teacher, size=(110, 45))
    roster.reload()
    [review] = roster.reviews(key).values()
    assert (review.score, review.comment, len(review.dismissed), review.blind) == (6, "Good", 1, False)
    assert review.time


def test_sorting_filtering_the_mouse_and_the_palette(drive, classroom):
    async def teacher(ui):
        assert "Commonest mistakes" in ui.text
        await ui.press("s", "down", "down", "enter", "s", "down", "down", "enter")
        assert ui.text.index("jovichana") < ui.text.index("abiolaana")
        await ui.pilot.click("ClassTable", (3, 0))
        await ui.pilot.click("ClassTable", (3, 2))
        await ui.press("enter")
        assert "bergstromben  2 of 8" in ui.text
        await ui.press("4", "escape", "f", "down", "down", "down", "enter")
        assert ("4 rated" in ui.text, "abiolaana" in ui.text) == (True, False)
        await ui.press("ctrl+p", *"light or")
        await ui.until("Switch the theme", without="Key:")
        await ui.press("enter")
        assert not ui.app.current_theme.dark

    drive(Request(classroom[1]), teacher, size=(160, 50))


def test_other_scales_and_traits(drive, roster):
    roster.store.set(scales=[["overall", "1-6"], ["voice", "F,C,A"]])
    key = next(iter(roster.entries))

    async def teacher(ui):
        await ui.press("enter", "enter", "7", "enter", "a", "enter")
        assert "overall must be 1 to 6" in ui.text
        await ui.press("shift+tab", "backspace", "4", "enter", "enter")

    drive(Request(roster.store.path), teacher)
    roster.reload()
    assert (roster.final(key).score, roster.final(key).traits) == (4, {"voice": "A"})


def test_blind_rating_hides_the_name_and_score_until_one_is_given(drive, classroom, command):
    async def teacher(ui):
        assert (ui.text.count("hidden"), "abiola" in ui.text) == (8, False)
        await ui.press("enter")
        assert ("Machine" in ui.text, "Tanaka" in ui.text) == (False, False)
        await ui.press("3")
        assert "the machine gave" in ui.text
        await ui.press("4", "left", "5")

    drive(Request(classroom[1], blind=8), teacher)
    status, out, _ = command("evaluate", classroom[1], "--format", "json")
    assert (status, '"essays": 2' in out) == (0, True)


def test_pasting_one_essay_for_feedback_with_no_score(drive, essays, tmp_path):
    async def teacher(ui):
        await ui.pilot.click("Checkbox")
        await ui.pilot.click("#paste")
        await ui.pilot.pause()
        ui.app.screen.query_one(TextArea).text = essays[2]
        await ui.press("ctrl+s")
        await ui.until("importent[\u2192important]", "Feedback only", without="Machine")

    drive(Request(device="cpu"), teacher)
    assert not [*tmp_path.rglob(WORKSPACE_FILE)]


def test_fit_and_evaluate_are_reached_from_the_start(drive, classroom):
    async def teacher(ui):
        for button, answer in (("#fit", "at least 30"), ("#evaluate", "no blind ratings")):
            await ui.pilot.click(button)
            await ui.pilot.pause()
            ui.app.screen.query(Input).first().value = str(classroom[1])
            await ui.press(*["enter"] * 4)
            await ui.until(answer, "did not finish")
            await ui.press("escape")

    drive(Request(), teacher, size=(160, 50))


def test_stopping_keeps_the_rest_for_later(drive, examples, tmp_path):
    async def teacher(ui):
        await ui.until("8 to go")
        await ui.press("x")
        await ui.until("not scored yet")

    drive(Request(examples, out=tmp_path / "w", device="cpu", jobs=1), teacher)


def test_users_text_stays_text(drive, tmp_path, score_into):
    (folder := tmp_path / "[red]x").mkdir()
    (folder / ("[bold]a.txt" if os.name == "nt" else "[bold]\x1b[2J.txt")).write_text(
        "I like [/red] <script> cats."
    )
    score_into(folder, tmp_path / "w")

    async def teacher(ui):
        assert ("[bold]" in ui.text, "\x1b" in ui.text) == (True, False)
        await ui.press("enter", "l", "1")
        assert ("[/red] <script>" in ui.text, "for [bold]" in ui.text, "\x1b" in ui.text) == (
            True,
            True,
            False,
        )

    drive(Request(tmp_path / "w"), teacher)


def test_a_missing_pack_ends_the_app_with_its_error(tmp_path, examples):
    app = ReviewApp(Request(examples, Job.of(models=tmp_path)))
    asyncio.run(asyncio.wait_for(app.run_async(headless=True), 60))
    assert (app.return_code, "manifest.json" in app.farewell[0]) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGKILL")
def test_a_rating_survives_a_kill_straight_after_the_key(classroom):
    script = f"""
import os, pathlib
from aes_offline.tui.app import ReviewApp, Request
async def pilot(pilot):
    await pilot.pause()
    await pilot.press("enter", "4")
    os.kill(os.getpid(), 9)
ReviewApp(Request(pathlib.Path({str(classroom[1])!r}))).run(headless=True, auto_pilot=pilot)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == -9
    with open_store(classroom[1] / WORKSPACE_FILE) as store:
        roster = Roster(store)
        assert roster.final(next(iter(roster.entries))).score == 4


@pytest.mark.skipif(os.name == "nt", reason="POSIX terminals' quoting")
@pytest.mark.parametrize("dragged", ["/a b/c", "'/a b/c' ", '"/a b/c"', "/a\\ b/c", "file:///a%20b/c"])
def test_a_dragged_path_is_understood(dragged):
    assert str(typed_path(dragged)) == "/a b/c"


@pytest.mark.parametrize("quits", [False, True])
def test_steps_that_come_due_after_the_class_is_left_are_dropped(drive, classroom, monkeypatch, quits):
    """Textual hands a step to whichever screen is on top, so it can outlive its own. Here they all do."""
    late = []
    for way in ("call_after_refresh", "call_later"):
        monkeypatch.setattr(ClassScreen, way, partialmethod(_hold, getattr(ClassScreen, way), late))

    async def teacher(ui):
        await ui.until("8 essays", without="to go")
        await ui.press("q" if quits else "escape")
        assert len(late) > 3
        for step in late:
            step()
        assert "score_essays" not in [worker.name for worker in ui.app.workers]

    folder, workspace = classroom
    assert not drive(Request(folder, out=workspace), teacher, size=(140, 40)).return_code


def _hold(screen, put_off, late, step, *arguments):
    """Puts a step off as usual, and keeps a copy if it is the class screen's own."""
    if step.__module__ == ClassScreen.__module__:
        late.append(partial(step, *arguments))
    return put_off(screen, step, *arguments)
