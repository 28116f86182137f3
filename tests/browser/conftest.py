import itertools
import re

import pytest

from websift_tray.tools.base import Call


class Visitor:
    """Opens small pages in one conversation, which has a folder of its own."""

    def __init__(self, core, site, folder):
        self._core, self._site, self._numbers = core, site, itertools.count()
        self.folder = folder
        self.caller = Call("visitor", cwd=str(folder))
        folder.mkdir()

    async def open(self, page, *steps, host="site.test", **arguments):
        html = f"<!doctype html><meta charset=utf-8><title>Case</title>{page}"
        url = self._site.add(f"/page{next(self._numbers)}", html, host)
        return await self.go_on(*steps, url=url, **arguments)

    async def go_on(self, *steps, **arguments):
        return await self._core.call("browser", self.caller, actions=list(steps), **arguments)

    async def value(self, js):
        return (await self.go_on(js=js)).data["value"]

    @staticmethod
    def reference(result, pattern):
        """That of the control whose description begins so."""
        return re.search(rf"(e\d+) {pattern}", result.text)[1]


@pytest.fixture
def visitor(core, site, tmp_path):
    return Visitor(core, site, tmp_path / "project")
