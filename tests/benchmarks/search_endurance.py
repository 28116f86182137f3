"""A simulation: how many of 40 queries in 10 minutes get on-topic results in China with no proxy.

python -m tests.benchmarks.search_endurance [--seeds 20] [--first-seed 0] [--no-browser] [--harsh]

The search service, its HTTP loop and its parsers are real, on a virtual clock. The engines and
Chrome are stand-ins, which behave as other projects report; nobody passes a captcha. For each
seed, their limits are drawn anew, and the app is told none of them.

Reported: Baidu walls a client without its home page's cookies within three requests, and at times
after two quick searches with them; 360 throttles after 5 to 10, with status 200, in browsers too;
Sogou often walls the second; Bing often answers the first word only, in its feed too.
Assumed, as no report gives them: the ranges in `draw`. `--harsh` counts all searches of the last
10 minutes as quick.
"""

import argparse
import asyncio
import random
import selectors
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from http.cookiejar import Cookie
from pathlib import Path
from statistics import mean
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

from websift_tray.core.services import Services
from websift_tray.network.http import transports
from websift_tray.network.http.messages import HttpReply
from websift_tray.search.request import SearchRequest
from websift_tray.search.transport.reader import ReplyReader
from websift_tray.settings import SettingsStore
from websift_tray.system import clock as awake

QUERIES, RUN_S = 40, 600
SUBJECTS = "光伏 锂电池 高铁 茶叶 芯片 风电 稀土 大豆 kubernetes postgres".split()
ASPECTS = ["出口 数据", "成本 构成", "行业 标准", "故障 原因", "market share", "safety record"]
ROWS = {
    "bing": "<li class=b_algo><h2><a href='{url}'>{title}</a></h2></li>",
    "baidu": "<div id=content_left><div tpl=www_index><h3><a href='{url}'>{title}</a></h3></div></div>",
    "so": "<li class=res-list><h3 class=res-title><a href='{url}'>{title}</a></h3></li>",
    "sogou": "<div class=vrwrap><h3><a href='{url}'>{title}</a></h3></div>",
}
WALLS = {
    "baidu": "https://wappass.baidu.com/static/captcha/",
    "sogou": "https://www.sogou.com/antispider/",
}
HTML = {"content-type": "text/html; charset=utf-8"}


@dataclass
class Throttle:
    limit: int
    quick_s: float
    block_s: float
    asked: list = field(default_factory=list)
    blocked_until: float = 0

    def refuses(self):
        now = time.monotonic()
        self.asked = [at for at in self.asked if now - at < self.quick_s] + [now]
        if len(self.asked) > self.limit:  # Asking during a block counts, too.
            self.blocked_until = now + self.block_s
        return now < self.blocked_until


def draw(rng, harsh):
    """For each engine, the throttle that HTTP meets and the one that Chrome meets."""

    def throttle(limit):
        return Throttle(limit, RUN_S if harsh else rng.uniform(30, 180), rng.uniform(300, 3600))

    limits = {
        "baidu": lambda: 2 if rng.random() < 1 / 3 else rng.randint(3, 10),
        "so": lambda: rng.randint(5, 10),
        "sogou": lambda: 1 if rng.random() < 2 / 3 else rng.randint(2, 5),
    }
    throttles = {}
    for name, limit in limits.items():
        plain = throttle(limit())
        by_address = name == "so" or rng.random() < 0.5  # Then Chrome is no better off.
        throttles[name] = plain, plain if by_address else throttle(limit())
    return throttles


