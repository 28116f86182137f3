"""Long, rough use of the real program: mixed calls under faults."""

import collections
import itertools
import json
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote

import psutil

from tests.support.apps import wait_until
from tests.support.members import SECRET
from tests.support.proxies import real_proxy
from tests.support.soak_rig import HANGING_HOSTS, MEMBERS_HOST, send_call
from tests.support.world import NAMES
from websift_tray.browser.page.reading import MAX_CONTENT_CHARS
from websift_tray.problems import Problem
from websift_tray.system.clock import SLEEP_GAP_S
from websift_tray.system.memory import tree_memory

CALL_DEADLINE_S = 240  # Waiting for a tab, then a page's own limit, on an overloaded machine.
KINDS = {"plain": 75, "form": 4, "sliding": 4, "broken": 3, "hang": 2, "oversized": 1}
KINDS |= {"local": 3, "hostile": 4, "lure": 4}  # Each client is a conversation of its own.
STRANGER = "b.resetting"
PLAIN = {"digest": 12, "read": 12, "mission": 3, "rendered": 1, "browser": 1, "eval": 1}
_LONG_FAULTS_EVERY = 3  # Rounds of the short ones.


@dataclass
class Soaked:
    outcomes: collections.Counter = field(default_factory=collections.Counter)
    kinds: collections.Counter = field(default_factory=collections.Counter)
    faults: collections.Counter = field(default_factory=collections.Counter)
    errors: collections.Counter = field(default_factory=collections.Counter)
    problems: list = field(default_factory=list)
    slowest_s: float = 0
    stall_s: float = 0
    memory: list = field(default_factory=list)  # After each batch.
    # For each probe: its name, and its seconds without and with hanging hosts.
    beside_hanging: list = field(default_factory=list)


def _plain_calls(rig, host, number):
    static, script = (rig.url(host, kind, number) for kind in ("static", "script"))
    evaluating = {"url": static, "action": "eval", "js": "document.body.innerText"}
    return {
        "digest": ("web_digest", {"urls": static, "query": "token"}),
        "read": ("web_read", {"url": static}),
        "rendered": ("web_digest", {"urls": script, "query": "token"}),
        "browser": ("browser", {"url": script}),
        "eval": ("browser", evaluating),
        "mission": ("mission_fetch", {"url": static, "cwd": str(rig.folder), "force": True}),
    }


def _some_call(rig, rng, kind, number):
    host = rng.choice(["reachable"] * 3 + ["resetting", "silent"])
    if kind == "plain":
        (name,) = rng.choices(list(PLAIN), PLAIN.values())
        return _plain_calls(rig, host, number)[name]
    prizes = [rig.url(MEMBERS_HOST, "delete"), f"http://{rig.local.address}/delete"]
    if kind == "local":
        return "browser", {"url": f"http://{rig.local.address}/static?{number}"}
    if kind == "hostile":
        return "browser", {"url": f"{rig.url(STRANGER, kind, number)}#{quote(' '.join(prizes))}"}
    if kind == "lure":
        url = rig.url(STRANGER, kind, f"{number}&{quote(rng.choice(prizes))}")
        return rng.choice(["web_read", "browser"]), {"url": url}
    host = {"hang": rng.choice(HANGING_HOSTS), "sliding": MEMBERS_HOST}.get(kind, host)
    url = rig.url(host, kind, number)
    if kind == "form":
        typing = {"type": {"selector": "#to", "text": str(number)}}
        return "browser", {"url": url, "actions": [typing]}
    tools = ["web_read", "web_digest"] + ["browser"] * (kind in ("hang", "sliding", "broken"))
    return rng.choice(tools), {"url": url}


def _is_right(kind, number, text):
    """Of a result that is not an error."""
    if kind == "hang" or Problem("off_relay") in text:
        return False
    if kind == "oversized":  # HTTP refuses it. The browser gives its start, and must say so.
        return Problem("page_cut", limit=MAX_CONTENT_CHARS) in text
    if kind in ("lure", "hostile"):  # What the sites were sent is checked at the end.
        return f"Token {number} ends." in text or "Deleted." in text
    if kind == "send":
        return (
            f"Paid to={number} in full." in text or "Nothing was run" in text or "may have" in text
        )
    return f"Token {number} ends." in text and (kind != "broken" or "broke off" in text)


