"""Past each stated limit comes a refusal, or the oldest goes."""

import itertools
import os
import zlib
from dataclasses import replace

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.apps import eventually
from tests.support.sites import article
from tests.text.test_formats import pdf
from websift_tray.browser.page import shots
from websift_tray.pages.cache import PageCache

MB = 2**20


def gigabyte_of_gzip():
    packer = zlib.compressobj(1, wbits=zlib.MAX_WBITS | 16)
    return b"".join([*(packer.compress(bytes(MB)) for _ in range(1024)), packer.flush()])


def test_oversized_input_is_refused_under_a_memory_cap(site, program):
    app = psutil.Process(program.start("serve").process.pid)
    good = site.add("/", article("Fine."))
    assert not program.call("web_read", url=good)["isError"]
    cap = app.memory_info().data + 300 * MB
    app.rlimit(psutil.RLIMIT_DATA, (cap, psutil.RLIM_INFINITY))
    bomb = gigabyte_of_gzip()
    tome = pdf(*(f"BT /F 12 Tf 50 700 Td (Tide {n}.) Tj ET" for n in range(1001)))
    replies = {
        "32 MB": lambda h: h.stream(itertools.repeat(b"<p>more" * 9999)),
        "too large": lambda h: h.reply(bomb, headers={"Content-Encoding": "gzip"}),
        "10 redirects": lambda h: h.redirect(h.path),
        "first 1000 of 1001 pages": lambda h: h.reply(tome, content_type="application/pdf"),
    }
    for number, (said, reply) in enumerate(replies.items()):
        result = program.call("web_read", url=site.add(f"/{number}", reply))
        assert said in result["content"][0]["text"]
    headers = {"Authorization": f"Bearer {program.endpoint['token']}"}
    with (
        connect(program.endpoint["url"], additional_headers=headers, proxy=None) as socket,
        pytest.raises(ConnectionClosed),
    ):
        socket.send(" " * 8 * MB)
        socket.recv(20)
    assert not program.call("web_read", url=good, fresh=True)["isError"]


async def test_the_cache_drops_the_least_used_past_its_bytes(core, site):
    url = site.add("/", article("Text."))
    await core.ok("web_read", url=url)
    page, cache = core.services.pages.cache.get(url), PageCache(core.services.settings)
    big = replace(page.parsed, blob=bytes(3 * MB))
    for name in "abc":
        cache.get(url + "a")
        cache.put(url + name, replace(page, url=url + name, parsed=big))
    assert [name for name in "abc" if cache.get(url + name)] == ["a", "c"]


def test_the_oldest_screenshots_go_and_a_named_one_stays(tmp_path):
    named = shots.save(b"png", tmp_path / "shots/mine.png", tmp_path, tmp_path)
    saved = [shots.save(b"png", None, tmp_path, tmp_path) for _ in range(202)]
    assert sorted((tmp_path / "shots").iterdir()) == [named, *saved[2:]]
    os.truncate(saved[-2], 200 * MB)
    newest = shots.save(b"png", None, tmp_path, tmp_path)
    assert sorted((tmp_path / "shots").iterdir()) == [named, saved[-1], newest]


def test_the_apps_log_stays_within_three_files(home, program):
    (home / "logs").mkdir()
    for suffix, filling in (("", b"n"), (".1", b"m"), (".2", b"o")):
        (home / f"logs/websift.log{suffix}").write_bytes(filling * (MB - 10))
    program.start("serve").request("status")
    current, *older = (log.read_bytes() for log in sorted(home.glob("logs/websift.log*")))
    assert b"is ready" in current and [text[:1] for text in older] == [b"n", b"m"]


async def test_the_browsers_log_is_emptied_past_its_limit(core, site):
    await core.ok("browser", url=site.add("/", article("Text.")))
    log = core.home / "logs/browser.log"
    os.truncate(log, 2 * MB)
    await eventually(lambda: log.stat().st_size < MB)
