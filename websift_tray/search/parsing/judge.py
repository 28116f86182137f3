"""From the bytes that an engine sent to its outcome. This runs in the worker process."""

import re
from dataclasses import replace

from w3lib.encoding import html_to_unicode

from websift_tray.network.http.messages import HttpReply, wait_asked
from websift_tray.problems import Problem
from websift_tray.search.model import BLANK, CAPTCHA, Engine, EngineAnswer, Hit, Reply, clauses
from websift_tray.search.parsing.scrub import scrub
from websift_tray.search.query import Query
from websift_tray.search.ranking.relevance import weigh
from websift_tray.text.sentences import clip
from websift_tray.urls import mirror_key

MAX_TITLE_CHARS = 300
MAX_SNIPPET_CHARS = 400


def judge(engine: Engine, query: Query, raw: HttpReply, with_sample: bool = False) -> EngineAnswer:
    """An off-topic answer keeps its hits, to show what came instead."""
    if engine.is_wall(raw.headers.get("location", "")) or engine.is_wall(raw.url):
        return CAPTCHA
    body = html_to_unicode(raw.headers.get("content-type"), raw.body)[1]
    if raw.status == 200 and not body.strip():
        return BLANK
    reply = Reply(raw.url, body, raw.status, raw.headers)
    answer = _with_status(engine.parse(reply, query), reply, engine)
    if answer.outcome == "unrecognised" and with_sample:
        return replace(answer, sample=scrub(body))
    if answer.outcome != "results":
        return answer
    distinct: dict[str, Hit] = {}
    for hit in answer.hits:
        distinct.setdefault(mirror_key(hit.url), hit)
    tidy = tuple(map(tidy_hit, list(distinct.values())[: query.count]))
    hits, objection = weigh(tidy, query, cuts_queries=engine.cuts_queries)
    if objection and engine.whole_web:  # A specialist matches text that it does not show.
        return EngineAnswer(
            "off-topic",
            tuple(hits),
            Problem("such_as", cause=objection, title=clip(hits[0].title, 50)),
        )
    return replace(answer, hits=tuple(hits))


def _with_status(answer: EngineAnswer, reply: Reply, engine: Engine) -> EngineAnswer:
    """What the page says counts first, since blocks come with any status."""
    status, wait = reply.status, wait_asked(reply.headers)
    if answer.outcome == "blocked":
        return answer if answer.retry_after_s is not None else replace(answer, retry_after_s=wait)
    if status == 200 or (answer.outcome in ("results", "empty") and status < 300):
        return answer
    said = answer.detail if answer.outcome == "failed" else ""
    if engine.needs_key and status in (401, 402, 403):
        return EngineAnswer(
            "failed", detail=clauses(Problem("engine_key_refused", status=status), said)
        )
    if status in (202, 401, 403, 412, 418, 429, 451) or wait is not None:
        cause = Problem("engine_limits" if status == 429 else "engine_refused", status=status)
        return EngineAnswer("blocked", (), clauses(cause, said), "refused", wait)
    return EngineAnswer("failed", detail=clauses(Problem("engine_status", status=status), said))


def tidy_hit(hit: Hit) -> Hit:
    title, snippet = (
        _one_line(hit.title, MAX_TITLE_CHARS),
        _one_line(hit.snippet, MAX_SNIPPET_CHARS),
    )
    return replace(hit, title=title, snippet=snippet)


def _one_line(text: str, limit: int) -> str:
    # Some engines mark their highlights with private-use characters.
    shown = re.sub(r"[\x00-\x08\x0e-\x1b\x7f\ud800-\uf8ff]", "", text[: 4 * limit])
    return clip(" ".join(shown.split()), limit)
