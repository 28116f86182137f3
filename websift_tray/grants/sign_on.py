"""How an address shows that it is a part of a sign-in. Pure."""

import re
from urllib.parse import unquote, urlsplit

from websift_tray.urls import host_of

_WORD = re.compile(
    r"(?<![a-z])(?:[a-z]{0,2}log[-_]?[io]n|sign[-_]?[io]n|o?auth(?:ori[sz]e|enticate|n)?|sso|saml|cas"
    r"|adfs|openid|oidc|idp|passport|(?:qr)?connect)(?![a-z])",
    re.IGNORECASE,
)


def is_sign_on(url: str) -> bool:
    """By its path, or the first label of its host. Anybody can add a query to an address."""
    return bool(_WORD.search(urlsplit(url).path) or _WORD.match(host_of(url)))


def leads_back(url: str, host: str) -> bool:
    """Whether it carries an address on `host` to return to."""
    return f"//{host}" in unquote(unquote(urlsplit(url).query)).lower()
