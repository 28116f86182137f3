"""The browser's profile folder, which holds the logins and is therefore never deleted."""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from websift_tray.errors import BrowserError
from websift_tray.problems import Problem
from websift_tray.system.browser_install import default_data_folders
from websift_tray.system.processes import ProcessId, process_tree

PORT_FILE = "DevToolsActivePort"
_LOCKS = ("SingletonLock", "SingletonSocket", "SingletonCookie", "lockfile")
_NOT_WORTH_COPYING = ("*Cache", "OptGuide*", "BrowserMetrics*", "Crashpad", PORT_FILE, *_LOCKS)
log = logging.getLogger(__name__)


class Holder(NamedTuple):
    name: str
    pid: int


def holder(profile: Path) -> Holder | None:
    """The browser that has this profile open."""
    if not any(os.path.lexists(profile / name) for name in _LOCKS):
        return None
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # Windows has processes without a command line.
            line = " ".join(process.cmdline()) + " "  # On Linux, Chrome makes it one string anyway.
            if f"--user-data-dir={profile} " in line and " --type=" not in line:
                return Holder(process.name(), process.pid)
    return None


def users(profile: Path) -> list[ProcessId]:
    """The browser that has this profile open, and its helper processes."""
    found = holder(profile)
    family = process_tree(found.pid) if found else []
    return [known for process in family if (known := ProcessId.of(process.pid))]


def prepare(profile: Path) -> None:
    """Make it ready for a launch, or raise BrowserError."""
    if profile.resolve() in (folder.resolve() for folder in default_data_folders()):
        raise BrowserError(Problem("everyday_profile", profile=profile))
    if other := holder(profile):
        raise BrowserError(
            Problem("profile_in_use", profile=profile, program=other.name, pid=other.pid)
        )
    with suppress(OSError):  # A browser that was killed has left this in the temp folder.
        socket = (profile / "SingletonSocket").readlink()
        for name in _LOCKS:
            socket.with_name(name).unlink(missing_ok=True)
        socket.parent.rmdir()
    try:
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in (PORT_FILE, *_LOCKS):
            (profile / name).unlink(missing_ok=True)
    except OSError as error:
        raise BrowserError(Problem("profile_unusable", cause=error)) from error
    for name in ("Default/Sessions", "Default/Sessions_Encrypted", "BrowserMetrics"):
        shutil.rmtree(profile / name, ignore_errors=True)  # Or the old tabs would reopen.


def inherit(old: Path, profile: Path) -> None:
    """Start from a copy of the old plugin's profile, unless that is in use or someone else's."""
    if profile.exists() or not (old / "Default").is_dir() or holder(old):
        return
    draft = profile.with_name(f"{profile.name}.copying")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        profile.parent.mkdir(parents=True, exist_ok=True)
        if old.stat().st_uid == profile.parent.stat().st_uid:  # The temp folder is shared.
            shutil.copytree(old, draft, ignore=shutil.ignore_patterns(*_NOT_WORTH_COPYING))
            draft.chmod(0o700)
            draft.rename(profile)
    except OSError as error:
        log.warning("the old plugin's profile was not copied: %s", error)
        shutil.rmtree(draft, ignore_errors=True)
