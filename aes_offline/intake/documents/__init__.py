"""The text of a file that holds one essay. Each reader's library loads only when its format turns up."""

from importlib import import_module

from aes_offline.intake.documents.base import Document

MOST_BYTES = 50 * 2**20
READERS = {
    ".txt": "plain",
    ".text": "plain",
    ".md": "markdown",
    ".docx": "word",
    ".odt": "open_document",
    ".rtf": "rich_text",
    ".html": "web_page",
    ".htm": "web_page",
    ".pdf": "pdf",
}


def read_document(data: bytes, suffix: str) -> Document:
    document: Document = import_module(f"{__name__}.{READERS[suffix]}").read(data)
    return document
