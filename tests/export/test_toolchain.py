"""The whole toolchain on tiny models with random starting weights, and no network."""

import copy
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, load_model
from transformers import (
    ModernBertConfig,
    ModernBertModel,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
)
from typer.testing import CliRunner

from aes_offline import AesError, Engine
from aes_offline.annotate.corrector import Corrector
from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import Runtime
from export import experiments
from export.__main__ import app
from export.convert.gate import gate
from export.publish import publish
from export.recipe import Schedule, load_recipe
from export.run import Run, write_jsonl
from export.train import corrector, loop, tagger
from export.train.scorer import Batcher, Scorer
from export.train.trial import TrialScorer

PAIRS = [
    ("he have a dog.", "He has a dog."),
    ("We are late", "We are late."),
    ("They is at the big school today.", "They are at the big school today."),
    ("It works.", "It works."),
]


def write_bases(folder, pack):
    torch.manual_seed(0)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(pack / "shared/tokenizer.json"), cls_token="[CLS]", sep_token="[SEP]"
    )
    tokenizer.save_pretrained(folder / "bert")
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 4, "num_attention_heads": 2}
    ModernBertModel(ModernBertConfig(**sizes, local_attention=16, initializer_range=0.2)).save_pretrained(
        folder / "bert"
    )
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(pack / "corrector/tokenizer.json"), unk_token="<unk>"
    )
    tokenizer.save_pretrained(folder / "t5")
    config = T5Config(
        d_model=32, d_kv=8, d_ff=64, num_layers=2, num_decoder_layers=3, num_heads=4, decoder_start_token_id=0
    )
    T5ForConditionalGeneration(config).save_pretrained(folder / "t5")


def write_data(folder, essays):
    words = " ".join(essays[2:]).split()
    rows = []
    for i in range(24):
        first, second = " ".join(words[80 * i : 80 * i + 20]), " ".join(words[80 * i + 20 : 80 * i + 55 + i])
        text = f"{first}\n{second}"
        spans = [("Position", 0, len(first)), ("Evidence", len(first) + 1, len(text))]
        elements = [dict(zip(("type", "start", "end"), span, strict=True)) for span in spans]
        rows.append(
            {
                "id": str(i),
                "prompt": f"Prompt {i % 4}",
                "text": text,
                "score": 1 + i // 4,
                "elements": elements,
            }
        )
    write_jsonl(folder / "persuade/train.jsonl", (row for i, row in enumerate(rows) if i % 6))
    write_jsonl(folder / "persuade/test.jsonl", rows[::6])
    for split, times in (("train", 8), ("dev", 1)):
        write_jsonl(
            folder / f"corrections/{split}.jsonl", ({"source": s, "target": t} for s, t in PAIRS * times)
        )


@pytest.fixture(scope="module")
def run(tmp_path_factory, runtime, essays):
    folder = tmp_path_factory.mktemp("toolchain")
    write_bases(folder, runtime.pack.folder)
    write_data(folder, essays)
    recipe = Path(__file__).with_name("tiny.toml").read_text().replace("BASES", folder.as_posix())
    (folder / "tiny.toml").write_text(recipe.replace("TEACHER", (runtime.pack.folder / "parser").as_posix()))
    options = {"recipe": folder / "tiny.toml", "work": folder / "work", "pack": folder / "pack", "jobs": 1}
    done = CliRunner().invoke(
        app, ["run", str(folder), *(f"--{k}={v}" for k, v in options.items())], catch_exceptions=False
    )
    assert all(
        figure in done.stdout for figure in ("QWK on test", "Strict span F1", "F0.5 on dev, as essays")
    )
    return Run(folder / "work", load_recipe(str(folder / "tiny.toml")))


