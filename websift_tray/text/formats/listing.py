"""Files whose every line counts as it stands: source code and configuration."""

from websift_tray.text.document import Block, Document
from websift_tray.text.formats.names import suffix_of
from websift_tray.text.sentences import clean_code


def parse_listing(text: str, url: str, language: str = "") -> Document:
    code = clean_code(text)
    blocks = [Block("code", code, marker=language or suffix_of(url))] if code else []
    return Document(url, "", "text", blocks)
