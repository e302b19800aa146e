import csv
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from aes_offline.intake.paths import read_paths
from aes_offline.records import Assessment, Element, Mistake, splice
from aes_offline.reports.feedback import feedback
from aes_offline.reports.marking import marks, pieces
from aes_offline.reports.publish import write_reports

NASTY = "[bold]<script>alert(1)</script>\x1b[2J"


def text_of(path):
    return html.fromstring(path.read_text(encoding="utf-8")).body.text_content()


def test_a_page_has_the_final_score_alone_and_nothing_of_another_student(roster, tmp_path):
    first, second, *_ = roster.entries
    wrong = marks(roster.record(first))[0]
    roster.rate(first, "teacher", score=6, comment="Well argued.", dismissed=(wrong.stretch,))
    assert write_reports(roster, tmp_path / "r") == 8
    page, unrated = (
        text_of(tmp_path / f"r/students/{roster.entries[key].name}.html") for key in (first, second)
    )
    assert all(words in page for words in ("6 of 6", "Well argued.", "What went well", "Your next steps"))
    assert "Bergstrom" not in page
    assert ("not given a score" in unrated, " of 6" in unrated) == (True, False)
    tree = html.parse(tmp_path / f"r/students/{roster.entries[first].name}.html")
    assert len(tree.xpath("//div[@class='essay']//ins")) == sum(
        bool(m.new) for m in marks(roster.record(first))[1:]
    )
    assert len(html.parse(tmp_path / "r/all-students.html").xpath("//article")) == 8
    assert "What to teach next" in text_of(tmp_path / "r/class.html")


def test_accepting_takes_only_unflagged_essays_and_says_whose_each_score_is(roster, tmp_path):
    first = next(iter(roster.entries))
    roster.rate(first, "teacher", score=6)
    roster.accept("teacher")
    write_reports(roster, tmp_path / "r")
    rows = list(csv.DictReader((tmp_path / "r/scores.csv").open(encoding="utf-8-sig")))
    assert (rows[0]["score"], rows[0]["scored_by"], rows[0]["machine_score"]) == (
        "6",
        "rater",
        str(roster.entries[first].score),
    )
    for row in rows[1:]:
        assert (row["score"], row["scored_by"]) == (
            ("", "not rated") if row["flags"] else (row["machine_score"], "accepted")
        )


def test_users_text_stays_text_and_no_page_shows_an_alert_or_gaming(tmp_path, essays, score_into, command):
    rows = [
        {"student": name, "text": f"{essays[2]} {NASTY} I want to die.\n{essays[2]}"}
        for name in (NASTY, "=1+1", "../../up")
    ]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    score_into(tmp_path / "t.jsonl", tmp_path / "w")
    status, out, said = command("report", tmp_path / "w", "--to", tmp_path / "r")
    pages = [*(tmp_path / "r/students").iterdir()]
    assert (status, "\x1b" in out + said, len(pages)) == (0, False, 3)
    for page in (tmp_path / "r").rglob("*.html"):
        source = page.read_text(encoding="utf-8")
        assert not any(bad in source for bad in ("<script", "\x1b", "src=", "href="))
    assert not any(word in text_of(pages[0]) for word in ("at risk", "repeat", "gaming", "Near-identical"))
    assert "Near-identical" in text_of(tmp_path / "r/class.html")
    cells = {
        cell.value: cell.data_type for cell in openpyxl.load_workbook(tmp_path / "r/scores.xlsx").active["A"]
    }
    assert cells["=1+1"] == "s"
    assert "\n'=1+1," in (tmp_path / "r/scores.csv").read_text(encoding="utf-8")
    root = ElementTree.parse(tmp_path / "r/essays.xml").getroot()
    assert (root.find(".//script"), root.find("essay/Position") is not None) == (None, True)
    assert not read_paths([tmp_path / "r"]).essays


def test_a_report_never_replaces_a_file_of_the_users(classroom, command, tmp_path):
    (tmp_path / "scores.csv").write_text("my own")
    assert command("report", classroom[1], "--to", tmp_path)[0] == 2
    assert (tmp_path / "scores.csv").read_text() == "my own"


def test_each_essay_gets_two_or_three_steps_that_rest_on_it(remembering, essays):
    for record in map(remembering.assess, essays):
        for is_argument in (True, False):
            strengths, steps = feedback(record, marks(record), is_argument=is_argument)
            assert (bool(strengths), len(steps) in (2, 3)) == (True, True)
            for step in steps:
                quoted = step.example.strip("\u201c\u201d\u2026").split(" \u2192")[0]
                assert quoted in " ".join(record.text.split())
                assert quoted or any(map(str.isdigit, step.says))


@pytest.mark.parametrize(
    ("text", "start", "end", "new", "advice"),
    [
        ("I dont go", 4, 6, "n't", "dont \u2192 don't"),
        ("I go alot now", 6, 6, " ", "alot \u2192 a lot"),
        ("Yes we go", 3, 3, ",", "add ,"),
        ("I go school", 5, 5, "to ", "add to"),
        ("I do do go", 5, 8, "", "remove do"),
    ],
)
def test_a_mark_covers_whole_words(text, start, end, new, advice):
    record = Assessment("", "", "scored", text=text, mistakes=(Mistake("Grammar", "", start, end, new),))
    assert marks(record)[0].advice == advice


@given(
    st.text("ab ,'", min_size=12, max_size=30),
    st.lists(st.integers(0, 12), min_size=6, max_size=6),
    st.text("b ,", max_size=2),
)
def test_pieces_hold_the_whole_text_once_and_widened_marks_correct_it_the_same(text, cuts, new):
    a, b, c, d = sorted(cuts[:4])
    record = Assessment(
        "", "", "scored", text=text, mistakes=(Mistake("", "", a, b, new), Mistake("", "", c, d, new))
    )
    shown = marks(record)
    found = [*pieces(text, [Element("Claim", min(cuts[4:]), max(cuts[4:]))], shown, ())]
    assert "".join(piece.text for piece in found if piece.kind not in ("open", "close")) == text
    assert splice(text, [Mistake("", "", m.start, m.end, m.new) for m in shown]) == record.corrected_text
