"""The one error of missions. Its code is part of the tools' contract."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websift_tray.errors import WebsiftError
from websift_tray.problems import Problem
from websift_tray.system.files import cannot_read_now


class MissionError(WebsiftError):
    def __init__(self, code: str, message: Problem) -> None:
        super().__init__(code, message)  # Both, so that it survives the way back from the worker.
        self.code = code

    def __str__(self) -> str:
        return f"{self.code}: {self.problem}"


def damaged(path: Path, cause: object, advice: Problem | None = None) -> MissionError:
    """For any failure to read. A file that another program has open is not called corrupt."""
    wrong_place = FileNotFoundError | IsADirectoryError | NotADirectoryError
    if isinstance(cause, OSError) and not isinstance(cause, wrong_place):
        return MissionError("store_busy", cannot_read_now(path, cause))
    why, advice = (
        Problem.of(cause, getattr(cause, "strerror", None)),
        advice or Problem("mend_or_restore"),
    )
    return MissionError("corrupt", Problem("cannot_read", path=path, cause=why, advice=advice))


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MissionError(
            "store_unwritable",
            Problem("cannot_write_in", path=place, cause=Problem.of(error, error.strerror)),
        ) from error
