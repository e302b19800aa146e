"""A recipe says which models to train and how. It is a TOML file, checked on loading."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from aes_offline.errors import UsageError

BUILT_IN = Path(__file__).with_name("recipes")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Data(Section):
    essays_aside: int
    pairs_aside: int
    dev_essays: int
    """Taken from train when the corpus has no dev split of its own."""


class Schedule(Section):
    epochs: float
    batch: int
    rate: float
    head_rate: float = 1e-3
    warmup: float = 0.04
    compile: bool = False


class Encoder(Section):
    base: str
    layers: int
    window: int


class TaggerRound(Schedule):
    frozen_layers: int
    score_weight: float
    """The tagger also learns to score, which gives the scorer its start."""
    rare_weight: float = 1.0
    """How much more a word of a Counterclaim or Rebuttal counts."""
    reflowed: float = 0.0
    """The share of essays shown with no paragraph breaks, or with one after every sentence."""


class Tagger(TaggerRound):
    then: list[TaggerRound] = []
    """Further rounds, each going on from the weights of the one before."""


class Scorer(Schedule):
    essays: int | None = None
    """How many train essays to annotate and learn from; all if unset."""
    from_round: int | None = None
    """The tagger's round, from 1, whose weights it starts from; the last if unset."""


class Corrector(Schedule):
    base: str
    decoder_layers: list[int] | None = None
    """The base model's decoder layers to keep; all if unset."""
    noise: float
    """The share of sentences given made-up mistakes, after the first epoch."""
    least_doubt: float = 0.0
    """A piece that the encoder doubts less than this is copied unasked.

    With 0 the search is exactly greedy.
    """


class Parser(Section):
    teacher: str
    sentences: int
    epochs: int
    width: int


class Gates(Section):
    """The most that quantizing may cost on dev."""

    span_f1: float = 0.005
    f05: float = 0.5
    qwk: float = 0.003


class Recipe(Section):
    name: str
    version: str
    seed: int
    data: Data
    encoder: Encoder
    tagger: Tagger
    corrector: Corrector
    parser: Parser
    scorer: Scorer
    gates: Gates = Gates()


def load_recipe(name: str) -> Recipe:
    """A built-in recipe by name, or a TOML file by path."""
    path = Path(name) if name.endswith(".toml") else BUILT_IN / f"{name}.toml"
    try:
        return Recipe.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except OSError as error:
        known = ", ".join(sorted(recipe.stem for recipe in BUILT_IN.glob("*.toml")))
        raise UsageError(f"No recipe {name}. Name a .toml file or one of: {known}.") from error
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise UsageError(f"{path} is not a valid recipe: {error}") from error
