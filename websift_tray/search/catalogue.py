"""Every engine that there is: the parsers, the shipped catalogue, and the user's own entries."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from websift_tray.problems import Problem
from websift_tray.search.engines.baidu import BAIDU
from websift_tray.search.engines.bing import BING
from websift_tray.search.engines.brave import BRAVE, BRAVE_WEB
from websift_tray.search.engines.duckduckgo import DDG_WEB, DUCKDUCKGO
from websift_tray.search.engines.google import GOOGLE, GOOGLE_WEB
from websift_tray.search.engines.mojeek import MOJEEK
from websift_tray.search.engines.searxng import SEARXNG
from websift_tray.search.engines.so360 import SO360
from websift_tray.search.engines.sogou import SOGOU
from websift_tray.search.engines.yahoo import YAHOO
from websift_tray.search.model import Engine
from websift_tray.search.parsing.api import CatalogueEntry
from websift_tray.system.files import cannot_read_now
from websift_tray.system.paths import resource_text

FILE_NAME = "engines.toml"
WITH_PARSERS = (
    *(BING, BAIDU, SO360, SOGOU, DUCKDUCKGO, BRAVE, GOOGLE, MOJEEK, YAHOO, SEARXNG),
    *(BRAVE_WEB, DDG_WEB, GOOGLE_WEB),
)


def read_entries(tables: dict[str, Any]) -> tuple[dict[str, Engine], dict[str, Problem]]:
    """The good entries, and what is wrong with each of the others."""
    engines, faults = {}, {}
    for engine_id, entry in tables.items():
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", engine_id):
            faults[engine_id] = Problem("bad_engine_id")
            continue
        try:
            engines[engine_id] = CatalogueEntry.model_validate(entry).engine(engine_id)
        except ValidationError as error:
            # Not the error's own text, which quotes the entry and any key that was put in it.
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"][:2]))
            why = Problem.of_fault(fault)
            faults[engine_id] = Problem("labelled", name=place, cause=why) if place else why
    return engines, faults


@cache
def shipped_engines() -> dict[str, Engine]:
    tables = tomllib.loads(resource_text(FILE_NAME))
    listed = {
        name: CatalogueEntry.model_validate(entry).engine(name) for name, entry in tables.items()
    }
    return {engine.id: engine for engine in WITH_PARSERS} | listed


def engine_id(name: str, known: Mapping[str, Engine]) -> str:
    """The id for a name as a model or a person writes it."""
    name = name.strip().lower()
    return next((e.id for e in known.values() if name in e.other_names), name)


def _as_text(content: bytes) -> str:
    """As Notepad saves it, and with the no-break spaces of an entry copied from a web page."""
    text = content.decode(json.detect_encoding(content))  # It knows the byte order marks.
    return re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")


class Catalogue:
    """Adds the user's own engines to the shipped ones, and reads their file again when it
    changes.
    """

    def __init__(self, home: Path) -> None:
        self.path = home / FILE_NAME
        self.problems: list[Problem] = []  # What is wrong with the user's file.
        self._own: dict[str, Engine] = {}
        self._content = b""

    def engines(self) -> dict[str, Engine]:
        """By id, with any edit of the user's file taken in. Their entries replace shipped ones."""
        try:
            content = self.path.read_bytes() if self.path.exists() else b""
            if content != self._content or self.problems:
                self._adopt(tomllib.loads(_as_text(content)))
                self._content = content
        except OSError as error:  # Such as an editor's lock, which passes.
            self.problems = [cannot_read_now(self.path, error)]
        except (ValueError, RecursionError) as error:
            advice = Problem(
                "save_as_utf8" if isinstance(error, UnicodeError) else "mend_or_delete"
            )
            self.problems = [Problem("cannot_read", path=self.path, cause=error, advice=advice)]
        return shipped_engines() | self._own

    def _adopt(self, tables: dict[str, Any]) -> None:
        engines, faults = read_entries(tables)
        self._own = {name: replace(engine, private=True) for name, engine in engines.items()}
        self.problems = [
            Problem("entry_ignored", name=f"[{name}]", path=self.path, cause=why)
            for name, why in faults.items()
        ]
