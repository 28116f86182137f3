"""What is known of each engine, and `search-state.json`, which keeps it across restarts."""

import asyncio
import hashlib
import logging
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from http.cookiejar import Cookie, CookieJar
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from websift_tray.problems import Problem
from websift_tray.search.model import Engine
from websift_tray.search.plan import EngineAccess
from websift_tray.search.transport.allowance import Allowance
from websift_tray.search.transport.health import LONGEST_RETRY_AFTER_S, EngineHealth
from websift_tray.system.files import read_bytes, write_atomic
from websift_tray.system.tasks import Tasks

FILE_NAME = "search-state.json"
SAVE_AFTER_S = 1.0
log = logging.getLogger(__name__)


@dataclass
class EngineState:
    """Of one operator, reached one way."""

    health: EngineHealth = field(default_factory=EngineHealth)
    cookies: CookieJar = field(default_factory=CookieJar)
    host: str = ""  # Where it last redirected a search to.
    greeted_at: float = -math.inf  # When its home page was last visited.
    greeting: asyncio.Lock = field(default_factory=asyncio.Lock)
    lasting: bool = True  # False for an API, whose cookies are not written down.


class _Stored(BaseModel):
    """Times are Unix seconds, and 0 is "never"."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    host: str = Field(default="", pattern=r"^[^/?#\s]*$")
    cookies: list[tuple[str, str, str, str, bool, int | None]] = []
    rest_until: float = 0
    rest_cause: str | dict[str, object] = ""  # A problem's JSON form, or an earlier release's text.
    blocks: int = Field(default=0, ge=0)
    browser_try: bool = False
    browser_until: float = 0
    asked_at: list[float] = []
    allowance: int | None = Field(default=None, ge=1)
    refused_at: float = 0


_FILE = TypeAdapter(dict[str, _Stored])


class EngineMemory:
    """Holds every engine's state, and writes it shortly after a change and on closing.

    A damaged file costs only what had been learnt. One that cannot be read just now is not
    written over.
    """

    def __init__(self, home: Path, tasks: Tasks) -> None:
        self._path = home / FILE_NAME
        self._tasks = tasks
        self._states: dict[str, EngineState] = defaultdict(EngineState)
        self._unsaved = False
        self._is_read = False
        self._read()

    def of(self, engine: Engine, access: EngineAccess) -> EngineState:
        state = self.of_operator(engine.operator, access)
        state.lasting = engine.as_browser
        return state

    def of_operator(self, operator: str, access: EngineAccess) -> EngineState:
        # Hashed, since a proxy's address may hold a password.
        way = hashlib.sha256(repr((access.base_url, access.mode, access.upstream)).encode())
        return self._states[f"{operator} {way.hexdigest()[:12]}"]

    def forget(self, engine: Engine) -> None:
        for key in [key for key in self._states if key.startswith(f"{engine.operator} ")]:
            del self._states[key]
        self.changed()

    def changed(self) -> None:
        if not self._unsaved:
            self._unsaved = True
            self._tasks.spawn(self._save_soon())

    def save(self) -> None:
        if not self._unsaved:
            return
        self._unsaved = False
        if not self._read():
            return
        stored = {key: _stored(state) for key, state in self._states.items()}
        telling = {key: one for key, one in stored.items() if one != _Stored()}
        try:
            write_atomic(self._path, _FILE.dump_json(telling, exclude_defaults=True), private=True)
        except OSError as error:
            log.warning("%s cannot be written: %s", self._path, error)

    def _read(self) -> bool:
        """Whether the file has been taken in. What was learnt before that is newer, and stays."""
        if not self._is_read:
            try:
                stored = _FILE.validate_json(read_bytes(self._path))
            except (FileNotFoundError, ValueError):
                stored = {}
            except OSError:
                return False
            for key in stored.keys() - self._states.keys():
                self._states[key] = _restored(stored[key])
            self._is_read = True
        return True

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVE_AFTER_S)
        self.save()


def _stored(state: EngineState) -> _Stored:
    health, now = state.health, time.monotonic()

    def unix(moment: float) -> float:
        return round(time.time() + moment - now) if math.isfinite(moment) else 0

    rests = health.rest_left(now) and not health.failures  # A restart may have mended the network.
    cookies = state.cookies if state.lasting else ()
    return _Stored(
        host=state.host,
        cookies=[(c.name, c.value or "", c.domain, c.path, c.secure, c.expires) for c in cookies],
        rest_until=unix(health.rest_until) if rests else 0,
        rest_cause=health.rest_cause.as_json() if rests and health.rest_cause else "",
        blocks=health.blocks,
        browser_try=health.browser_try,
        browser_until=unix(health.browser_until),
        asked_at=[unix(at) for at in health.allowance.asked_at],
        allowance=health.allowance.learnt,
        refused_at=unix(health.allowance.refused_at),
    )


def _restored(stored: _Stored) -> EngineState:
    def moment(unix: float, at_most_ahead: float = 0) -> float:
        """The limit is for a system clock that has been set back."""
        return time.monotonic() + min(unix - time.time(), at_most_ahead) if unix else -math.inf

    health = EngineHealth(
        rest_until=moment(stored.rest_until, LONGEST_RETRY_AFTER_S),
        rest_cause=Problem.of(stored.rest_cause),
        blocks=stored.blocks,
        browser_try=stored.browser_try,
        browser_until=moment(stored.browser_until, LONGEST_RETRY_AFTER_S),
        allowance=Allowance(
            [moment(at) for at in stored.asked_at], stored.allowance, moment(stored.refused_at)
        ),
    )
    state = EngineState(health, host=stored.host)
    for name, value, domain, path, secure, expires in stored.cookies:
        shared = domain.startswith(".")
        state.cookies.set_cookie(
            Cookie(
                version=0,
                name=name,
                value=value,
                port=None,
                port_specified=False,
                domain=domain,
                domain_specified=shared,
                domain_initial_dot=shared,
                path=path,
                path_specified=True,
                secure=secure,
                expires=expires,
                discard=False,
                comment=None,
                comment_url=None,
                rest={},
            )
        )
    return state
