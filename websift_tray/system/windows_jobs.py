"""Starts a program outside the Job Object that holds this process. Imported on Windows only.

An MCP client may hold its server in a job that ends all its processes and allows no breakaway. A
new process joins the job of its parent, so it is given another parent.
"""

import ctypes
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import psutil

assert sys.platform == "win32"

from ctypes import wintypes  # noqa: E402

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_user = ctypes.WinDLL("user32", use_last_error=True)
_kernel.OpenProcess.restype = wintypes.HANDLE
_kernel.GetCurrentProcess.restype = wintypes.HANDLE
_user.GetShellWindow.restype = wintypes.HWND

_CREATE_PROCESS_AND_QUERY = 0x80 | 0x1000
_PARENT_PROCESS = 0x20000
_EXTENDED_INFO_AND_UNICODE = 0x80000 | 0x400
_STILL_ACTIVE = 259


class _StartupInfo(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("texts", wintypes.LPWSTR * 3),
        ("window", wintypes.DWORD * 8),
        ("show", wintypes.WORD * 2),
        ("streams", ctypes.c_void_p * 4),
        ("attributes", ctypes.c_void_p),
    )


class _ProcessInfo(ctypes.Structure):
    _fields_ = (
        ("process", wintypes.HANDLE),
        ("thread", wintypes.HANDLE),
        ("ids", wintypes.DWORD * 2),
    )


class Started:
    """Owns the handle of a process."""

    def __init__(self, handle: int) -> None:
        self._handle = wintypes.HANDLE(handle)

    def poll(self) -> int | None:
        code = wintypes.DWORD()
        _kernel.GetExitCodeProcess(self._handle, ctypes.byref(code))
        return None if code.value == _STILL_ACTIVE else code.value

    def __del__(self) -> None:
        _kernel.CloseHandle(self._handle)


def start_outside_job(
    command: Sequence[str], cwd: Path, environment: Mapping[str, str]
) -> Started | None:
    """None where no job holds this process, or no parent can be had."""
    if not _in_job(wintypes.HANDLE(_kernel.GetCurrentProcess())):
        return None
    for pid in _possible_parents():
        if parent := wintypes.HANDLE(_kernel.OpenProcess(_CREATE_PROCESS_AND_QUERY, False, pid)):
            try:
                if not _in_job(parent) and (started := _start(parent, command, cwd, environment)):
                    return started
            finally:
                _kernel.CloseHandle(parent)
    return None


def _possible_parents() -> Iterator[int]:
    """Explorer, as if the person had started the app; else the client or what started it."""
    shell = wintypes.DWORD()
    _user.GetWindowThreadProcessId(wintypes.HWND(_user.GetShellWindow()), ctypes.byref(shell))
    if shell.value:
        yield shell.value
    me = psutil.Process()
    for ancestor in me.parents():
        try:
            if ancestor.username() == me.username():  # The app would run as its parent's user.
                yield ancestor.pid
        except psutil.Error:
            return


def _in_job(process: wintypes.HANDLE) -> bool:
    answer = wintypes.BOOL()
    return bool(_kernel.IsProcessInJob(process, None, ctypes.byref(answer)) and answer.value)


def _start(
    parent: wintypes.HANDLE, command: Sequence[str], cwd: Path, environment: Mapping[str, str]
) -> Started | None:
    size = ctypes.c_size_t()
    _kernel.InitializeProcThreadAttributeList(None, 1, 0, ctypes.byref(size))
    attributes = ctypes.create_string_buffer(size.value)
    if not _kernel.InitializeProcThreadAttributeList(attributes, 1, 0, ctypes.byref(size)):
        return None
    try:
        which, length = ctypes.c_size_t(_PARENT_PROCESS), ctypes.c_size_t(ctypes.sizeof(parent))
        if not _kernel.UpdateProcThreadAttribute(
            attributes, 0, which, ctypes.byref(parent), length, None, None
        ):
            return None
        info = _StartupInfo(ctypes.sizeof(_StartupInfo), attributes=ctypes.addressof(attributes))
        block = "".join(f"{name}={value}\0" for name, value in sorted(environment.items()))
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        made = _ProcessInfo()
        if not _kernel.CreateProcessW(
            None,
            ctypes.create_unicode_buffer(subprocess.list2cmdline(command)),
            None,
            None,
            False,
            flags | _EXTENDED_INFO_AND_UNICODE,
            ctypes.create_unicode_buffer(block),
            str(cwd),
            ctypes.byref(info),
            ctypes.byref(made),
        ):
            return None
        _kernel.CloseHandle(wintypes.HANDLE(made.thread))
        return Started(made.process)
    finally:
        _kernel.DeleteProcThreadAttributeList(attributes)
