"""When a sign-in counts as finished without the person saying so. Pure."""

from dataclasses import dataclass
from urllib.parse import urldefrag

BASELINE_AFTER_S = 2.5  # By then the redirects to the sign-in page are over.
_SIGN_IN_WORDS = ("login", "signin", "sign-in", "sign_in", "auth", "sessions", "verify")


def looks_like_sign_in(url: str) -> bool:
    return any(word in url.lower() for word in _SIGN_IN_WORDS)


def has_left(baseline: str | None, url: str) -> bool:
    page = urldefrag(url).url
    if baseline is None or not page.startswith("http"):
        return False
    return page != urldefrag(baseline).url and not looks_like_sign_in(page)


@dataclass
class SignedInStreak:
    needed: int
    count: int = 0

    def completed_by(self, holds: bool) -> bool:
        self.count = self.count + 1 if holds else 0
        return self.count >= self.needed
