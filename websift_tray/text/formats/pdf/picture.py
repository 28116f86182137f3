"""A PDF's page as a PNG picture, for what its text does not tell."""

import struct
import zlib
from contextlib import closing

import pypdfium2

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.text.formats.pdf import opened

_COARSE = bytes(value // 32 * 255 // 7 for value in range(256))  # A scan's noise does not pack.
# Tried in turn: the longer side in pixels, the shades, and whether it is grey.
_QUALITIES = (
    (1600, None, False),
    (1600, _COARSE, False),
    (1600, _COARSE, True),
    (1000, _COARSE, True),
)


def page_picture(body: bytes, number: int, max_bytes: int) -> tuple[bytes, int]:
    """The picture of a page, which counts from 1, and how many pages there are."""
    with opened(body) as pdf:
        if not 1 <= number <= len(pdf):
            raise UsageError(Problem("no_such_pdf_page", number=number, count=len(pdf)))
        with closing(pdf[number - 1]) as page:
            for side, shades, grey in _QUALITIES:
                scale = side / max(*page.get_size(), 1)
                picture = _png(page.render(scale, rev_byteorder=True, grayscale=grey), shades)
                if len(picture) <= max_bytes:
                    break
            return picture, len(pdf)


def _png(bitmap: pypdfium2.PdfBitmap, shades: bytes | None) -> bytes:
    pixels, size = bytes(bitmap.buffer).translate(shades), bitmap.width * bitmap.n_channels
    rows = (b"\0" + pixels[start : start + size] for start in range(0, len(pixels), bitmap.stride))
    colour = {1: 0, 3: 2, 4: 6}[bitmap.n_channels]
    chunks = (
        b"IHDR" + struct.pack(">2I5B", bitmap.width, bitmap.height, 8, colour, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
