"""Trains the small spaCy pipeline that ERRANT needs, on student text labelled by a larger one."""

import random
import shutil
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from tqdm import tqdm

from aes_offline.errors import UsageError
from export import recipe
from export.run import Run

BATCH = 48
RATE = 4e-3
_NO_TREE = 2**32 - 1


def load_teacher(name: str) -> Language:
    try:
        return spacy.load(name, exclude=["ner"])
    except OSError as error:
        raise UsageError(f"The toolchain needs spaCy's {name}: python -m spacy download {name}") from error


def folder(run: Run) -> Path:
    return run.folder / "parser" / "pipeline"


def train(run: Run) -> None:
    spec, rng = run.recipe.parser, random.Random(run.recipe.seed)
    spacy.util.fix_random_seed(run.recipe.seed)
    # ERRANT parses both sides of a correction, so the parser learns from both.
    texts = [rng.choice([pair.source, pair.target]) for pair in run.pairs("train")]
    texts = rng.sample(texts, min(spec.sentences, len(texts)))
    nlp = _blank(spec)
    labelled = tqdm(load_teacher(spec.teacher).pipe(texts), "labelling", len(texts), mininterval=10)
    examples = [
        Example(nlp.make_doc(doc.text), Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["tensor"])))
        for doc in labelled
    ]
    optimizer = nlp.initialize(lambda: examples)
    order = [example for _ in range(spec.epochs) for example in rng.sample(examples, len(examples))]
    for start in tqdm(range(0, len(order), BATCH), "parser", mininterval=10):
        optimizer.learn_rate = RATE * min((start + BATCH) / (0.03 * len(order)), 1 - start / len(order))
        nlp.update(order[start : start + BATCH], sgd=optimizer)
    partial = folder(run).with_suffix(".partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(partial, exclude=["vocab"])
    _bare_vocab(nlp).to_disk(partial / "vocab")
    shutil.rmtree(folder(run), ignore_errors=True)
    partial.rename(folder(run))


def _bare_vocab(nlp: Language) -> Vocab:
    """Only the labels and word endings that the models refer to: no list of the students' words."""
    vocab, lemmatizer = spacy.blank("en").vocab, nlp.get_pipe("trainable_lemmatizer")
    trees = [lemmatizer.trees[label] for label in lemmatizer.labels]
    for tree in trees:
        trees += [
            lemmatizer.trees[i]
            for side in ("prefix_tree", "suffix_tree")
            if (i := tree.get(side, _NO_TREE)) != _NO_TREE
        ]
        for side in tree.keys() & {"orig", "subst"}:
            vocab.strings.add(nlp.vocab.strings[tree[side]])
    for label in (*nlp.get_pipe("tagger").labels, *nlp.get_pipe("parser").labels):
        vocab.strings.add(label)
    return vocab


def _blank(spec: recipe.Parser) -> Language:
    nlp = spacy.blank("en")
    embed = {
        "@architectures": "spacy.MultiHashEmbed.v2",
        "width": spec.width,
        "attrs": ["NORM", "PREFIX", "SUFFIX", "SHAPE"],
        "rows": [5000, 500, 2000, 500],
        "include_static_vectors": False,
    }
    encode = {
        "@architectures": "spacy.MaxoutWindowEncoder.v2",
        "width": spec.width,
        "depth": 3,
        "window_size": 1,
        "maxout_pieces": 2,
    }
    nlp.add_pipe(
        "tok2vec", config={"model": {"@architectures": "spacy.Tok2Vec.v2", "embed": embed, "encode": encode}}
    )
    shared = {"tok2vec": {"@architectures": "spacy.Tok2VecListener.v1", "width": spec.width, "upstream": "*"}}
    for name in ("tagger", "morphologizer", "parser"):
        nlp.add_pipe(name, config={"model": shared})
    nlp.add_pipe("trainable_lemmatizer", config={"model": shared, "backoff": "lower"})
    return nlp