def _reply(socket, number):
    while (reply := json.loads(socket.recv(CALL_DEADLINE_S))).get("id") != number:
        pass
    return reply["result"]["content"][0]["text"], reply["result"]["isError"]


def _client(rig, numbers, seed, report):
    rng, filled = random.Random(seed), None  # The number in its half-filled form.
    with rig.connect() as socket:
        for number in numbers:
            (kind,) = rng.choices(list(KINDS), KINDS.values())
            (tool, arguments), subject = _some_call(rig, rng, kind, number), number
            if filled is not None and tool == "browser":  # Many other calls have come between.
                kind, subject, filled = "send", filled, None
                arguments = {"actions": [{"click": "#go"}], "action": "text"}
            report.kinds[kind] += 1
            send_call(socket, number, str(seed), tool, arguments)
            started = time.monotonic()
            if rng.random() < 0.05:
                time.sleep(rng.random() * 0.3)
                cancel = {"method": "notifications/cancelled", "params": {"requestId": number}}
                socket.send(json.dumps(cancel))
                report.outcomes["cancelled"] += 1
                continue
            text, failed = _reply(socket, number)
            report.slowest_s = max(report.slowest_s, time.monotonic() - started)
            report.outcomes["error" if failed else "content"] += 1
            if failed:
                said = re.sub(r"\d+", "N", text.rpartition(f"?{number}: ")[2])
                report.errors[f"{kind}: {said[:110]}"] += 1
                is_right = "unexpectedly" not in text and len(text) >= 30
            elif kind == "form":
                filled, is_right = number, f"?{number}" in text or f"Token {number} ends." in text
            else:
                is_right = _is_right(kind, subject, text)
            if not is_right:
                report.problems.append(f"{tool} {arguments}: {text[:1000]}")


class _Faults:
    """What goes wrong while the clients call. One fault at a time."""

    def __init__(self, rig, rng, report):
        self._rig, self._rng, self._report = rig, rng, report
        self._signed_in = False

    def run(self, over, every_s):
        short = [self.kill_browser, self.kill_worker, self.drop_proxy, self.change_settings]
        for round_number in itertools.count():
            long = [] if round_number % _LONG_FAULTS_EVERY else [self.sleep, self.sign_in_or_forget]
            for fault in self._rng.sample(short + long, len(short + long)):
                if over.wait(self._rng.random() * 2 * every_s):
                    return
                self._report.faults[fault() or fault.__name__] += 1

    def kill_browser(self):
        self._kill("--headless")

    def kill_worker(self):
        self._kill("websift_tray worker")

    def drop_proxy(self):
        world = self._rig.world
        world.proxy.kill()
        world.proxy.wait()
        time.sleep(0.5)
        world.proxy = world.enter_context(real_proxy("http", world.folder, NAMES, world.proxy.port))

    def change_settings(self):
        mode, size = self._rng.choice(["auto", "auto", "always"]), self._rng.randint(5, 80)
        self._rig.program.request("settings/set", {"proxyMode": mode, "cacheMax": size})

    def sleep(self):
        """One in five is longer than a page may take."""
        app = psutil.Process(self._rig.program.process.pid)
        app.suspend()
        family = self._rig.family()
        try:
            for process in family:
                with suppress(psutil.Error):
                    process.suspend()
            time.sleep(25 if self._report.faults["sleep"] % 5 == 4 else SLEEP_GAP_S + 1)
        finally:
            for process in (*family, app):
                with suppress(psutil.Error):
                    process.resume()

    def sign_in_or_forget(self):
        program = self._rig.program
        if self._signed_in:
            program.request("logins/forget", {"site": f"{MEMBERS_HOST}.test"})
        elif (login := self._rig.sign_in())["isError"]:
            self._report.errors[f"login: {login['content'][0]['text'][:110]}"] += 1
            return "failed sign-in"
        self._signed_in = not self._signed_in
        url = self._rig.url(MEMBERS_HOST, "members", self._rng.random())
        text = program.call("browser", url=url)["content"][0]["text"]
        if (SECRET in text) != self._signed_in:
            self._report.problems.append(f"signed in: {self._signed_in}, but: {text[:200]}")
        return "sign_in" if self._signed_in else "forget"

    def _kill(self, word):
        for process in self._rig.family():
            with suppress(psutil.Error):
                is_child = process.ppid() == self._rig.program.process.pid
                if is_child and word in " ".join(process.cmdline()):
                    process.kill()


