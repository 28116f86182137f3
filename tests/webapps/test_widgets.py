"""The benchmark's tasks on real widget libraries, with the same limits on their solvers."""

import pytest

from tests.support.apps import write_settings
from tests.webapps.agent import Agent, StuckError, attempt, click
from tests.webapps.widgets import widget_site, widget_tasks


def sender(program, folder):
    meta = {"conversation": "widgets", "cwd": str(folder)}
    return lambda tool, arguments: program.request(
        "tools/call", {"name": tool, "arguments": arguments, "_meta": meta}
    )


@pytest.mark.timeout(400)
def test_every_widget_task_is_solved_from_what_the_tool_shows(home, program, tmp_path):
    write_settings(home, uploads="allow")  # Nobody is there to say yes.
    (tmp_path / "notes.txt").write_text("high water at noon", encoding="utf-8")
    send = sender(program.start("serve"), tmp_path)
    with widget_site() as site:
        verdicts = {
            task.name: attempt(task, task.solve, Agent(send)) for task in widget_tasks(site)
        }
    assert verdicts == dict.fromkeys(verdicts, "solved")


def test_a_solver_cannot_use_what_it_was_not_shown():
    sent = []
    shown = {
        "content": [{"text": '[e1 button "Go"]'}],
        "structuredContent": {"actions": [], "text": ""},
    }
    agent = Agent(lambda tool, arguments: sent.append(arguments) or shown)
    agent.open("http://site.test/")
    for target in ("#go", "e2", "Stop"):
        with pytest.raises(StuckError):
            agent.do(click(target))
    with pytest.raises(AssertionError):
        agent.do(action="html")
    agent.do(click("e1"), click("button"))
    assert sent[-1]["actions"] == [{"click": "e1"}, {"click": "text=button"}], "never as CSS"
