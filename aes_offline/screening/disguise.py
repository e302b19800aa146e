"""Letters of other alphabets that look like English ones."""

import re
import unicodedata

_CYRILLIC = (
    "\u0430\u0435\u043e\u0440\u0441\u0445\u0443\u0456\u0458\u0455\u0501\u04bb\u051b\u051d\u04cf\u043a"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0406\u0408\u0405\u0423",
    "aeopcxyijsdhqwlk" + "ABEKMHOPCTXIJSY",
)
_GREEK = (
    "\u03bf\u03b1\u03bd\u03b9\u03c1\u03c5\u03f2\u0261\u0251\u0578\u057d\u0585"
    "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7",
    "oavipucganuo" + "ABEZHIKMNOPTYX",
)
# Full-width and mathematical letters.
_STYLED = {
    code: letter
    for code in (*range(0xFF21, 0xFF5B), *range(0x1D400, 0x1D6A4))
    if (letter := unicodedata.normalize("NFKC", chr(code))).isascii() and letter.isalpha()
}
_LOOKALIKES = str.maketrans(_CYRILLIC[0] + _GREEK[0], _CYRILLIC[1] + _GREEK[1]) | _STYLED
_WORD = re.compile(r"[^\W\d_]+")


def undisguise(text: str) -> tuple[str, int]:
    """`text` in English letters at the same offsets, and how many words had others.

    Real Greek and Russian words have letters that look like no English one, and stay as they are.
    """
    if text.isascii():
        return text, 0
    words = [word for word in _WORD.findall(text) if not word.isascii()]
    english = {word: plain for word in words if (plain := word.translate(_LOOKALIKES)).isascii()}
    count = sum(word in english and len(word) > 1 for word in words)
    foreign = sum(word not in english and word != word.translate(_LOOKALIKES) for word in words)
    if count <= foreign:
        return text, 0
    return _WORD.sub(lambda match: english.get(match[0], match[0]), text), count
