"""Every setting, once: it drives validation, the settings window and the reference page."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from websift_tray.problems import Problem
from websift_tray.settings.search_table import SearchSettings
from websift_tray.settings.values import (
    HostList,
    HostMap,
    PathText,
    ProxyUrl,
    Section,
    Sites,
    Words,
)
from websift_tray.system.language import N_

ProxyMode = Literal["auto", "always", "never"]
Usage = Literal["off", "auto", "force"]
ToolGroup = Literal["core", "search", "missions"]


def _zero_or_at_least(least: int, *, is_ms: bool = False) -> AfterValidator:
    def check(value: int) -> int:
        if 0 < value < least and is_ms:
            raise ValueError(Problem("zero_or_seconds", least=least, seconds=least // 1000))
        if 0 < value < least:
            raise ValueError(Problem("zero_or_at_least", least=least))
        return value

    return AfterValidator(check)


class GeneralSettings(Section):
    language: Literal["auto", "en", "zh-CN"] = Field(
        default="auto",
        title=N_("Language"),
        description=N_("The language of menus and windows. The model always reads English."),
    )
    usage: Usage = Field(
        default="auto",
        title=N_("Web use"),
        description=N_("{off} refuses the web tools; {force} tells the model to check the web."),
    )
    session_usage: dict[str, Usage] = Field(
        default={},
        title=N_("Web use per conversation"),
        description=N_("Overrides web use for single conversations, by their id."),
    )
    show_dock: bool = Field(
        default=True,
        title=N_("Show the switch in DSH"),
        description=N_("The web use switch and the proxy mode, beside DSH's input box."),
    )
    tool_groups: Annotated[tuple[ToolGroup, ...], Words] = Field(
        default=("core", "search", "missions"),
        title=N_("Tool groups"),
        description=N_("The tools that the model is offered."),
    )
    output_dir: PathText = Field(
        default="",
        title=N_("Output folder"),
        description=N_("Where screenshots and downloads go. Empty means the app's home."),
    )


class NetworkSettings(Section):
    proxy_mode: ProxyMode = Field(
        default="auto",
        title=N_("Proxy mode"),
        description=N_("{auto} chooses for each site; {always} and {never} apply to all."),
    )
    proxy_url: ProxyUrl = Field(
        default="auto",
        title=N_("Proxy address"),
        description=N_(
            "An http, https, socks5 or socks5h URL. auto is Clash Verge's port, else the system's "
            "proxy; empty is none."
        ),
    )
    proxy_sites: Sites = Field(
        default="github.com, githubusercontent.com, google.com, youtube.com, x.com, twitter.com",
        title=N_("Sites through the proxy"),
        description=N_("In Auto mode these sites, with their subdomains, use the proxy."),
    )
    direct_sites: Sites = Field(
        default="",
        title=N_("Direct sites"),
        description=N_("In Auto mode these sites, with their subdomains, never use the proxy."),
    )
    auto_start_clash: bool = Field(
        default=True,
        title=N_("Start Clash Verge on need"),
        description=N_("Start it when a page needs the proxy and its port is closed."),
    )
    stop_clash_on_quit: bool = Field(
        default=False,
        title=N_("Stop Clash Verge on quit"),
        description=N_("Applies only to a copy that this app started."),
    )
    clash_path: PathText = Field(
        default="",
        title=N_("Clash Verge program"),
        description=N_("Empty finds it in the usual places."),
    )
    probe_timeout_ms: int = Field(
        default=2500,
        ge=300,
        le=10_000,
        title=N_("Direct attempt"),
        description=N_("How long a direct attempt may stay silent before it is in doubt."),
    )
    slow_visit_ms: int = Field(
        default=8000,
        ge=2000,
        le=60_000,
        title=N_("Slow visit"),
        description=N_("A direct visit slower than this sends the host through the proxy."),
    )
    route_ttl_min: int = Field(
        default=10,
        ge=1,
        le=1440,
        title=N_("Remember routes for"),
        description=N_("How long a learnt route is kept."),
    )
    hosts: HostMap = Field(
        default={},
        title=N_("Host addresses"),
        description=N_(
            "Like a hosts file, for direct connections: name to address or address:port."
        ),
    )
    allow_private_hosts: Literal["named", "never"] = Field(
        default="named",
        title=N_("Private addresses"),
        description=N_(
            "{named} opens a private host only while that call lasts; {never} refuses all."
        ),
    )
    trusted_hosts: HostList = Field(
        default=(),
        title=N_("Trusted private hosts"),
        description=N_("Private hosts that are always open, as host or host:port."),
    )


class BrowserSettings(Section):
    chrome_path: PathText = Field(
        default="",
        title=N_("Browser program"),
        description=N_("Any Chromium-based browser. Empty or auto finds one."),
    )
    visible: bool = Field(
        default=False,
        title=N_("Show the browser"),
        description=N_("Work in a visible window, which then stays open when idle."),
    )
    quiet: bool = Field(
        default=True,
        title=N_("Keep it minimised"),
        description=N_("A visible browser stays minimised except for a sign-in."),
    )
    auto_minimize_on_clash: bool = Field(
        default=True,
        title=N_("Minimise when Clash starts"),
        description=N_("Minimise a visible browser once Clash Verge has started."),
    )
    idle_ms: Annotated[int, _zero_or_at_least(30_000, is_ms=True)] = Field(
        default=300_000,
        ge=0,
        le=21_600_000,
        title=N_("Close when idle"),
        description=N_("Close the browser after this long unused, 30 s or more. 0 keeps it open."),
    )
    memory_limit_mb: Annotated[int, _zero_or_at_least(50)] = Field(
        default=1500,
        ge=0,
        le=65_536,
        title=N_("Memory limit (MB)"),
        description=N_("Past this the browser restarts between calls, keeping logins. 0 is none."),
    )
    uploads: Literal["ask", "allow", "never"] = Field(
        default="ask",
        title=N_("Uploads"),
        description=N_(
            "{ask} wants your yes before a file goes to a site. For pages on this computer it asks "
            "once in a conversation."
        ),
    )
    signed_in_actions: Literal["ask", "allow", "never"] = Field(
        default="ask",
        title=N_("Acting on signed-in sites"),
        description=N_(
            "{ask} wants your yes before a conversation first clicks, types or runs a script on "
            "a site where you are signed in. Reading needs none."
        ),
    )
    page_wait_ms: int = Field(
        default=45_000,
        ge=3000,
        le=120_000,
        title=N_("Page time limit"),
        description=N_("The longest wait for one page."),
    )
    site_readers: bool = Field(
        default=True,
        title=N_("Read known sites their own way"),
        description=N_(
            "GitHub, Stack Exchange and some forums are read through their public APIs."
        ),
    )
    wait_ms: int = Field(
        default=600,
        ge=0,
        le=20_000,
        title=N_("Settling time"),
        description=N_("The longest wait for a page that has content to go quiet."),
    )
    cdp_timeout_ms: int = Field(
        default=30_000,
        ge=3000,
        le=120_000,
        title=N_("Command time limit"),
        description=N_("The longest wait for the browser to answer one command."),
    )
    profile_dir: PathText = Field(
        default="",
        title=N_("Profile folder"),
        description=N_("Where the browser keeps its logins. Empty means inside the app's home."),
    )
    port: Annotated[int, _zero_or_at_least(1024)] = Field(
        default=0,
        ge=0,
        le=65_535,
        title=N_("Debugging port"),
        description=N_(
            "Opens a debugging port, 1024 or more, by which other programs can reach your logins. "
            "0 opens none."
        ),
    )
    chrome_args: tuple[str, ...] = Field(
        default=(),
        title=N_("Extra launch flags"),
        description=N_("Added to the browser's command line, one flag each."),
    )
    login_timeout_s: int = Field(
        default=180,
        ge=20,
        le=600,
        title=N_("Sign-in time limit"),
        description=N_("How long a sign-in waits for you."),
    )
    login_poll_ms: int = Field(
        default=1500,
        ge=500,
        le=10_000,
        title=N_("Sign-in check interval"),
        description=N_("How often a sign-in is checked for having finished."),
    )
    login_streak: int = Field(
        default=3,
        ge=1,
        le=10,
        title=N_("Sign-in checks in a row"),
        description=N_("How many checks in a row confirm a sign-in without you."),
    )


class DigestSettings(Section):
    budget_chars: int = Field(
        default=3000,
        ge=600,
        le=20_000,
        title=N_("Digest size"),
        description=N_("Characters for all pages of a digest, unless one page's tier allows more."),
    )
    fact_exempt: bool = Field(
        default=True,
        title=N_("Favour facts"),
        description=N_("Favour sentences with versions and with numbers that have units."),
    )
    short_max_chars: int = Field(
        default=3000,
        ge=500,
        le=20_000,
        title=N_("Short page"),
        description=N_("A page of up to this many characters is short."),
    )
    mid_max_chars: int = Field(
        default=15_000,
        ge=2000,
        le=60_000,
        title=N_("Medium page"),
        description=N_("A page of up to this many characters is medium."),
    )
    huge_max_chars: int = Field(
        default=50_000,
        ge=20_000,
        le=200_000,
        title=N_("Long page"),
        description=N_("A page of up to this many characters is long; beyond it, huge."),
    )
    short_budget: int = Field(
        default=1200,
        ge=240,
        le=4000,
        title=N_("Budget for a short page"),
        description=N_("Characters kept from a short page."),
    )
    mid_budget: int = Field(
        default=1200,
        ge=240,
        le=6000,
        title=N_("Budget for a medium page"),
        description=N_("Characters kept from a medium page."),
    )
    long_budget: int = Field(
        default=3000,
        ge=800,
        le=8000,
        title=N_("Budget for a long page"),
        description=N_("Characters kept from a long page."),
    )
    huge_budget: int = Field(
        default=4000,
        ge=500,
        le=12_000,
        title=N_("Budget for a huge page"),
        description=N_("Characters kept from a huge page."),
    )
    cache_ttl_min: int = Field(
        default=15,
        ge=1,
        le=1440,
        title=N_("Keep pages for"),
        description=N_("How long a fetched page is served from the cache."),
    )
    cache_max: int = Field(
        default=60,
        ge=5,
        le=500,
        title=N_("Pages in the cache"),
        description=N_("How many pages the cache holds."),
    )


class Settings(SearchSettings, DigestSettings, BrowserSettings, NetworkSettings, GeneralSettings):
    """The values in force at one moment."""


SECTIONS: dict[str, type[Section]] = {
    N_("General"): GeneralSettings,
    N_("Network"): NetworkSettings,
    N_("Browser"): BrowserSettings,
    N_("Digests"): DigestSettings,
    N_("Search"): SearchSettings,
}
# The window folds every other setting under Advanced.
EVERYDAY = frozenset(
    """language usage showDock toolGroups outputDir proxyMode proxyUrl proxySites directSites
    autoStartClash trustedHosts chromePath visible idleMs memoryLimitMb uploads signedInActions
    budgetChars cacheTtlMin searchMode blockedSites searchLanguage safeSearch searchProxy
    stack""".split()
)
