"""From a URL to a digest: tiers, the cache, walls and bad input."""

import asyncio
import gzip
import itertools
import os
import signal
import threading
import time

import pytest

from tests.support.sites import FILLER, article, scripted
from websift_tray.errors import WorkerError
from websift_tray.pages.cache import PageCache
from websift_tray.text import walls


def tiers(result):
    return [page["tier"] for page in result.data["pages"]]


def is_browser(handler):
    return "image/" in handler.headers["Accept"]


async def test_a_static_page_needs_no_browser_and_the_ledger_is_true(core, site):
    filler = "".join(
        f"<p>Entry {n} lists rope, tar and canvas bought that year.</p>" for n in range(200)
    )
    url = site.add("/", article("The crane lifts 40 tonnes." + filler))
    result = await core.ok(
        "web_digest", urls=url, query="how much does the crane lift", budget_chars="600"
    )
    (page,) = result.data["pages"]
    assert "The crane lifts 40 tonnes." in page["text"] and page["text"] in result.text
    assert (page["tier"], page["route"], page["relevant"]) == ("http", "direct", True)
    assert result.data["chars_out"] == len(page["text"]) <= 600 < result.data["chars_in"]
    assert f"{result.data['chars_in']}→{result.data['chars_out']} chars" in result.text
    assert core.services.chrome.pid is None


async def test_the_ledger_stays_short_for_ten_cached_pages(core, site):
    texts = (" ".join(f"word{n}x{k}" for k in range(60)) + "." for n in range(10))
    urls = [site.add(f"/{n}", f"<title>T{n}</title><p>{text}") for n, text in enumerate(texts)]
    await core.ok("web_digest", urls=urls)
    result = await core.ok("web_digest", urls=urls, query="nothing like it", budget_chars=9000)
    content = sum(len(p["text"] + p["title"] + p["url"]) for p in result.data["pages"])
    remark = result.text.splitlines()[1]
    assert tiers(result) == ["cache"] * 10 and "No passage has most" in remark
    assert len(result.text) - content - len(remark) <= 300


async def test_the_browser_takes_over_from_a_shell_a_refusal_or_a_check(core, site):
    def guarded(name, refuse):
        return site.add(
            f"/{name}", lambda h: article(f"{name} " * 60) if is_browser(h) else refuse(h)
        )

    urls = [
        site.add("/shell", scripted("Rendered by script.")),
        guarded("refused", lambda h: h.reply("No robots", 403)),
        guarded(
            "checked", lambda h: "<title>安全验证</title><p>当前环境异常，完成验证后即可继续访问。"
        ),
    ]
    for url in urls:
        assert tiers(await core.ok("web_digest", urls=url, fresh=True)) == ["browser"]
    said = await core.error("web_digest", urls=urls, allow_browser="false", fresh=True)
    assert "needs JavaScript" in said and "HTTP 403" in said and "human verification" in said


async def test_the_pages_of_one_call_load_in_parallel(core, site):
    together = threading.Barrier(3, timeout=20)
    urls = [
        site.add(f"/{n}", lambda _, n=n: f"<p>{n * 9} came as number {together.wait()}.")
        for n in "abc"
    ]
    assert len((await core.ok("web_digest", urls=",".join(urls))).data["pages"]) == 3


async def test_each_bad_page_names_its_cause_and_spares_the_others(core, site):
    bomb = gzip.compress(b"a" * 40_000_000)
    causes = {
        "http://": "not a usable URL",
        "ftp://site.test/x": "only http and https",
        "http://gone.test/": "refused",
        "http://site.test/none": "HTTP 404",
        site.add("/loop", lambda h: h.redirect("/loop")): "loop",
        site.add("/endless", lambda h: h.stream(itertools.repeat(b"<p>more" * 9999))): "32 MB",
        site.add("/bomb", lambda h: h.reply(bomb, headers={"Content-Encoding": "gzip"})): "32 MB",
        site.add(
            "/png", lambda h: h.reply(b"\x89PNG", content_type="image/png")
        ): "image/png, 4 bytes",
        site.add("/local", lambda h: h.redirect("file:///etc/hosts")): "only http and https",
    }
    good = site.add(
        "/good",
        lambda h: h.reply(
            gzip.compress(article("Fine.").encode()), headers={"Content-Encoding": "gzip"}
        ),
    )
    result = await core.ok("web_digest", urls=[*causes, good])
    assert "Fine." in result.text and len(result.data["skipped"]) == len(causes)
    for skipped in result.data["skipped"]:
        assert causes[skipped["url"]] in skipped["reason"] and skipped["url"] in result.text
    for url, cause in causes.items():  # The ledger has no room for nine causes at once.
        assert cause in (await core.ok("web_digest", urls=[url, good])).text
    assert "no text" in await core.error("web_digest", urls=site.add("/empty", ""))
    core.set(pageWaitMs=3000)
    drip = site.add("/drip", lambda h: h.stream(time.sleep(0.1) or b"a" for _ in range(100)))
    assert "within 3 s" in await core.error("web_read", url=drip)


