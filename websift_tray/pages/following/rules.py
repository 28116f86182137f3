"""Which links may be followed without being asked for by name. Pure."""

import re
from urllib.parse import unquote, urlsplit

from websift_tray.urls import site_of

_VERBS = (
    r"(?:log|sign) ?(?:out|off|in|up)|logon|register|delete|del|remove|destroy|erase|purge|trash"
    r"|(?:un)?subscribe|(?:un)?follow|(?:un)?star|(?:un)?watch|(?:un)?like|(?:up|down)?vote|cancel"
    r"|approve|reject|accept|confirm|activate|deactivate|disable|enable|reset|revoke|ban|block"
    r"|archive now|toggle|restart|reboot|shutdown|submit|send|pay|buy|order now|checkout"
    r"|add ?to ?(?:cart|basket|bag|wishlist)|add ?cart|cart|basket|mark (?:as )?read"
)
_ACTION = re.compile(rf"\b(?:{_VERBS})\b")
_COMMAND = re.compile(
    rf"\W*(?:{_VERBS})(?: \S+){{0,3}}\W*"
    r"|\W*(?:安全|立即|马上|一键|确认)?(?:退出|注销|登出|登录|注册|删除|移除|清空|取消|退订|订阅|关注|点赞|投票"
    r"|收藏|购买|下单|结算|支付|提交|加入购物车).{0,4}"
)
_ALWAYS = re.compile(
    r"\b(?:(?:log|sign) ?(?:out|off)|unsubscribe|add ?to ?(?:cart|basket))\b|购物车"
)
_SIGNED = re.compile(
    r"(?:^|&)[^=&]*(?:token|nonce|csrf|formhash|sesskey|sid)[^=&]*=", re.IGNORECASE
)
_DOCUMENT = re.compile(r"\.(?:s?html?|md|txt|pdf|docx|xlsx?|pptx|epub)$", re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|ico|css|js|mp[34]|webm|zip|[gx]z|bz2|7z|rar|tar|tgz|exe|msi|dmg|deb"
    r"|rpm|iso|apk|whl)$",
    re.IGNORECASE,
)
_TITLE_WORDS = 4  # A path segment of this many words is an article's title, and no command.


def may_follow(url: str, text: str, start: str) -> bool:
    """`start` is the page that the caller named."""
    return (
        site_of(url) == site_of(start)
        and not _NOT_TEXT.search(urlsplit(url).path)
        and not acts(url, text)
    )


def acts(url: str, text: str) -> bool:
    """Whether opening it may change something. A manual's page on DELETE only speaks of it."""
    parts = urlsplit(url)
    query, said = _words(parts.query), _words(text)
    if _SIGNED.search(parts.query) or _ACTION.search(query):
        return True
    segments = [_words(_DOCUMENT.sub("", segment)) for segment in parts.path.split("/")]
    if _DOCUMENT.search(parts.path) and not parts.query:
        return bool(_ALWAYS.fullmatch(said) or _ACTION.fullmatch(segments[-1]))
    commands = (s for s in segments if len(s.split()) < _TITLE_WORDS)
    return bool(_COMMAND.fullmatch(said) or any(map(_ACTION.search, commands)))


def _words(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unquote(text))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
