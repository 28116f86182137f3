"""What is too large is refused before it is parsed, and leaves memory."""

import gc
import weakref

import pytest

from tests.support.sites import article
from websift_tray.pages import http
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
        assert replies and not any(reply() for reply in replies)
    finally:
        gc.enable()
