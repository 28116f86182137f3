"""A reply's body, gathered within a limit that counts its unpacked size. No I/O."""

import zlib

from websift_tray.network.http.messages import ClientRefusedError
from websift_tray.problems import Problem

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class BoundedBody:
    """Unpacks here, since a library would put no bound on what a small reply unpacks to."""

    def __init__(self, limit: int, encoding: str = "") -> None:
        if encoding in ("br", "zstd"):
            raise ClientRefusedError(Problem("needs_browser_encoding", encoding=encoding))
        is_packed = "zip" in encoding or "flate" in encoding
        self._unpacker = zlib.decompressobj(_GZIP_OR_ZLIB) if is_packed else None
        self._limit = limit
        self._data = bytearray()

    def __bytes__(self) -> bytes:
        return bytes(self._data)

    @property
    def overflowed(self) -> bool:
        return len(self._data) > self._limit

    @property
    def lacks_its_end(self) -> bool:
        """Packed data marks its own end, even where the headers state no length."""
        return bool(self._unpacker and self._data and not self._unpacker.eof)

    def add(self, chunk: bytes) -> bool:
        """Whether more is wanted."""
        if self._unpacker:
            try:
                chunk = self._unpacker.decompress(chunk, self._limit + 1 - len(self._data))
            except zlib.error:
                raise ClientRefusedError(Problem("bad_compression")) from None
        self._data += chunk
        return not (self.overflowed or (self._unpacker and self._unpacker.eof))
