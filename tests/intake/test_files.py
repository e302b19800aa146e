import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from aes_offline.errors import UsageError
from aes_offline.intake.paths import read_paths

TEXT = "Zo\u00eb\u2019s caf\u00e9 \u2014 \u201cit opens late,\u201d she said.\n\nWe agree."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("tail", ["", "!"])
def test_text_files_in_each_encoding(tmp_path, encoding, tail):
    (tmp_path / "a.txt").write_bytes((TEXT + tail).encode(encoding))
    assert read_paths([tmp_path]).essays[0].text == TEXT + tail


def test_word_body_with_tracked_changes_tables_and_text_boxes(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Page header"
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    paragraph = f"""<w:p {nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
        <w:pPr><w:tabs><w:tab w:val="left" w:pos="720"/></w:tabs></w:pPr>
        <w:r><w:t xml:space="preserve">We </w:t></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        <w:del><w:r><w:delText>hate</w:delText></w:r></w:del><w:ins><w:r><w:t>like</w:t></w:r></w:ins>
        <w:r><w:t xml:space="preserve"> it.</w:t></w:r></w:p>"""
    document.element.body.insert(0, parse_xml(paragraph))
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.add_paragraph("The end.")
    document.save(tmp_path / "a.docx")
    assert read_paths([tmp_path]).essays[0].text == "We like it.\nBoxed.\nIn a cell.\nThe end."


def test_a_folder_accounts_for_every_file(tmp_path):
    (tmp_path / "Period 2").mkdir()
    files = {
        "b.TXT": b"B",
        "Period 2/a.txt": b"A",
        "bad.docx": b"no zip",
        "old.doc": b"",
        "png.txt": b"\x89PNG\0\0\0\r\x81",
    }
    clutter = {
        ".DS_Store": b"",
        "~$b.docx": b"",
        "prompt.txt": b"Argue.",
        "out.csv": b"id,source,status,score,estimate\n",
    }
    for name, data in (files | clutter).items():
        (tmp_path / name).write_bytes(data)
    intake = read_paths([tmp_path])
    assert [(e.id, e.text, bool(e.error)) for e in intake.essays] == [
        ("b.TXT", "B", False),
        ("bad.docx", "", True),
        ("old.doc", "", True),
        ("Period 2/a.txt", "A", False),
        ("png.txt", "", True),
    ]
    assert sorted(intake.skipped) == sorted(str(tmp_path / name) for name in clutter)


def test_a_file_past_the_limit_is_refused_by_its_size(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(51 * 2**20)
    assert "50 MB" in read_paths([tmp_path]).essays[0].error


def test_a_missing_path_is_a_wrong_call(tmp_path):
    with pytest.raises(UsageError, match="nowhere"):
        read_paths([tmp_path / "nowhere"])
