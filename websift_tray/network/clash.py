"""Clash Verge: started when needed, and stopped only if this app started it."""

import asyncio
import itertools
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import psutil

from websift_tray.network.addresses import Target
from websift_tray.network.upstream import Upstream
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.system import clash_install, processes
from websift_tray.system.events import Event
from websift_tray.system.files import read_json, write_json
from websift_tray.system.processes import ProcessId
from websift_tray.system.tasks import Tasks

if sys.platform == "win32":
    from websift_tray.system import windows

DEFAULT_PORT = 7897
START_TIMEOUT_S = 20
COOLDOWN_S = 30
STOP_TIMEOUT_S = 8
STOP_IS_FORCED = sys.platform == "win32"  # Windows offers no way to ask it to quit.
_REREAD_S = 5
_ELEVATION_REQUIRED = 740
_GUI_NAMES = ("clash-verge", "clash verge")
_CORE_NAMES = ("verge-mihomo", "verge-mihomo-alpha")


class ClashOutcome(Enum):
    """How starting or stopping went. `clash_` and the name, in lower case, is its code."""

    STARTED = auto()
    PORT_OPEN = auto()
    NOT_LOCAL = auto()
    NOT_FOUND = auto()
    NOT_RUNNABLE = auto()
    NEEDS_ADMINISTRATOR = auto()
    WRONG_PORT = auto()
    NO_PORT = auto()
    COOLING_DOWN = auto()
    QUIT_BY_PERSON = auto()
    CRASHED = auto()
    RESTARTED = auto()
    STOPPED = auto()
    NOT_OURS = auto()
    SERVICE_MODE = auto()
    STILL_RUNNING = auto()

    @property
    def ok(self) -> bool:
        return self.name in ("STARTED", "RESTARTED", "PORT_OPEN", "STOPPED")

    @property
    def message(self) -> Problem:
        return Problem(f"clash_{self.name.lower()}")


@dataclass(frozen=True)
class ClashSighting:
    pid: int | None
    ours: bool
    all_pids: tuple[int, ...]  # The window's process and the core's, which may be a service's.


@dataclass(frozen=True)
class _OurCopy:
    process: ProcessId
    system_proxy: dict[str, Any]  # Windows's settings from before it started.
    popen: subprocess.Popen[bytes] | None = None


