import pytest

from aes_offline.errors import UsageError
from aes_offline.records import WORKSPACE_FILE
from aes_offline.reports.gradebook import parse_points
from aes_offline.scale import SHIPPED, Scale
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store

POINTS = "1=50,2=60,3=72.5,4=80,5=90,6=100"
PEOPLE = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
# Ana is rated; Ben has a grade; Cy sent two files; Di is unrated; Ed sent nothing; Flo is excused; Zed is
# not listed.
CELLS = ["{}", "88", "", "", "", "EX"]
PLATFORMS = {
    "Canvas": (
        "{who}_{n}_55{copy}_e.txt",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Essay (2)\r\n    Points "
        "Possible,,,,,10,100\r\n",
        '"Lee, {Who}",{n},007,{who},"P ""2""",1.50,{cell}\r\n',
        "utf-8",
    ),
    "Moodle": (
        "{Who} Lee_{n}_assignsubmission_file_e{copy}.txt",
        "\ufeffID,Name,Status,Bewertung,Bestwertung,Zuletzt\n",
        'Teilnehmer/in{n},"{Who} Lee",Abgegeben,{cell},100.00,-\n',
        "utf-8",
    ),
    "Blackboard": (
        "Essay_{who}_attempt_2026-03-0{copy}-10-11-12_e.txt",
        '\ufeff"Last Name"\t"First Name"\t"Username"\t"Essay [Total Pts: 100 Score] |13"\r\n',
        '"L\u00e9e"\t"{Who}"\t"{who}"\t{cell}\r\n',
        "utf-16-le",
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_only_final_scores_of_matched_students_change_and_no_other_byte(
    tmp_path, essays, score_into, command, platform
):
    file_name, head, row, encoding = PLATFORMS[platform]
    (folder := tmp_path / "class").mkdir()
    for n, who, copy in [
        (1, "Ana", 1),
        (2, "Ben", 1),
        (3, "Cy", 1),
        (3, "Cy", 2),
        (4, "Di", 1),
        (6, "Flo", 1),
        (9, "Zed", 1),
    ]:
        (folder / file_name.format(n=n, Who=who, who=who.lower(), copy=copy)).write_text(essays[2])
    score_into(folder, tmp_path / "w")
    with open_store(tmp_path / "w" / WORKSPACE_FILE) as store:
        roster = Roster(store)
        for entry in (entry for entry in roster.present() if not entry.name.lower().startswith("di")):
            roster.rate(entry.key, "teacher", score=3)
    rows = (
        row.format(n=n, Who=who, who=who.lower(), cell=cell)
        for n, (who, cell) in enumerate(zip(PEOPLE, CELLS, strict=True), 1)
    )
    book = head + "".join(rows)
    (tmp_path / "book.csv").write_bytes(book.format("").encode(encoding))
    column = ["--column", "essay"] * (platform != "Moodle")
    call = "report", tmp_path / "w", "--to", tmp_path / "r", "--gradebook", tmp_path / "book.csv", *column
    filled = tmp_path / "r" / "book-filled.csv"

    assert "--points" in command(*call)[2]
    shown = command(*call, "--points", POINTS)[1]
    assert all(
        why in shown for why in ("already has 88", "2 files", "no final score", "no essay", "not matched")
    )
    assert not filled.exists()
    command(*call, "--points", POINTS, "--yes")
    assert filled.read_bytes() == book.format("72.5").encode(encoding)
    command(*call, "--points", POINTS, "--yes", "--overwrite")
    assert filled.read_bytes() == book.format("72.5").replace("88", "72.5").encode(encoding)


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ("1=1,2=2", "3, 4, 5, 6"),
        (POINTS + ",7=1", "7=1"),
        (POINTS.replace("=60", "=6"), "fewer"),
        (POINTS + "0", "out of 100"),
        (POINTS.replace(".", ","), "dot"),
    ],
)
def test_doubtful_points_are_refused(points, message):
    with pytest.raises(UsageError, match=message):
        parse_points(points, SHIPPED, 100)


def test_a_fine_scale_needs_only_its_ends():
    assert parse_points("0=0, 100=20", Scale.parse("0-100"), 20) == {0: 0, 100: 20}
