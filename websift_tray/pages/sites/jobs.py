"""What site readers have the worker run."""

from dataclasses import dataclass

from websift_tray.pages.jobs import Parsed, sealed
from websift_tray.pages.sites.reader import (
    SHAPE_ERRORS,
    Ask,
    NotFetchedError,
    RouteError,
    Source,
    all_readers,
    cause_of,
)
from websift_tray.problems import Problem


@dataclass(frozen=True)
class Step:
    # The page; what to fetch for it; why there is none; or None, if the reader has no part in it.
    outcome: Parsed | Ask | Problem | None
    rest_s: float = 0


def read_site(name: str, source: Source) -> Step:
    try:
        document = all_readers()[name].read(source)
    except NotFetchedError as error:
        return Step(error.ask)
    except (RouteError, *SHAPE_ERRORS) as error:
        return Step(cause_of(error), source.rest_s)
    if document:
        document.notes += source.gaps
    return Step(sealed(document) if document else None, source.rest_s)
