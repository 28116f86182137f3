"""Starting and ending processes: children that die with the app, and programs that outlive it."""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol

import psutil

if sys.platform == "win32":
    import msvcrt

    from websift_tray.system import windows, windows_jobs

Stream = int | IO[bytes]
_POLL_S = 0.02


def foreign_environment() -> dict[str, str]:
    """The environment for other people's programs, without a frozen build's library path."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
        if ours := getattr(sys, "_MEIPASS", ""):  # Qt's start-up puts it on the PATH.
            folders = environment.get("PATH", "").split(os.pathsep)
            kept = (folder for folder in folders if not Path(folder).is_relative_to(ours))
            environment["PATH"] = os.pathsep.join(kept)
    return environment


@contextmanager
def _own_libraries_hidden() -> Iterator[None]:
    """On Windows a child inherits a frozen build's DLL folder, and would load our DLLs."""
    if sys.platform == "win32" and (ours := getattr(sys, "_MEIPASS", "")):
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(ours)
    else:
        yield


class ControlPipes:
    """Two pipes by which only this process and one child can talk, as Chromium expects them.

    Windows names the child's ends by their handles, and elsewhere they are descriptors 3 and 4.
    `Child` closes those ends here. The other two belong to whoever uses them.
    """

    def __init__(self) -> None:
        child_reads, we_write = os.pipe()
        we_read, child_writes = os.pipe()
        self.child_ends = child_reads, child_writes
        self.to_child: IO[bytes] = os.fdopen(we_write, "wb")
        self.from_child: IO[bytes] = os.fdopen(we_read, "rb", buffering=0)
        self.handles: list[int] = []
        if sys.platform == "win32":
            self.handles = [msvcrt.get_osfhandle(end) for end in self.child_ends]
            for handle in self.handles:
                os.set_handle_inheritable(handle, True)


class Child:
    """A process tree that this app owns.

    On Windows a Job Object ends it when the app dies. Elsewhere our own children call
    `die_with_parent`, and Chrome quits when its `pipes` close. Any other program needs a
    `lifeline`: a shell beside it, which ends it when a pipe from this process closes.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        stdin: Stream = subprocess.DEVNULL,
        stdout: Stream = subprocess.DEVNULL,
        stderr: Stream = subprocess.DEVNULL,
        env: Mapping[str, str] | None = None,
        pipes: ControlPipes | None = None,
        lifeline: bool = False,
        memory_limit: int | None = None,
    ) -> None:
        options: dict[str, Any]
        if sys.platform == "win32":
            suspended = 0x4  # It must be in the job before it can start children of its own.
            options = {"creationflags": subprocess.CREATE_NO_WINDOW | suspended}
            if pipes:
                inherited = {"handle_list": pipes.handles}
                options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList=inherited)
        else:
            options = {"start_new_session": True}
            if pipes:  # subprocess cannot place a pipe on a chosen descriptor; the shell can.
                command = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command]
                stdin, stdout = pipes.child_ends
            elif lifeline:
                script = 'exec 3<&0; (read _ <&3; kill $$) & exec "$@" 3<&- </dev/null'
                command, stdin = ["/bin/sh", "-c", script, "sh", *command], subprocess.PIPE
        try:
            with _own_libraries_hidden():
                self.popen = subprocess.Popen(
                    command, stdin=stdin, stdout=stdout, stderr=stderr, env=env, **options
                )
        finally:
            for end in pipes.child_ends if pipes else ():
                os.close(end)
        self.pid = self.popen.pid
        self._killed = False
        if sys.platform == "win32":
            try:
                self._job = windows.Job(self.pid, memory_limit)
                psutil.Process(self.pid).resume()
            except BaseException:
                self.popen.kill()
                raise
        elif sys.platform == "linux" and memory_limit:
            with suppress(psutil.Error):
                psutil.Process(self.pid).rlimit(psutil.RLIMIT_DATA, (memory_limit, memory_limit))

    @property
    def running(self) -> bool:
        return self.popen.poll() is None

    async def wait(self, timeout: float) -> bool:
        """Whether it ended in time."""
        deadline = time.monotonic() + timeout
        while self.running and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        return not self.running

    def kill(self) -> None:
        """End the whole tree now. Safe to repeat."""
        if self._killed:  # Its group's number may belong to someone else by now.
            return
        self._killed = True
        if sys.platform == "win32":
            self._job.close()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    async def end(self) -> None:
        """Kill it, reap it and close its pipes."""
        self.kill()
        await self.wait(5)
        for pipe in (self.popen.stdin, self.popen.stdout, self.popen.stderr):
            if pipe:
                with suppress(OSError):
                    pipe.close()


def die_with_parent() -> None:
    """For our own children: end when the app does, even in the middle of a job."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
    elif sys.platform == "darwin":
        parent = os.getppid()

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(1)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def start_detached(
    command: Sequence[str],
    cwd: Path | None = None,
    stdout: Stream = subprocess.DEVNULL,
    **variables: str,
) -> subprocess.Popen[bytes]:
    """Start a program that outlives this one and shares no console with it."""
    options: dict[str, Any]
    if sys.platform == "win32":
        options = {
            "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        }
    else:
        options = {"start_new_session": True}
    null, env = subprocess.DEVNULL, foreign_environment() | variables
    with _own_libraries_hidden():
        return subprocess.Popen(
            command, stdin=null, stdout=stdout, stderr=null, cwd=cwd, env=env, **options
        )


class Running(Protocol):
    def poll(self) -> int | None:
        """Its exit code, once it has ended."""


def start_lasting(command: Sequence[str], cwd: Path) -> Running:
    """Like `start_detached`, but it also outlives a Windows job that holds this process."""
    outside: Running | None = None
    if sys.platform == "win32":
        with _own_libraries_hidden():
            outside = windows_jobs.start_outside_job(command, cwd, foreign_environment())
    return outside or start_detached(command, cwd)


class ProcessId(NamedTuple):
    """A pid with its start time, which tells it from a later process with the same number."""

    pid: int
    started: float

    @classmethod
    def of(cls, pid: int) -> "ProcessId | None":
        try:
            return cls(pid, psutil.Process(pid).create_time())
        except psutil.Error:
            return None

    def find(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.started) < 2  # The clock may have been set.
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def process_tree(pid: int) -> list[psutil.Process]:
    try:
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def kill_tree(pid: int) -> None:
    for process in process_tree(pid):
        with suppress(psutil.Error):
            process.kill()


def processes_named(*names: str) -> dict[int, str]:
    """Which of these names, `.exe` aside, each live process has. For looking, never for ending."""
    found = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # Windows may give an OSError for one that is ending.
            name = process.name().lower().removesuffix(".exe")
            if name in names and (identity := ProcessId.of(process.pid)) and identity.find():
                found[process.pid] = name
    return found


def is_listening(port: int) -> bool | None:
    """Whether a local TCP port is open, without connecting to it; None if the OS will not say."""
    try:
        sockets = psutil.net_connections("tcp")
    except psutil.Error:
        return None
    return any(s.status == psutil.CONN_LISTEN and s.laddr and s.laddr.port == port for s in sockets)


def alert(text: str) -> None:
    """For when Qt cannot show it. A program that Windows started has no console to say it on."""
    print(text, file=sys.stderr)
    if sys.platform == "win32" and not ctypes.windll.kernel32.GetConsoleWindow():
        warning = 0x30
        box = ctypes.windll.user32.MessageBoxW
        threading.Thread(
            target=box, args=(None, text, "Websift Tray", warning), daemon=True
        ).start()


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
