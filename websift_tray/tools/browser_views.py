"""The actions of the `browser` tool that look at a page."""

import asyncio
import html
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from websift_tray.browser.operating import Outcome, Scene
from websift_tray.browser.page import capture, finding, lines, reading, shots, snapshot
from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.finding import Found
from websift_tray.browser.page.navigation import Navigation, status_error
from websift_tray.core.services import Services
from websift_tray.digests.sources import DigestRequest, Gathered, Source
from websift_tray.errors import UsageError
from websift_tray.network.addresses import is_loopback
from websift_tray.pages import jobs
from websift_tray.pages.page import Page
from websift_tray.pages.pages import RENDERED_TYPE
from websift_tray.problems import Problem
from websift_tray.text import walls
from websift_tray.tools import browser_logs
from websift_tray.tools.browser_arguments import CONFINABLE, BrowserArguments
from websift_tray.tools.digest_text import what_is_lacking
from websift_tray.urls import host_of

_ERROR_PAGE_CHARS = 500
_CHANGES = 'Changes only; selector "body" gives all:'
_NO_CHANGES = 'Nothing has changed since the last snapshot; selector "body" gives all.'
_PASSED = "[Rows that the scroll passed, which the page has removed again:]"


async def look(
    services: Services, args: BrowserArguments, out: Path | None, scene: Scene
) -> Outcome:
    if scene.is_held_back and args.known_action == "eval":
        args = args.model_copy(update={"action": "text", "js": ""})
    viewer, tab = (
        Viewer(services, scene.navigation, args, out, scene.had_steps),
        scene.navigation.tab,
    )
    if scene.is_file and tab.file:
        return await viewer.read_file(tab.file)
    outcome = await viewer.look()
    await browser_logs.add_warnings(outcome, tab, services.network.guard, args.known_action)
    return outcome


