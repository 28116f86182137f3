"""A store of fixed size, in which the newest bytes take the place of the oldest."""

import io
import tempfile
from pathlib import Path
from typing import IO, NamedTuple


class Span(NamedTuple):
    ring: "Ring"
    start: int
    length: int

    def read(self) -> bytes | None:
        """None once it has been written over."""
        return self.ring.read(self)


class Ring:
    """In memory; or, given a folder, in a file that the system removes when the process ends."""

    def __init__(self, size: int, folder: Path | None = None) -> None:
        self._size = size
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._end = 0  # Counts on through every lap.

    def add(self, content: bytes) -> Span | None:
        """None if it does not fit, or the disk refuses."""
        if len(content) > self._size:
            return None
        if (room := self._size - self._end % self._size) < len(content):
            self._end += room
        span = Span(self, self._end, len(content))
        self._end += len(content)
        try:
            self._file = self._file or self._open()
            self._file.seek(span.start % self._size)
            return span if self._file.write(content) == len(content) else None
        except OSError:
            return None

    def read(self, span: Span) -> bytes | None:
        if not self._file or self._end - span.start > self._size:
            return None
        try:
            self._file.seek(span.start % self._size)
            return self._file.read(span.length)
        except OSError:
            return None

    def clear(self) -> None:
        if self._file:
            self._file.close()
        self._file = None
        self._end += 2 * self._size - self._end % self._size

    def _open(self) -> IO[bytes]:
        if not self._folder:
            return io.BytesIO()
        return tempfile.TemporaryFile(buffering=0, prefix=".replies-", dir=self._folder)
