"""Getting a page's content out of a tab, frames and shadow roots included."""

import asyncio
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.page import editors
from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.finding import Found
from websift_tray.browser.page.frame import MAX_FRAME_DEPTH, Frame
from websift_tray.browser.page.navigation import HopCheck, Navigation, navigating
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.process.cdp import CommandError
from websift_tray.errors import BrowserError
from websift_tray.network.network import Network
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, Settings

Form = Literal["text", "html", "markup", "nothing"]
MAX_CONTENT_CHARS = 5_000_000
_FRAME_TIMEOUT_S = 3


@dataclass(frozen=True)
class PageContent:
    url: str
    title: str
    ready: str
    content: str
    password_field: bool
    width: int
    window_width: int


@dataclass(frozen=True)
class RenderedPage:
    url: str
    html: str  # Without scripts, and with what is hidden marked inline. Empty for a file.
    file: FileReply | None
    status: int
    route: str
    private: bool
    broke_off: bool
    no_store: bool
    notes: list[Problem]
    consent_dismissed: bool
    robots_tag: str


async def render(
    chrome: Chrome,
    network: Network,
    settings: Settings,
    url: str,
    *,
    named: bool = False,
    mode: ProxyMode | None = None,
    upstream: str | None = None,
    visible: bool = False,
    fresh: bool = False,
    form: Form = "markup",
    check_hop: HopCheck | None = None,
    consent_labels: Sequence[str] | None = None,
) -> RenderedPage:
    """Load one URL in a tab of its own, and close that again."""
    async with chrome.workspace(mode=mode, visible=visible, heading_for=url) as space:
        with navigating(
            space, network, settings, url, named=named, upstream=upstream, check_hop=check_hop
        ) as navigation:
            tab, html, consent = space.tab, "", False
            tab.only_html_is_a_page = True
            await navigation.open(url, fresh=fresh)
            if tab.file:
                url = tab.file.url
            else:
                consent = await tidy(navigation, consent_labels)
                page = await read(navigation, form)
                url, html = page.url, page.content
            status, private = tab.status or 200, navigation.visit.private or space.is_off_relay
            return RenderedPage(
                url=url,
                html=html,
                file=tab.file,
                status=status,
                route=navigation.route(),
                private=private,
                broke_off=not tab.file.is_whole if tab.file else tab.broke_off,
                no_store=tab.no_store or bool(tab.file),  # A file's headers are not kept.
                notes=navigation.take_notes(),
                consent_dismissed=consent,
                robots_tag=tab.robots_tag,
            )


async def read(navigation: Navigation, form: Form, scope: Found | None = None) -> PageContent:
    """With a `scope`, the content is that element's alone."""
    if scope:
        return await _read(navigation, scope.frame, form, confined=True)
    with suppress(CommandError):
        return await _read(navigation, navigation.tab.frame, form)
    await navigation.settle()  # The page moved on just as it was being read.
    return await _read(navigation, navigation.tab.frame, form)


async def _read(
    navigation: Navigation, frame: Frame, form: Form, *, confined: bool = False
) -> PageContent:
    marker = secrets.token_hex(8)
    timeout = _FRAME_TIMEOUT_S if frame.parent else navigation.settings.cdp_timeout_ms / 1000
    if form in ("text", "markup"):
        await editors.load_texts(navigation.tab, frame, timeout)
    seen = await frame.run("content", form, marker, MAX_CONTENT_CHARS, confined, timeout=timeout)
    content, password = seen["content"], seen["password"]
    if seen["meanings"] != "[]":
        from websift_tray.browser.page import meanings

        content = await asyncio.to_thread(meanings.written, content, marker, seen["meanings"])
    if seen["cut"]:
        navigation.tab.note(Problem("page_cut", limit=MAX_CONTENT_CHARS))
    for gap in seen["gaps"]:
        navigation.tab.note(Problem.of(gap))
    for index, source in enumerate(seen["frames"] if form != "nothing" else ()):
        inner = None
        with suppress(BrowserError):
            if frame.depth < MAX_FRAME_DEPTH and len(content) < MAX_CONTENT_CHARS:
                inner = await _read(navigation, await frame.child(index), form)
        if not inner or inner.url.startswith("chrome-error:"):
            navigation.tab.note(Problem("frame_unread", source=source or "it has no URL"))
            inner = None
        content = content.replace(f"{marker}{index}{marker}", inner.content if inner else "")
        password |= bool(inner and inner.password_field)
    if form == "text":
        content = re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, content.split("\n")))).strip()
    return PageContent(seen["url"], seen["title"], seen["ready"], content, password, *seen["width"])
