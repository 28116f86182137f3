"""The one loop of redirects and limits, over each transport."""

import gzip
import tracemalloc

import pytest

from websift_tray.network.http import loop, transports
from websift_tray.network.http.messages import (
    HttpRequest,
    RedirectError,
    RedirectLoopError,
    TooLargeError,
)

LIMIT = 1_000_000


@pytest.fixture(params=[transports.plain, transports.like_chrome])
def fetch(request, core):
    async def send(url, **fields):
        network, rules = core.services.network, loop.FetchRules(LIMIT, request.param)
        with network.visit(url) as visit:
            return await loop.fetch(network, visit, HttpRequest(url, **fields), rules)

    return send


def packed(body):
    return lambda handler: handler.reply(body, headers={"Content-Encoding": "gzip"})


async def test_a_small_reply_cannot_unpack_past_the_limit(fetch, site):
    assert (await fetch(site.add("/ok", packed(gzip.compress(b"tea"))))).body == b"tea"
    url = site.add("/bomb", packed(gzip.compress(bytes(100 * LIMIT))))
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError):
            await fetch(url)
        assert tracemalloc.get_traced_memory()[1] < 8 * LIMIT
    finally:
        tracemalloc.stop()


async def test_a_redirect_keeps_cookies_and_the_fragment_and_ends_a_post(fetch, site):
    site.add("/b", "Here.")
    url = site.add("/a", lambda handler: handler.redirect("/b", {"Set-Cookie": "seen=1"}))
    reply = await fetch(url + "#part", body=b"q=1")
    (seen,) = site.hits("/b")
    assert (reply.url, reply.body) == ("http://site.test/b#part", b"Here.")
    assert (seen.method, seen.headers["Cookie"]) == ("GET", "seen=1")


async def test_redirects_must_end_at_a_web_address(fetch, site):
    with pytest.raises(RedirectLoopError):
        await fetch(site.add("/loop", lambda handler: handler.redirect("/loop")))
    with pytest.raises(RedirectError, match="only http and https"):
        await fetch(site.add("/file", lambda handler: handler.redirect("file:///etc/hosts")))
