"""When a sign-in counts as finished without the person saying so. Pure."""

import re
from dataclasses import dataclass
from urllib.parse import urldefrag

from websift_tray.grants.sign_on import is_sign_on

BASELINE_AFTER_S = 2.5  # By then the redirects to the sign-in page are over.
_SIGN_IN_WORDS = ("login", "signin", "sign-in", "sign_in", "auth", "sessions", "verify")
_BY_ID = re.compile(r"""getElementById\((['"`])([\w.:-]+)\1\)""")
_STORED = re.compile(r"(?:window\.)?((?:local|session)Storage)\.getItem\(([^()]+)\)")


def looks_like_sign_in(url: str) -> bool:
    return any(word in url.lower() for word in _SIGN_IN_WORDS)


def has_left(baseline: str | None, url: str) -> bool:
    page = urldefrag(url).url
    if baseline is None or not page.startswith("http"):
        return False
    return page != urldefrag(baseline).url and not looks_like_sign_in(page)


def as_mere_look(condition: str) -> str:
    """Respells the two usual ways of looking that the browser takes for side effects."""
    by_id = _BY_ID.sub(r"""querySelector('[id="\2"]')""", condition)
    return _STORED.sub(r"(\1[\2] ?? null)", by_id)


@dataclass
class WhatWasDone:
    """Tells a human check from a sign-in. In doubt it is a sign-in, which is guarded."""

    _saw_check: bool = False
    _did_more: bool = False

    def note(self, url: str, *, is_check: bool, has_password: bool, touched: bool) -> None:
        self._saw_check |= is_check
        self._did_more |= has_password or (not is_check and (touched or is_sign_on(url)))

    @property
    def is_only_a_check(self) -> bool:
        return self._saw_check and not self._did_more


@dataclass
class SignedInStreak:
    needed: int
    count: int = 0

    def completed_by(self, holds: bool) -> bool:
        self.count = self.count + 1 if holds else 0
        return self.count >= self.needed
