"""Runs what the README and the docs show, page by page, in a folder with the files that they name."""

import csv
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from aes_offline.layout import Layout
from aes_offline.tui.app import ReviewApp
from aes_offline.workspace.job import Job

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.fixture
def desk(tmp_path, monkeypatch, essays, examples, remembering):
    monkeypatch.chdir(tmp_path)
    Path("essays").mkdir()
    for name, text in zip(("Ana Abiola", "Ben Bergstrom"), essays[1:], strict=False):
        Path("essays", f"{name} - Essay.txt").write_text(text, encoding="utf-8")
    Path("prompt.txt").write_bytes((examples / "prompt.txt").read_bytes())
    Path("marks.csv").write_text(
        "file,score\nAna Abiola - Essay,2\nBen Bergstrom - Essay,3\n", encoding="utf-8"
    )
    Path("grades.csv").write_text('Student,ID,Essay 1 (7)\n"Abiola, Ana",1,\n', encoding="utf-8")
    rows = [
        [" ".join(layout.words[start : start + 50]), 1 + rank * 2 // 3, rank // 3, 9]
        for rank, layout in enumerate(map(Layout.of, essays))
        for start in (0, 25, 50, 75)
    ]
    with Path("scored.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text", "score", "style", "year"], *rows])

    async def rate_one(pilot):
        await pilot.pause(0.3)
        while getattr(pilot.app.screen, "is_scoring", False):
            await pilot.pause(0.1)
        await pilot.press(*["enter", "3"] * bool(pilot.app.desk))
        pilot.app.exit()

    def open_headless(app):
        for stream in (sys.stdin, sys.stdout):
            monkeypatch.setattr(stream, "isatty", lambda: False)
        real_run(app, headless=True, auto_pilot=rate_one)

    def engine(job, device):
        """The same engine, sparing the tests its loading, unless the job needs another."""
        return real_engine(job, device) if job.model or job.prompt else remembering

    real_run, real_engine = ReviewApp.run, Job.engine
    monkeypatch.setattr(ReviewApp, "run", open_headless)
    monkeypatch.setattr(Job, "engine", engine)
    monkeypatch.setattr(remembering, "best_jobs", lambda essays: 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_work(page, desk, command, monkeypatch):
    calls = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    if page.name == "install.md":
        command("score", "essays/")
    for program, *arguments in filter(None, calls):
        if program == "aes-offline" and not {"my-pack", "test.jsonl"} & set(arguments):
            for stream in (sys.stdin, sys.stdout):
                monkeypatch.setattr(stream, "isatty", lambda now=arguments[:1]: now in ([], ["review"]))
            status, _, said = command(*arguments)
            assert status == 0, (arguments, said)
        elif program == "python" and arguments[:2] == ["-m", "export"]:
            # Training takes hours, and has its own tests on tiny models.
            subprocess.run([sys.executable, *arguments, "--help"], cwd=ROOT, check=True, capture_output=True)
        elif program == "python" and arguments[0] != "-m":
            assert (ROOT / arguments[0]).is_file()
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor
