"""One page over plain HTTP, through the relay, within limits."""

from dataclasses import dataclass
from functools import partial

from websift_tray.browser.page.files import MAX_BODY_BYTES
from websift_tray.errors import PageError, UnreadableError
from websift_tray.network.http import loop
from websift_tray.network.http.messages import (
    Headers,
    HttpRequest,
    RedirectLoopError,
    TooLargeError,
    forbids_copies,
)
from websift_tray.network.network import Network
from websift_tray.network.recording import Received, recorded
from websift_tray.pages.page import PageRequest
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.text.formats import READABLE_KINDS, is_never_readable, is_typescript

_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
    "Upgrade-Insecure-Requests": "1",
}


@dataclass(frozen=True)
class PageReply:
    url: str
    status: int
    content_type: str
    body: bytes
    route: str
    private: bool
    note: Problem | None
    broke_off: bool
    no_store: bool
    refresh: str  # The header.
    robots_tag: str


async def fetch(
    network: Network,
    request: PageRequest,
    url: str,
    user_agent: str,
    timeout: float,
    *,
    max_bytes: int = MAX_BODY_BYTES,
) -> PageReply:
    """`url` is the request's own, or one that its page led on to."""

    def checked(sent: HttpRequest) -> HttpRequest:
        if request.check_hop:
            request.check_hop(sent.url)
        return sent

    rules = loop.FetchRules(
        max_bytes,
        cookies=request.cookies,
        on_redirect=lambda old, new: checked(new),
        check_head=partial(_refuse_other_files, url),
        learns_speed=True,
    )
    first = checked(HttpRequest(url, _HEADERS | {"User-Agent": user_agent}))

    async def download() -> Received:
        with network.visit(request.url, mode=request.mode, named=request.named) as visit:
            try:
                async with clock.timeout(timeout):
                    reply = await loop.fetch(network, visit, first, rules)
            except TimeoutError:
                raise network.explain(visit, Problem("page_late", seconds=round(timeout))) from None
            except RedirectLoopError as error:
                raise PageError(Problem("may_need_sign_in", cause=error)) from None
            except TooLargeError as error:
                facts, megabytes = _described(error.headers), max_bytes / 2**20
                said = Problem("download_too_large", facts=facts, megabytes=megabytes)
                raise UnreadableError(said) from None
        return Received(reply, visit.route, visit.private, (visit.note,) if visit.note else ())

    got = await recorded("page", url, download)
    reply = got.reply
    return PageReply(
        url=reply.url,
        status=reply.status,
        content_type=reply.headers.get("content-type", ""),
        body=reply.body,
        route=got.route or "direct",
        private=got.private,
        note=next(iter(got.notes), None),
        broke_off=reply.broke_off,
        no_store=forbids_copies(reply.headers),
        refresh=reply.headers.get("refresh", ""),
        robots_tag=reply.headers.get("x-robots-tag", ""),
    )


def _refuse_other_files(url: str, headers: Headers) -> None:
    kind = headers.get("content-type", "")
    if is_never_readable(kind) and not is_typescript(kind, url):
        raise UnreadableError(
            Problem(
                "unreadable_kind", what="a file", facts=_described(headers), kinds=READABLE_KINDS
            )
        )


def _described(headers: Headers) -> str:
    kind = headers.get("content-type", "").partition(";")[0].lower()
    stated = headers.get("content-length", "")
    return (
        f"{kind or 'no type'}, {f'{int(stated):,} bytes' if stated.isdecimal() else 'size unknown'}"
    )
