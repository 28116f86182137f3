"""Can the `browser` tool operate real apps, and in how many characters beside Playwright MCP?

python -m tests.benchmarks.browser_tasks APPS [--playwright FOLDER] [--seeds 1 2 3] [--only NAME]

APPS is a virtual environment with Django, datasette, jupyterlab, streamlit, gradio, flask-admin,
flask-sqlalchemy and miniwob (without its dependencies). Its `node_modules` has the packages that
`hard_tasks.py` lists, and `gitea` must be on the PATH. A solver may name only references and text from the
tool's earlier output, and the app's own state judges it.
"""

import argparse
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.peers import playwright, websift
from tests.support.sites import BadHost
from tests.webapps.agent import Agent, PeerAgent, attempt
from tests.webapps.hard_tasks import HARD_APPS
from tests.webapps.miniwob import miniwob_site, miniwob_tasks
from tests.webapps.real_apps import APPS
from tests.webapps.widgets import widget_site, widget_tasks

SOLVED_SHARE = 0.95
CHARACTER_RATIO = 1 / 3


def groups(args, stack, folder):
    """Each app is started only when its turn comes, and only if it is wanted."""
    if "widgets" in args.groups:
        yield "widgets", widget_tasks(stack.enter_context(widget_site()))
    for name, running in (APPS | HARD_APPS).items():
        if name in args.groups:
            with running(args.apps, folder / name) as tasks:
                yield name, tasks
    if "miniwob" in args.groups:
        site = stack.enter_context(miniwob_site(next(args.apps.glob("lib/*/*/miniwob/html"))))
        yield "miniwob", miniwob_tasks(site, args.seeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", type=Path)
    parser.add_argument("--playwright", type=Path)
    parser.add_argument("--seeds", nargs="+", default=["101", "102", "103"])
    parser.add_argument("--groups", nargs="+", default=["widgets", *APPS, *HARD_APPS, "miniwob"])
    parser.add_argument("--only", default="", help="a pattern for the tasks' names")
    parser.add_argument("--verbose", action="store_true", help="print every call and its output")
    args = parser.parse_args()
    verdicts, compared = {"miniwob": [], "apps": [], "hard": []}, []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "notes.txt").write_text("high water at noon", encoding="utf-8")
        dead_end = stack.enter_context(BadHost("refusing"))
        _, send = stack.enter_context(websift(folder, dead_end, uploads="allow"))
        if args.playwright:
            _, send_to_peer = stack.enter_context(playwright(folder, dead_end, args.playwright))
        for group, tasks in groups(args, stack, folder):
            for task in (task for task in tasks if re.search(args.only, task.name)):
                agent = Agent(send, verbose=args.verbose)
                verdict = attempt(task, task.solve, agent)
                verdicts[
                    "hard" if group in HARD_APPS else "miniwob" if group == "miniwob" else "apps"
                ].append(verdict)
                row = f"{task.name:26}{len(agent.outputs):3} calls{agent.chars:7,}  {verdict}"
                if args.playwright and task.solve_with_peer:
                    peer = PeerAgent(send_to_peer, verbose=args.verbose)
                    theirs = attempt(task, task.solve_with_peer, peer)

                    row += f" | Playwright{len(peer.outputs):3} calls{peer.chars:7,}  {theirs}"
                    compared += [(agent.chars, peer.chars)] * (verdict == theirs == "solved")
                print(row, flush=True)
    every = [verdict for group in verdicts.values() for verdict in group]
    for name, group in verdicts.items():
        print(
            f"{name}: {group.count('solved')} of {len(group)} solved, {group.count('WRONG')} done but wrong"
        )
    met = every.count("solved") >= SOLVED_SHARE * len(every) and "WRONG" not in every
    if compared:
        ours, theirs = map(sum, zip(*compared, strict=True))
        print(
            f"characters on {len(compared)} tasks: {ours:,} against {theirs:,}, {ours / theirs:.2f}"
        )
        met &= ours / theirs <= CHARACTER_RATIO
    return not met


if __name__ == "__main__":
    sys.exit(main())
