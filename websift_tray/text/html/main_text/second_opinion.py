"""jusText's verdict on each piece. It judges paragraphs alone, and chooses no container."""

from collections.abc import Sequence
from dataclasses import dataclass

from justext.core import classify_paragraphs, revise_paragraph_classification

from websift_tray.text.html.model import Piece

# jusText has no stop words for Chinese, so none are used, and lengths are weights, in which a
# Chinese character counts as three letters.
_SHORT_WEIGHT = 40
_LONG_WEIGHT = 140
_MAX_LINK_SHARE = 0.3


@dataclass(slots=True)
class _Paragraph:
    """A piece as jusText wants it, which saves parsing the page a second time."""

    text: str
    size: int
    chars_count_in_links: int
    is_heading: bool
    dom_path: str = ""
    heading: bool = False
    cf_class: str = ""
    class_type: str = ""

    def __len__(self) -> int:
        return self.size

    def stopwords_density(self, _stopwords: frozenset[str]) -> float:
        return 0

    def links_density(self) -> float:
        return self.chars_count_in_links / len(self.text)


def good_paragraphs(pieces: Sequence[Piece], sizes: Sequence[int]) -> list[bool]:
    paragraphs = [
        _Paragraph(piece.block.text, size, piece.link_chars, piece.block.kind == "heading")
        for piece, size in zip(pieces, sizes, strict=True)
    ]
    classify_paragraphs(
        paragraphs,
        stoplist=(),
        length_low=_SHORT_WEIGHT,
        length_high=_LONG_WEIGHT,
        stopwords_low=0,
        stopwords_high=0,
        max_link_density=_MAX_LINK_SHARE,
    )
    revise_paragraph_classification(paragraphs)
    return [paragraph.class_type == "good" for paragraph in paragraphs]