def test_the_product_runs_the_new_pack(run, essays):
    pack = run.folder.parent / "pack"
    found = Engine(pack).assess(essays[1])
    assert (found.status, found.model) == ("scored", "tiny-1")
    assert set(Pack(pack).settings("manifest.json")["conversion"]) == {"tagger", "corrector", "scorer"}
    assert "Quadratic weighted kappa" in (pack / "MODEL_CARD.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("length", [3, 8, 9, 24, 150])
def test_the_trained_and_the_exported_encoder_compute_stock_modernbert(run, length):
    model = tagger.Tagger(run.recipe).eval()
    load_model(model, run.weights("tagger"))
    ids = torch.randint(100, 5000, (length,), generator=torch.Generator().manual_seed(length))
    with torch.no_grad():
        stock = model.encoder.bert(ids[None]).last_hidden_state[0].numpy()
        packed = model.encoder(model.encoder.table(torch.cat([ids[:2], ids, ids])), [2, length, length])
        feed = {"embedded": model.encoder.table(ids).numpy(), "real": np.ones((1, length), dtype=bool)}
    exported, quantized = (Runtime(pack).open("tagger/encoder")(feed)[0] for pack in run.packs)
    assert packed[2 : 2 + length].numpy() == pytest.approx(stock, abs=1e-3)
    assert exported == pytest.approx(stock, abs=1e-3)
    assert np.corrcoef(quantized.ravel(), stock.ravel())[0, 1] > 0.99


def test_the_exported_corrector_searches_as_transformers_does(run):
    model = corrector.Corrector(run.recipe.corrector).eval()
    load_model(model, run.weights("corrector"))
    tokenizer = corrector.AutoTokenizer.from_pretrained(run.recipe.corrector.base)
    sources, targets = zip(*PAIRS, strict=True)
    barred = sorted(set(range(model.t5.config.vocab_size)) - set(corrector.output_pieces(run, tokenizer)))
    inputs = (tokenizer(source, return_tensors="pt").input_ids for source in sources)
    stock = [model.t5.generate(ids, max_length=20, suppress_tokens=barred)[0] for ids in inputs]
    assert [tokenizer.decode(ids[1:-1]) for ids in stock] == list(targets)
    assert [rewrite.text for rewrite in Corrector(Runtime(run.float_pack))(sources).rewrites] == list(targets)


def test_the_comparison_trains_each_kind_with_each_seed(run):
    table = experiments.compare_annotations(run, essays=4, seeds=2, frozen=1, tested=3)
    assert [line.split("|")[1].strip() for line in table.splitlines()[2:]] == [
        "Text only",
        "Elements",
        "Mistakes",
        "Both",
    ]
    weights = [path.read_bytes() for path in run.folder.glob("experiments/*/*.safetensors")]
    assert len(weights) == 8
    # The tiny corrector may find no mistakes, but seeds and elements must each make a difference.
    assert len(set(weights)) >= 4


def test_kept_states_give_what_the_whole_network_would(run, tmp_path):
    batcher = Batcher(run, run.essays("train")[:3])
    model = TrialScorer(run.recipe, 1, tmp_path)
    model.name_tags(batcher.tokenizer)
    whole = Scorer(run.recipe)
    whole.load_state_dict(model.state_dict())
    expected = torch.stack(whole.logits(**batcher([0, 1, 2])))
    for order in ([0, 1, 2], [2, 0]):
        torch.testing.assert_close(
            torch.stack(model.logits(**batcher(order))), expected[order], atol=0.01, rtol=0
        )


def test_no_fold_learns_from_the_prompts_that_it_scores(run, monkeypatch):
    learned, real = [], experiments.estimates

    def noting(run, trial, train, test):
        learned.append({essay.prompt for essay in train})
        return real(run, trial, train, test)

    monkeypatch.setattr(experiments, "estimates", noting)
    assert "pooled: 4 test essays" in experiments.unseen_prompts(run, essays=99, frozen=0)
    assert len(learned) == 2
    assert learned[0].isdisjoint({"Prompt 0", "Prompt 3"})
    assert "Prompt 2" not in learned[1]


def test_a_loss_past_the_gate_is_refused(tmp_path):
    run = Run(tmp_path, load_recipe("laptop"))
    gate(run, "scorer", "qwk", lambda pack: 0.868 if pack == run.pack else 0.870)
    with pytest.raises(AesError, match=r"costs 0\.0040 qwk"):
        gate(run, "scorer", "qwk", lambda pack: 0.866 if pack == run.pack else 0.870)


def test_publishing_never_replaces_a_folder_that_is_no_pack(run, tmp_path):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    with pytest.raises(AesError, match="not a pack"):
        publish(run, tmp_path)
    assert (tmp_path / "thesis.txt").exists()


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    class Line(torch.nn.Linear):
        def forward(self, x):
            return {"loss": (super().forward(x) - 1).square().mean()}

    def collate(batch):
        seen.append(batch)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return {"x": torch.tensor([[batch, 1.0]])}

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    start, schedule, seen = Line(2, 1), Schedule(epochs=1, batch=1, rate=0.1), []
    with pytest.raises(KeyboardInterrupt):
        loop.fit(copy.deepcopy(start), range(6), collate, schedule, tmp_path / "broken/w")
    loop.fit(copy.deepcopy(start), range(6), collate, schedule, tmp_path / "broken/w")
    assert seen == [0, 1, 2, 3, 3, 4, 5]
    loop.fit(copy.deepcopy(start), range(6), collate, schedule, tmp_path / "whole/w")
    assert torch.equal(load_file(tmp_path / "broken/w")["weight"], load_file(tmp_path / "whole/w")["weight"])
