"""Which links may be followed without being asked for by name. Pure.

A link starts as "unsure", and only "reads" when its markup, address and label all name a thing
rather than a deed. So a verb that no list here has still fails by its place or its grammar. The
known verbs only tell "acts", which is never mentioned, from "unsure", which the caller is offered.
"""

import re
from itertools import pairwise
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from websift_tray.text.document import Look
from websift_tray.urls import site_of

Verdict = Literal["reads", "unsure", "acts"]

_SESSION = re.compile(
    r"(?:(?:log|sign) ?(?:out|off|in)|unsubscribe|add ?to ?(?:cart|basket|bag|wishlist))\b"
)
_VERB = re.compile(
    rf"(?:{_SESSION.pattern}|logon|sign ?up|register|delete|del|remove|destroy|erase|purge"
    r"|trash|(?:un)?(?:follow|star|watch|like|lock|block|ban|publish)|subscribe|(?:up|down)?vote"
    r"|cancel|approve|reject|accept|decline|confirm|(?:de)?activate|disable|enable|reset|revoke"
    r"|toggle|restart|reboot|shutdown|submit|send|resend|pay|buy|checkout|add|join|leave|clear"
    r"|mark|withdraw|dismiss|empty|discard|renew|refund)\b"
)
# These are nouns as often, so they count only where the address has a record to do them to.
_MAYBE_VERB = re.compile(
    r"(?:archive|update|save|set|move|drop|book|order|report|close|release|apply|claim|transfer"
    r"|restore|stop|start|run|hide|pin|flag|reserve|create|change)\b(?! (?:of|for|on|notes?)\b)"
)
# What may come before the verb of a command.
_LEAD_IN = re.compile(
    r"^(?:yes|please|(?:click|tap)(?: here)? to) |^(?:请|点击|点此)(?:这里|此处)?"
)
_CHINESE_COMMAND = re.compile(
    r"(?:我要|立即|马上|一键|确认|确定)\w{2,8}$|\w{2}(?:我的|此|该|本[帖文条页]|全部)\w{0,8}$"
    r"|(?:安全)?(?:退出|注销|登出|登录|注册|删除|移除|清空|取消|撤销|退订|订阅|关注|点赞|投票|收藏|购买"
    r"|下单|结算|支付|提交|加入|签到|举报)(?!.*(?:规则|说明|指南|须知|流程|办法|方法|问题|通知|教程))"
)
# A first word before an object, as in "Scrap this draft", is a verb, whichever it is.
_FIRST_WORD = (
    r"(?!(?:about|read|view|see|show|browse|how|why|what|where|when|is|are|can|do|does|in|on|for"
    r"|of|to|from|with|and|list|all|inside|\w+ing|\w*[^s]s)\b)[^\W\d]+"
)
_AT_HAND = re.compile(rf"{_FIRST_WORD} (?:my|me|this|these|it|now)\b|.* now$")
_WITH_OBJECT = re.compile(rf"{_FIRST_WORD} (?:the|your|up|off|out|la|le|les|el|mi|ma|mon) ")
_READING = re.compile(
    r"\b(?:(?:view|show|display|read|list|print)\w*|index|details?|info|content|articles?|page"
    r"|item|news\w*|thread|topic|category|search|browse|get|raw|history|download|attachment)\b"
)
_LIBRARY = re.compile(
    r"docs?|documentation|manuals?|man\d?|ref|reference|guides?|handbook|tutorials?|learn|library"
    r"|help|faq|kb|methods|commands|functions|statements|specs?"
)
_POSTS = re.compile(r"wiki|blog|news|articles?")  # What follows the title there may be a deed.
_VERB_SLOT = re.compile(r"(?:\w+ )?(?:action|act|ac|do|op|operation|cmd|command|task|method|func)")
_SELECTOR = re.compile(
    r"\w*(?:id|page|name|title|type)s?|[a-z]|no|pg|start|offset|lang|locale|hl|ver|version|cat"
    r"|category|tags?|tabs?|sort|order|view|mod|path|slug|topic|section|query|keywords?|year"
    r"|highlight|from|ref|source|spm|medium|campaign|content|term|sku|variant|filter"
)
_FREE_TEXT = re.compile(r"q|query|search|keywords?|highlight|title|page|name|tags?|topic|section")
_PROOF = re.compile(
    r"token|nonce|csrf|xsrf|hash|sesskey|session|\b(?:sid|sig|signature|auth|once|confirm\w*)\b"
)
_OPAQUE = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d+/=]{16,}", re.IGNORECASE)
_ROUTES = ("r", "s", "a", "mode", "route")
_SWITCHED_ON = ("", "1", "true", "yes", "on")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RECORD = re.compile(r"\d+|(?=.*\d)[a-f\d-]{8,}")
_DOCUMENT = re.compile(r"\.(?:[sx]?html?|md|rst|txt|pdf|docx?|xlsx?|pptx?|epub)$", re.IGNORECASE)
_NOT_TEXT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|ico|css|js|mp[34]|webm|zip|[gx]z|bz2|7z|rar|tar|tgz|exe|msi|dmg|deb"
    r"|rpm|iso|apk|whl)$",
    re.IGNORECASE,
)
_TITLE_WORDS = 4  # A path segment of this many words is an article's title, and no command.


def is_within_reach(url: str, start: str) -> bool:
    """`start` is the page that the caller named."""
    return site_of(url) == site_of(start) and not _NOT_TEXT.search(urlsplit(url).path)


