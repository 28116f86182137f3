import json
import os

from mcp import Client, StdioServerParameters
from PySide6.QtWidgets import QApplication

from tests.support.apps import eventually
from tests.support.engines import Engines
from tests.support.sites import FILLER, article
from tests.support.windows import click, show, type_in

ANSWER = "The night ferry leaves at 23:40 <b>sharp</b>."
PAGE = article(ANSWER.replace("<", "&lt;") + FILLER * 40, "Night ferry")


async def test_try_it_shows_what_a_model_would_get(tray, core, site, home):
    page = show(tray, "setup")
    trial, url = page.trial, site.add("/ferry", PAGE)
    click(trial.go)
    assert trial.state.text() == "Type the address of a page, or a question."
    trial.url.setFocus()
    type_in(trial.url, url)
    await eventually(trial.result.isVisible)
    assert trial.result.toPlainText() == core.services.history.entries[-1].text
    assert ANSWER in trial.result.toPlainText() and "would get" in trial.state.text()
    await eventually(lambda: trial.result.visibleRegion().boundingRect() == trial.result.rect())

    Engines(site, home).serve("bing", [(url, "When the night ferry leaves")])
    trial.url.clear()
    type_in(trial.question, "when does the night ferry leave")
    await eventually(trial.result.isVisible)
    assert ANSWER in trial.result.toPlainText() and trial.stop.isHidden()


def trouble(trial):
    return [trial.trouble.itemAt(n).widget().text() for n in range(trial.trouble.count())]


async def test_try_it_explains_a_failure_and_can_be_stopped(tray, core, site):
    core.set(language="zh-CN")
    trial = show(tray, "setup").trial
    type_in(trial.url, "http://site.test/gone")
    await eventually(trial.result.isVisible)
    assert "页面不存在" in " ".join(trouble(trial)) and "404" in trial.result.toPlainText()
    type_in(trial.url, "http://down.test/")
    await eventually(trial.result.isVisible)
    first, cause, second, cure = trouble(trial)
    assert (first, second) == ("原因", "解决办法") and "down.test" in cause
    assert "请" in cure and cure not in cause

    for end in (lambda: click(trial.stop), lambda: show(tray, "routes")):
        type_in(trial.url, site.add("/slow", lambda handler: handler.hang()))
        await eventually(lambda: core.toolbox.running)
        assert trial.result.isHidden()
        end()
        await eventually(lambda: not core.toolbox.running)
        assert core.services.history.entries[-1].outcome == "cancelled"


async def test_the_copied_configuration_reaches_this_app(tray, core, site, home):
    click(show(tray, "setup").copy)
    server = json.loads(QApplication.clipboard().text())["mcpServers"]["websift"]
    assert server["args"][-4:] == ["--home", str(home), "mcp", "--brief"]
    bare = {"HOME": os.environ["XDG_CONFIG_HOME"]}  # A client passes on none of our variables.
    async with Client(StdioServerParameters(**server, env=bare)) as client:
        got = await client.call_tool("web_digest", {"urls": site.add("/", PAGE)})
    assert ANSWER in got.content[0].text and core.services.history.entries


async def test_try_it_warns_of_a_skipped_page_and_of_a_doubt(tray, core, site):
    trial, url = show(tray, "setup").trial, site.add("/ferry", PAGE)
    type_in(trial.url, f"{url} http://site.test/gone")
    await eventually(trial.result.isVisible)
    assert "gone: The site answered with error 404" in trouble(trial)[1]
    trial.url.setText(url)
    type_in(trial.question, "price of bitcoin")
    await eventually(lambda: "may not answer" in trial.state.text())
