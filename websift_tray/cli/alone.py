"""The core for the length of one command, when no app runs."""

import asyncio
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from websift_tray import app
from websift_tray.core.services import Services
from websift_tray.settings import SettingsStore
from websift_tray.system.paths import app_home

T = TypeVar("T")
_BORROWED = ("engines.toml", "keys.json")


def run_alone(work: Callable[[Services], Awaitable[T]]) -> T:
    """With the person's settings but a home of its own, so that an app can start meanwhile."""

    async def run(home: Path) -> T:
        real = SettingsStore(app_home())
        own = {"profileDir": str(home / "profile"), "port": 0, "visible": False, "usage": "auto"}
        own["toolGroups"] = None
        settings = SettingsStore(home)
        settings.update(real.current.model_dump(mode="json", by_alias=True) | own)
        settings.problems = real.problems
        (home / "profile").mkdir()  # So that it does not start from the old plugin's.
        for name in _BORROWED:
            if (real.home / name).is_file():
                shutil.copy(real.home / name, home)
        async with app.running(settings) as services:
            return await work(services)

    with tempfile.TemporaryDirectory(prefix="websift-", ignore_cleanup_errors=True) as home:
        return asyncio.run(run(Path(home)))
