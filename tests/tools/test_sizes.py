"""What is too large is refused before it is parsed, and leaves memory."""

import gc
import json
import weakref

import pytest

from tests.support.apps import eventually
from tests.support.sites import article
from websift_tray.errors import WorkerError
from websift_tray.pages import http
from websift_tray.pages.digest_jobs import digest_pages
from websift_tray.tools.toolbox import TOOLS


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
async def test_every_argument_has_a_limit(core, tool):
    core.set(toolGroups=sorted({tool.group for tool in TOOLS}))
    for name in tool.arguments.model_fields:
        for value in ("," * 1_000_001, [["a"] * 3000]):
            said = await core.error(tool.name, **{name: value})
            assert f"{name}: it is longer than" in said or f"{name}: it holds more than" in said
            assert len(said) < 400


async def test_a_refused_page_is_freed_without_a_collection(core, site, monkeypatch):
    real, replies = http.fetch, []

    async def fetch(*args):
        replies.append(weakref.ref(reply := await real(*args)))
        return reply

    monkeypatch.setattr(http, "fetch", fetch)
    url = site.add("/big", article("x " * 9 * 2**20))
    gc.disable()
    try:
        await core.error("web_digest", urls=url)
        await eventually(lambda: replies and not any(reply() for reply in replies), 5)
    finally:
        gc.enable()


def berths(site, count):
    records = json.dumps({f"berth{n}": {"fee": n} for n in range(count)})
    return site.add("/all", lambda h: h.reply(records, content_type="application/json"))


async def test_a_huge_file_is_narrowed_and_says_so(core, site):
    result = await core.ok("web_digest", urls=berths(site, 30_000), query="fee of berth25123")
    assert "berth25123: {fee: 25123}" in result.text and "very long" in result.text


async def test_a_page_too_large_to_digest_costs_only_itself(core, site, monkeypatch):
    real = core.services.worker.run

    async def run(job, *args, **options):
        if job is digest_pages and max(map(len, args[0])) > 5000:
            raise WorkerError("It took too long.")
        return await real(job, *args, **options)

    monkeypatch.setattr(core.services.worker, "run", run)
    urls = [berths(site, 3000), site.add("/one", article("The berth fee is 5521."))]
    result = await core.ok("web_digest", urls=urls, query="what is the berth fee")
    assert "is 5521" in result.text
    assert result.data["skipped"] == [{"url": urls[0], "reason": "It took too long."}]
