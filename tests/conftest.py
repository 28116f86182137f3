"""Fixtures for all tests. They keep traffic on this machine and files out of the person's home."""

import inspect
import logging
import os
import re
import sys

import pytest

from tests.support.apps import Program, running_core, write_settings
from tests.support.display import FileManager, virtual_desktop
from tests.support.own_desktop import OwnDesktop
from tests.support.sites import BadHost, Site

PORTABLE = "fuzz missions reports search server settings system text tools windows test_".split()
NEED_PROGRAMS = ("test_searx.py", "test_dsh_providers.py")

# These run a shell script as the browser, send a signal, or count on there being no display.
NEED_POSIX = re.compile(r"wrapper\(|#!/bin/sh|SIGKILL|SingletonLock|without a display")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if sys.platform == "win32" and NEED_POSIX.search(inspect.getsource(item.function)):
            item.add_marker(pytest.mark.skip("needs POSIX"))
        needs_more = item.get_closest_marker("browser") or item.path.name in NEED_PROGRAMS
        if item.nodeid.removeprefix("tests/").startswith(tuple(PORTABLE)) and not needs_more:
            item.add_marker("portable")


@pytest.fixture(autouse=True)
def own_homes(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBSIFT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DSH_CLASH", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def site():
    """Reached as site.test and any name under it, or by its own address."""
    with Site() as running:
        yield running


@pytest.fixture
def dead_end():
    with BadHost("refusing") as host:
        yield host


@pytest.fixture
def home(tmp_path, site, dead_end):
    folder = tmp_path / "home"
    hosts = {"*": dead_end.address, "site.test": site.address, "*.site.test": site.address}
    hosts["*.example"] = site.address  # Each name there is a site of its own.
    write_settings(folder, hosts=hosts, proxyUrl="", autoStartClash=False, language="en")
    (folder / "profile").mkdir()  # So that it does not start from the old plugin's.
    (folder / "welcomed").touch()  # So that the tray opens no first-run window.
    return folder


@pytest.fixture
async def core(home, caplog):
    """The app in this process. An unexpected exception anywhere in it fails the test."""
    async with running_core(home) as running:
        yield running
    errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert not [logging.Formatter().format(r) for r in errors if "websockets" not in r.name]


@pytest.fixture
def program(home):
    """The real command, not yet started."""
    with Program(home) as ready:
        yield ready


@pytest.fixture
def desktop(monkeypatch):
    """Ask for it before `program`, which then gets its display."""
    if sys.platform == "win32":
        yield OwnDesktop()
        return
    with virtual_desktop() as running:
        monkeypatch.setenv("DISPLAY", running.display)
        yield running


@pytest.fixture
def file_manager(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    return FileManager(tmp_path / "bin")
