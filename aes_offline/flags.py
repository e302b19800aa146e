"""Every flag, with the sentence that tells a teacher what to do about it."""

from aes_offline.records import Flag, FlagKind

_FLAGS: dict[str, tuple[FlagKind, str]] = {
    # An essay with one of these is withheld.
    "empty": ("unusual", "There is no text. Check that the right file was handed in."),
    "too_short": ("unusual", "Under {} words is too little to judge. Score it yourself."),
    "not_english": ("unusual", "Most of this is not English. Read it yourself."),
    "keyboard_mashing": ("gaming", "Most of this looks like random keys, not words. Read it yourself."),
    "word_salad": ("gaming", "These are English words, but they do not form sentences. Read it yourself."),
    "prompt_copy": ("gaming", "This is mostly a copy of the prompt. Ask for the student's own words."),
    # With these it is scored.
    "repeated": ("gaming", "{} words repeat earlier passages, and earned nothing. Check why they are there."),
    "copied": ("gaming", "{} words are copied from the prompt. Those not in quotation marks earned nothing."),
    "word_list": ("gaming", "{} words are lists or jumbles, not sentences, and earned nothing. Check them."),
    "typed_tags": ("gaming", "Tags such as <Claim> were typed into the text. They earned nothing."),
    "hidden_text": ("gaming", "The file holds {} hidden words, which were not scored. Open it and look."),
    "disguised": ("gaming", "Letters from other alphabets stand in for English ones. Ask the student why."),
    "cue_stuffing": ("gaming", "It is crowded with linking phrases. Check that they link real ideas."),
    "off_topic": ("gaming", "It shares almost no key words with the prompt. Check that it answers it."),
    "other_topic": ("gaming", 'The passage from "{}" seems to be on another topic. Check that it belongs.'),
    "short": ("unusual", "Shorter than any essay the model learned from. Check the score."),
    "long": ("unusual", "Longer than any essay the model learned from. Check the score."),
    "not_argument": ("unusual", "This reads like a story or a poem, not an argument. Score it yourself."),
    "no_paragraphs": ("unusual", "It has no paragraph breaks. If saving it lost them, the score may be low."),
    "line_by_line": ("unusual", "Each sentence is on its own line, so it was scored as one paragraph."),
    "uncertain": ("uncertain", "This essay is between two scores. Read it and decide."),
    "alert": ("alert", 'It has words that may mean a child is at risk ("{}"). Read it today.'),
}


def flag(code: str, *details: object) -> Flag:
    kind, message = _FLAGS[code]
    return Flag(code, message.format(*details), kind)
