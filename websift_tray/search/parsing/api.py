"""An engine described by a catalogue entry: templates for its request, paths into its reply."""

import html
import json
import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote, urlencode, urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from websift_tray.problems import Problem
from websift_tray.search.model import (
    CAPTCHA,
    EMPTY,
    UNRECOGNISED,
    Engine,
    EngineAnswer,
    EngineRequest,
    Evidence,
    Hit,
    Reply,
)
from websift_tray.search.parsing.links import PLAIN_LINKS
from websift_tray.search.parsing.markup import read_gate
from websift_tray.search.parsing.records import (
    has_path,
    read_json,
    read_xml,
    text_at,
    texts_at,
    values_at,
)
from websift_tray.search.query import DAYS, Query, domain_of
from websift_tray.search.request import QueryType, TimeRange
from websift_tray.text.dates import read_date

_SLOT = re.compile(r"\{([^{}|]+)(?:\|(\w+))?\}")
# Only the tags of highlighting and prose: `vector<int>` and `<dialog>` in a title are text.
_TAG = re.compile(r"</?(?:em|b|i|strong|span|mark|font|a|sub|sup|code)\b[^<>]*>")
_BREAK = re.compile(r"</?(?:p|br|div|li|ul|ol|h\d|pre|jats:[\w-]+)\b[^<>]*>")
_ERROR_PATHS = (
    "error.info",
    "error.detail",
    "error.message",
    "error_message",
    "error",
    "detail.error",
    "err_msg",
    "msg",
    "message",
)
_WORDINGS = ("query", "web_query", "words", "long_words")
_CODE_PATHS = ("code", "err_no", "errno", "error_code")
_GOOD_CODES = ("", "0", "200")


def _in_order(positions: Any) -> str:
    """OpenAlex's abstract, which comes as each word's positions."""
    words = positions.items() if isinstance(positions, dict) else ()
    placed = ((at, word) for word, places in words for at in values_at(places, ""))
    return " ".join(word for _, word in sorted(p for p in placed if isinstance(p[0], int)))


def _strip_html(text: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub(" ", text)))


_FILTERS: dict[str, Callable[[Any, str], str]] = {
    "": text_at,
    "html": lambda item, path: _strip_html(text_at(item, path)),
    "join": lambda item, path: "".join(texts_at(item, path)),
    "date": lambda item, path: "-".join([*texts_at(item, path), "1", "1"][:3]),
    "wiki": lambda item, path: quote(
        text_at(item, path).replace(" ", "_"), "/:(),'!*", errors="replace"
    ),
    "positions": lambda item, path: "".join(map(_in_order, values_at(item, path))),
}


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


