"""The checks of `doctor`. Each failure says what to do, and none starts or changes the app."""

import asyncio
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from websift_tray import __version__
from websift_tray.browser.process.launcher import find_program
from websift_tray.cli.alone import run_alone
from websift_tray.cli.lifecycle import qt_problem
from websift_tray.cli.words import translate as _
from websift_tray.core.services import Services
from websift_tray.dsh import connecting, plugin_files
from websift_tray.dsh.link import PatchFileLink
from websift_tray.errors import NotRunningError
from websift_tray.problems import Problem, for_person
from websift_tray.server import client
from websift_tray.settings import SettingsStore
from websift_tray.system.files import read_json, try_lock
from websift_tray.system.language import N_
from websift_tray.system.paths import app_home, dsh_home, own_command
from websift_tray.system.processes import has_display

_PATIENCE_S = 20
_NO_TRAY = 4  # The exit code of `tray-probe` where Qt works and the desktop has no tray.


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str


def settings() -> list[Finding]:
    async def engine_problems(services: Services) -> list[Problem]:
        return services.search.problems()

    store = SettingsStore(app_home())
    problems = [*store.problems, *run_alone(engine_problems)]
    found = str(store.path) if store.path.exists() else _("No file yet, so the defaults apply.")
    return [
        Finding("FAIL", _("{problem} Correct it in Settings.", problem=for_person(p, _)))
        for p in problems
    ] or [Finding("ok", found)]


def browser() -> list[Finding]:
    async def launch(services: Services) -> list[Finding]:
        program = await asyncio.to_thread(find_program, services.settings.current.chrome_path)
        async with services.chrome.workspace() as space:
            version = (await space.instance.session.send("Browser.getVersion"))["product"]
        said = _("{program} starts and answers ({version}).", program=program, version=version)
        found = [Finding("ok", said)]
        if SettingsStore(app_home()).current.port:
            said = _("port is set, so other programs can reach its logins. 0 opens no port.")
            found.append(Finding("note", said))
        risks = services.chrome.risks
        return found + [
            Finding("note" if risk.code == "no_pipe" else "FAIL", for_person(risk, _))
            for risk in risks
        ]

    return run_alone(launch)


def proxy() -> list[Finding]:
    async def look(services: Services) -> list[Finding]:
        current, health = services.settings.current, services.network.router.health()
        if current.proxy_mode != "never":
            health = await services.network.router.find_proxy()
        if current.proxy_mode == "never":
            return [Finding("ok", _("Not used: the mode is never."))]
        needed = current.proxy_mode == "always"
        if not health:
            advice = (
                _("Set proxyUrl, or the mode to auto.") if needed else _("All sites load direct.")
            )
            return [
                Finding("FAIL" if needed else "note", _("None is set. {advice}", advice=advice))
            ]
        state = await services.network.try_proxy()
        if state == "usable":
            return [Finding("ok", _("{proxy} is usable.", proxy=health.upstream))]
        if state == "not-forwarding":
            advice = _("Switch node, or check the first few of proxySites, which it was asked for.")
            return [
                Finding(
                    "FAIL",
                    _(
                        "{proxy} listens but does not forward. {advice}",
                        proxy=health.upstream,
                        advice=advice,
                    ),
                )
            ]
        startable = current.auto_start_clash and health.upstream.is_local
        if startable and services.network.clash.program():
            return [
                Finding(
                    "note",
                    _("{proxy} is closed until Clash Verge is needed.", proxy=health.upstream),
                )
            ]
        chosen = needed or current.proxy_url != "auto"
        advice = _("Start your proxy, or set proxyUrl to its address (empty for none).")
        return [
            Finding(
                "FAIL" if chosen else "note",
                _("{proxy} is closed. {advice}", proxy=health.upstream, advice=advice),
            )
        ]

    return run_alone(look)


def clash() -> list[Finding]:
    async def look(services: Services) -> list[Finding]:
        verge, current = services.network.clash, services.settings.current
        if (await verge.look()).pid:
            if current.proxy_mode == "never" or await services.network.proxy_state() != "closed":
                return [Finding("ok", _("Running."))]
            return [Finding("FAIL", _("Running, but not on the proxy's port. Correct proxyUrl."))]
        if program := verge.program():
            return [Finding("ok", _("{program} is installed and not running.", program=program))]
        if current.clash_path:
            return [Finding("FAIL", _("Nothing is at clashPath. Correct it, or leave it empty."))]
        return [Finding("note", _("Not found. If you use Clash Verge, set clashPath."))]

    return run_alone(look)


