import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys

import docx
import pytest


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def test_the_readmes_command_scores_the_examples(cli, examples, tmp_path):
    done = cli("score", examples, out=None if sys.platform == "linux" else "data")
    assert done.returncode == 0
    assert len(re.findall(r"^\d-\S+\.txt +[1-6] +\d+%", done.stdout, re.MULTILINE)) == 8
    assert "8 in: 8 scored, 0 withheld, 0 failed" in done.stderr
    assert str(tmp_path / "data") in done.stderr


def test_every_file_type_gives_one_result_and_a_bad_file_fails_alone(cli, tmp_path, essays, engine):
    folder, text = tmp_path / "class", essays[2]
    folder.mkdir()
    (folder / "a.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    (folder / "b.docx").write_text("not a Word file")
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(folder / "c.docx")
    write_table(folder / "d.csv", [["id", "essay"], ["007", text]])
    (folder / "e.jsonl").write_text(json.dumps({"id": "json", "text": text}))
    done = cli("score", folder, "--format", "jsonl")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert [record["id"] for record in records] == ["a.txt", "b.docx", "c.docx", "007", "json"]
    assert records[1]["status"] == "failed"
    assert "save it again" in records.pop(1)["error"]
    if "on cpu" in done.stderr:
        assert {record["estimate"] for record in records} == {engine.assess(text).estimate}


def test_kept_columns_and_ids_stay_text(cli, tmp_path):
    rows = [["id", "text", "score", "note"], ["=1+1", "Hi.", "-2", "[bold]x\x1b[2J"]]
    arguments = "score", write_table(tmp_path / "t.csv", rows), "--keep", "score", "--keep", "note"
    [row] = csv.DictReader(io.StringIO(cli(*arguments, "--format", "csv").stdout))
    assert (row["id"], row["score"], row["kept_score"], row["note"]) == (
        "'=1+1",
        "",
        "-2",
        "[bold]x\ufffd[2J",
    )
    assert "[bold]x\ufffd[2J" in cli(*arguments).stdout


def test_evaluate_compares_with_people(cli, tmp_path, essays, engine):
    scores = [engine.assess(text).score for text in essays[:3]]
    rows = [
        ["text", "score", "year"],
        *([text, score, "9"] for text, score in zip(essays, scores, strict=False)),
        ["Hi.", 1, "9"],
    ]
    arguments = "evaluate", write_table(tmp_path / "t.csv", rows), "--group", "year", "--device", "cpu"
    found = json.loads(cli(*arguments, "--format", "json").stdout)
    assert (found["overall"]["exact"], found["groups"]["year"]["9"]["withheld"]) == (1, 0.25)
    assert "cannot say" in cli(*arguments).stdout
    assert "<svg" in (tmp_path / "workspace" / "evaluation.html").read_text(encoding="utf-8")


def test_a_wrong_call_exits_with_2_and_names_the_cause(cli, tmp_path, examples):
    for arguments, cause in [
        ([tmp_path / "nowhere"], "nowhere"),
        ([tmp_path], "No essays"),
        ([examples, "--models", tmp_path], "manifest.json"),
        ([examples, "--jobs", "0"], "--jobs"),
    ]:
        done = cli("score", *arguments)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
        assert "Traceback" not in done.stderr


@pytest.mark.skipif(not shutil.which("strace") and not os.environ.get("CI"), reason="needs strace")
def test_scoring_opens_no_internet_socket_and_looks_up_no_name(cli, examples, tmp_path):
    log = tmp_path / "calls"
    done = cli(
        "score",
        examples,
        "--jobs",
        "2",
        before=["strace", "-f", "--seccomp-bpf", "-e", "trace=network,openat", "-o", log],
    )
    calls = log.read_text()
    assert done.returncode == 0
    assert "encoder.weights" in calls
    assert not re.findall(r".*(?:AF_INET|resolv\.conf|/etc/hosts).*", calls)


def test_help_loads_no_heavy_library():
    heavy = {"numpy", "onnxruntime", "spacy", "textual", "torch"}
    code = f"import sys, aes_offline.cli; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
