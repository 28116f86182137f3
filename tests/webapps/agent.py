"""Stand-ins for a model. They know a page only through what the tool has told them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_BARE_TARGETS = ("click", "hover", "download", "check", "wait_gone")
_VIEWS = ("snapshot", "text", "elements", "console", "network")


class StuckError(Exception):
    """The tool said that something failed, or did not show what the solver needs."""


@dataclass
class Task:
    name: str
    solve: Callable  # Takes an Agent, and may return an answer.
    judge: Callable  # Takes that answer, and asks the app itself whether the task is done.
    solve_with_peer: Callable | None = None  # Takes a PeerAgent.
    prepare: Callable = lambda: None


class Transcript:
    def __init__(self, send, *, verbose=False):
        self._send, self._verbose = send, verbose
        self.outputs = []

    @property
    def chars(self):
        return sum(map(len, self.outputs))

    @property
    def last(self):
        return self.outputs[-1]

    def read(self, pattern):
        """The first group of `pattern` in the latest output that has it."""
        for output in reversed(self.outputs):
            if found := re.search(pattern, re.sub(r"(?m)^- (?!.*\[ref=).*", "", output)):
                return found[1]
        raise StuckError(f"nothing like {pattern!r} was shown")

    def _call(self, tool, arguments):
        result = self._send(tool, arguments)
        self.outputs.append("\n".join(part.get("text", "") for part in result["content"]))
        if self._verbose:
            print(f">>> {tool} {arguments}\n{self.last}")
        if result.get("isError"):
            raise StuckError(self.last[:400])
        return result


class Agent(Transcript):
    """Drives the `browser` tool. It refuses its solver `html`, `eval`, CSS, and any reference or
    text that has not been in an earlier output."""

    def open(self, url, **arguments):
        return self.do(url=url, **arguments)

    def do(self, *steps, action="snapshot", **arguments):
        assert action in _VIEWS and arguments.keys() <= {"url", "query", "offset", "selector"}
        if "selector" in arguments:
            arguments["selector"] = self._target(arguments["selector"])
        if steps:
            arguments["actions"] = [self._checked(step) for step in steps]
        result = self._call("browser", {"action": action, **arguments})
        self.fields = result["structuredContent"]
        if failed := [step for step in self.fields["actions"] if not step["ok"]]:
            raise StuckError(f"{failed[0]['act']}: {failed[0]['why']}")
        return self.fields["text"]

    def ref(self, description, after=""):
        """The reference of the first control so described, after some text if that is given."""
        description = re.sub("^button", "(?:button|clickable)", description)
        return self.read(rf"{after}{'(?s:.*?)' if after else ''}\b(e\d+) {description}")

    def _checked(self, step):
        ((act, given),) = step.items()
        if act == "wait_for":
            return {act: {"text": given}}  # As text, it cannot be a selector.
        if isinstance(given, dict):
            named = {
                k: self._target(v)
                for k, v in given.items()
                if k in ("selector", "to") and isinstance(v, str)
            }
            return {act: given | named}
        return {act: self._target(given)} if act in _BARE_TARGETS else step

    def _target(self, target):
        is_reference = re.fullmatch(r"e\d+", target)
        pattern = rf"\b{target} " if is_reference else re.escape(target)
        if not any(re.search(pattern, output) for output in self.outputs):
            raise StuckError(f"{target!r} has not been shown")
        return target if is_reference else f"text={target}"


class PeerAgent(Transcript):
    """Drives Playwright MCP, whose actions do not show the page."""

    def call(self, tool, **arguments):
        self._call(f"browser_{tool}", arguments)
        return self.last

    def open(self, url, find=None):
        self.call("navigate", url=url)
        return self.look(find)

    def look(self, find=None):
        """`find` stands where our solver gives `query`, and where a short look will do."""
        return self.call("find", text=find) if find else self.call("snapshot")

    def ref(self, description, after=""):
        lead = f"{after}(?s:.*?)" if after else ""
        return self.read(rf"{lead}{description}[^\n]*?\[ref=(\w+)\]")

    def ref_of_text(self, text):
        return self.read(rf"(?m)\[ref=(\w+)\][^\n:]*: \"?{text}\"?$")

    def click(self, target):
        self.call("click", target=target)

    def type(self, target, text, **options):
        self.call("type", target=target, text=text, **options)


def click(target, **options):
    return {"click": {"selector": target, **options} if options else target}


def type_in(target, text):
    return {"type": {"selector": target, "text": text}}


def select(target, value):
    return {"select": {"selector": target, "value": value}}


def check(target, value=True):
    return {"check": {"selector": target, "value": value}}


def attempt(task, solve, agent):
    """ "solved", "stuck: why", or "WRONG" when every step was called done and the app disagrees."""
    task.prepare()
    try:
        answer = solve(agent)
    except (StuckError, LookupError, ValueError, StopIteration) as error:
        return f"stuck: {error!r}"
    return "solved" if task.judge(answer) else "WRONG"
