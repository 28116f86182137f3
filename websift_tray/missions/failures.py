"""The one error of missions. Its code is part of the tools' contract."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websift_tray.errors import WebsiftError
from websift_tray.system.files import cannot_read_now


class MissionError(WebsiftError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)  # Both, so that it survives the way back from the worker.
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def damaged(path: Path, cause: object, advice: str = "Mend or restore it.") -> MissionError:
    """For any failure to read. A file that another program has open is not called corrupt."""
    wrong_place = FileNotFoundError | IsADirectoryError | NotADirectoryError
    if isinstance(cause, OSError) and not isinstance(cause, wrong_place):
        return MissionError("store_busy", cannot_read_now(path, cause))
    why = getattr(cause, "strerror", cause)
    return MissionError("corrupt", f"{path} cannot be read: {why}. {advice}")


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MissionError(
            "store_unwritable",
            f"Could not write in {place}: {error.strerror or error}. Free some disk space, or "
            "check the folder's permissions, and try again.",
        ) from error
