import pytest

from aes_offline.metrics.spans import lenient_f1, strict_f1


@pytest.mark.parametrize(("first", "end", "f1"), [(0, 10, 1), (5, 10, 1), (6, 10, 0), (0, 20, 1), (0, 21, 0)])
def test_a_match_shares_half_of_each_span(first, end, f1):
    assert strict_f1([([("Claim", 0, 10)], [("Claim", first, end)])]) == {"Claim": f1}


def test_a_true_span_is_matched_once():
    assert strict_f1([([("Claim", 0, 10)], [("Claim", 0, 5), ("Claim", 5, 10)])]) == {
        "Claim": pytest.approx(2 / 3)
    }


def test_only_the_strict_rule_counts_an_unmatched_prediction():
    true = [("Claim", 0, 10), ("Claim", 10, 20)]
    predicted = [("Claim", 0, 10), ("Lead", 10, 20), ("Claim", 30, 40), ("Claim", 40, 50)]
    assert strict_f1([(true, predicted)]) == {"Lead": 0, "Claim": pytest.approx(2 / 5)}
    assert lenient_f1([(true, predicted)]) == {"Claim": pytest.approx(2 / 3)}