def judge(url: str, text: str = "", look: Look = "plain") -> Verdict:
    """What opening it does. A manual's page on DELETE only speaks of it."""
    address, label = _Address(url), _words(text)
    if look == "control" or address.acts() or (_SESSION.match(label) and not address.is_shelved):
        return "acts"
    is_command = _is_command(label)
    if is_command and look == "button" and not address.is_file:
        return "unsure"
    if _AT_HAND.match(label) and (is_command or not (address.is_file or address.is_titled)):
        return "unsure"
    if address.is_published():
        return "reads"
    if address.has_verb(label):
        return "unsure" if address.is_shelved else "acts"
    is_odd = look == "button" or address.may_name_a_deed(label)
    is_odd = is_odd or bool(_WITH_OBJECT.match(label))
    return "unsure" if is_command or (is_odd and not address.says_it_reads()) else "reads"


def _is_command(label: str) -> bool:
    bare = _LEAD_IN.sub("", label)
    return bool(_VERB.match(bare) or any(map(_CHINESE_COMMAND.match, bare.split())))


class _Address:
    """A URL in lower-case words."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._written = [unquote(segment) for segment in parts.path.split("/") if segment] or [""]
        self._segments = [_words(re.sub(r"\.[a-z]{2,6}$", "", each)) for each in self._written]
        self._query = [(_words(n), v) for n, v in parse_qsl(parts.query, keep_blank_values=True)]
        # Without rewritten addresses a route is a value, as in ?r=post/delete.
        routes = [_words(v.rpartition("/")[2]) for name, v in self._query if name in _ROUTES]
        self._names = [s for s in (*self._segments, *routes) if len(s.split()) < _TITLE_WORDS]
        # In /posts/7/x and /x/7, x may be what is done to that record.
        self._beside_record = [
            word
            for pair in pairwise(self._segments)
            for word, other in (pair, pair[::-1])
            if _RECORD.fullmatch(other.replace(" ", "-")) and word in self._names
        ]
        self.is_file = bool(_DOCUMENT.search(parts.path)) and not self._query
        self.is_shelved = any(map(_LIBRARY.fullmatch, self._segments[:-1])) or any(
            map(_POSTS.fullmatch, self._segments[-2:-1])
        )
        self.is_titled = len(self._segments[-1].split()) >= _TITLE_WORDS

    def acts(self) -> bool:
        if any(_commands(name, value) for name, value in self._query):
            return True
        if not self.is_shelved and any(map(_SESSION.match, self._names)):
            return True
        # Beside a manual's file, a number is its version.
        return any(map(_VERB.fullmatch, self._beside_record)) and not (
            self.is_file and self.is_shelved
        )

    def has_verb(self, label: str) -> bool:
        """One that ends a name, as in git-reset, is none if the label has that name too."""
        ends = (_last_word(name) for name in self._names if self._query or name not in label)
        return any(map(_VERB.match, (*self._names, *ends)))

    def is_published(self) -> bool:
        """Whether it is the address of a text, whatever that text is about."""
        if self._query or self.is_shelved:
            return not self._query
        is_name = self._written[-1].isupper()
        is_dated = any(map(_YEAR.fullmatch, self._segments[:-2]))
        commands = self._segments[:-1] if is_name else self._segments
        is_text = self.is_file or self.is_titled or is_name or is_dated
        return is_text and not any(map(_VERB.fullmatch, commands))

    def says_it_reads(self) -> bool:
        named = [s for s in self._segments if not s.isdecimal()][-1:]
        asked = " ".join([*named, *(_words(value) for _, value in self._query)])
        return self.is_shelved or bool(_READING.search(asked))

    def may_name_a_deed(self, label: str) -> bool:
        """By where its words stand, whichever they are. A plural names things."""
        first, _, rest = label.partition(" ")
        last = self._segments[-1]
        if last in self._beside_record and re.fullmatch(r"[a-z]*[a-rt-z]", last):
            return True
        has_record = bool(self._beside_record) or any(n.endswith("id") for n, _ in self._query)
        if has_record and any(map(_MAYBE_VERB.match, (label, last))):
            return True
        if _VERB.fullmatch(end := _last_word(label)) and end not in self._written[-1].lower():
            return True
        # As "Scrap the draft" at /scrap?id=7.
        places = [*self._beside_record, *(self._names[-1:] if self._query else ())]
        if rest and first in places and not first.endswith("s"):
            return True
        # Where the path names the page, a parameter that is no switch only says who sent us.
        names_page = self.is_titled or (label and label in self._segments)
        unknown = (v for name, v in self._query if not _SELECTOR.fullmatch(_last_word(name)))
        return any(not names_page or value.lower() in _SWITCHED_ON for value in unknown)


def _commands(name: str, value: str) -> bool:
    """Whether a query's parameter asks for a deed, or proves that someone may have one done."""
    said = _words(value)
    if _VERB_SLOT.fullmatch(name):
        return bool(_VERB.match(said)) or not (
            said.startswith(("view", "show")) or _READING.fullmatch(_last_word(said))
        )
    is_key = bool(_OPAQUE.fullmatch(value)) and not name.endswith("id")
    is_proof = bool(_PROOF.search(name)) and not (name == "sid" and value.isdecimal())
    is_verb = bool(_VERB.fullmatch(said)) and not _FREE_TEXT.fullmatch(name)
    return bool(is_key or is_proof or is_verb or _VERB.match(name))


def _words(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _last_word(words: str) -> str:
    return words.rpartition(" ")[2]
