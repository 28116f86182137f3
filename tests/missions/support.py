"""An agent that works on missions through the real tools."""

import json
import os
from contextlib import asynccontextmanager
from pathlib import Path
from unittest import mock

from tests.support.apps import running_core, write_settings
from tests.support.sites import BadHost, Site
from websift_tray.tools.base import Call


class Agent:
    def __init__(self, core, project, conversation="one", parent=None):
        project.mkdir(exist_ok=True)
        self.core = core
        self.project = project
        self.root = project / ".dsh/web-missions"
        self.caller = Call(conversation, parent, str(project))
        self.folder = None  # Of the mission that it started last.

    async def call(self, tool, **arguments):
        result = await self.core.call(f"mission_{tool}", self.caller, **arguments)
        assert json.loads(result.text)["ok"] == result.data["ok"]
        assert result.is_error == ("error" in result.data)
        if tool == "start" and not result.is_error:
            self.folder = Path(result.data["mission_md_path"]).parent
        return result.data

    async def ok(self, tool, **arguments):
        result = await self.call(tool, **arguments)
        assert "error" not in result, result
        return result

    async def code(self, tool, **arguments):
        return (await self.call(tool, **arguments)).get("error", "none").partition(":")[0]

    async def store(self, url):
        """Fetch a page, and give its citation."""
        return f"[{(await self.ok('fetch', url=url))['artifact_id']}]({url})"

    async def spent(self):
        return (await self.ok("status"))["budget"]["spent"]

    async def verify(self, text):
        (self.folder / "mission.md").write_text(text, encoding="utf-8")
        return await self.ok("verify")

    def configure(self, **config):
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / "config.json").write_text(json.dumps(config), encoding="utf-8")


@asynccontextmanager
async def standalone(folder):
    """An agent and its site outside pytest, with no traffic leaving the machine."""
    homes = {"WEBSIFT_HOME": str(folder / "home"), "DSH_HOME": str(folder / "dsh")}
    with Site() as site, BadHost("refusing") as dead_end, mock.patch.dict(os.environ, homes):
        hosts = {"*": dead_end.address, "site.test": site.address}
        write_settings(folder / "home", hosts=hosts, proxyUrl="", autoStartClash=False)
        (folder / "home/profile").mkdir()
        async with running_core(folder / "home") as core:
            yield Agent(core, folder / "project"), site
