"""Builds the parts and hands them to each other."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from websift_tray import __version__
from websift_tray.core.dsh_link import DshLink
from websift_tray.core.services import Services
from websift_tray.dsh import plugin_files
from websift_tray.dsh.link import PatchFileLink
from websift_tray.server import endpoint
from websift_tray.server.listener import Listener
from websift_tray.server.methods import all_methods
from websift_tray.settings import Settings, SettingsStore
from websift_tray.system.paths import dsh_home
from websift_tray.system.signals import on_quit_signal
from websift_tray.text.masks import masked
from websift_tray.tools.toolbox import Toolbox

LOG_BYTES = 2**20
LOG_BACKUPS = 2
SHUTDOWN_TIMEOUT_S = 20
_THREADS = 32  # For the disk and the workers. Name lookups have their own.
Frontend = Callable[[Services, Toolbox, DshLink], AbstractAsyncContextManager[object]]
log = logging.getLogger(__name__)


@asynccontextmanager
async def running(settings: SettingsStore) -> AsyncIterator[Services]:
    """The core alone, without the socket."""
    services = Services(settings)
    await services.start()
    try:
        yield services
    finally:
        with suppress(TimeoutError):
            await asyncio.wait_for(services.close(), SHUTDOWN_TIMEOUT_S)


@asynccontextmanager
async def serving(services: Services, toolbox: Toolbox) -> AsyncIterator[None]:
    store = services.settings

    def refresh_plugin(before: Settings | None, after: Settings) -> None:
        try:
            if before is None or before.tool_groups != after.tool_groups:
                plugin_files.refresh(store.home, after)
        except OSError as error:
            log.warning("the DSH plugin could not be refreshed: %s", error)

    listener = Listener(services, all_methods(toolbox))
    try:
        refresh_plugin(None, store.current)
        store.changed.connect(refresh_plugin)
        await listener.start()
        yield
    finally:
        await listener.close()


async def run(home: Path, face: Frontend | None = None) -> None:
    """Until someone asks it to quit. `face` is the tray, if there is one."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    # WORKAROUND: httpx imports its own command line, with click and rich, where they are installed.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    _start_log(home)
    settings = SettingsStore(home)
    settings.import_old(dsh_home())
    async with running(settings) as services, AsyncExitStack() as stack:
        on_quit_signal(services.quit_requested.set)
        toolbox = Toolbox(services)
        if face:
            dsh = PatchFileLink(dsh_home(), settings)
            await stack.enter_async_context(face(services, toolbox, dsh))
        await stack.enter_async_context(serving(services, toolbox))
        log.info("Websift Tray %s is ready", __version__)
        await services.quit_requested.wait()


class _MaskingFormatter(logging.Formatter):
    """An exception's own words, in a traceback, may quote an address too."""

    def format(self, record: logging.LogRecord) -> str:
        return masked(super().format(record), strict=True)


def _start_log(home: Path) -> None:
    try:
        (home / "logs").mkdir(exist_ok=True)
        file = RotatingFileHandler(home / "logs/websift.log", "a", LOG_BYTES, LOG_BACKUPS, "utf-8")
    except OSError as error:
        raise endpoint.unwritable_home(home, error) from error
    logging.raiseExceptions = False  # On a full disk, each line would print a traceback.
    file.setFormatter(_MaskingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[file])
    logging.getLogger("websift_tray").setLevel(logging.INFO)  # Libraries would log every URL.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)  # Any port scan is an error to it.