@dataclass
class Viewer:
    """Looks at the page for one call, after its steps."""

    services: Services
    navigation: Navigation
    args: BrowserArguments
    out: Path | None  # Where a screenshot is to go.
    had_steps: bool

    async def look(self) -> Outcome:
        args, action = self.args, self.args.known_action
        page = await reading.read(self.navigation, "text")
        outcome = Outcome(page.url, page.title, page.ready, page.content)
        status, host = self.navigation.tab.status or 200, urlsplit(page.url).hostname or ""
        outcome.fields["status"] = status
        wall = walls.find_wall(page.title, page.content, password_field=page.password_field)
        only_words = walls.is_only_words(wall, page.title, password_field=page.password_field)
        if only_words and status < 400 and not walls.is_login_address(page.url):
            wall = None
            outcome.notes.append(Problem("may_be_wall"))
        trouble = status_error(host, status).problem if status >= 400 else None
        if status >= 500 and self.navigation.space.writes():  # It must not be sent again.
            trouble = Problem("http_status", host=host, status=status, advice="")
        if wall and status != 404:
            outcome.fields["wall"], trouble = wall, walls.wall_message(wall, host)
            self.services.logins.report_wall(page.url)
        if action == "text" and (status >= 400 or (wall and args.query)):
            outcome.problem, outcome.text = trouble, page.content[:_ERROR_PAGE_CHARS]
            return outcome
        outcome.notes += filter(None, [trouble, self._overflow(page)])
        views = {
            "text": self._text,
            "snapshot": self._snapshot,
            "elements": self._elements,
            "html": self._html,
            "eval": self._eval,
            "screenshot": self._screenshot,
            "console": self._console,
            "network": self._network,
        }
        await views[action](outcome, await self._scope(outcome) if action in CONFINABLE else None)
        return outcome

    def _overflow(self, page: reading.PageContent) -> Problem | None:
        """Only where someone is looking at the layout. A phone zooms out, which hides it."""
        viewport = self.navigation.tab.viewport
        room = viewport["width"] if viewport else page.window_width
        if page.width <= room + 1 or not (viewport or is_loopback(host_of(page.url))):
            return None
        return Problem("page_too_wide", width=page.width, room=room)

    async def read_file(self, file: FileReply) -> Outcome:
        parsed = await self.services.pages.parse_file(file)
        outcome = Outcome(file.url, parsed.title)
        outcome.notes.append(Problem("file_not_saved", file=file))
        if self.args.selector:
            outcome.notes.append(Problem("file_has_no_elements"))
        if self.args.query:
            await self._digest(parsed, outcome)
        else:
            outcome.text = await self.services.worker.run(jobs.page_text, parsed.blob)
            outcome.notes += parsed.notes
        if not outcome.text:
            outcome.problem = Problem("file_without_text")
        return outcome

    async def _scope(self, outcome: Outcome) -> Found | None:
        if not (selector := self.args.selector):
            return None
        found = await finding.find(self.navigation.space, selector, "look", slot="scope")
        if not isinstance(found, Found):
            raise UsageError(Problem("bad_selector", selector=selector[:80], cause=found.why))
        if not found.is_shown and self.args.known_action != "html" and selector != "body":
            raise UsageError(
                Problem("bad_selector", selector=selector[:80], cause=Problem("not_visible"))
            )
        if found.remark:
            outcome.notes.append(found.remark)
        return found

    async def _text(self, outcome: Outcome, scope: Found | None) -> None:
        if scope:
            outcome.text = (await reading.read(self.navigation, "text", scope)).content
        passed = self.navigation.tab.passed_rows
        outcome.text = "\n".join(lines.with_passed_rows(outcome.text.split("\n"), passed, _PASSED))
        if not outcome.text and scope:
            outcome.problem = Problem("element_without_text")
        elif not outcome.text and self.had_steps:  # An error would read as if they had failed.
            outcome.notes.append(Problem("no_text_after_steps"))
        elif not outcome.text:
            outcome.problem = Problem("no_text_shown")
        elif self.args.query:
            markup = (await reading.read(self.navigation, "markup", scope)).content
            rows = "".join(f"<p>{html.escape(row)}</p>" for part in passed for row in part.rows)
            body = markup.replace("</body>", f"{rows}</body>") if not scope else markup + rows
            parsed = await self.services.worker.run(
                jobs.parse_page, body.encode(errors="replace"), RENDERED_TYPE, outcome.url
            )
            await self._digest(parsed, outcome)
        elif walls.says_it_is_cut(outcome.text.splitlines()):
            outcome.notes.append(Problem("article_cut_short"))

    async def _snapshot(self, outcome: Outcome, scope: Found | None) -> None:
        tab, args = self.navigation.tab, self.args
        # The whole page is asked for in this way too, and then its dialogs must come first.
        scope = None if args.selector == "body" else scope
        whole = await snapshot.take(self.navigation.space, "snapshot", scope)
        shown = lines.with_passed_rows(whole, tab.passed_rows, _PASSED)
        outcome.text = self._narrowed(shown, outcome) or "The page shows nothing."
        if scope or args.query or args.offset:
            return
        before = tab.swap_snapshot(whole)
        if before is None or args.url or args.selector or shown != whole:
            return
        changes = await asyncio.to_thread(lines.changes, before, whole)
        told = "\n".join([_CHANGES, *changes]) if changes else _NO_CHANGES
        # Changes are never cut, so that an offset always counts in the whole snapshot.
        if changes == [] or (changes and len(told) <= min(args.max_chars, len(outcome.text))):
            outcome.text, outcome.fields["changes_only"] = told, True

    async def _elements(self, outcome: Outcome, scope: Found | None) -> None:
        listed = await snapshot.take(self.navigation.space, "elements", scope)
        outcome.text = self._narrowed(listed, outcome) or "Nothing here can be clicked or filled."

    def _narrowed(self, whole: list[str], outcome: Outcome) -> str:
        if not self.args.query or not whole:
            return "\n".join(whole)
        is_snapshot = self.args.known_action == "snapshot"
        kept = lines.matching(whole, self.args.query, with_neighbours=is_snapshot)
        outcome.notes.append(Problem("lines_narrowed", kept=len(kept), count=len(whole)))
        return "\n".join(kept) or "No line holds a word of the query."

    async def _html(self, outcome: Outcome, scope: Found | None) -> None:
        outcome.text = (await reading.read(self.navigation, "html", scope)).content

    async def _eval(self, outcome: Outcome, scope: Found | None) -> None:
        value = await capture.evaluate(self.navigation, self.args.js or "document.title")
        outcome.fields["value"] = value
        outcome.text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    async def _screenshot(self, outcome: Outcome, scope: Found | None) -> None:
        if scope:
            picture = await capture.element_picture(self.navigation, scope)
        else:
            picture = await capture.screenshot(self.navigation, full_page=self.args.full_page)
        folders = self.services.output_folder, self.services.settings.home
        path = await asyncio.to_thread(shots.save, picture, self.out, *folders)
        if self.out and path != self.out:
            outcome.notes.append(
                Problem("screenshot_renamed", wanted=self.out.name, saved=path.name)
            )
        outcome.fields["screenshot"], outcome.text = str(path), ""
        outcome.picture = picture

    async def _console(self, outcome: Outcome, scope: Found | None) -> None:
        tab, guard = self.navigation.tab, self.services.network.guard
        said = await browser_logs.console_lines(tab, guard)
        outcome.text = self._narrowed(said, outcome) or "The console is empty."

    async def _network(self, outcome: Outcome, scope: Found | None) -> None:
        tab, guard = self.navigation.tab, self.services.network.guard
        await tab.await_replies()
        outcome.text = browser_logs.network_text(tab, guard, self.args.query)

    async def _digest(self, parsed: jobs.Parsed, outcome: Outcome) -> None:
        args, services = self.args, self.services
        budget = args.max_chars if "max_chars" in args.model_fields_set else None
        source = Source(outcome.url, Page(outcome.url, parsed, tier="browser", route=""))
        request = DigestRequest(query=args.query, budget_chars=budget)
        (digest,) = (await services.digests.rank(Gathered([source]), request)).digests
        outcome.text = digest.text or outcome.text
        outcome.notes += [*parsed.notes, *filter(None, [digest.note]), *what_is_lacking([digest])]
        outcome.fields |= {
            "relevant": digest.relevant,
            "chars_in": digest.chars_in,
            "tokens_in": digest.tokens_in,
            "tokens_out": digest.tokens_out,
        }
