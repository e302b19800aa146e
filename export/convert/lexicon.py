"""The words that the spelling pass knows beyond ERRANT's British list, and how common each word is."""

import re
from collections import Counter

from errant.en.classifier import spell as british_words

from aes_offline.annotate.spelling import WORD, american_spellings
from export.convert.graphs import write_json
from export.networks.encoder import load_tokenizer
from export.run import Run

# T5 has learned a misspelling that its train pairs show this often, "dont" and "alot" among them.
FAMILIAR = 4

_WORD = re.compile(r"(?<![\w'])[a-z]+(?![\w'])")


def write_lexicon(run: Run) -> None:
    used = Counter(word for essay in run.essays("train") for word in set(_WORD.findall(essay.text.lower())))
    approved = Counter(word for pair in run.pairs("train") for word in _WORD.findall(pair.target))
    # A word with a token of its own is common in print, whether or not these essays use it.
    tokens = {
        token[1:] for token in load_tokenizer(run.recipe.encoder.base)[0].get_vocab() if token[0] == "\u0120"
    }
    american = {spelling for word in british_words for spelling in american_spellings(word)}
    words = {word for word in (*used, *tokens) if word in british_words and _WORD.fullmatch(word)}
    words |= {word for word in american & (tokens | approved.keys()) if _WORD.fullmatch(word)}
    words |= {word for word, count in approved.items() if count >= 3}
    slips = Counter(word for pair in run.pairs("train") for word in WORD.findall(pair.source))
    familiar = [
        w for w, count in slips.items() if count >= FAMILIAR and w not in words and w not in british_words
    ]
    lexicon = {"words": {w: used[w] + 2 * (w in tokens) for w in sorted(words)}, "familiar": sorted(familiar)}
    for pack in run.packs:
        write_json(pack.folder / "corrector" / "lexicon.json", lexicon)
