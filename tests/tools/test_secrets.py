"""A secret in an address reaches the site, and nothing else."""

import asyncio
import logging
import re

import pytest

from tests.support.sites import article
from websift_tray import app
from websift_tray.errors import WebsiftError
from websift_tray.server import client
from websift_tray.tools.base import Call

SECRET = "S3CR-ET-7741"
ONE = Call("one")


@pytest.fixture
def start(site):
    """It leads to an address with a signature."""
    site.add("/file", article(f"The fee is 20. <a href='/next?token={SECRET}'>Next</a>"))
    site.add("/next", article("The next fee is 30."))
    return site.add("/start", lambda handler: handler.redirect(f"/file?sig={SECRET}"))


def masked_address(result):
    assert SECRET not in str(result.as_json())
    return re.search(r"http://site\.test/\w+\?\w+=\*\*\*\w+", result.text)[0]


@pytest.mark.parametrize(
    "tool", ["web_read", "web_digest", pytest.param("browser", marks=pytest.mark.browser)]
)
async def test_a_masked_address_works_for_its_conversation_alone(core, site, start, tool):
    address = masked_address(await core.ok(tool, ONE, url=start))
    for caller in (ONE, Call("child", "one")):
        site.seen.clear()
        await core.ok(tool, caller, url=address, fresh=True)
        assert site.seen[0].path == f"/file?sig={SECRET}"
    site.seen.clear()
    assert "Nothing was sent" in await core.error(tool, Call("two"), url=address)
    await core.error(tool, ONE, url=address.replace("site.test", "other.example"))
    assert not [seen for seen in site.seen if "sig" in seen.path]


async def test_no_part_of_a_page_holds_half_a_secret(core, start):
    text, offset = "", 0
    while offset is not None:
        part = (
            await core.ok("web_read", ONE, url=start, links=True, max_chars=9, offset=offset)
        ).data
        text, offset = text + part["text"], part["next_offset"]
    assert "7741" not in text
    assert "30" in (await core.ok("web_read", ONE, url=re.search(r"\((.*)\)", text)[1])).text


async def test_errors_and_the_history_hold_none(core):
    assert SECRET not in await core.error("web_digest", urls=f"http://ann:{SECRET}@gone.test/")
    assert SECRET not in str(core.services.history.entries)


def test_the_log_holds_none():
    error = ValueError(f"http://a.test/?jwt={SECRET}")
    record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)})
    assert "?jwt=***" in app._MaskingFormatter().format(record)


async def test_dshs_own_fetch_passes_the_same_door(core, site, start):
    def fetch(url, who):
        params = {"url": url, "_meta": {"conversation": who}}
        return asyncio.to_thread(client.request, core.home, "web/fetch", params)

    page = await fetch(start, "one")
    assert SECRET not in str(page) and await fetch(page["url"], "one") == page
    with pytest.raises(WebsiftError, match="Nothing was sent"):
        await fetch(page["url"], "two")


@pytest.mark.browser
async def test_the_browsers_views_hold_none_and_a_step_takes_a_mask(core, site, start):
    script = f"<script>fetch('/next?x={'9f' * 10}');console.log('/next?jwt={SECRET}')</script>"
    url = site.add("/app", article(f"<a href='/next?token={SECRET}'>Next</a>", tail=script))
    for action in ("network", "console", "html"):
        result = await core.ok("browser", ONE, url=url, action=action)
        assert "=***" in result.text and SECRET not in str(result.as_json())
    link = re.search(r'href="(.*?)"', result.text)[1]
    await core.ok("browser", ONE, actions=[{"click": f'a[href="{link}"]'}])
    assert f"/next?token={SECRET}" in [seen.path for seen in site.seen]