async def test_without_a_browser_the_error_says_so(core, site, tmp_path):
    core.set(chromePath=str(tmp_path / "nothing"))
    assert "chromePath" in await core.error("web_digest", urls=site.add("/", scripted("Text.")))
    await core.ok("web_digest", urls=site.add("/static", article("Text.")))


async def test_the_cache(core, site):
    url = site.add("/", article("Text."))
    await core.ok("web_digest", urls=site.add("/old", lambda h: h.redirect("/")))
    again = await core.ok("web_digest", urls=url + "?utm_source=x#part")
    assert tiers(again) == ["cache"] and "ago" in again.text and len(site.hits("/")) == 1
    assert tiers(await core.ok("web_digest", urls=url, fresh=True)) == ["http"]
    for _ in range(2):
        assert tiers(await core.ok("web_digest", urls=f"http://{site.address}/")) == ["http"]

    now = [0]
    page, cache = (
        core.services.pages.cache.get(url),
        PageCache(core.services.settings, lambda: now[0]),
    )
    cache.put(url, page)
    now[0] = 15 * 60 - 1
    assert cache.get(url).age_s == now[0]
    now[0] += 1
    assert cache.get(url) is None


async def test_paging_is_served_from_the_cache_and_loses_nothing(core, site):
    url = site.add(
        "/", article("Start." + "".join(f"<h2>Part {n}</h2>{FILLER}" for n in range(20)))
    )
    whole, parts, offset = await core.ok("web_read", url=url, max_chars=40_000), [], 0
    while offset is not None:
        part = await core.ok("web_read", url=url, offset=offset, max_chars=900)
        parts.append(part.data["text"])
        offset = part.data["next_offset"]
    assert "".join(parts) == whole.data["text"] and len(parts) > 5 and len(site.hits("/")) == 1


async def test_a_meta_refresh_and_a_gbk_page(core, site):
    page = article("朱镕基视察了港口。").replace("utf-8", "gb2312").encode("gb18030")
    site.add("/gbk", lambda h: h.reply(page, content_type="text/html"))
    result = await core.ok(
        "web_read", url=site.add("/", "<meta http-equiv=refresh content='0;url=/gbk'>")
    )
    assert "朱镕基" in result.text and result.data["url"].endswith("/gbk")


async def test_a_wall_is_reported_and_offered_once(core, site):
    offers = []
    core.services.logins.wall_met.connect(offers.append)
    site.add(
        "/login",
        "<title>Sign in</title><form><input name=u><input type=password><button>Go</button></form>",
    )
    url = site.add("/members", lambda h: h.redirect("/login"))
    assert "login wall" in await core.error("web_digest", urls=url)
    assert 'action "login"' in await core.error("web_read", url=url)
    assert (await core.ok("browser", url=url)).data["wall"] == "login"
    assert len(offers) == 1
    overlay = "<div style='position:fixed;inset:0'>请先登录 <input type=password></div>"
    assert (
        "Readable."
        in (await core.ok("web_read", url=site.add("/", article("Readable.", tail=overlay)))).text
    )


@pytest.mark.parametrize(
    ("title", "text", "wall"),
    [
        ("Just a moment...", "Checking your browser. " * 20, "check"),
        ("", "请完成验证后继续访问", "check"),
        ("Forum", "Please log in to view this page.", "login"),
        (
            "How sites verify you are human",
            "A captcha asks you to verify you are human. " * 30,
            None,
        ),
        ("安全验证", "本文介绍安全验证的原理和实现方法。" * 30, None),
        ("Tiny", "Hello.", None),
    ],
)
def test_what_counts_as_a_wall(title, text, wall):
    assert walls.find_wall(title, text, password_field=False) == wall


async def test_the_worker_has_caps_and_recovers(core):
    worker = core.services.worker
    with pytest.raises(WorkerError, match="longer than"):
        await worker.run(time.sleep, 60, timeout=0.5)
    with pytest.raises(WorkerError, match="memory"):
        await worker.run(bytearray, 2 * 2**30)
    pid = await worker.run(os.getpid)
    job = asyncio.create_task(worker.run(time.sleep, 60))
    await asyncio.sleep(0.1)
    assert await worker.run(os.getpid) != pid, "a long job does not hold a short one up"
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(WorkerError, match="ended"):
        await job
    assert await worker.run(abs, -1) == 1
