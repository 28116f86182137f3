"""What may have been sent is never called a failure that can be tried again."""

import asyncio
import re

import psutil
import pytest

from tests.support.apps import eventually
from tests.support.sites import article

FORM = "<form method=post action=/pay><button>Send</button></form><button onclick=\"fetch('/pay', {method: 'POST'}); remove()\">Call</button>"
WAYS = {
    "form": {"actions": [{"click": "Send"}]},
    "call": {"actions": [{"click": "Call"}, {"wait": 3000}]},
    "script": {"js": "fetch('/pay', {method: 'POST'})"},
}


def assert_warns(text):
    assert "POST /pay was sent and may have arrived" in text and "first check" in text
    assert not re.search(r"(?i)call again|try later", text), text


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("end", ["crash", "stop"])
async def test_when_the_browser_goes(core, site, visitor, way, end):
    core.set(pageWaitMs=120_000)
    site.add("/pay", lambda h: h.hang())
    url = site.add("/", article(FORM))
    paying = asyncio.create_task(core.call("browser", url=url, **WAYS[way]))
    await eventually(lambda: site.hits("/pay"))
    if end == "crash":
        psutil.Process(core.services.chrome.pid).kill()
    else:
        await core.services.chrome.stop()
    result = await asyncio.wait_for(paying, 30)
    assert result.is_error
    assert_warns(result.text)


def hang_up(handler):
    handler.close_connection = True


@pytest.mark.parametrize("reply", [lambda h: h.hang(), hang_up, lambda h: h.reply("Late", 504)])
@pytest.mark.parametrize("way", ["form", "call"])
async def test_when_no_good_answer_comes(core, site, reply, way):
    core.set(pageWaitMs=3000)
    site.add("/pay", reply)
    assert_warns((await core.call("browser", url=site.add("/", article(FORM)), **WAYS[way])).text)
    assert len(site.hits("/pay")) == 1


async def test_an_answered_form_gets_no_warning(core, site):
    site.add("/pay", lambda h: h.redirect("/"))
    result = await core.ok("browser", url=site.add("/", article(FORM)), **WAYS["form"])
    assert "1/1 done" in result.text and "may have" not in result.text
