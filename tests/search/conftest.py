import pytest

from tests.support.engines import Engines
from websift_tray.search import running


@pytest.fixture
def engines(site, home, monkeypatch):
    monkeypatch.setattr(running, "HEDGE_S", 60)  # A slow machine must not change who is asked.
    return Engines(site, home)
