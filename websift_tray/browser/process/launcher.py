"""Starts the browser's process and connects to it, or says why that failed."""

import asyncio
import logging
import os
import re
import shutil
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from websift_tray.browser.process import identity, profile
from websift_tray.browser.process.cdp import Connection, SilenceError
from websift_tray.browser.process.channels import PipeChannel, SocketChannel
from websift_tray.browser.process.flags import LaunchOptions, launch_flags
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.system import clock, processes
from websift_tray.system.browser_install import installed_browsers
from websift_tray.system.files import read_json, write_json
from websift_tray.system.processes import Child, ControlPipes, ProcessId
from websift_tray.system.tasks import cancel_all

START_TIMEOUT_S = 30
PIPE_TIMEOUT_S = 15
_MAX_SILENCES = 2  # One may be only a slow start, as under a virus scanner.
_KILLED = (-9, -15)
MAX_LOG_BYTES = 2**20
_LISTENING = re.compile(r"DevTools listening on (ws://\S+)\s")
_LOG_PREFIX = re.compile(r"^\[[^\]]*\] *")
log = logging.getLogger(__name__)


class LaunchedBrowser(NamedTuple):
    child: Child
    connection: Connection
    port: int  # Its debugging port, or 0 if none is open.
    by_pipe: bool


class _NoPipeError(Exception):
    """The browser closed the pipe, or left it unanswered."""

    def __init__(self, was_silent: bool) -> None:
        self.was_silent = was_silent


def find_program(chosen: str) -> Path:
    """The setting, then DSH_CHROME, then whatever is installed. Slow: call it from a thread."""
    for source, value in (("chromePath", chosen), ("DSH_CHROME", os.environ.get("DSH_CHROME"))):
        if value and value != "auto":
            program = Path(shutil.which(value) or os.path.expandvars(value)).expanduser()
            if program.suffix == ".app":
                program = program / "Contents/MacOS" / program.stem
            if not program.is_file():
                raise BrowserError(Problem("no_browser_at", place=value, source=source))
            return program.absolute()
    if found := next(installed_browsers(), None):
        return found
    raise BrowserError(Problem("no_browser"))


