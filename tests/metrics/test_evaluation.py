import json

from aes_offline.metrics.evaluation import evaluate
from aes_offline.records import Assessment, HumanScores
from aes_offline.reports.evaluation import to_html, to_json


def case(human, machine, group):
    result = Assessment("", "", "scored" if machine else "withheld", machine, machine, 0.5)
    return HumanScores(human, (human, human), {"class": group}), result


def test_standards_find_the_group_that_is_marked_down():
    cases = [case(s, s, "fair") for s in (2, 3, 4, 5) * 200] + [
        case(s, s - 1, "harsh") for s in (2, 3, 4, 5) * 25
    ]
    cases += [case(3, 2, "<script>"), case(3, None, "<script>"), case(3, None, "none scored"), case(3, 3, "")]
    found = evaluate(*zip(*cases, strict=True))
    assert {standard.name: standard.holds for standard in found.standards} == {
        "QWK at least 0.70": True,
        "SMD within 0.15": True,
        "QWK at most 0.10 below the raters'": True,
        "SMD within 0.10 for class: fair": True,
        "SMD within 0.10 for class: harsh": False,
        "SMD within 0.10 for class: <script>": None,
        "SMD within 0.10 for class: none scored": None,
    }
    assert found.groups["class"]["<script>"].withheld == 0.5
    assert json.loads(to_json(found))["groups"]["class"]["none scored"]["qwk"] is None
    page = to_html(found)
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "http" not in page.replace("http-equiv", "")
