"""`doctor --all`: the browser at real work, on pages of our own and with a throwaway profile."""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from websift_tray.browser.page.reading import render
from websift_tray.cli.alone import run_alone
from websift_tray.cli.doctor_checks import Finding
from websift_tray.cli.words import translate as _
from websift_tray.core.services import Services
from websift_tray.problems import Problem, for_person
from websift_tray.settings import SettingsStore
from websift_tray.system.paths import app_home
from websift_tray.tools.base import Call
from websift_tray.tools.toolbox import Toolbox

_SENTENCE = "The harbour light is lit at dusk."
_PAGE = "<!doctype html><meta charset=utf-8><title>Websift Tray</title>"
# Backwards, so that only a script can make the sentence.
_SCRIPTED = f"""{_PAGE}<div id=app></div><script>setTimeout(() => {{
  app.innerHTML = `<p>${{[..."{_SENTENCE[::-1]}"].reverse().join("")}}</p>`;
}}, 50)</script>"""


def script_page() -> list[Finding]:
    async def read(services: Services, address: str) -> list[Finding]:
        result = await Toolbox(services).call("web_read", {"url": f"{address}/script"}, Call())
        if _SENTENCE not in result.text:
            said = _("The page's script did not run. Empty chromeArgs, or try another browser.")
            cause = f"{for_person(result.problem, _)} " if result.is_error else ""
            return [Finding("FAIL", cause + said)]
        return [Finding("ok", _("A page that its script writes was read."))]

    return _with_site(read)


def pipe() -> list[Finding]:
    async def launch(services: Services) -> list[Finding]:
        async with services.chrome.workspace() as space:
            if space.instance.by_pipe:
                return [Finding("ok", _("The browser answers on its pipe, and opens no port."))]
        advice = _("Choose another browser in Settings, such as Chrome or Edge.")
        return [Finding("FAIL", f"{for_person(Problem('no_pipe'), _)} {advice}")]

    if SettingsStore(app_home()).current.port:
        return [Finding("note", _("port is set, so the pipe is not used. 0 opens no port."))]
    return run_alone(launch)


def sign_in() -> list[Finding]:
    async def restart(services: Services, address: str) -> list[Finding]:
        parts = services.chrome, services.network, services.settings.current
        await render(*parts, f"{address}/in", named=True)
        await services.chrome.recycle()
        known = (await render(*parts, f"{address}/who", named=True, form="text")).html
        if "lasting" in known and "session" in known:
            return [Finding("ok", _("A sign-in outlasted a restart of the browser."))]
        said = _(
            "A sign-in was lost when the browser restarted. A policy or a flag in chromeArgs may "
            "clear cookies on exit. Remove it, or choose another browser in Settings."
        )
        return [Finding("FAIL", said)]

    return _with_site(restart)


def _with_site(check: Callable[[Services, str], Awaitable[list[Finding]]]) -> list[Finding]:
    async def run(services: Services) -> list[Finding]:
        services.settings.update({"allowPrivateHosts": "named"})
        with _own_site() as address:
            return await check(services, address)

    return run_alone(run)


@contextmanager
def _own_site() -> Iterator[str]:
    value = secrets.token_hex(8)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            sent = self.headers.get("Cookie", "")
            known = " ".join(name for name in ("lasting", "session") if f"{name}={value}" in sent)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            if self.path == "/in":
                self.send_header("Set-Cookie", f"lasting={value}; Max-Age=3600; HttpOnly")
                self.send_header("Set-Cookie", f"session={value}; HttpOnly")
            self.end_headers()
            page = _SCRIPTED if self.path == "/script" else f"{_PAGE}<p>Cookies: {known}</p>"
            self.wfile.write(page.encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
