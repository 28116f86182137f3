"""Masks in place of the secrets in addresses, and the way back for whoever was shown them."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from cachetools import FIFOCache

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.text.address_secrets import MASK, Secret, addresses_in, secrets_in
from websift_tray.urls import host_of

# By a mask's digits and the host of its address, which is empty for a relative one.
Secrets = dict[tuple[str, str], str]
T = TypeVar("T")

MAX_CONVERSATIONS = 100
MAX_SECRETS = 5000  # For each conversation.
_UNGUESSABLE_CHARS = 16
_SALT = os.urandom(16)
_ORIGIN = re.compile(r"[^/?#]*//([^/?#]*)|([^/?#]*\.[^/?#]+)")
_noted: ContextVar[Secrets | None] = ContextVar("noted", default=None)


def masked(text: str, *, strict: bool = False) -> str:
    """Within `noting`, what the masks stand for is noted. `strict` is for logs."""
    parts, done = [], 0
    for address in addresses_in(text):
        word, host = address[0], None
        for secret in secrets_in(word, strict=strict):
            digits, host = _digits(word, secret), _host(word) if host is None else host
            note({(digits, host): word[secret.start : secret.end]})
            parts += [text[done : address.start() + secret.start], f"***{digits}"]
            done = address.start() + secret.end
    return "".join([*parts, text[done:]])


def all_masked(value: T) -> T:
    return map_strings(masked, value)


def blanked(text: str) -> str:
    """Equal for an address and its masked form, whichever run of the app masked it."""
    return MASK.sub("***", masked(text))


def map_strings(change: Callable[[str], str], value: T) -> T:
    """Every string in a JSON value, the keys too."""
    changed: Any = value
    if isinstance(value, Problem):
        changed = value.with_text(change)
    elif isinstance(value, str):
        changed = change(value)
    elif isinstance(value, dict):
        changed = {map_strings(change, k): map_strings(change, v) for k, v in value.items()}
    elif isinstance(value, list | tuple):
        changed = [map_strings(change, item) for item in value]
    return cast(T, changed)


@contextmanager
def noting(secrets: Secrets) -> Iterator[Secrets]:
    token = _noted.set(secrets)
    try:
        yield secrets
    finally:
        _noted.reset(token)


def note(secrets: Secrets) -> None:
    if (noted := _noted.get()) is not None:
        noted |= secrets


def restored(text: str, secrets: Mapping[tuple[str, str], str], page: str = "") -> str:
    """A secret goes back only into an address on its own host, so no page can ask for another's.

    A relative address is on the host of `page`.
    """
    parts, done = [], 0
    for address in addresses_in(text):
        host = _host(address[0]) or _host(page)
        for mask in MASK.finditer(address[0]):
            if (secret := secrets.get((mask[1], host))) is None:
                raise UsageError(Problem("unknown_mask", digits=mask[1]))
            parts += [text[done : address.start() + mask.start()], secret]
            done = address.start() + mask.end()
    return "".join([*parts, text[done:]])


class Masks:
    """What each conversation's masks stand for. It is kept in memory only."""

    def __init__(self) -> None:
        self._by_conversation: FIFOCache[str | None, Secrets] = FIFOCache(MAX_CONVERSATIONS)

    def known_to(self, conversation: str | None, parent: str | None) -> Secrets:
        inherited = self._by_conversation.get(parent, {}) if parent else {}
        return inherited | self._by_conversation.get(conversation, {})

    def keep(self, conversation: str | None, secrets: Secrets, page: str = "") -> None:
        """Relative addresses were on `page`."""
        if not secrets:
            return
        kept = self._by_conversation.pop(conversation, {})
        kept |= {(digits, host or _host(page)): it for (digits, host), it in list(secrets.items())}
        self._by_conversation[conversation] = dict(list(kept.items())[-MAX_SECRETS:])


def _digits(address: str, secret: Secret) -> str:
    """A token's are the same in every run, so that a mission knows its page again. Those of a
    secret that could be guessed from them are not.
    """
    value = unquote(address[secret.start : secret.end]).encode(errors="replace")
    salt = _SALT if secret.is_password or len(value) < _UNGUESSABLE_CHARS else b""
    return hashlib.blake2s(value, digest_size=4, key=salt).hexdigest()


def _host(address: str) -> str:
    origin = _ORIGIN.match(address.replace("\\/", "/").lstrip("(["))
    return host_of(f"//{(origin[1] or origin[2] or '').rpartition('@')[2]}") if origin else ""
