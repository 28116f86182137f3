"""Socket methods for a settings panel outside the app, such as the one in DSH."""

import asyncio

from websift_tray.browser.process.launcher import find_program
from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError
from websift_tray.json_types import Json
from websift_tray.server.method import Method
from websift_tray.tools.base import Call


async def _find_browser(services: Services, params: Json, call: Call) -> Json:
    chosen = services.settings.refresh().chrome_path
    return {"program": str(await asyncio.to_thread(find_program, chosen))}


async def _start_clash(services: Services, params: Json, call: Call) -> Json:
    outcome = await services.network.start_clash()
    if not outcome.ok:
        raise WebsiftError(outcome.message)
    return {}


METHODS: dict[str, Method] = {"browser/find": _find_browser, "clash/start": _start_clash}
