"""Ids, URL keys and times, in the forms that the store holds."""

import re
import secrets
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from websift_tray.missions.failures import MissionError
from websift_tray.network.addresses import target_of

MISSION_ID = re.compile(r"m-[0-9a-f]{8}")
ARTIFACT_ID = re.compile(r"p-[0-9a-f]{8}")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_ESCAPE = re.compile(r"%[0-9a-f]{2}", re.IGNORECASE)


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


def checked_id(text: str, form: re.Pattern[str]) -> str:
    plain = text.strip().lower()
    if not form.fullmatch(plain):
        raise MissionError(
            "bad_id", f"{text[:40]!r} is not {form.pattern[:2]} and 8 hex digits. Copy it exactly."
        )
    return plain


@lru_cache(maxsize=4096)
def url_key(url: str) -> str:
    """Equal for URLs that a mission takes as one page; an unusable URL is its own key."""
    try:
        parts = urlsplit(url.strip())
        origin = str(target_of(url.strip())).removesuffix(_DEFAULT_PORTS[parts.scheme])
        pairs = sorted(parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape"))
        query = urlencode(pairs, errors="surrogateescape")
        path = quote(parts.path.replace("\\", "/"), safe="%/:@!$&'()*+,;=[]|")
    except ValueError:
        return url
    # An application's `#/route` is a page of its own, not a place in one.
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"{parts.scheme}://{origin}{_plain_path(path)}{'?' * bool(query)}{query}{route}"


@lru_cache(maxsize=4096)
def host_of(url: str) -> str:
    try:
        return target_of(url).host
    except ValueError:
        return ""


def now(seconds_ago: float = 0) -> str:
    moment = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def age_days(time: str) -> float | None:
    try:
        return max(0.0, round((datetime.now(UTC) - datetime.fromisoformat(time)) / timedelta(1), 1))
    except (ValueError, TypeError):
        return None


def _plain_path(path: str) -> str:
    """With `..` resolved as a server would, so that it cannot slip past an allowed prefix."""
    kept: list[str] = []
    for segment in _ESCAPE.sub(lambda escape: escape[0].upper(), path).split("/")[1:]:
        dots = segment.replace("%2E", ".")
        if dots == "..":
            kept = kept[:-1]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join(kept).rstrip("/")
