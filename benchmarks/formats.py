"""Whether the way that an essay is saved moves its result. Needs LibreOffice and Chromium on the PATH.

python benchmarks/formats.py DATA
"""

import html
import os
import subprocess
import sys
import tempfile
import textwrap
from collections import defaultdict
from pathlib import Path

import docx
from corpus import rows
from docx.shared import Inches, Pt

from aes_offline import Assessment, Engine
from aes_offline.intake.paths import read_paths

HEADING = ["Jamie Rivera", "Ms. Okafor", "English 9, Period 4", "12 March 2026", "Why It Matters to Me"]


def write_by_code(folder: Path, name: str, paragraphs: list[str], *, as_mla: bool) -> None:
    text, wrapped = (
        "\n\n".join(paragraphs),
        (textwrap.fill(p, 72, break_on_hyphens=False) for p in paragraphs),
    )
    files = {
        **{f"{code}.txt": text.encode(code) for code in ("utf-8-sig", "utf-16", "cp1252")},
        "indents.txt": "\r\n".join(f"\t{paragraph}" for paragraph in paragraphs).encode(),
        "wrapped.txt": "\n\n".join(wrapped).encode(),
        "markdown.md": text.encode(),
        "typed.html": (
            "<meta charset=utf-8>" + "".join(f"<p>{html.escape(p)}</p>" for p in paragraphs)
        ).encode(),
    }
    for form, data in files.items():
        (folder / f"{name}.{form}").write_bytes(data)
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Rivera 1"
    for paragraph in paragraphs:
        look = document.add_paragraph(paragraph).paragraph_format
        if as_mla:
            look.line_spacing, look.space_after = 2, Pt(0)
            look.first_line_indent = Inches(0 if paragraph in HEADING else 0.5)
    document.save(str(folder / f"{name}.word.docx"))


def write_by_programs(folder: Path, profile: str) -> None:
    for form in ("pdf", "odt", "rtf", "html"):
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", form]
        subprocess.run(
            ["soffice", *options, *folder.glob("*.docx")], cwd=folder, capture_output=True, check=True
        )
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
    ]
    browser = ["chromium", "--headless", "--disable-gpu", f"--user-data-dir={profile}/browser", *quiet]
    browser += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for page in folder.glob("*.typed.html"):
        subprocess.run(
            [*browser, f"--print-to-pdf={page.with_suffix('.pdf')}", page], capture_output=True, check=True
        )


def write_all(folder: Path, texts: list[str]) -> None:
    for index, text in enumerate(texts):
        paragraphs = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
        (folder / f"{index}.clean.txt").write_text(text, encoding="utf-8")
        write_by_code(folder, f"{index}.bare", paragraphs, as_mla=index % 2 == 0)
        write_by_code(folder, f"{index}.headed", HEADING + paragraphs, as_mla=index % 2 == 1)
    with tempfile.TemporaryDirectory() as profile:
        write_by_programs(folder, profile)


def dev_essays(data: Path) -> list[str]:
    """The first 30 that Windows-1252 can hold."""
    texts = (row["text"] for row in rows(data, "persuade", "dev"))
    return [text for text in texts if text == text.encode("cp1252", "replace").decode("cp1252")][:30]


def marks(result: Assessment) -> list[tuple[str, ...]]:
    found = [(e.type, result.text[e.start : e.end]) for e in result.elements]
    found += [(m.errant_type + m.suggestion, result.text[m.start : m.end]) for m in result.mistakes]
    return [(kind, *words.split()) for kind, words in found]


if __name__ == "__main__":
    engine = Engine(device="cpu")
    with tempfile.TemporaryDirectory() as scratch:
        write_all(Path(scratch), dev_essays(Path(sys.argv[1])))
        essays = read_paths([Path(scratch)]).essays
    results = {result.id: result for result in engine.assess_many(essays, engine.best_jobs(len(essays)))}
    by_form = defaultdict(list)
    for name, result in results.items():
        index, _, form = name.partition(".")
        clean = results[f"{index}.clean.txt"]
        by_form[form].append(
            (abs((result.estimate or 0) - (clean.estimate or 0)), marks(result) == marks(clean))
        )
    for form, found in sorted(by_form.items()):
        gaps, same = zip(*found, strict=True)
        print(
            f"{form}: estimates differ by at most {max(gaps):.3f}; "
            f"the same marks for {sum(same)} of {len(same)}"
        )
