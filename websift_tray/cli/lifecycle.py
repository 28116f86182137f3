"""Starting and stopping the app."""

import errno
import gc
import os
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import IO

from websift_tray.errors import NotRunningError, WebsiftError
from websift_tray.problems import Problem, for_person
from websift_tray.server import endpoint
from websift_tray.system.files import try_lock
from websift_tray.system.paths import app_home
from websift_tray.system.processes import alert, has_display

LOCK_FILE = "app.lock"
_PATIENCE_S = 30


def tray(args: Namespace) -> int:
    if not has_display():
        print("There is no display, so Websift Tray serves without its tray.", file=sys.stderr)
        return serve(args)
    home = app_home()
    if lock := _become_the_app(home, "app/show"):
        with lock:
            _run_tray(home)
    return 0


def _run_tray(home: Path) -> None:
    gc.disable()  # Imports make many objects and no garbage, so collecting only delays them.
    from websift_tray import app

    try:
        from websift_tray.ui import desktop
    except (ImportError, OSError) as error:
        gc.enable()
        _serve_without_qt(home, str(error))
        return
    gc.freeze()
    gc.enable()

    def serve_in_its_place(detail: str) -> None:
        _serve_without_qt(home, detail)
        os._exit(0)  # Qt would abort the process.

    desktop.run(lambda: app.run(home, desktop.face), serve_in_its_place)


def qt_problem(detail: str) -> Problem:
    cure = Problem("qt_cure_windows") if sys.platform == "win32" else Problem("qt_cure_elsewhere")
    return Problem("qt_unloadable", detail=" ".join(detail.split()).rstrip("."), advice=cure)


def _serve_without_qt(home: Path, detail: str) -> None:
    import asyncio

    from websift_tray import app
    from websift_tray.cli.words import translate

    alert(for_person(qt_problem(detail), translate))
    asyncio.run(app.run(home))


def serve(args: Namespace) -> int:
    home = app_home()
    if lock := _become_the_app(home, "tools/list"):
        import asyncio

        from websift_tray import app

        with lock:
            asyncio.run(app.run(home))
    return 0


def start(args: Namespace) -> int:
    from websift_tray.server import client

    home = app_home()
    client.start_app(home)
    shown = "in the tray" if has_display() else "without a tray, as there is no display"
    print(f"Websift Tray is running {shown} (pid {endpoint.find(home).pid}).")
    return 0


def quit_app(args: Namespace) -> int:
    from websift_tray.server import client

    home = app_home()
    try:
        client.request(home, "app/quit")
    except NotRunningError:
        print("Websift Tray is not running.")
        return 0
    deadline = time.monotonic() + _PATIENCE_S
    while not (lock := try_lock(home / LOCK_FILE)):
        if time.monotonic() > deadline:
            raise WebsiftError(Problem("app_not_ended", seconds=_PATIENCE_S, home=home))
        time.sleep(0.05)
    lock.close()
    return 0


def _become_the_app(home: Path, greeting: str) -> IO[bytes] | None:
    """The home's lock; or None, after greeting the app that has it."""
    deadline = time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:  # The other one may be starting, or ending.
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if lock := try_lock(home / LOCK_FILE):
                endpoint.withdraw(home)  # Left by a run that was killed.
                return lock
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise endpoint.unwritable_home(home, error) from error
            raise WebsiftError(Problem("home_unusable", cause=error)) from error
        from websift_tray.server import client

        try:
            client.request(home, greeting)
        except WebsiftError:
            time.sleep(0.1)
        else:
            print("Websift Tray is already running.")
            return None
    raise WebsiftError(Problem("home_held", home=home))
