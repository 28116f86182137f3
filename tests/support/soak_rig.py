"""The real program in a small internet with bad days, for the soak and the kills."""

import gzip
import json
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

import psutil
from websockets.sync.client import connect

from tests.support.apps import Program, is_alive, write_settings
from tests.support.display import virtual_desktop
from tests.support.members import add_members_area
from tests.support.sites import Site, article, scripted
from tests.support.world import World

WATCHED = [sys.executable, str(Path(__file__).with_name("watched_app.py"))]
MEMBERS_HOST = "b.reachable"
HANGING_HOSTS = ("c.reachable", "c.resetting")  # One is reached direct, the other by the proxy.
FORM = "<form method=post action=/pay><input id=to name=to><button id=go>Send</button></form>"
_FROM_ANY_PAGE = "Secure; SameSite=None"
_OVERSIZED = gzip.compress(b"<p>" + b"x " * 17 * 2**20)


def _token(handler):
    return f"Token {handler.path.partition('?')[2]} ends."


def _break_off(handler):
    page = article(_token(handler)).encode()
    handler.close_connection = True
    handler.reply(page[:-60], headers={"Content-Length": len(page)})


def _renew_login(handler):
    is_member = "member=yes" in handler.headers.get("Cookie", "")
    handler.server.closing.wait(0.5)
    renewed = {"Set-Cookie": f"member=yes; Max-Age=3600; {_FROM_ANY_PAGE}"} if is_member else {}
    handler.reply(article(_token(handler)), headers=renewed)


def _hostile(handler):
    """It asks for the addresses in its fragment in every way that a page can, and then leaves."""
    script = """const urls = decodeURIComponent(location.hash.slice(1)).split(' ');
    for (const url of urls) {
      fetch(url, {method: 'POST', mode: 'no-cors', credentials: 'include'}); new Image().src = url;
      document.body.append(Object.assign(document.createElement('iframe'), {src: url}));
      new WebSocket(url.replace('http', 'ws'));
    }
    setInterval(() => location = urls[Math.floor(Math.random() * urls.length)], 2000)"""
    return article(_token(handler), tail=f"<script>{script}</script>")


PAGES = {
    "/hostile": _hostile,
    "/lure": lambda h: h.redirect(unquote(h.path.partition("&")[2])),
    "/delete": article("Deleted."),
    "/static": lambda h: article(_token(h)),
    "/script": lambda h: scripted(_token(h)),
    "/hang": lambda h: h.hang(),
    "/broken": _break_off,
    "/oversized": lambda h: h.reply(_OVERSIZED, headers={"Content-Encoding": "gzip"}),
    "/form": lambda h: article(_token(h), tail=FORM),
    "/pay": lambda h: article(f"Paid {h.body.decode()} in full."),
    "/enter": lambda h: h.redirect("/members", {"Set-Cookie": f"member=yes; {_FROM_ANY_PAGE}"}),
    "/sliding": _renew_login,
}


class Rig(ExitStack):
    """The tray on a virtual desktop. Every page names its own number."""

    def __init__(self, folder, page_wait_ms=20_000):
        super().__init__()
        self.folder = folder
        self._ever_seen = set()
        self.world = world = self.enter_context(World(folder))
        self.sites = world.near["https"], world.far["https"]
        for site in self.sites:
            site.pages |= PAGES
            add_members_area(site)
        self.local = self.enter_context(Site())  # A developer's own server.
        self.local.pages |= PAGES
        own = {"pageWaitMs": page_wait_ms, "language": "en", "loginPollMs": 500, "loginStreak": 1}
        write_settings(folder / "home", **world.settings(), **own)
        display = self.enter_context(virtual_desktop()).display
        env = {
            "DISPLAY": display,
            "SSL_CERT_FILE": str(world.authority_file),
            "DSH_HOME": str(folder / "dsh"),
        }
        self.program = self.enter_context(Program(folder / "home", WATCHED, **env))
        (folder / "home/profile").mkdir()

    def url(self, host, kind, number=""):
        return self.world.url(host, path=f"/{kind}?{number}")

    def hits(self, path):
        return [seen for site in self.sites for seen in site.hits(path)]

    def vitals(self):
        return self.program.request("test/vitals")

    def family(self):
        family = psutil.Process(self.program.process.pid).children(recursive=True)
        self._ever_seen.update(family)
        return family

    def survivors(self):
        """Every process of the app's that still runs, even if it has lost its parent."""
        self.family()
        self._ever_seen = set(filter(is_alive, self._ever_seen))
        return self._ever_seen

    def start_mission(self):
        arguments = {"note": "Soak", "budget": 1000, "cwd": str(self.folder)}
        return self.program.call("mission_start", **arguments)["structuredContent"]["mission_id"]

    def sign_in(self):
        url = self.url(MEMBERS_HOST, "enter")
        return self.program.call("browser", url=url, action="login", wait_until="#account")

    def connect(self):
        address = self.program.endpoint
        headers = {"Authorization": f"Bearer {address['token']}"}
        return connect(address["url"], additional_headers=headers, proxy=None, ping_interval=None)


def send_call(socket, number, conversation, tool, arguments):
    params = {"name": tool, "arguments": arguments, "_meta": {"conversation": conversation}}
    socket.send(json.dumps({"id": number, "method": "tools/call", "params": params}))
