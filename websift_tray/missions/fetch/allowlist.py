"""The hosts and URL prefixes that a project's missions may fetch."""

import re
from dataclasses import dataclass
from pathlib import Path

from websift_tray.missions.config import read_setting_file
from websift_tray.missions.failures import MissionError, writing
from websift_tray.missions.store.disk import inside
from websift_tray.network.addresses import target_of
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic
from websift_tray.urls import host_of, page_key

TEMPLATE = """\
# What missions may fetch while "allowlist" is "on" in web-missions/config.json. One rule a line:
#   example.com                  this host
#   *.example.com                this host and every host under it
#   https://example.com/docs/    URLs that start like this
#   *                            everything
"""
_RULE = re.compile(r"(?P<scheme>https?://)?(?P<under>\*\.)?(?P<host>[^\s/*?#@]+)(?P<path>/\S*)?")


@dataclass(frozen=True)
class _Rule:
    origin: str  # A host, with its port if the rule names one.
    subdomains: bool
    scheme: str | None
    prefix: str  # Ends in a slash when it names a folder.

    def allows(self, key: str) -> bool:
        scheme, _, rest = key.partition("://")
        origin, _, path = rest.partition("/")
        names = (origin,) if self.scheme else (origin, host_of(key))
        under = self.subdomains and any(name.endswith(f".{self.origin}") for name in names)
        place = re.sub(r"(?=\?)|$", "/", f"/{path}", count=1)
        return (
            (self.origin in names or under)
            and self.scheme in (None, f"{scheme}://")
            and (place.startswith(self.prefix) or f"/{path}".startswith(self.prefix))
        )


@dataclass(frozen=True)
class Allowlist:
    path: Path
    rules: tuple[_Rule, ...] | None  # None allows everything.

    def check(self, url: str) -> None:
        key = page_key(url)
        if self.rules is not None and not any(rule.allows(key) for rule in self.rules):
            raise MissionError(
                "allowlist_denied",
                Problem("not_allowlisted", url=url[:200], path=self.path, host=host_of(url)),
            )


def load_allowlist(root: Path) -> Allowlist:
    path = root.parent / "allowlist.txt"
    text = read_setting_file(path, "allowlist_unreadable")
    if text is None:
        with writing(path.parent):
            write_atomic(inside(root.parent, path.name), TEMPLATE)
    lines = [re.sub(r"(^|\s)#.*", "", line).strip() for line in (text or "").splitlines()]
    if not any(lines):
        raise MissionError(
            "allowlist_empty",
            Problem("allowlist_empty", path=path),
        )
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line]
    rules = tuple(_rule(path, *entry) for entry in numbered if entry[1] not in ("*", "**"))
    return Allowlist(path, rules if len(rules) == len(numbered) else None)


def _rule(path: Path, number: int, line: str) -> _Rule:
    found = _RULE.fullmatch(re.sub(r"^\w+://", lambda scheme: scheme[0].lower(), line))
    prefix = (found["path"] or "/").rstrip("*") if found else ""
    url = f"{found['scheme'] or 'https://'}{found['host']}{prefix}" if found else ""
    if not found or not _has_valid_host(url) or "*" in prefix:
        raise MissionError(
            "allowlist_invalid",
            Problem("allowlist_bad_line", path=path, line=number, text=line[:80]),
        )
    origin, _, start = page_key(url).partition("://")[2].partition("/")
    folder = "/" if start and prefix.endswith("/") else ""
    return _Rule(origin, bool(found["under"]), found["scheme"], f"/{start}{folder}")


def _has_valid_host(url: str) -> bool:
    try:
        target_of(url)
    except ValueError:
        return False
    return True
