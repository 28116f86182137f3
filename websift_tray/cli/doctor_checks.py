"""The checks of `doctor`. Each failure says how to mend it, and none starts or changes the app."""

import asyncio
import subprocess
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from websift_tray import __version__
from websift_tray.browser.process.launcher import find_program
from websift_tray.cli.alone import run_alone
from websift_tray.core.services import Services
from websift_tray.dsh import connecting, plugin_files
from websift_tray.dsh.link import PatchFileLink
from websift_tray.errors import NotRunningError
from websift_tray.server import client
from websift_tray.settings import SettingsStore
from websift_tray.system.files import read_json, try_lock
from websift_tray.system.paths import app_home, dsh_home, own_command
from websift_tray.system.processes import has_display

_PATIENCE_S = 20
_NO_TRAY = 4  # The exit code of `tray-probe` where Qt works and the desktop has no tray.


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str


def settings() -> list[Finding]:
    async def engine_problems(services: Services) -> list[str]:
        return services.search.problems()

    store = SettingsStore(app_home())
    problems = [*store.problems, *run_alone(engine_problems)]
    found = str(store.path) if store.path.exists() else "No file yet, so the defaults apply."
    return [Finding("FAIL", f"{p} Mend it in Settings.") for p in problems] or [
        Finding("ok", found)
    ]


def browser() -> list[Finding]:
    async def launch(services: Services) -> list[Finding]:
        program = await asyncio.to_thread(find_program, services.settings.current.chrome_path)
        async with services.chrome.workspace() as space:
            version = (await space.instance.session.send("Browser.getVersion"))["product"]
        return [Finding("ok", f"{program} starts and answers ({version}).")]

    return run_alone(launch)


def proxy() -> list[Finding]:
    async def look(services: Services) -> list[Finding]:
        current, health = services.settings.current, services.network.router.health()
        if current.proxy_mode == "never":
            return [Finding("ok", "Not used: the mode is never.")]
        needed = current.proxy_mode == "always"
        if not health:
            advice = "Set proxyUrl, or the mode to auto." if needed else "All sites load direct."
            return [Finding("FAIL" if needed else "note", f"None is set. {advice}")]
        state = await services.network.try_proxy()
        if state == "usable":
            return [Finding("ok", f"{health.upstream} is usable.")]
        if state == "not-forwarding":
            advice = "Switch node, or check the first few of proxySites, which it was asked for."
            return [Finding("FAIL", f"{health.upstream} listens but does not forward. {advice}")]
        startable = current.auto_start_clash and health.upstream.is_local
        if startable and services.network.clash.program():
            return [Finding("note", f"{health.upstream} is closed until Clash Verge is needed.")]
        chosen = needed or current.proxy_url != "auto"
        advice = "Start your proxy, or set proxyUrl to its address (empty for none)."
        return [Finding("FAIL" if chosen else "note", f"{health.upstream} is closed. {advice}")]

    return run_alone(look)


def clash() -> list[Finding]:
    async def look(services: Services) -> list[Finding]:
        verge, current = services.network.clash, services.settings.current
        if (await verge.look()).pid:
            if current.proxy_mode == "never" or await services.network.proxy_state() != "closed":
                return [Finding("ok", "Running.")]
            return [Finding("FAIL", "Running, but not on the proxy's port. Correct proxyUrl.")]
        if program := verge.program():
            return [Finding("ok", f"{program} is installed and not running.")]
        if current.clash_path:
            return [Finding("FAIL", "Nothing is at clashPath. Correct it, or leave it empty.")]
        return [Finding("note", "Not found. If you use Clash Verge, set clashPath.")]

    return run_alone(look)


def socket() -> list[Finding]:
    home = app_home()
    try:
        app = client.request(home, "status", timeout=_PATIENCE_S)["app"]
    except (NotRunningError, TimeoutError):
        if (home / "app.lock").exists():
            if not (lock := try_lock(home / "app.lock")):
                return [Finding("FAIL", "The app runs but does not answer. End it and start anew.")]
            lock.close()
        return [Finding("note", "The app is not running. A call from DSH or MCP starts it.")]
    if app["version"] != __version__:
        return [Finding("FAIL", f"Version {app['version']} is running. Quit it and start anew.")]
    return [Finding("ok", f"The app answers (pid {app['pid']}).")]


def dsh() -> list[Finding]:
    home, again = app_home(), "Run: websift-tray connect dsh"
    state = PatchFileLink(dsh_home(), SettingsStore(home)).state()
    if not state.connected:
        if not state.found:
            return [
                Finding("note", f"Not found in {dsh_home()}. If it is elsewhere, set DSH_HOME.")
            ]
        return [Finding("FAIL", f"Not connected. {again}")]
    entry = plugin_files.entry_point(home)
    if connecting.our_row(dsh_home()).get("name") != entry.as_posix():
        return [Finding("FAIL", f"Connected to an app with another home. {again}")]
    try:
        program = Path(read_json(home / plugin_files.FOLDER / plugin_files.MANIFEST)["command"][0])
    except (OSError, ValueError, LookupError, TypeError):
        return [Finding("FAIL", f"The plugin's files are missing. {again}")]
    if not entry.is_file() or not program.is_file():
        return [Finding("FAIL", f"The plugin, or the program that it starts, has gone. {again}")]
    if state.clashing:
        return [Finding("FAIL", f"Clashes with {', '.join(state.clashing)}. {again} --replace")]
    return [
        Finding("ok", "Connected" + (", and serves web_search." if state.serves_search else "."))
    ]


def tray() -> list[Finding]:
    if not has_display():
        return [Finding("note", "There is no display, so the app serves without its tray.")]
    # Qt aborts its process when it cannot start.
    command = [*own_command(windowless=True), "tray-probe"]
    try:
        probe = subprocess.run(command, capture_output=True, timeout=_PATIENCE_S, check=False)
    except subprocess.TimeoutExpired:
        return [Finding("FAIL", "The desktop does not answer. Use: websift-tray serve")]
    if probe.returncode == _NO_TRAY:
        advice = "On GNOME, the AppIndicator extension adds one."
        return [Finding("note", f"This desktop has none, so a window takes its place. {advice}")]
    if probe.returncode:
        said = probe.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
        advice = "On Linux, check DISPLAY and install libxcb-cursor0. Or use: websift-tray serve"
        return [Finding("FAIL", f"Qt cannot start ({said}). {advice}")]
    return [Finding("ok", "The desktop has one.")]


def probe_tray(args: Namespace) -> int:
    from websift_tray.ui.desktop import has_tray

    return 0 if has_tray() else _NO_TRAY


CHECKS: dict[str, Callable[[], list[Finding]]] = {
    "Settings": settings,
    "Browser": browser,
    "Proxy": proxy,
    "Clash": clash,
    "Socket": socket,
    "DSH": dsh,
    "Tray": tray,
}