def socket() -> list[Finding]:
    home = app_home()
    try:
        app = client.request(home, "status", timeout=_PATIENCE_S)["app"]
    except (NotRunningError, TimeoutError):
        if (home / "app.lock").exists():
            if not (lock := try_lock(home / "app.lock")):
                return [
                    Finding("FAIL", _("The app runs but does not answer. End it and start anew."))
                ]
            lock.close()
        return [Finding("note", _("The app is not running. A call from DSH or MCP starts it."))]
    if app["version"] != __version__:
        return [
            Finding(
                "FAIL",
                _("Version {version} is running. Quit it and start anew.", version=app["version"]),
            )
        ]
    return [Finding("ok", _("The app answers (pid {pid}).", pid=app["pid"]))]


def dsh() -> list[Finding]:
    home, again = app_home(), _("Run: websift-tray connect dsh")
    state = PatchFileLink(dsh_home(), SettingsStore(home)).state()
    if not state.connected:
        if not state.found:
            return [
                Finding(
                    "note",
                    _(
                        "Not found in {folder}. If it is elsewhere, set DSH_HOME.",
                        folder=dsh_home(),
                    ),
                )
            ]
        return [Finding("FAIL", _("Not connected. {again}", again=again))]
    entry = plugin_files.entry_point(home)
    if connecting.our_row(dsh_home()).get("name") != entry.as_posix():
        return [Finding("FAIL", _("Connected to an app with another home. {again}", again=again))]
    try:
        command = read_json(home / plugin_files.FOLDER / plugin_files.MANIFEST)["command"]
        program = Path(command[0])
    except (OSError, ValueError, LookupError, TypeError):
        return [Finding("FAIL", _("The plugin's files are missing. {again}", again=again))]
    if not entry.is_file() or not program.is_file():
        return [
            Finding(
                "FAIL",
                _("The plugin, or the program that it starts, has gone. {again}", again=again),
            )
        ]
    if not _starts(command):
        said = _("The program that the plugin starts does not run. {again}", again=again)
        return [Finding("FAIL", said)]
    if state.clashing:
        return [
            Finding(
                "FAIL",
                _(
                    "Clashes with {plugins}. {again} --replace",
                    plugins=", ".join(state.clashing),
                    again=again,
                ),
            )
        ]
    return [
        Finding(
            "ok", _("Connected, and serves web_search.") if state.serves_search else _("Connected.")
        )
    ]


def _starts(command: list[str]) -> bool:
    try:
        done = subprocess.run([*command, "--version"], capture_output=True, timeout=_PATIENCE_S)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def tray() -> list[Finding]:
    if not has_display():
        return [Finding("note", _("There is no display, so the app serves without its tray."))]
    # Qt aborts its process when it cannot start.
    command = [*own_command(windowless=True), "tray-probe"]
    try:
        probe = subprocess.run(command, capture_output=True, timeout=_PATIENCE_S, check=False)
    except subprocess.TimeoutExpired:
        return [Finding("FAIL", _("The desktop does not answer. Use: websift-tray serve"))]
    if probe.returncode == _NO_TRAY:
        advice = _("On GNOME, the AppIndicator extension adds one.")
        return [
            Finding(
                "note",
                _("This desktop has none, so a window takes its place. {advice}", advice=advice),
            )
        ]
    if probe.returncode:
        said = probe.stderr.decode(errors="replace").strip().partition("\n")[0]
        return [Finding("FAIL", for_person(qt_problem(said), _))]
    return [Finding("ok", _("The desktop has one."))]


def probe_tray(args: Namespace) -> int:
    try:
        from websift_tray.ui.desktop import has_tray
    except (ImportError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0 if has_tray() else _NO_TRAY


CHECKS: dict[str, Callable[[], list[Finding]]] = {
    N_("Settings"): settings,
    N_("Browser"): browser,
    N_("Proxy"): proxy,
    "Clash": clash,
    N_("Socket"): socket,
    "DSH": dsh,
    N_("Tray"): tray,
}
