"""A dictionary's second opinion on misspellings, where T5 knows context better than letters."""

from errant.en.classifier import spell as british_words

from aes_offline.runtime.pack import Pack


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self._counts: dict[str, int] = pack.settings("corrector/lexicon.json")

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._counts or word in british_words or word.lower() in british_words
