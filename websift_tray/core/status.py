"""The state of the app, the browser, the proxy and Clash Verge. Asking starts nothing."""

import asyncio
import os
import time

from websift_tray import __version__
from websift_tray.core.services import Services
from websift_tray.json_types import Json
from websift_tray.system.memory import tree_memory

MAX_ROUTES = 50


async def gather_status(services: Services) -> Json:
    settings = services.settings.refresh()
    network, chrome = services.network, services.chrome
    proxy, clash = await asyncio.gather(network.proxy_state(), network.clash.look())
    chrome_pid = chrome.pid
    chrome_pids = [chrome_pid] if chrome_pid else []

    def measure() -> list[int | None]:
        own = tree_memory([os.getpid()], without=[*chrome_pids, *clash.all_pids])
        return [own, tree_memory(chrome_pids), tree_memory(clash.all_pids)]

    app_bytes, chrome_bytes, clash_bytes = await asyncio.to_thread(measure)
    health, now = network.router.health(), time.monotonic()
    return {
        "mode": settings.proxy_mode,
        "proxy": proxy,
        "proxy_url": str(health.upstream) if health else None,
        "routes": [
            {"host": r.host, "route": r.route, "reason": r.reason, "age_s": round(now - r.at)}
            for r in network.router.recent.newest_first()[:MAX_ROUTES]
        ],
        "app": _process(os.getpid(), app_bytes) | {"version": __version__},
        "chrome": _process(chrome_pid, chrome_bytes)
        | {"visible": chrome.visible, "closes_in_s": chrome.closes_in(), "risks": chrome.risks},
        "clash": _process(clash.pid, clash_bytes) | {"ours": clash.ours},
        "usage": settings.usage,
        "tokens_saved_today": services.history.saved_today,
        "settings_path": str(services.settings.path),
        "settings_problems": services.settings.problems,
    }


def _process(pid: int | None, memory: int | None) -> Json:
    return {"running": pid is not None, "pid": pid, "memory_bytes": memory}
