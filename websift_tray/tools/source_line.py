"""How a result names its page. A page chooses its own title and address, so both are bounded."""

from websift_tray.pages.page import Page
from websift_tray.text.masks import masked
from websift_tray.text.sentences import clean_line, clip

MAX_TITLE_CHARS = 200
MAX_URL_CHARS = 500


def shown_title(title: str) -> str:
    return clip(clean_line(title[: 2 * MAX_TITLE_CHARS]), MAX_TITLE_CHARS)


def shown_url(url: str) -> str:
    return clip(clean_line(masked(url)[: 2 * MAX_URL_CHARS]), MAX_URL_CHARS)


def age_words(seconds: float) -> str:
    return f"{seconds:.0f}s" if seconds < 90 else f"{seconds / 60:.0f}min"


def origin_words(page: Page) -> str:
    """Where a page came from, if not from plain HTTP just now."""
    login = ", signed in" * page.signed_in
    if page.tier == "cache":
        return f"cached {age_words(page.age_s)} ago{login}"
    return f"browser{login}" if page.tier == "browser" else ""
