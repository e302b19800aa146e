"""The files in `saved/` hold example 3, as LibreOffice and Chromium wrote it."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pypdfium2
import pytest
from docx.shared import Pt, RGBColor

from aes_offline.intake import files
from aes_offline.intake.documents import read_document
from aes_offline.intake.paths import read_paths
from aes_offline.records import Student

SAVED = Path(__file__).with_name("saved")


def paragraphs(text):
    return [line.split() for line in text.split("\n") if line.strip()]


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


@pytest.mark.parametrize("path", sorted(SAVED.glob("essay*")), ids=lambda path: path.name)
def test_every_form_gives_the_clean_files_result(path, remembering, essays):
    [essay] = read_paths([path]).essays
    found, clean = remembering.assess(essay), remembering.assess(essays[2])
    assert paragraphs(found.scored_text) == paragraphs(essays[2])
    assert found.estimate == clean.estimate
    assert [m.suggestion for m in found.mistakes] == [m.suggestion for m in clean.mistakes]


@pytest.mark.parametrize("path", sorted(SAVED.glob("hidden*")), ids=lambda path: path.name)
def test_white_tiny_and_hidden_text_is_kept_apart(path):
    [essay] = read_paths([path]).essays
    assert essay.text.split()[-2:] == ["plain", "sight."]
    assert "white words" in essay.hidden
    assert "tiny words" in essay.hidden
    assert "vanished" not in essay.text


def test_white_text_on_a_dark_page_is_the_essay(essays):
    document, out = docx.Document(), io.BytesIO()
    font = document.add_paragraph().add_run(essays[0]).font
    font.color.rgb, font.size = RGBColor(255, 255, 255), Pt(12)
    document.save(out)
    assert paragraphs(read_document(out.getvalue(), ".docx").text) == paragraphs(essays[0])


def test_markdown_and_html_give_their_text_alone():
    assert read_document(b"# Title\n\nIt is **very** _good_, Generic_Name: 2*3*4.", ".md").text == (
        "Title\n\nIt is very good, Generic_Name: 2*3*4."
    )
    page = b"<head><title>x</title></head><script>x</script><p>A &lt;b&gt;\n<i>c</i>d<br>e<p hidden>no</p>f"
    assert read_document(page, ".html").text == "A <b> cd\ne\nf"


def test_what_cannot_be_read_says_how_to_save_it(tmp_path):
    scan = pypdfium2.PdfDocument.new()
    page, picture = scan.new_page(600, 800), pypdfium2.PdfImage.new(scan)
    picture.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pypdfium2.raw.FPDFBitmap_BGR))
    picture.set_matrix(pypdfium2.PdfMatrix().scale(600, 800))
    page.insert_obj(picture)
    page.gen_content()
    scan.save(tmp_path / "scan.pdf")
    advice = {"a.doc": ".docx", "b.gdoc": "link", "c.pages": "export", "d.png": "picture", "e.pdf": "damaged"}
    advice |= {"f.odt": "damaged", "g.rtf": "damaged", "h.xlsx": "damaged", "i.zip": "damaged"}
    for name in advice:
        (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0")
    errors = {essay.id: essay.error for essay in read_paths([tmp_path]).essays}
    assert "scan" in errors.pop("scan.pdf")
    assert {name: advice[name] in error for name, error in errors.items()} == dict.fromkeys(advice, True)


def test_a_zip_is_read_in_order_to_one_level_and_nothing_is_written(tmp_path):
    inner = zipped({"c.txt": "C", "deep.zip": zipped({"d.txt": "D"})})
    members = {"z.txt": "Z", "../up.txt": "U", "__MACOSX/._z.txt": "", "in.zip": inner}
    (tmp_path / "class.zip").write_bytes(zipped(members))
    intake = read_paths([tmp_path / "class.zip"])
    assert [(e.id, e.text, bool(e.error)) for e in intake.essays] == [
        ("../up.txt", "U", False),
        ("in.zip/c.txt", "C", False),
        ("in.zip/deep.zip", "", True),
        ("z.txt", "Z", False),
    ]
    assert (len(intake.skipped), [path.name for path in tmp_path.iterdir()]) == (1, ["class.zip"])


@pytest.mark.parametrize(("limit", "value"), [("MOST_MEMBERS", 2), ("MOST_ZIP_BYTES", 1000)])
def test_a_zip_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(files, limit, value)
    (tmp_path / "big.zip").write_bytes(zipped({f"{i}.txt": "word " * 100 for i in range(3)}))
    [essay] = read_paths([tmp_path / "big.zip"]).essays
    assert "limit" in essay.error


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("doejane_LATE_123_456_My Essay.txt", Student("doejane", "123", "Canvas")),
        ("Jane Doe_77_assignsubmission_file_/essay.txt", Student("Jane Doe", "77", "Moodle")),
        ("Jane Doe_77_assignsubmission_onlinetext/onlinetext.html", Student("Jane Doe", "77", "Moodle")),
        ("Participant_77_assignsubmission_file_e.txt", Student("Participant 77", "77", "Moodle")),
        ("Essay_1_jdoe_attempt_2026-03-01-10-11-12_e.txt", Student("jdoe", "jdoe", "Blackboard")),
        ("Jane Doe - Why Sleep Matters.txt", Student("Jane Doe", "", "Classroom")),
        ("essay_2026_03_final.txt", None),
        ("Persuasive Essay - Jane Doe.txt", None),
    ],
)
def test_a_download_names_its_student(tmp_path, name, student):
    (tmp_path / "d.zip").write_bytes(zipped({name: "Text."}))
    assert read_paths([tmp_path / "d.zip"]).essays[0].student == student


def test_receipts_links_and_canvas_headings_are_no_essay_text(tmp_path):
    members = {
        "E_j_doe_attempt_2026-03-01-10-11-12.txt": "Name: Jane Doe (j_doe)\nAssignment: E",
        "E_j_doe_attempt_2026-03-01-10-11-12_e.txt": "Hers.",
        "leeal_5_link.html": "<a>x</a>",
        "ngbo_6_text.html": "<h1>Should we start later?: Bo Ng</h1><p>His.</p>",
    }
    (tmp_path / "d.zip").write_bytes(zipped(members))
    hers, link, his = read_paths([tmp_path / "d.zip"]).essays
    assert (hers.student.name, hers.student.id, his.student.name, his.text) == (
        "Jane Doe",
        "j_doe",
        "Bo Ng",
        "His.",
    )
    assert "link" in link.error


def test_a_workbook_gives_what_it_shows_from_every_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Term 2"], [], ["ID", "Essay"], [123, "One_x000D_\ntwo"], [], ["1234E5678901", "Three"]):
        book.active.append(row)
    book.active["A4"].number_format = "00000"
    book.create_sheet("Notes").append(["nothing"])
    book.copy_worksheet(book.active)
    book.save(tmp_path / "t.xlsx")
    found = [(essay.id, essay.text) for essay in read_paths([tmp_path / "t.xlsx"]).essays]
    assert found == [("00123", "One\r\ntwo"), ("1234E5678901", "Three")] * 2


def test_a_spreadsheets_own_workbook(essays):
    [essay] = read_paths([SAVED / "table.xlsx"]).essays
    assert (essay.id, paragraphs(essay.text)) == ("ana", paragraphs(essays[2]))