class China:
    def __init__(self, rng, harsh):
        self.rng = rng
        self.throttles = draw(rng, harsh)
        self.cuts = rng.uniform(0.3, 0.8)  # The share of queries that Bing cuts short.
        self.cold_left = rng.randint(0, 2)  # Baidu's patience without its cookies.
        self.is_cut = {}
        self.searches = Counter()

    async def answer(self, url, *, has_cookie, referer, in_browser):
        parts = urlsplit(url)
        name, fields = parts.hostname.split(".")[-2], parse_qs(parts.query)
        if name not in ROWS or parts.hostname.startswith("kaifa"):
            await asyncio.sleep(3600)  # Nothing else answers, so only these four are measured.
        await asyncio.sleep(self.rng.uniform(0.2, 0.9) + 2 * in_browser)
        if parts.hostname == "www.bing.com" and not in_browser:
            return HttpReply(url, b"", 302, {"location": url.replace("www.", "cn.", 1)})
        if not fields:
            return HttpReply(url, b"<p>Home", 200, HTML)
        (query,) = fields.get("q") or fields.get("wd") or fields["query"]
        self.searches[name] += 1
        if name == "bing":
            is_cut = self.is_cut.setdefault(query, self.rng.random() < self.cuts)
            return self.results(url, name, query, is_cut, is_feed="format" in fields)
        throttle = self.throttles[name][in_browser]
        if name == "baidu" and not (in_browser or (has_cookie and referer)):
            self.cold_left -= 1
            if self.cold_left < 0:
                throttle.blocked_until = time.monotonic() + throttle.block_s
        if not throttle.refuses():
            return self.results(url, name, query)
        if name == "so":
            script = f"<script src='//qcaptcha.so.com/c.js'></script><p>{'请稍候 ' * 600}"
            return HttpReply(url, self.rng.choice(["", script]).encode(), 200, HTML)
        return HttpReply(url, b"", 302, {"location": WALLS[name]})

    def results(self, url, name, query, is_cut=False, is_feed=False):
        row = "<item><title>{title}</title><link>{url}</link></item>" if is_feed else ROWS[name]
        title, kind = (query.split()[0], "wrong") if is_cut else (query, "right")
        body = "".join(
            row.format(url=f"https://{name}{n}.example/{kind}", title=f"{title} {n}")
            for n in range(8)
        )
        body = f"<rss><channel>{body}</channel></rss>" if is_feed else body
        return HttpReply(url, body.encode(), 200, HTML)

    @asynccontextmanager
    async def transport(self, proxy_url, jar):
        async def exchange(request, limit):
            parts, referer = urlsplit(request.url), "Referer" in request.headers
            reply = await self.answer(
                request.url, has_cookie=bool(len(jar)), referer=referer, in_browser=False
            )
            if not parts.query:
                fields = [None, False, parts.hostname, False, False, "/", True, False, None]
                jar.set_cookie(Cookie(0, "id", "1", *fields, False, None, None, {}))
            return reply

        yield exchange


class VirtualClock(selectors.DefaultSelector):
    """Where the loop would wait, the time jumps."""

    now = 1000.0

    def select(self, timeout=None):
        if timeout is None or self.now > 1000 + 10 * RUN_S:
            raise RuntimeError("A search never ended.")
        self.now += max(timeout, 1e-6)  # Work takes time, or a wait for a moment could never end.
        return super().select(0)


class InlineWorker:
    pids = (0,)

    async def run(self, job, *args):
        return job(*args)


async def research(seed, home, *, browser, harsh):
    rng = random.Random(seed)
    china = China(random.Random(f"engines {seed}"), harsh)
    queries = rng.sample([f"{s} {a}" for s in SUBJECTS for a in ASPECTS], QUERIES)
    starts = []
    while len(starts) < QUERIES:  # A model makes up to four calls at once.
        starts += [rng.uniform(0, RUN_S)] * rng.randint(1, 4)

    async def render(reader, ask, settings, with_sample):
        url = ask.engine.page(ask.query)
        reply = await china.answer(url, has_cookie=True, referer=True, in_browser=True)
        return await reader.read(ask, reply, with_sample)

    async def search(query, start):
        await asyncio.sleep(start)
        findings = await services.search.find(SearchRequest(query))
        top = findings.results[:3]
        return len(top) == 3 and all(r.url.endswith("/right") for r in top), findings.seconds

    settings = SettingsStore(home)
    settings.update({"proxyUrl": "", "autoStartClash": False, "searchWithBrowser": browser})
    services = Services(settings)
    services.worker = InlineWorker()
    with (
        patch.multiple(transports, like_chrome=china.transport, plain=china.transport),
        patch.object(ReplyReader, "render", render),
    ):
        outcomes = await asyncio.gather(*map(search, queries, starts))
        await services.search.close()
    return mean(good for good, _ in outcomes), mean(s for _, s in outcomes), china.searches.total()


def simulate(seed, *, browser=True, harsh=False):
    """The share of queries with on-topic results, their mean seconds, and the searches sent."""
    clock = VirtualClock()
    with (
        tempfile.TemporaryDirectory() as home,
        patch.object(time, "monotonic", lambda: clock.now),
        patch.object(awake, "now", lambda: clock.now),  # A jump is no sleep of the computer.
        patch.object(awake, "sleeps", lambda: 0),
        asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(clock)) as runner,
    ):
        return runner.run(research(seed, Path(home), browser=browser, harsh=harsh))


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--seeds", type=int, default=20)
    arguments.add_argument("--first-seed", type=int, default=0)
    arguments.add_argument("--no-browser", action="store_true")
    arguments.add_argument("--harsh", action="store_true")
    given = arguments.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    runs = [simulate(seed, browser=not given.no_browser, harsh=given.harsh) for seed in seeds]
    shares, seconds, sent = zip(*runs, strict=True)
    print(
        f"on topic {mean(shares):.1%} (worst seed {min(shares):.0%}), {mean(seconds):.1f} s a query, "
        f"{mean(sent):.0f} searches sent in a run"
    )


if __name__ == "__main__":
    main()
