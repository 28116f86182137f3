"""A list as models and people give it: itself, as JSON in a string, or as text with separators."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

_MARKS = ",，、;；"
# A comma or semicolon inside a URL's path or query belongs to it.
_BETWEEN_URLS = re.compile(r"(?<![,;])[,;]*+[\s，、；]+[,;]*|[,;。](?=https?://|$)")
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")


def names_in(text: str) -> list[str]:
    return re.findall(rf"[^\s{_MARKS}]+", text)


def wordings_in(text: str) -> list[str]:
    return [part.strip() for part in re.split(f"[{_MARKS}]", text) if part.strip()]


def urls_in(text: str) -> list[str]:
    parts = _BETWEEN_URLS.split(_MARKDOWN_LINK.sub(r" \1 ", text))
    return [url for part in parts for url in ([part] if "/" in part else names_in(part))]


def as_list(split: Callable[[str], list[str]]) -> Callable[[object], object]:
    """A validator's first step. What is no text passes on as it is, to be judged there."""

    def read(given: object) -> object:
        if not isinstance(given, str):
            return given
        with suppress(ValueError, RecursionError):
            if given.lstrip().startswith("["):
                return json.loads(given)
        return split(given)

    return read
