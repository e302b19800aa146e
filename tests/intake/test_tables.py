import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aes_offline.errors import InputError
from aes_offline.intake.rated import read_rated
from aes_offline.intake.tables import Columns, read_table
from aes_offline.scale import SHIPPED

cells = st.text('ab ,;\t"\n\u00e9\u2028', max_size=20).map("x{}".format)


def read(text, suffix=".csv", **columns):
    return read_table(text.encode(), suffix, "t", "t", Columns(**columns))


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(",;\t"), st.booleans())
def test_cells_come_back_as_they_were_written(rows, delimiter, titled):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [["Essays, term 2"], []] * titled + [["Note", "Full Text"], *rows, []]
    )
    lines = "\n".join(json.dumps({"Note": note, "text": text}, ensure_ascii=False) for note, text in rows)
    for essays in (read(out.getvalue(), keep=("note",)), read(lines, ".jsonl", keep=("note",))):
        assert [(essay.kept["note"], essay.text) for essay in essays] == rows


def test_ids_stay_text():
    assert [e.id for e in read("id,text\n00123,a\n1234E5678901,b\n,c")] == ["00123", "1234E5678901", "t:4"]
    assert read('{"id": 1234E5678901, "text": "a"}', ".jsonl")[0].id == "1234E5678901"


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        ("id,body\n1,a", {}, "--text-column.*'id', 'body'"),
        ("essay,text\n1,a", {}, "More than one"),
        ("id,text\n1,a", {"keep": ("class",)}, "--keep"),
        ('id,text\n1,"open\n2,b', {}, "line 2"),
        ("", {}, "empty"),
    ],
)
def test_an_unclear_table_says_why(table, columns, message):
    with pytest.raises(InputError, match=message):
        read(table, **columns)


def test_a_bad_row_fails_alone():
    assert [bool(e.error) for e in read("id,text\n1,a\n2,cut, here\n3,c")] == [False, True, False]
    lines = '{"text": "a"}\n{oops\n[1]\n{"id": "x"}\n{"text": ["a"]}\n{"text": "b"}'
    assert [bool(e.error) for e in read(lines, ".jsonl")] == [False, True, True, True, True, False]


def test_rated_tables_give_scores_raters_and_groups(tmp_path):
    (tmp_path / "t.csv").write_text(
        "text;Grade;Score;Rater 1;Rater 2;ELL\na;9;3,0;3;4;yes\nb;9;;;;no\nc;9;5;5;;"
    )
    rated = read_rated(tmp_path / "t.csv", Columns(), SHIPPED, groups=["ell"])
    assert [(h.score, h.raters, h.groups["ell"]) for h in rated.humans] == [(3, (3, 4), "yes"), (5, None, "")]
    assert rated.unscored == 1


@pytest.mark.parametrize("score", ["3.5", "0", "87", "B+"])
def test_another_scale_is_refused_with_its_row(tmp_path, score):
    (tmp_path / "t.csv").write_text(f"text,score\na,3\nb,{score}")
    with pytest.raises(InputError, match=r"t\.csv:3.*another scale.*aes-offline fit"):
        read_rated(tmp_path / "t.csv", Columns(), SHIPPED)


def test_a_table_may_name_files(tmp_path):
    (tmp_path / "t.csv").write_text("file,score\nana,3\nBo.txt,4\nnobody,2")
    (tmp_path / "essays").mkdir()
    for name in ("ana", "bo"):
        (tmp_path / "essays" / f"{name}.txt").write_text(name)
    rated = read_rated(tmp_path / "t.csv", Columns(), SHIPPED, folder=tmp_path / "essays")
    assert [essay.text for essay in rated.essays] == ["ana", "bo", ""]
    assert "nobody" in rated.essays[2].error
