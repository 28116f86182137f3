"""A reply made fit for a bug report: its structure, without what identifies the person."""

import re

MAX_CHARS = 1_000_000
_RULES = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), replacement)
    for pattern, replacement in (
        (r"(<(script|style)\b[^>]*>).*?(</\2\s*>|\Z)", r"\1\3"),
        (r"<!--.*?(?:-->|\Z)", ""),
        (r"data:[\w/+.-]+;base64,[\w+/=]+", "data:,"),
        (r"""(\b(?:value|nonce)=)(?:"[^"]*"|'[^']*')""", r'\1"X"'),
        (r"(?<![\w.+-])[\w.+-]{1,64}(?:@|%40)[\w-]+(?:\.[\w-]+)+", "user@example.com"),
        (r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)", "192.0.2.1"),
        (r"(?<![\w:])(?:[0-9a-f]{0,4}(?::|%3A)){3,7}[0-9a-f]{1,4}\b", "2001:db8::1"),
        # Session values travel in query strings, under ever new names.
        (r"""([?&;][\w.-]{1,30}=)(?!https?)[^&"'\s<>]{12,}""", r"\1X"),
        (r"(?<![\w-])(?=[\w-]{0,40}\d)[A-Za-z0-9_-]{32,}", "X"),
    )
]


def scrub(body: str) -> str:
    body = body[:MAX_CHARS]
    for pattern, replacement in _RULES:
        body = pattern.sub(replacement, body)
    return body
