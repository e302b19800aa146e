"""Kills, limits and growth. For Linux, on an idle machine.

python benchmarks/robustness.py kills DATA
python benchmarks/robustness.py limits DATA
python benchmarks/robustness.py growth WORKSPACE TABLE...    500 of the tables' essays, then all of them
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import docx
import psutil
import pypdfium2
from corpus import rows
from measure import COMMAND, cost, write_table

from aes_offline.intake.paths import read_paths

KILLS = 20
MEMORY_CAP = 2 * 2**30


def kills(folder: Path, data: str) -> None:
    table = write_table(
        folder / "t.jsonl", (row["text"] for row in rows(Path(data), "persuade", "dev")[:120])
    )
    broken, whole = (
        [*COMMAND, "score", str(table), "--format=jsonl", "--jobs=2", f"--out={folder / n}"] for n in "ab"
    )
    rng, left, landed = random.Random(0), 0, 0
    for _ in range(KILLS):
        with subprocess.Popen(broken, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            time.sleep(rng.uniform(0.2, 3.8))
            workers = psutil.Process(process.pid).children(recursive=True)
            landed += process.poll() is None
            process.kill()
        left += sum(each.status() != psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, 3)[1])
    one, other = (subprocess.run(each, capture_output=True, check=True).stdout for each in (broken, whole))
    print(
        f"{landed} kills left {left} workers; "
        f"{len(one.splitlines())} results, the same as unbroken: {one == other}"
    )


def write_oversized(folder: Path) -> None:
    (folder / "words.txt").write_text("word " * 10_001)
    (folder / "49-megabytes.txt").write_text("word " * 10_000_000)
    (folder / "49-megabytes.md").write_text("*word* " * 7_000_000)
    (folder / "49-megabytes.html").write_text("<p>word</p>" * 4_500_000)
    (folder / "49-megabytes.rtf").write_text("{\\rtf1 " + "{\\b word }" * 4_900_000 + "}")
    (folder / "4-megabytes.html").write_text("<p>word</p>" * 350_000)
    (folder / "4-megabytes.rtf").write_text("{\\rtf1 " + "{\\b word }" * 390_000 + "}")
    (folder / "cell.csv").write_text("text\n" + "word " * 10_000_000)
    with (folder / "3-gigabytes.txt").open("wb") as file:
        file.truncate(3 * 2**30)
    docx.Document().save(str(folder / "empty"))
    for name, paragraphs in (("unpacks.docx", 8_000_000), ("paragraphs.docx", 550_000)):
        with (
            zipfile.ZipFile(folder / "empty") as empty,
            zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as full,
        ):
            for member in empty.namelist():
                body = b"<w:body>" + b"<w:p><w:r><w:t>word</w:t></w:r></w:p>" * paragraphs * (
                    "document.xml" in member
                )
                full.writestr(member, empty.read(member).replace(b"<w:body>", body))
    (folder / "empty").unlink()
    pages = pypdfium2.PdfDocument.new()
    for _ in range(5000):
        pages.new_page(600, 800)
    pages.save(folder / "pages.pdf")
    with zipfile.ZipFile(folder / "members.zip", "w") as archive:
        for index in range(200_001):
            archive.writestr(f"{index}.txt", "")
    with zipfile.ZipFile(folder / "unpacks.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index in range(45):
            archive.writestr(f"{index}.txt", bytes(48 * 2**20))


def limits(folder: Path, data: str) -> None:
    write_oversized(folder)
    words = (
        " ".join(row["text"] for row in rows(Path(data), "persuade", "dev")[:40])
        .replace("\n", "\n ")
        .split(" ")
    )
    longest = next(t for n in range(12_000, 0, -1) if len((t := " ".join(words[:n])).split()) <= 10_000)
    (folder / "within.txt").write_text(longest, encoding="utf-8")
    for path in sorted(folder.iterdir()):
        start = time.perf_counter()
        done = subprocess.run(
            [*COMMAND, "score", path, "--format=jsonl", f"--out={folder / 'w'}"],
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        record = (
            json.loads(done.stdout) if done.stdout else {"status": "crashed", "error": done.stderr[-300:]}
        )
        print(f"{path.name}: {record['status']} in {time.perf_counter() - start:.1f} s. {record['error']}")


def growth(folder: Path, workspace: str, *tables: str) -> None:
    essays = read_paths(map(Path, tables)).essays
    few = write_table(folder / "few.jsonl", (essay.text for essay in random.Random(0).sample(essays, 500)))
    for count, paths, out in ((500, [few], folder), (len(essays), tables, workspace)):
        spent = cost(*COMMAND, "score", *paths, "--format=jsonl", "--jobs=2", f"--out={out}")
        print(
            f"{count:,} essays: {1000 * spent.seconds / count:.0f} ms each, {spent.megabytes:,.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        globals()[sys.argv[1]](Path(scratch), *sys.argv[2:])