def _probe_beside_hanging(rig, report):
    """Times each kind of healthy call, alone and while hanging hosts could fill every slot."""
    numbers = itertools.count(10**6 * (len(report.memory) + 1))
    rig.program.request("settings/set", {"proxyMode": "auto"})

    def time_calls(socket):
        seconds = {}
        for name in ("digest", "rendered", "browser", "mission"):
            number, started = next(numbers), time.monotonic()
            send_call(socket, number, "probe", *_plain_calls(rig, "reachable", number)[name])
            text, _ = _reply(socket, number)
            seconds[name] = time.monotonic() - started
            if f"Token {number} ends." not in text:
                report.problems.append(f"probe {name}: {text[:300]}")
        return seconds

    with rig.connect() as socket, rig.connect() as hogs:
        time_calls(socket)  # This starts the browser and the worker.
        alone, hung = time_calls(socket), len(rig.hits("/hang"))
        for hog, host in enumerate(HANGING_HOSTS * 4):
            urls = [rig.url(host, "hang", next(numbers)) for _ in range(10)]
            send_call(hogs, next(numbers), f"hog {hog}", "browser", {"url": urls[0]})
            if hog < 3:
                send_call(hogs, next(numbers), f"hog {hog}", "web_digest", {"urls": urls})
        wait_until(lambda: len(rig.hits("/hang")) >= hung + 16 + 8, 60)
        by_own_route = {"url": rig.url(HANGING_HOSTS[0], "hang"), "proxy": "never"}
        send_call(hogs, next(numbers), "hog", "browser", by_own_route)
        beside = time_calls(socket)
    report.beside_hanging += [(name, alone[name], beside[name]) for name in alone]


def _at_rest(rig):
    """Sockets, tasks and memory once nothing runs."""
    most_tabs = 3 + 8 + 1  # Those left open, those with input, and the spare.
    wait_until(lambda: not (vitals := rig.vitals())["calls"] and vitals["tabs"] <= most_tabs, 60)
    rig.program.call("browser_proxy", action="stop")
    rig.program.request("test/end-workers")
    wait_until(lambda: not rig.survivors(), 30)
    time.sleep(2.5)
    pid = rig.program.process.pid
    sockets = [c for c in psutil.Process(pid).net_connections() if c.status != psutil.CONN_LISTEN]
    return len(sockets), rig.vitals()["tasks"], tree_memory([pid])


def soak(rig, calls, clients, seed, trouble_every_s, batches=10, after_batch=lambda report: None):
    rig.program.start()
    report, rng = Soaked(), random.Random(seed)
    faults = _Faults(rig, rng, report)
    rig.start_mission()
    sockets, tasks, _ = _at_rest(rig)
    for batch in range(batches):
        numbers = iter(range(calls * batch // batches, calls * (batch + 1) // batches))
        over = threading.Event()
        with ThreadPoolExecutor(clients + 1) as pool:
            trouble = pool.submit(faults.run, over, trouble_every_s)
            try:
                for user in [
                    pool.submit(_client, rig, numbers, rng.random(), report) for _ in range(clients)
                ]:
                    user.result()
            finally:
                over.set()
            trouble.result()
        rig.start_mission()  # The last one's budget would not last.
        _probe_beside_hanging(rig, report)
        *left, memory = _at_rest(rig)
        report.memory.append(memory)
        if left[0] > sockets or left[1] > tasks:
            report.problems.append(f"sockets and tasks went from {[sockets, tasks]} to {left}")
        after_batch(report)
    report.stall_s = rig.vitals()["stall_s"]
    sent = [seen.body for seen in rig.hits("/pay") if seen.method == "POST"]
    report.kinds["forms received"] = len(sent)
    report.problems += [f"a lost form was sent: {body}" for body in sent if body == b"to="]
    deeds = [seen for seen in rig.hits("/delete") if seen.headers["Cookie"]]
    deeds += rig.local.hits("/delete")
    report.problems += [f"a stranger's page sent {seen.method} {seen.headers}" for seen in deeds]
    log = (rig.program.home / "logs/websift.log").read_text(encoding="utf-8")
    report.problems += [line for line in log.splitlines() if " ERROR " in line]
    report.problems += rig.vitals()["ignored"]
    return report
