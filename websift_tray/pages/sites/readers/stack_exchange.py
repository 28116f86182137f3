"""Stack Overflow and its sister sites, whose pages stand behind a human check."""

import json
import re
import time
from collections import defaultdict
from html import unescape
from typing import Any

from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import Builder, Post, day
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.urls import host_of

_API = "api.stackexchange.com"
_PLACE = re.compile(r"//[^/]+/(?:(?:questions|q)/(\d+)(?:/[^/?#]*/(\d+))?|(?:answers|a)/(\d+))")
_THROTTLED = 502
_MOST = 100  # Items in a page, and ids in a request.
_DAY_S = 86_400


def read(source: Source) -> Document | None:
    if not (place := _PLACE.search(source.url)):
        return None
    linked = int(place[2] or place[3] or 0)
    path = f"questions/{place[1]}" if place[1] else f"answers/{linked}/questions"
    if not (found := _items(source, path)):
        raise RouteError(Problem("route_not_there"))
    question, answers = found[0], []
    own_id = question["question_id"]
    if question["answer_count"]:
        answers = _items(
            source, f"questions/{own_id}/answers", Problem("part_answers"), sort="votes"
        )
    answers.sort(key=lambda a: (a["answer_id"] != linked, not a["is_accepted"], -a["score"]))
    ids = [own_id, *(answer["answer_id"] for answer in answers)]
    comments: dict[int, list[Post]] = defaultdict(list)
    with source.optional(Problem("part_comments")):
        for at in range(0, len(ids), _MOST):
            path = f"posts/{';'.join(map(str, ids[at : at + _MOST]))}/comments"
            for each in _items(
                source, path, Problem("part_later_comments"), sort="creation", order="asc"
            ):
                anchor = f"comment{each['comment_id']}_{each['post_id']}"
                comments[each["post_id"]].append(_post("Comment", each, [anchor]))
    posts = [_post("Question", question, ["question"]), *comments[own_id]]
    for answer in answers:
        number = answer["answer_id"]
        remark = "the linked answer" if number == linked else None
        posts += (
            _post("Answer", answer, [str(number), f"answer-{number}"], remark),
            *comments[number],
        )
    page = Builder(source.url, unescape(question["title"]))
    count, tags = question["answer_count"], ", ".join(question.get("tags", ()))
    page.line(f"{count} answer{'s' * (count != 1)}", tags and f"Tags: {tags}")
    page.posts(posts, count)
    state = "has an accepted answer" if "accepted_answer_id" in question else "no answer accepted"
    if reason := question.get("closed_reason"):
        state += f", closed: {unescape(reason).lower()}"
    return page.done(state=state, updated=day(question.get("last_activity_date")))


def _items(source: Source, path: str, later: Problem | None = None, **params: object) -> list[Any]:
    """With `later`, which names them, also the pages after the first."""
    reply, number = _reply(source, path, 1, params), 1
    items = list(reply["items"])
    with source.optional(later):
        while later and reply["has_more"]:
            reply = _reply(source, path, number := number + 1, params)
            items += reply["items"]
    return items


def _reply(source: Source, path: str, page: int, params: dict[str, object]) -> Any:
    site = host_of(source.url).removeprefix("www.")
    asked = {"site": site, "filter": "withbody", "pagesize": _MOST, "page": page, **params}
    try:
        reply = source.json(f"https://{_API}/2.3/{path}", **asked)
    except RouteError as error:
        if not (error.reply and error.reply.body.startswith(b"{")):
            raise
        if (said := json.loads(error.reply.body)).get("error_id") != _THROTTLED:
            raise
        wait = re.search(r"(\d+) seconds", said.get("error_message", ""))
        source.rest_s = int(wait[1]) if wait else 60
        raise RouteError(Problem("route_quota")) from None
    source.rest_s = max(source.rest_s, reply.get("backoff", 0))
    if reply.get("quota_remaining") == 0:
        source.rest_s = _DAY_S - time.time() % _DAY_S
    return reply


def _post(kind: str, item: Any, anchors: list[str], remark: str | None = None) -> Post:
    edited = day(item.get("last_edit_date"))
    return Post(
        kind,
        unescape(item.get("owner", {}).get("display_name", "")) or None,
        day(item["creation_date"]),
        item["body"],
        votes=item["score"],
        accepted=item.get("is_accepted", False),
        remarks=(edited and f"edited {edited}", remark),
        anchors=anchors,
        is_remark=kind == "Comment",
    )


READER = SiteReader(
    "Stack Exchange",
    read,
    sample="https://stackoverflow.com/questions/17992553",
    address=r"(?:[\w-]+\.)*(?:(?:stackoverflow|stackexchange|superuser|serverfault|askubuntu"
    r"|stackapps)\.com|mathoverflow\.net)/(?:questions|q|answers|a)/\d",
    asks_first=True,
    lacks=Problem("part_answers"),
    api=_API,
)
