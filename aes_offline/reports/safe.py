"""Keeps a student's text from acting as a command in a terminal or a spreadsheet."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def for_terminal(text: str) -> str:
    """One character for one, so offsets hold."""
    return _CONTROL.sub("\ufffd", text)


def for_file_name(text: str) -> str:
    """Letters, digits and hyphens, so that it can name no other folder or device."""
    name = re.sub(r"[\W_]+", "-", text)[:48].strip("-") or "essay"
    return f"{name}-" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", name, re.IGNORECASE) else name


def for_spreadsheet(text: str) -> str:
    """An apostrophe goes before what a spreadsheet would run as a formula. Numbers are left alone."""
    text = for_terminal(text.replace("\r\n", "\n"))
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[+-]?[\d.,]*", text)
    return f"'{text}" if is_formula else text
