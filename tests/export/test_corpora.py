import csv

import pytest

from aes_offline.errors import InputError
from aes_offline.records import Mistake
from export.corpora import Pair, read_essays, read_pairs
from export.corrections import corrected_sentences
from export.recipe import load_recipe

M2 = """S He have a dog , and it do n't bark .
A 1 2|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0
A 4 5|||U:PUNCT||||||REQUIRED|||-NONE-|||0
A 7 8|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 1 2|||R:VERB|||owns|||REQUIRED|||-NONE-|||1

S It 's fine .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
"""


def test_the_official_csv_becomes_disjoint_splits_with_true_offsets(tmp_path):
    header = (
        "essay_id essay_id_comp competition_set full_text holistic_essay_score discourse_start discourse_end"
    )
    rows = [[*header.split(), "discourse_text", "discourse_type", "prompt_name"]]
    for i in range(6):
        essay = ["1.2E+11", f"id{i}", "test" if i == 5 else "train", "Well.\n\nCars are bad. Walk.", "3.0"]
        rows += [
            [*essay, 0, 5, "Well.", "Unannotated", "Cars"],
            [*essay, 5, 19, "Cars are bad. ", "Position", "Cars"],
        ]
    with (tmp_path / "persuade_corpus_2.0.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    splits = read_essays(tmp_path, aside=2, dev=1)
    assert {name: len(essays) for name, essays in splits.items()} == {
        "train": 2,
        "dev": 1,
        "test": 1,
        "aside": 2,
    }
    assert len({essay.id for essays in splits.values() for essay in essays}) == 6
    [essay] = splits["test"]
    assert (essay.score, [essay.text[e.start : e.end] for e in essay.elements]) == (3, ["Cars are bad."])


def test_m2_gives_the_first_annotators_sentences_untokenised(tmp_path):
    for split in ("train", "dev"):
        (tmp_path / f"bea.{split}.m2").write_text(M2)
    assert read_pairs(tmp_path, aside=1)["dev"] == [
        Pair("bea.dev.m2:0", "He have a dog, and it don't bark.", "He has a dog and it doesn't bark."),
        Pair("bea.dev.m2:1", "It's fine.", "It's fine."),
    ]


def test_a_folder_without_data_says_what_it_needs(tmp_path):
    with pytest.raises(InputError, match=r"train\.jsonl"):
        read_essays(tmp_path, 1, 1)


def test_mistakes_in_joined_text_go_back_to_their_sentences():
    mistakes = [Mistake("", "", 5, 5, "."), Mistake("", "", 6, 8, "We")]
    assert corrected_sentences(["I ran", "we sat."], mistakes) == ["I ran.", "We sat."]


def test_the_laptop_recipe_is_the_one_that_made_the_shipped_pack(runtime):
    assert runtime.pack.settings("manifest.json")["recipe"] == load_recipe("laptop").model_dump()
    assert load_recipe("paper").encoder.layers == 22
