"""Where addresses stand in a text, and which parts of them are secrets. Pure.

A value is a secret by its name or by its look, so one under a name that nobody foresaw is found
too. A wrong guess costs little, since a masked address still works.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from websift_tray.text.sentences import word_set

MASK = re.compile(r"(?:\*|%(?:25)?2[Aa]){3}([0-9a-f]{8})(?!\*)")


def _escaped(signs: str) -> str:
    """Any of the signs, also as an address within another has them."""
    return f"[{signs}]|%(?:25)?(?:{'|'.join(f'{ord(sign):X}' for sign in signs)})"


# Up to a space, a quote, Chinese punctuation, a Markdown link's middle or a list's next address.
_WORD = re.compile(
    r"(?:(?!\]\(|,https?://|;https?://|(?<![\w%])'|'(?![\w%:@]))"
    r"[^\s\"<>`\\\u3000-\u303f\uff00-\uff20]|\\{1,4}(?:/|u0026))++"
)
_MAY_HOLD_ONE = re.compile(r"//|\\/|[?#][\w.%\[\]-]{1,80}=|/[^;/]*;\w+=|%3D|eyJ|\w@|%2A|\*\*\*")
_PARAMETER = re.compile(
    rf"(?:{_escaped('?#&;')}|\\u0026)((?:[\w.\[\]-]|%5[BD]){{1,80}})({_escaped('=')})", re.I
)
_VALUE = re.compile(r"(?:[^&#\\]|\\++/)*+")
_INNER_VALUE = re.compile(r"(?:(?!%(?:25)?2[36])[^&#\\])*")
_USER = re.compile(r"(?:/|\\/){2}([^/?#:@\\]*)(?::([^/?#\\]*))?@")
_INNER_USER = re.compile(r"%2F%2F((?:(?!%2F|%3A|%40)[^/&])*+)%3A((?:(?!%2F)[^/&])*)%40", re.I)
_JWT = re.compile(r"(?:(?<![\w-])|(?<=%[23]\w))eyJ[\w-]{8,}+\.[\w-]*+\.[\w.-]*[\w-]")
_IN_PATH = re.compile(
    r"/(?:[\w-]{0,20}(?:token|reset|invit|verif|confirm|magic|hook|secret)[\w.-]{0,20}"
    r"(?:/\w{1,20}){0,3}/|bot\d+:)([\w-]{20,})",
    re.IGNORECASE,
)

_SECRET_NAME = re.compile(
    r"(?<!page)(?<!next)token(?!s|iz|type)|secret(?!ar)|passw(?:or)?d|pwd|pass(?:code|phrase)"
    r"|signature(?!method|version)|credential|jwt|bearer|hmac|authorization|assertion"
    r"|(?:api|access|private|auth|app|licen[sc]e|subscription)key|sess(?:ion)?(?:id|key)"
    r"|saml(?:response|art)"
)
_PASSWORD_NAME = re.compile(r"pass|pw|pin", re.IGNORECASE)
_SECRET_WORDS = word_set("sig pass pw otp totp")
# These as often name something ordinary, as in `?key=name` and `?code=600519`.
_DOUBTFUL_NAME = re.compile(
    r"(?:key|code|sid|(?<!de|as)sign|session|sess|ticket|auth|pin|verifier)\d*$"
)
# These say which thing is meant, however random they look.
_PUBLIC_NAME = re.compile(r"(?:ids?|list|url|link|cursor|after|before|biz|^[quv])$|page|next|^utm")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLACEHOLDER = re.compile(
    r"(?i:your[\w-]*|x{3,}|true|false|null|none|undefined)|\d{1,2}|\W*|%s|[$:{\[=].*"
    r"|(?:(?:MY|API|APP|ACCESS|AUTH|CLIENT|TOKEN|KEY|SECRET|PASSWORD|CODE|SIGNATURE|ID|HERE)_?)+"
)
_ORDINARY = re.compile(r".{,9}|[A-Za-z][a-z]+(?:[-_. ]?[A-Z][a-z]+|[-_. ][a-z]+)*|[A-Z_]+")
_SOMEBODY = word_set("user username name login")
_TOKEN_CHARS = re.compile(r"[A-Za-z0-9_+/=.~-]+")
_ONE_TERM = re.compile(r"(?=.*[A-Za-z])[A-Za-z0-9_+=.~-]+")  # No number, date or path.
_NAMED_VALUE = re.compile(
    r"""(?<![\w-])([\w-]{2,60})(\\?["']?\s?[:=]\s?\\?["']?(?:Bearer |Basic )?)"""
    r"""((?<=")(?:[^"\\]|\\[^"])++|[^\s"',&;<{}\[\]\\]++)"""
)
_HEX = re.compile(r"[0-9a-fA-F-]+")


class Secret(NamedTuple):
    start: int
    end: int
    is_password: bool = False  # A person may have chosen it, so it can be guessed.


def addresses_in(text: str) -> Iterator[re.Match[str]]:
    """Whole or relative ones, and some words that only look like them."""
    if _MAY_HOLD_ONE.search(text):
        yield from (word for word in _WORD.finditer(text) if _MAY_HOLD_ONE.search(word[0]))


def secrets_in(address: str, *, strict: bool = False) -> Iterator[Secret]:
    """In order. `strict` is for logs, where a value that might be a secret counts as one."""
    done = 0
    for secret in sorted(_candidates(address, strict), key=lambda s: (s.start, -s.end)):
        if secret.start >= done and not MASK.match(address, secret.start):
            done = secret.end
            yield secret


def without_named_secrets(text: str) -> str:
    """For a server's reply: JSON, a form, or lines of `name: value`."""

    def shown(found: re.Match[str]) -> str:
        is_secret = _is_secret(found[1], found[3], strict=False) or _JWT.fullmatch(found[3])
        return f"{found[1]}{found[2]}***" if is_secret else found[0]

    return _NAMED_VALUE.sub(shown, text)


def _candidates(address: str, strict: bool) -> Iterator[Secret]:
    for user in (*_USER.finditer(address), *_INNER_USER.finditer(address)):
        if _looks_random(user[1], 20, or_hex=True):
            yield Secret(*user.span(1))
        is_example = user[1] in _SOMEBODY and user[2] in ("pass", "password")
        if user[2] and not (is_example or _PLACEHOLDER.fullmatch(user[2])):
            yield Secret(*user.span(2), is_password=True)
    yield from (
        Secret(*token.span()) for token in _JWT.finditer(address) if token.start() or strict
    )
    for part in _IN_PATH.finditer(address):
        if _looks_random(part[1], 20, or_hex=True):
            yield Secret(*part.span(1))
    parameters = list(_PARAMETER.finditer(address))
    ends = [*(parameter.start() for parameter in parameters), len(address)][1:]
    for parameter, end in zip(parameters, ends, strict=True):
        start, name = parameter.end(), unquote(parameter[1])
        found = (_VALUE if parameter[2] == "=" else _INNER_VALUE).match(address, start, end)
        value = _without_sentence(found[0] if found else "")
        if _is_secret(name, unquote(value), strict):
            yield Secret(start, start + len(value), bool(_PASSWORD_NAME.search(name)))


def _without_sentence(value: str) -> str:
    """What closes the sentence, or the brackets, around an address is no part of it."""
    if "(" not in value:
        value = value.partition(")")[0]
    return re.sub(r"(?::\d{1,7}){1,2}$", "", value.rstrip(".,;:]}…"))  # Nor is a line's number.


@lru_cache(maxsize=1024)
def _name_kind(name: str) -> str:
    letters = re.sub(r"[\W_]", "", name.lower())
    if _SECRET_NAME.search(letters) or _SECRET_WORDS & {
        w.lower() for w in _NAME_WORD.findall(name)
    }:
        return "secret"
    if _DOUBTFUL_NAME.search(letters):
        return "doubtful"
    return "public" if _PUBLIC_NAME.search(letters) else ""


def _is_secret(name: str, value: str, strict: bool) -> bool:
    kind = _name_kind(name)
    if _PLACEHOLDER.fullmatch(value):
        return False
    if kind == "doubtful":
        return strict or (value.isascii() and " " not in value and not _ORDINARY.fullmatch(value))
    if kind:
        return kind == "secret" or (strict and _looks_random(value, 16))
    if strict and _ONE_TERM.fullmatch(value) and not _ORDINARY.fullmatch(value):
        return True
    return _looks_random(value, 16 if strict else 32)


def _looks_random(value: str, least: int, *, or_hex: bool = False) -> bool:
    """Words change between capitals, small letters and digits far less often than tokens do."""
    if len(value) < least or not _TOKEN_CHARS.fullmatch(value):
        return False
    if _HEX.fullmatch(value):  # A hash or an id, more often than not.
        return or_hex and any(map(str.isalpha, value))
    kinds = [(char.isupper(), char.isdigit()) for char in value[:200] if char.isalnum()]
    return sum(a != b for a, b in pairwise(kinds)) > 0.4 * min(len(value), 200)
