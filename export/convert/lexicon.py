"""The words that the spelling pass knows beyond ERRANT's British list, and how common each word is."""

import re
from collections import Counter

from errant.en.classifier import spell as british_words
from spylls.hunspell import Dictionary

from aes_offline.annotate.spelling import WORD
from export.convert.graphs import write_json
from export.networks.encoder import load_tokenizer
from export.run import Run

# T5 has learned a misspelling that its train pairs show this often, "dont" and "alot" among them.
FAMILIAR = 4

_WORD = re.compile(r"(?<![\w'])[a-z]+(?![\w'])")
# Words, but never ones to suggest on a child's page.
_COARSE = re.compile(
    r".*(fuck|shit).*|(bitch|slut|whore|porn|bastard|piss|nigg|fagg).*"
    r"|(ass|asshole|cock|cunt|crap|damn|dick|fag|penis|pussy|retard|tit)(s|es|ed)?"
)
# Standard forms that both lists leave out, since each gives one form of a word.
_SECOND_FORMS = """
abided alit aneurism archeological archeologist archeologists archeology auditoria automata benefitted
benefitting betted bided binging cactuses caddy cancelation chilis combatting consortiums criterions
curriculums disproven dominos donut esthetic esthetics extravert extraverted extraverts fiord fiords focusses
geishas glamor hewn hookey largesse leftie mangos manifestoes mementoes momma mosquitos mottos mown outsized
pled plusses refocussed repellant sawn shorn smoothes snuck spectrums speeded strived teenaged teensy tipi
tipis tornados volcanos vortices wetted wooly
"""


def write_lexicon(run: Run) -> None:
    used = Counter(word for essay in run.essays("train") for word in set(_WORD.findall(essay.text.lower())))
    approved = Counter(word for pair in run.pairs("train") for word in _WORD.findall(pair.target))
    # A word with a token of its own is common in print, whether or not these essays use it.
    tokens = {
        token[1:] for token in load_tokenizer(run.recipe.encoder.base)[0].get_vocab() if token[0] == "\u0120"
    }
    american = {*_american_words(), *_SECOND_FORMS.split()} - british_words
    right = american | british_words
    words = {word for word in (*used, *tokens) if word in right and _WORD.fullmatch(word)}
    words |= {word for word, count in approved.items() if count >= 3}
    slips = Counter(word for pair in run.pairs("train") for word in WORD.findall(pair.source))
    familiar = [w for w, count in slips.items() if count >= FAMILIAR and w not in words and w not in right]
    lexicon = {
        "words": {w: used[w] + 2 * (w in tokens) for w in sorted(words) if not _COARSE.fullmatch(w)},
        "american": sorted(american),
        "familiar": sorted(familiar),
    }
    for pack in run.packs:
        write_json(pack.folder / "corrector" / "lexicon.json", lexicon)


def _american_words() -> set[str]:
    """Hunspell's en_US holds stems and their affixes; its own lookup says which joins are words."""
    dictionary, joined = Dictionary.from_files("en_US"), set()
    for entry in dictionary.dic.words:
        suffixes, prefixes = (
            [affix for flag in entry.flags for affix in table.get(flag, ())]
            for table in (dictionary.aff.SFX, dictionary.aff.PFX)
        )
        forms = {entry.stem, *(entry.stem.removesuffix(suffix.strip) + suffix.add for suffix in suffixes)}
        joined |= forms | {prefix.add + form for prefix in prefixes for form in forms}
    return {word for word in joined - british_words if _WORD.fullmatch(word) and dictionary.lookup(word)}
