import numpy as np
import pytest

from aes_offline.errors import AesError
from aes_offline.fitting.fit import check_sample
from aes_offline.fitting.sample import read_sample
from aes_offline.intake.tables import Columns
from aes_offline.scale import Scale


@pytest.fixture
def sample(tmp_path):
    def read(cells, scale=(), texts=None):
        rows = [f"{text};{cell}" for text, cell in zip(texts or range(len(cells)), cells, strict=True)]
        (tmp_path / "t.csv").write_text("\n".join(["text;score", *rows]))
        return read_sample(tmp_path / "t.csv", Columns(), [], scale)

    return read


@pytest.mark.parametrize(
    ("cells", "scale"),
    [
        ("0 1 2 3", "0-3"),
        ("2 5 7 8 9 12", "2-12"),
        ("1 2,5 3.0 4 5", "1-5:0.5"),
        ("55% 70% 85% 100%", "55-100:5"),
        ("61 70 83 99", "61-99"),
        ("0 1", "0-1"),
        ("a B F c", "F,D,C,B,A"),
        ("B- A B+", "B-,B,B+,A-,A"),
    ],
)
def test_the_scale_is_found(sample, cells, scale):
    [found] = sample(cells.split() * 3).scales.values()
    assert (str(found), Scale.parse(scale)) == (scale, found)


@pytest.mark.parametrize("code", ["99", "-1", "9", "999"])
def test_a_stray_code_is_questioned_with_its_row(sample, code):
    with pytest.raises(AesError, match=rf"has {code}, far.*t\.csv:14"):
        sample(["1", "2", "3", "4"] * 3 + [code])


def test_a_stated_scale_decides(sample):
    assert sample(["good", "Poor"], ["poor,fair,good"]).scores.ravel().tolist() == [3, 1]
    assert sample(["A", "C"], ["A,B,C"]).scores.ravel().tolist() == [3, 1]
    assert sample(["1", "2", "99"], ["0-100"]).scores.max() == 99
    with pytest.raises(AesError, match=r"'99'.*t\.csv:4"):
        sample(["1", "2", "99"], ["1-6"])


def test_blank_and_worded_scores_and_duplicates_are_left_out_by_row(sample):
    found = sample(["1", "", "absent", "2", "4", "3"], texts=["a", "b", "c", "Same  one", "same one", "d"])
    found.merge_duplicates()
    assert found.scores.ravel().tolist() == [1, 3, 3]
    assert [note.rpartition(" ")[2] for note in found.notes] == ["t.csv:3", "t.csv:4", "t.csv:6"]


@pytest.mark.parametrize(("cells", "message"), [(["3"] * 5, "same score"), (["good", "poor"], "--scale")])
def test_scores_that_teach_nothing_say_why(sample, cells, message):
    with pytest.raises(AesError, match=message):
        sample(cells)


def test_too_few_essays_are_refused():
    with pytest.raises(AesError, match=r"Only 29.*at least 30"):
        check_sample(np.arange(29.0)[:, None], ["score"])
