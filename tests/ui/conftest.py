"""These tests run on qasync's loop, as the app does, with a real X server and the real core."""

import asyncio
from functools import cache

import pytest

from tests.support.windows import application_on_own_display
from websift_tray.dsh.link import PatchFileLink
from websift_tray.ui import desktop

_application = cache(application_on_own_display)


class _Loop(desktop.EventLoop):
    """After each run qasync takes one more turn, in which a fixture's tasks would find no loop."""

    def run_forever(self):
        super().run_forever()
        asyncio._set_running_loop(self)

    def run_until_complete(self, future):
        try:
            return super().run_until_complete(future)
        finally:
            asyncio._set_running_loop(None)


def pytest_asyncio_loop_factories(config, item):
    return {"qt": lambda: _Loop(_application())}


@pytest.fixture(scope="session")
def qapp():
    return _application()


@pytest.fixture(autouse=True)
def events_only_on_the_loop(monkeypatch):
    """Between a test's phases pytest-qt would run Qt's events, and so tasks, with no loop running."""
    monkeypatch.setattr("pytestqt.plugin._process_events", lambda: None)


@pytest.fixture
async def tray(qapp, qtbot, core, tmp_path):
    """With `qtbot`, an exception in any slot fails the test."""
    link = PatchFileLink(tmp_path / "dsh", core.services.settings)
    async with desktop.face(core.services, core.toolbox, link) as shown:
        yield shown
