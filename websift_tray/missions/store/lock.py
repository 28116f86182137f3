"""The lock under which one project's missions change."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websift_tray.missions.failures import MissionError
from websift_tray.missions.store.disk import inside
from websift_tray.missions.store.strays import LOCK_FILE
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.system.files import try_lock

PATIENCE_S = 20


class StoreLock:
    """Keeps order among this app's threads, and by a file among apps that share the project.

    A thread goes on after its call is cancelled, so an asyncio lock would not do. A thread that
    holds the lock may take it again. The system frees it when its holder dies.
    """

    def __init__(self) -> None:
        self._threads = threading.RLock()
        self._has_file = False

    @contextmanager
    def held(self, root: Path) -> Iterator[None]:
        with self._threads:
            if self._has_file:
                yield
                return
            deadline = clock.now() + PATIENCE_S
            while not (file := try_lock(inside(root, LOCK_FILE))):
                if clock.now() > deadline:
                    raise MissionError("store_busy", Problem("store_busy", root=root))
                time.sleep(0.005)
            self._has_file = True
            try:
                yield
            finally:
                self._has_file = False
                file.close()