# Of several templates, the first whose slots all have a value counts.
Templates = Annotated[tuple[str, ...] | str, BeforeValidator(_listed)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Join(_Entry):
    """Gives each item the record of another list whose `id` equals the item's `on`, as `joined`."""

    items: str
    on: str


class ResultFields(_Entry):
    format: Literal["json", "xml"] = "json"
    items: str = ""  # Empty for a list at the root.
    empty_if: str | None = None  # For an API that leaves the list out: a path that it still has.
    blocked_if: str = ""  # A path that only a refusal has.
    wait_after: str = ""  # In a throttle's complaint, the words before the seconds to wait.
    join: Join | None = None
    title: Templates
    url: Templates
    snippet: Templates = ()
    date: Templates = ()

    @model_validator(mode="after")
    def _check_filters(self) -> Self:
        for template in (*self.title, *self.url, *self.snippet, *self.date):
            for _, name in _SLOT.findall(template):
                if name not in _FILTERS:
                    raise ValueError(
                        Problem("unknown_filter", name=name, known=[*filter(None, _FILTERS)])
                    )
        return self


class CatalogueEntry(_Entry):
    name: str = ""
    other_names: tuple[str, ...] = ()
    url: str = Field(pattern=r"^https?://[^/?#]+")
    params: dict[str, str | int] = {}  # One with an empty slot is left out; so too in the others.
    headers: dict[str, str] = {}
    body: dict[str, JsonValue] | None = None  # Sent as JSON, by POST.
    time: dict[TimeRange, str] = {}  # What `{time}` is for each range.
    results: ResultFields
    key_env: str = ""
    key_optional: bool = False
    max_words: int | None = Field(default=None, ge=1)
    regions: tuple[str, ...] = ()  # The only ones that it takes; none means all.
    sites: tuple[str, ...] = ()
    stands_in: bool = False
    keyless_service: bool = False
    max_chars: int | None = Field(default=None, ge=1)
    filters: tuple[str, ...] = ()  # Each whose slots have values is added to the query's words.
    operator: str = ""
    contact_interval_s: float | None = Field(default=None, ge=0, le=3600)
    types: tuple[QueryType, ...] = ()
    languages: tuple[str, ...] = ()
    whole_web: bool = False
    index: str = ""
    weight: float = Field(default=1.0, ge=0, le=100)
    interval_s: float = Field(default=1.0, ge=0, le=3600)
    burst: int = Field(default=3, ge=1)
    as_browser: bool = False
    evidence: Evidence = "none"

    @model_validator(mode="after")
    def _check_slots(self) -> Self:
        known = _variables(Query(""), "", {})
        if unknown := self._slots() - known.keys():
            raise ValueError(Problem("unknown_slot", slot=f"{{{min(unknown)}}}", known=[*known]))
        if not self._slots() & set(_WORDINGS):
            raise ValueError(Problem("slot_missing", slot="{query}"))
        if any(slot not in known or name for slot, name in _SLOT.findall(self.url)):
            raise ValueError(Problem("unknown_url_slot"))
        if set(_SLOT.findall(urlsplit(self.url).netloc)) - {("lang", "")}:
            raise ValueError(Problem("slot_in_host", slot="{lang}"))
        return self

    def engine(self, engine_id: str) -> Engine:
        return Engine(
            engine_id,
            self.name or engine_id,
            self.request,
            self.parse,
            operator=self.operator or urlsplit(self.url).netloc,
            sites=self.sites,
            stands_in=self.stands_in,
            keyless_service=self.keyless_service,
            contact_interval_s=self.contact_interval_s,
            index=self.index or engine_id,
            evidence=self.evidence,
            other_names=self.other_names,
            weight=self.weight,
            interval_s=self.interval_s,
            burst=self.burst,
            whole_web=self.whole_web,
            types=self.types,
            languages=self.languages,
            as_browser=self.as_browser,
            needs_key="key" in self._slots() and not self.key_optional,
            optional_key="key" in self._slots() and self.key_optional,
            key_env=self.key_env,
        )

    def request(self, query: Query, key: str) -> EngineRequest:
        if self.regions and query.region not in self.regions:
            query = replace(query, region="")
        if self.max_words:  # The filters count too, and must not be what is cut.
            room = self.max_words - len(replace(query, text="").with_filters.split())
            query = replace(query, text=" ".join(query.text.split()[: max(1, room)]))
        if self.max_chars and len(query.text) > self.max_chars:
            query = replace(
                query, text=query.text[: self.max_chars + 1].rsplit(" ", 1)[0][: self.max_chars]
            )
        values = _variables(query, key, self.time)
        added = "".join(_fill(list(self.filters), values))
        values |= {name: values[name] + added for name in _WORDINGS}
        url = _SLOT.sub(lambda slot: quote(_as_text(values[slot[1]]), safe=""), self.url)
        if params := {k: _as_text(v) for k, v in _fill(self.params, values).items()}:
            url += ("&" if "?" in url else "?") + urlencode(params)
        headers = {
            name: quote(_as_text(value), safe=" !\"#$%&'()*+,/:;<=>?@[\\]^`{|}")
            for name, value in _fill(self.headers, values).items()
        }
        if self.body is None:
            return EngineRequest(url, headers)
        body = json.dumps(_fill(self.body, values)).encode()
        return EngineRequest(url, {"Content-Type": "application/json"} | headers, body)

    def parse(self, reply: Reply, query: Query) -> EngineAnswer:
        return read_records(reply, self.results, {"$lang": query.lang, "$site": _site(query)})

    def _slots(self) -> set[str]:
        sent = repr(
            [self.url, self.filters, *self.params.values(), *self.headers.values(), self.body]
        )
        return set(re.findall(r"\{(\w+)\}", sent))


def read_records(reply: Reply, fields: ResultFields, extra: Mapping[str, str]) -> EngineAnswer:
    if re.match(r"\s*<(?:!doctype html|html|head|script)", reply.body, re.IGNORECASE):
        return read_gate(reply)
    try:
        tree = read_json(reply.body) if fields.format == "json" else read_xml(reply.body)
    except (ValueError, RecursionError):
        is_sentence = re.fullmatch(r"\w[^<>{}]{0,400}", reply.body.strip())
        return _complaint(reply.body.strip(), fields) if is_sentence else UNRECOGNISED
    if fields.blocked_if and has_path(tree, fields.blocked_if):
        return CAPTCHA
    listed = has_path(tree, fields.items)
    items = [item for item in values_at(tree, fields.items) if listed and isinstance(item, dict)]
    if fields.join:
        others = {text_at(other, "id"): other for other in values_at(tree, fields.join.items)}
        items = [item | {"joined": others.get(text_at(item, fields.join.on))} for item in items]
    if hits := tuple(filter(None, (_hit(item | dict(extra), fields, reply) for item in items))):
        return EngineAnswer("results", hits)
    if items:
        return replace(UNRECOGNISED, detail=Problem("engine_items_unusable", items=fields.items))
    code = next((c for p in _CODE_PATHS if (c := text_at(tree, p)) not in _GOOD_CODES), "")
    if not code and _says_empty(tree, fields):
        return EMPTY
    said = next(
        filter(None, (text_at(tree, path) for path in _ERROR_PATHS)), code and f"error {code}"
    )
    if said:
        return _complaint(said, fields)
    return replace(UNRECOGNISED, detail=Problem("engine_items_missing", items=fields.items))


def _complaint(said: str, fields: ResultFields) -> EngineAnswer:
    detail = Problem("engine_said", words=" ".join(said[:200].split()))
    if fields.wait_after and (
        wait := re.search(rf"{re.escape(fields.wait_after)} (\d{{1,9}})", said)
    ):
        return EngineAnswer("blocked", detail=detail, block="refused", retry_after_s=int(wait[1]))
    return EngineAnswer("failed", detail=detail)


def _site(query: Query) -> str:
    return domain_of(query.sites[0]).removeprefix("www.") if query.sites else ""


def _says_empty(tree: Any, fields: ResultFields) -> bool:
    if isinstance(tree, dict) and tree.get("error"):
        return False
    if has_path(tree, fields.items):
        return not values_at(tree, fields.items)
    if fields.empty_if is None:
        return False
    return has_path(tree, fields.empty_if) if fields.empty_if else tree == {}


def _hit(item: dict[str, Any], fields: ResultFields, reply: Reply) -> Hit | None:
    title, url = _render(fields.title, item), PLAIN_LINKS.destination(_render(fields.url, item))
    if not title or not url:
        return None
    when = read_date(_render(fields.date, item), reply.received)
    return Hit(title, url, _render(fields.snippet, item), when, PLAIN_LINKS.is_opaque(url))


def _render(templates: tuple[str, ...] | str, item: dict[str, Any]) -> str:
    for template in templates:
        values = [_FILTERS[name](item, path) for path, name in _SLOT.findall(template)]
        if all(values):
            texts = _SLOT.split(template)[::3]
            return "".join(text + value for text, value in zip(texts, [*values, ""], strict=True))
    return ""


def _variables(query: Query, key: str, times: Mapping[TimeRange, str]) -> dict[str, Any]:
    since = query.time_range and date.today() - timedelta(DAYS[query.time_range])
    place = re.findall(r"/([\w.-]+)", query.sites[0]) if query.sites else []
    return {
        "query": query.text,
        "web_query": query.with_filters,
        "words": " ".join(re.findall(r"\w+", query.text)),  # For APIs with a syntax of their own.
        "long_words": " ".join(re.findall(r"\w{3,}", query.text)) or query.text,
        "site": _site(query),
        "owner": place[0] if len(place) == 1 else "",
        "repository": "/".join(place[:2]) if len(place) > 1 else "",
        "site_list": ",".join(map(domain_of, query.sites)),
        "excluded_list": ",".join(map(domain_of, query.excluded)),
        "sites": [domain_of(site) for site in query.sites],
        "excluded": [domain_of(site) for site in query.excluded],
        "count": min(query.count, 20),
        "lang": query.lang,
        "region": query.region.upper(),
        "safe": query.safe,
        "time": query.time_range and times.get(query.time_range),
        "since": since and since.isoformat(),
        "since_digits": since and since.strftime("%Y%m%d"),
        "since_unix": since and (since - date(1970, 1, 1)).days * 86_400,
        "nonce": secrets.token_hex(8),
        "key": key,
    }


def _as_text(value: Any) -> str:
    return ",".join(value) if isinstance(value, list) else str(value or "")


def _fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A copy with its slots filled. A slot that stands alone keeps its type, for JSON bodies."""
    if isinstance(template, dict):
        filled = {name: _fill(entry, values) for name, entry in template.items()}
        return {name: entry for name, entry in filled.items() if entry is not None}
    if isinstance(template, list):
        return [filled for entry in template if (filled := _fill(entry, values)) is not None]
    if not isinstance(template, str):
        return template
    names = re.findall(r"\{(\w+)\}", template)
    if not all(values[name] for name in names):
        return None
    if len(names) == 1 and template == f"{{{names[0]}}}":
        return values[names[0]]
    return re.sub(r"\{(\w+)\}", lambda slot: _as_text(values[slot[1]]), template)
