"""The search section of the table of settings."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from websift_tray.problems import Problem
from websift_tray.settings.values import Section, Sites, Words, check_proxy_url
from websift_tray.system.language import N_
from websift_tray.urls import host_name

SafeSearch = Literal["off", "moderate", "strict"]
LANGUAGE_TAG = r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}"


def _check_base_url(text: str) -> str:
    text = text.strip().rstrip("/")
    if text:
        parts = urlsplit(text)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(Problem("bad_base_url"))
        host_name(parts.hostname)
    return text


def _check_engine_proxy(text: str) -> str:
    word = text.strip().lower().replace("direct", "never")
    return word if word in ("auto", "always", "never") else check_proxy_url(text)


def _check_contact(text: str) -> str:
    text = text.strip()
    if text and not re.fullmatch(r"(?=[!-'*-~]{1,200}$)(?:https?://\S+|\S+@\S+)", text):
        raise ValueError(Problem("bad_contact"))
    return text


def _read_switch(value: object) -> object:
    return ("moderate" if value else "off") if isinstance(value, bool) else value


def _tidy_ids(ids: tuple[str, ...]) -> tuple[str, ...]:
    if not ids:
        raise ValueError(Problem("no_engine_named"))
    return tuple(dict.fromkeys(name.strip().lower() for name in ids))


def _check_option_names(value: object) -> object:
    for options in value.values() if isinstance(value, dict) else ():
        for name in options if isinstance(options, dict) else ():
            if name not in ("baseUrl", "proxy", "weight", "region"):
                raise ValueError(Problem("bad_engine_option", name=name))
    return value


Region = Annotated[str, Field(pattern=r"^([A-Za-z]{2})?$"), AfterValidator(str.lower)]
Port = Annotated[int, Field(ge=1, le=65535)]
EngineId = Annotated[str, Field(coerce_numbers_to_str=True)]  # People write 360 without quotes.


class EngineOptions(Section):
    model_config = ConfigDict(allow_inf_nan=False)

    base_url: Annotated[str, AfterValidator(_check_base_url)] = ""
    proxy: Annotated[str, AfterValidator(_check_engine_proxy)] = ""  # A mode, or a proxy's URL.
    weight: float | None = Field(default=None, ge=0, le=100)  # 0: asked only by name.
    region: Region = ""


class SearchSettings(Section):
    search_engines: Annotated[tuple[EngineId, ...], Words, AfterValidator(_tidy_ids)] = Field(
        default=("bing", "baidu", "duckduckgo", "brave", "360", "sogou"),
        title=N_("Search engines"),
        description=N_("The engines to ask, in order of preference."),
    )
    search_mode: Literal["merge", "fallback"] = Field(
        default="merge",
        title=N_("Search mode"),
        description=N_(
            "{merge} asks several engines, or takes turns in a run of queries; {fallback} stops at "
            "the first with results."
        ),
    )
    search_timeout_ms: int = Field(
        default=12_000,
        ge=1000,
        le=120_000,
        title=N_("Search time limit"),
        description=N_("After this long a search uses what has arrived."),
    )
    search_results_per_engine: int = Field(
        default=20,
        ge=1,
        le=50,
        title=N_("Results per engine"),
        description=N_("The most results taken from one engine."),
    )
    engine_options: Annotated[dict[str, EngineOptions], BeforeValidator(_check_option_names)] = (
        Field(
            default={},
            title=N_("Engine options"),
            description=N_("For each engine id: baseUrl, proxy, weight and region."),
        )
    )
    blocked_sites: Sites = Field(
        default="",
        title=N_("Blocked sites"),
        description=N_("Results from these sites, with their subdomains, are dropped."),
    )
    search_language: str = Field(
        default="auto",
        pattern=f"^(auto|{LANGUAGE_TAG})$",
        title=N_("Search language"),
        description=N_("A language tag such as zh-CN. auto follows each query's script."),
    )
    search_region: Region = Field(
        default="",
        title=N_("Search region"),
        description=N_("A two-letter country code. Empty lets each engine decide."),
    )
    safe_search: Annotated[SafeSearch, BeforeValidator(_read_switch)] = Field(
        default="moderate",
        title=N_("Safe search"),
        description=N_("Passed to the engines that have such a filter."),
    )
    search_proxy: Literal["follow", "on", "off"] = Field(
        default="follow",
        title=N_("Proxy for search engines"),
        description=N_("{follow} is as for pages. {on} leaves Bing direct, where it does better."),
    )
    search_proxy_url: Annotated[str, AfterValidator(check_proxy_url)] = Field(
        default="",
        title=N_("Proxy address for search engines"),
        description=N_("Empty means the same proxy as for pages."),
    )
    search_proxy_ports: Annotated[tuple[Port, ...], Words] = Field(
        default=(7897, 7890, 10809, 10808, 1080, 8118),
        max_length=20,
        title=N_("Ports to look for a proxy on"),
        description=N_("Where web_search_proxy looks for a proxy on this machine."),
    )
    site_search: bool = Field(
        default=True,
        title=N_("Ask the site itself"),
        description=N_("A query that is confined to a site also goes to that site's own search."),
    )
    keyless_search: bool = Field(
        default=False,
        title=N_("Let keyless search services stand in"),
        description=N_("When every web engine refuses, Tavily and Firecrawl get the query."),
    )
    search_contact: Annotated[str, AfterValidator(_check_contact)] = Field(
        default="",
        title=N_("Contact address for Wikipedia"),
        description=N_("Your email or web address. Wikimedia allows more searches with one."),
    )
    bing_rss: bool = Field(
        default=True,
        title=N_("Fall back to Bing's feed"),
        description=N_("Ask Bing's RSS feed when its result page is of no use."),
    )
    search_with_browser: bool = Field(
        default=True,
        title=N_("Search with the browser"),
        description=N_("Use the browser for engines that need scripts or refuse plain requests."),
    )
    search_browser_wait_ms: int = Field(
        default=8000,
        ge=2000,
        le=60_000,
        title=N_("Wait for results in the browser"),
        description=N_("The longest wait for an engine's page to show its results."),
    )
    google_window: bool = Field(
        default=False,
        title=N_("Show a window for Google"),
        description=N_("google-web uses a visible browser, which Google refuses less often."),
    )
    stack: Literal["plugin", "official"] = Field(
        default="plugin",
        title=N_("Who serves DSH's search and fetch"),
        description=N_("{official} tries DSH's own search and fetch, and then this app."),
    )
    prefer_official: bool = Field(
        default=False,
        title=N_("Try DSH's own search first"),
        description=N_("For search alone: tries DSH's own, and then this app."),
    )
    official_provider_id: str = Field(
        default="deepseek-official",
        min_length=1,
        title=N_("DSH's own search provider"),
        description=N_("The id of the provider in DSH that is tried first, or as the fallback."),
    )
