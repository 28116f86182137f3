"""One call of the `browser` tool: get to the page, act on it, and let it be looked at."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.page.navigation import Navigation, navigating
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.page.workspace import Workspace
from websift_tray.browser.steps import doubt
from websift_tray.browser.steps.context import StepContext
from websift_tray.browser.steps.running import run_steps
from websift_tray.browser.steps.step import Step
from websift_tray.errors import BrowserError, PageError, UsageError, WebsiftError
from websift_tray.grants.consent import Caller, Consent, NotAllowedError
from websift_tray.json_types import Json
from websift_tray.network.network import Network
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, SettingsStore


@dataclass(frozen=True, kw_only=True)
class Operation:
    url: str  # Empty goes on where the conversation left off.
    caller: Caller
    folder: str | None  # The conversation's, from which uploads come.
    download_folder: Path
    mode: ProxyMode | None
    wait_s: float | None
    steps: list[Step]
    script: str  # What the look will run. It acts, as a step does.
    wants_text: bool
    wants_controls: bool


@dataclass
class Outcome:
    url: str = ""
    title: str = ""
    ready: str = "complete"
    text: str = ""  # Whole, before it is cut.
    fields: Json = field(default_factory=dict)
    notes: list[Problem] = field(default_factory=list)
    picture: bytes | None = None
    problem: Problem | None = None  # Makes the result an error, though the rest is shown too.


@dataclass(frozen=True)
class Scene:
    """What there is to look at once the steps have run."""

    navigation: Navigation
    had_steps: bool
    is_file: bool  # The tab's `file` is to be read in place of a page.
    is_held_back: bool  # The page had gone, so the script must not run.


Look = Callable[[Scene], Awaitable[Outcome]]


class Operator:
    """Runs operations. Those that go on in one conversation's tab come one after another."""

    def __init__(
        self, settings: SettingsStore, network: Network, chrome: Chrome, consent: Consent
    ) -> None:
        self._settings = settings
        self._network = network
        self._chrome = chrome
        self._consent = consent

    @asynccontextmanager
    async def place(self, owner: str, url: str) -> AsyncIterator[tuple[str, str]]:
        """The URL that the caller named, and the one at which its tab is."""
        if url:
            yield url, url
            return
        async with self._chrome.turn_of(owner):
            if not (left := self._chrome.parking.last_of(owner)):
                raise UsageError(Problem("no_page_open"))
            yield left.named_url, left.url

    async def run(self, owner: str, operation: Operation, look: Look) -> Outcome:
        network, settings, mode = self._network, self._settings.current, operation.mode
        async with self.place(owner, operation.url) as (named, url):
            with network.visit(named, named=True):
                pass  # A refused address needs no browser.
            lent = self._chrome.workspace(mode=mode, owner=owner, heading_for=operation.url or None)
            async with lent as space:
                with navigating(space, network, settings, named, named=True) as navigation:
                    navigation.visit.follow(url)
                    space.named_url, space.tab.file = named, None
                    try:
                        await _arrive(navigation, operation, url)
                        outcome = await self._operate(navigation, operation, look)
                    except WebsiftError as error:
                        if space.untold_loss:
                            raise PageError(Problem.joined(_loss(space), error.problem)) from error
                        raise
                    outcome.notes[:0] = navigation.take_notes()
                    route, space.untold_loss = navigation.route(), ""
        outcome.fields |= {"route": route, "mode": mode or settings.proxy_mode}
        return outcome

    async def _operate(self, navigation: Navigation, operation: Operation, look: Look) -> Outcome:
        space = navigation.space
        if space.tab.file and (operation.steps or not operation.wants_text):
            raise PageError(Problem("file_not_page", file=space.tab.file))
        # Steps and scripts were written for the page as it was, and could send an empty form.
        is_held_back = bool(space.untold_loss and (operation.steps or operation.script))
        context = StepContext(
            navigation,
            consent=self._consent,
            caller=operation.caller,
            app_home=self._settings.home,
            folder=operation.folder,
            download_folder=operation.download_folder,
        )
        try:
            done = [] if is_held_back else await run_steps(context, operation.steps)
            outcome = await _look_after_acting(context, operation, look, done, is_held_back)
        finally:
            space.end_acting()
        outcome.fields["actions"] = done
        if context.downloads:
            outcome.fields["downloads"] = context.downloads
        if len(tabs := space.tabs) > 1:
            outcome.fields["tabs"] = [
                {"number": number, "url": tab.url[:200], "front": tab is space.tab}
                for number, tab in enumerate(tabs, 1)
            ]
        if is_held_back:
            outcome.problem = Problem.joined(_loss(space), Problem("nothing_run"), outcome.problem)
        elif space.untold_loss:
            outcome.notes.insert(0, _loss(space))
        return outcome


async def _arrive(navigation: Navigation, operation: Operation, url: str) -> None:
    space = navigation.space
    if not (space.is_blank or space.tab.shows_error):
        await navigation.settle(wait_s=operation.wait_s)
        return
    if not operation.url:
        space.untold_loss = space.untold_loss or Problem("because_no_page")
    await navigation.open(url, wait_s=operation.wait_s)
    if operation.wait_s is None and (operation.wants_controls or space.tab.requests.socket_talk):
        await navigation.await_requests()  # An app's controls come after its text.


def _loss(space: Workspace) -> Problem:
    return Problem("page_lost", because=space.untold_loss)


async def _look_after_acting(
    context: StepContext, operation: Operation, look: Look, done: list[Json], is_held_back: bool
) -> Outcome:
    """Once a step or a script has run, no failure may read as a reason to send it again."""
    navigation, space = context.navigation, context.navigation.space
    script = "" if is_held_back else operation.script
    is_in_doubt = any(step["effect"] == "unknown" and not step["ok"] for step in done)
    try:
        tab, file = context.tab, context.tab.file
        if done and tab.session.ended:
            raise BrowserError(tab.session.ended)
        is_read = file and (file.body or file.broke_off) and operation.wants_text
        scene = Scene(navigation, bool(done), bool(file and (is_read or not done)), is_held_back)
        if done and tab.shows_error:
            raise PageError(Problem("no_page_came"))
        if not scene.is_file:
            if file:
                tab.note(Problem("download_not_wanted", file=file))
            await tidy(navigation, unfold=operation.wants_text)
        if script:
            await context.permit(f"js: {script}", context.tab.url)
            context.tab.requests.watch_writes(True)
        outcome = await look(scene)
    except NotAllowedError as error:
        outcome = Outcome(space.url, problem=Problem("js_not_run", cause=error))
    except WebsiftError as error:
        is_cut_off = bool(doubt.leaves_doubt(error) or context.tab.session.ended)
        if not done and not space.writes() and not (script and is_cut_off):
            raise
        outcome = Outcome(space.url, problem=doubt.cause_of(error) if is_cut_off else error.problem)
        if is_cut_off and script:
            outcome.problem = Problem.joined(outcome.problem, Problem("js_may_have_run"))
            is_in_doubt = True
    failed = is_in_doubt or bool(outcome.problem and context.tab.session.ended)
    sent = doubt.about_requests(space, failed=failed or any(not step["ok"] for step in done[-1:]))
    if sent or failed:
        outcome.notes += filter(None, [sent, Problem("check_first")])
    return outcome