class Launcher:
    """Starts browser processes, and remembers the last one on disk.

    It drives a browser by a pipe, and by a debugging port only where that fails.
    A launch that fails or is cancelled ends its own process. One that succeeds belongs to the
    caller.
    """

    def __init__(self, settings: SettingsStore) -> None:
        self._settings = settings
        self._record_file = settings.home / "browser.json"
        self._log = settings.home / "logs/browser.log"
        self._silences: Counter[Path] = Counter()  # Launches in a row that ignored the pipe.
        self._record: dict[str, Any] = {}  # The last launch's program, product and process.
        with suppress(OSError, ValueError, TypeError):
            self._record = dict(read_json(self._record_file))

    @property
    def user_agent(self) -> str:
        return identity.user_agent(str(self._record.get("product", identity.FALLBACK_PRODUCT)))

    def save_record(self) -> None:
        with suppress(OSError):  # It only spares the next start some work.
            write_json(self._record_file, dict(self._record))

    def end_leftover(self) -> None:
        """End a browser that an earlier run left, once it has had time to save its cookies."""
        with suppress(KeyError, TypeError):
            leftover, deadline = ProcessId(*self._record["process"]), time.monotonic() + 2
            while leftover.find():
                if time.monotonic() > deadline:
                    processes.kill_tree(leftover.pid)
                if time.monotonic() > deadline + 2:
                    return
                time.sleep(0.05)

    def trim_log(self) -> None:
        with suppress(OSError):
            if self._log.stat().st_size > MAX_LOG_BYTES:
                os.truncate(self._log, 0)

    async def launch(self, setup: LaunchOptions, relay_port: int) -> LaunchedBrowser:
        if setup.visible and not processes.has_display():
            raise BrowserError(Problem("visible_needs_display"))
        program = await asyncio.to_thread(find_program, setup.program)
        if self._record.get("program") != str(program):
            product = await asyncio.to_thread(identity.guess_product, program)
            self._record |= {"program": str(program), "product": product}
        announced = self.user_agent
        launched = await self._start_best(program, setup, relay_port)
        if self.user_agent == announced:
            return launched
        launched.child.kill()  # It has been updated, and must not claim otherwise.
        await launched.connection.close()
        await launched.child.end()
        return await self._start(program, setup, relay_port, by_pipe=launched.by_pipe)

    async def _start_best(
        self, program: Path, setup: LaunchOptions, relay_port: int
    ) -> LaunchedBrowser:
        """Each launch tries the pipe anew, unless waiting for it has twice been in vain."""
        if self._silences[program] < _MAX_SILENCES:
            try:
                launched = await self._start(program, setup, relay_port, by_pipe=True)
            except _NoPipeError as error:
                log.warning("%s does not answer on a pipe, so a debugging port is tried", program)
                was_silent = error.was_silent
            else:
                self._silences.pop(program, None)
                return launched
        else:
            was_silent = True
        launched = await self._start(program, setup, relay_port, by_pipe=False)
        self._silences[program] += was_silent
        return launched

    async def _start(
        self, program: Path, setup: LaunchOptions, relay_port: int, *, by_pipe: bool
    ) -> LaunchedBrowser:
        await asyncio.to_thread(profile.prepare, setup.profile)
        child, channel = self._spawn(program, setup, relay_port, by_pipe=by_pipe)
        connection, url = None, ""
        try:
            if channel:
                connection = Connection(channel, self._command_timeout)
                version = await self._await_pipe(child, connection)
                if setup.asks_for_port:
                    url = await self._await_port(child, program, setup)
            else:
                url = await self._await_port(child, program, setup)
                socket = await SocketChannel.open(url, self._command_timeout())
                connection = Connection(socket, self._command_timeout)
                version = await connection.browser.send("Browser.getVersion")
            self._record |= {"product": version["product"], "process": ProcessId.of(child.pid)}
        except BaseException:
            child.kill()
            if connection:
                await connection.close()
            await child.end()
            raise
        return LaunchedBrowser(child, connection, urlsplit(url).port or 0, by_pipe)

    def _spawn(
        self, program: Path, setup: LaunchOptions, relay_port: int, *, by_pipe: bool
    ) -> tuple[Child, PipeChannel | None]:
        environment = processes.foreign_environment()
        environment.pop("__COMPAT_LAYER", None)  # With it, Edge exits and starts itself anew.
        channel = None
        try:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            with self._log.open("ab") as output:
                output.truncate(0)
                pipes = ControlPipes() if by_pipe else None
                channel = PipeChannel(pipes) if pipes else None
                flags = launch_flags(
                    setup,
                    relay_port,
                    self.user_agent,
                    as_root=processes.is_root(),
                    by_pipe=by_pipe,
                    pipe_handles=pipes.handles if pipes else (),
                )
                command = [str(program), *flags]
                child = Child(command, stderr=output, env=environment, pipes=pipes, lifeline=True)
        except (OSError, ValueError) as error:
            if channel:
                channel.close()
            raise BrowserError(Problem("browser_not_run", program=program, cause=error)) from error
        return child, channel

    def _command_timeout(self) -> float:
        return self._settings.current.cdp_timeout_ms / 1000

    def _read_log(self) -> str:
        """Raises if it says that waiting is of no use."""
        said = self._log.read_text(encoding="utf-8", errors="replace")
        if "remote debugging is disallowed" in said:
            raise BrowserError(Problem("debugging_forbidden"))
        return said

    async def _await_pipe(self, child: Child, connection: Connection) -> Json:
        asking = asyncio.ensure_future(
            connection.browser.send("Browser.getVersion", timeout=PIPE_TIMEOUT_S)
        )
        try:
            while not (await asyncio.wait([asking], timeout=0.1))[0]:
                self._read_log()
            if not asking.exception():
                return asking.result()
        finally:
            await cancel_all([asking])
        was_silent = isinstance(asking.exception(), SilenceError)
        if not was_silent:
            await child.wait(1)
        self._read_log()
        if child.popen.returncode in _KILLED:  # That says nothing of what it can do.
            raise BrowserError(Problem("browser_gone"))
        raise _NoPipeError(was_silent)

    async def _await_port(self, child: Child, program: Path, setup: LaunchOptions) -> str:
        deadline = clock.now() + START_TIMEOUT_S
        while True:
            code, said = child.popen.poll(), self._read_log()
            if listening := _LISTENING.search(said):  # With a fixed port there is no file.
                return listening[1]
            with suppress(OSError, ValueError):
                port, path = (setup.profile / profile.PORT_FILE).read_text("utf-8").split()
                return f"ws://127.0.0.1:{int(port)}{path}"
            if "Cannot start http server for devtools" in said:
                raise BrowserError(Problem("debugging_port_taken", port=setup.port))
            if code == 0:  # Some browsers hand over to a second process, which soon reports.
                deadline = min(deadline, clock.now() + 5)
            if code or clock.now() > deadline:
                how = "opened no debugging port" if code is None else f"exited with code {code}"
                raise BrowserError(
                    Problem(
                        "browser_not_started", program=program, how=how, output=_last_words(said)
                    )
                )
            await asyncio.sleep(0.005)


def _last_words(output: str) -> str:
    lines = [line for line in output.splitlines() if line.strip() and "dbus" not in line.lower()]
    telling = [line for line in lines if "FATAL" in line] or lines[-3:]
    said = " ".join(_LOG_PREFIX.sub("", line) for line in telling)[:600]
    return f'It said: "{said}" ' if said else ""
