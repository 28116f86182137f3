"""endpoint.json, by which clients find the running app."""

from pathlib import Path
from typing import NamedTuple

from websift_tray.errors import NotRunningError, WebsiftError
from websift_tray.problems import Problem
from websift_tray.system.files import read_json, write_json

FILE_NAME = "endpoint.json"


class Endpoint(NamedTuple):
    url: str
    token: str
    pid: int


def publish(home: Path, endpoint: Endpoint) -> None:
    try:
        write_json(home / FILE_NAME, endpoint._asdict(), private=True)
    except OSError as error:
        raise unwritable_home(home, error) from error


def withdraw(home: Path) -> None:
    (home / FILE_NAME).unlink(missing_ok=True)


def find(home: Path) -> Endpoint:
    try:
        stored = read_json(home / FILE_NAME)
        return Endpoint(str(stored["url"]), str(stored["token"]), int(stored["pid"]))
    except (OSError, ValueError, KeyError, TypeError):
        raise not_running(home) from None


def unwritable_home(home: Path, error: OSError) -> WebsiftError:
    return WebsiftError(
        Problem("cannot_write_in", path=home, cause=Problem.of(error, error.strerror))
    )


def not_running(home: Path) -> NotRunningError:
    return NotRunningError(Problem("not_running_for", home=home))