class Clash:
    """Starts Clash Verge and remembers which copy it started, since it may stop only that one."""

    def __init__(self, settings: SettingsStore, record: Path, tasks: Tasks) -> None:
        self._settings = settings
        self._record = record  # Keeps our copy ours across restarts of the app.
        self._tasks = tasks
        self._ours: _OurCopy | None = None
        self._starting: asyncio.Task[ClashOutcome] | None = None
        self._failed_at = -float(COOLDOWN_S)
        self._ended: ClashOutcome | None = None  # How our last copy ended.
        self._port: tuple[float, str, int] = (-_REREAD_S, "", DEFAULT_PORT)
        self._moved_to: int | None = None
        self.port_found: Event[[]] = Event()
        self.news: Event[[ClashOutcome]] = Event()

    def resume(self) -> None:
        """Take back a copy that an earlier run started."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = read_json(self._record)
            process = ProcessId(*stored["process"])
            if process.find():
                self._own(_OurCopy(process, stored["system_proxy"]))

    def program(self) -> Path | None:
        return clash_install.find_clash(self._settings.current.clash_path)

    def proxy_url(self) -> str:
        """Its mixed port: the one in its settings, unless its core was found on another."""
        read_at, chosen, port = self._port
        if time.monotonic() - read_at >= _REREAD_S or chosen != self._settings.current.clash_path:
            port = self._read_port()
        return _local_url(self._moved_to or port)

    async def find_port(self) -> bool:
        """Whether it has a port open. It moves when its own is taken, and may not record that."""
        port = self._read_port()
        if await _local(port).is_open():
            self._moved_to = None
        else:
            ports = await asyncio.to_thread(_core_ports)
            answers = await asyncio.gather(*(_local(other).is_http_proxy() for other in ports))
            self._moved_to = next(itertools.compress(ports, answers), None)
            if not self._moved_to:
                return False
        self.port_found.emit()
        return True

    def _read_port(self) -> int:
        port = clash_install.mixed_port(self.program()) or DEFAULT_PORT
        self._port = (time.monotonic(), self._settings.current.clash_path, port)
        return port

    async def _is_up(self, proxy: Upstream) -> bool:
        if self._settings.current.proxy_url == "auto":
            return await self.find_port()
        return await proxy.is_open()

    async def look(self) -> ClashSighting:
        self._notice_exit()
        ours = [self._ours.process.pid] if self._ours else []
        guis, cores = await asyncio.to_thread(_running_parts)
        return ClashSighting(next(iter(ours + guis), None), bool(ours), (*ours, *guis, *cores))

    async def start_on_need(self, proxy: Upstream) -> ClashOutcome:
        self._notice_exit()
        if self._ended is ClashOutcome.QUIT_BY_PERSON:
            self.news.emit(ClashOutcome.QUIT_BY_PERSON)
            return ClashOutcome.QUIT_BY_PERSON
        return await self.start(proxy)

    async def start(self, proxy: Upstream | None) -> ClashOutcome:
        """Simultaneous callers share one launch, which goes on if they are cancelled."""
        if not proxy or not proxy.is_local:
            return ClashOutcome.NOT_LOCAL
        if not self._starting or self._starting.done():
            self._starting = self._tasks.spawn(self._start(proxy))
        return await asyncio.shield(self._starting)

    async def _start(self, proxy: Upstream) -> ClashOutcome:
        if await self._is_up(proxy):
            return ClashOutcome.PORT_OPEN
        if time.monotonic() - self._failed_at < COOLDOWN_S:
            return ClashOutcome.COOLING_DOWN
        if (await self.look()).pid:  # A second launch would only pop its window up.
            return ClashOutcome.WRONG_PORT
        program = self.program()
        if not program:
            return ClashOutcome.NOT_FOUND
        crashed = self._ended is ClashOutcome.CRASHED
        outcome = await self._launch(program, proxy)
        if not outcome.ok:
            self._failed_at = time.monotonic()
            return outcome
        self.news.emit(outcome)
        return ClashOutcome.RESTARTED if crashed else outcome

    async def _launch(self, program: Path, proxy: Upstream) -> ClashOutcome:
        system_proxy: dict[str, Any] = {}
        if sys.platform == "win32":
            system_proxy = windows.read_system_proxy()
        try:
            popen = processes.start_detached([str(program)], program.parent)
        except OSError as error:
            if getattr(error, "winerror", None) == _ELEVATION_REQUIRED:
                return ClashOutcome.NEEDS_ADMINISTRATOR
            return ClashOutcome.NOT_RUNNABLE
        self._ended = None
        deadline = time.monotonic() + START_TIMEOUT_S
        while not (opened := await self._is_up(proxy)) and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        # A launcher may have handed over and left; no copy ran before, so this one is ours.
        pid = popen.pid if popen.poll() is None else (await self.look()).pid
        if pid and (process := ProcessId.of(pid)):
            self._own(_OurCopy(process, system_proxy, popen if pid == popen.pid else None))
            with suppress(OSError):
                write_json(self._record, {"process": process, "system_proxy": system_proxy})
        return ClashOutcome.STARTED if opened else ClashOutcome.NO_PORT

    def _own(self, copy: _OurCopy) -> None:
        async def watch() -> None:
            while self._ours is copy:
                await asyncio.sleep(2)
                self._notice_exit()

        self._ours = copy
        self._tasks.spawn(watch())

    def _notice_exit(self) -> None:
        copy = self._ours
        if not copy or copy.process.find():
            return
        code = copy.popen.poll() if copy.popen else 0
        if code is None:  # Its last threads are still ending.
            return
        self._ours = None
        asked_to_quit = code in (0, -signal.SIGTERM, -signal.SIGINT)
        self._ended = ClashOutcome.QUIT_BY_PERSON if asked_to_quit else ClashOutcome.CRASHED
        self.news.emit(ClashOutcome.STOPPED if asked_to_quit else ClashOutcome.CRASHED)

    async def stop(self) -> ClashOutcome:
        """Where `STOP_IS_FORCED`, the person must have agreed first."""
        self._notice_exit()
        copy = self._ours
        process = copy.process.find() if copy else None
        if not copy or not process:
            return ClashOutcome.NOT_OURS
        if sys.platform == "win32":
            family = {member.pid for member in processes.process_tree(process.pid)}
            if not family.issuperset((await asyncio.to_thread(_running_parts))[1]):
                return ClashOutcome.SERVICE_MODE
            self._ours = None  # Or being killed would read as a crash.
            processes.kill_tree(process.pid)
            # Left alone, the system proxy would point every browser at a dead port.
            windows.restore_system_proxy(copy.system_proxy)
        else:
            self._ours = None
            with suppress(psutil.Error):
                process.terminate()
        deadline = time.monotonic() + STOP_TIMEOUT_S
        while copy.process.find():
            if time.monotonic() > deadline:
                self._own(copy)
                return ClashOutcome.STILL_RUNNING
            await asyncio.sleep(0.05)
        if copy.popen:
            copy.popen.poll()
        self._ended = ClashOutcome.QUIT_BY_PERSON
        self.news.emit(ClashOutcome.STOPPED)
        return ClashOutcome.STOPPED


def _local_url(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def _local(port: int) -> Upstream:
    return Upstream("http", Target("127.0.0.1", port), b"", b"")


def _core_ports() -> list[int]:
    """Those on which its core listens, as far as the system will say."""
    cores = _running_parts()[1]
    with suppress(psutil.Error):
        sockets = psutil.net_connections("tcp") if cores else []
        listening = (s for s in sockets if s.pid in cores and s.status == psutil.CONN_LISTEN)
        return sorted({s.laddr.port for s in listening if s.laddr})
    return []


def _running_parts() -> tuple[list[int], list[int]]:
    found = processes.processes_named(*_GUI_NAMES, *_CORE_NAMES)
    guis = [pid for pid, name in found.items() if name in _GUI_NAMES]
    return guis, [pid for pid in found if pid not in guis]
