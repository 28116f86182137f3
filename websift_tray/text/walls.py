"""Telling a page from the login wall or human check that stands in its place. Pure."""

import re
from typing import Literal

from websift_tray.errors import WallError
from websift_tray.problems import Problem
from websift_tray.text.page_signs import FOLD_LABELS
from websift_tray.text.sentences import weight

Wall = Literal["login", "check"]


_CHECK = re.compile(
    r"环境异常|安全验证|人机验证|完成验证|滑动验证|拖动.{0,6}滑块|请输入验证码|访问过于频繁|异常流量"
    r"|verify(?:ing)? (?:that )?you(?:'re| are) (?:a )?human|are you a (?:human|robot)|not a robot"
    r"|just a moment|checking (?:if the site|your browser)|unusual traffic|attention required"
    r"|(?:complete|solve) the (?:captcha|security check)|security (?:check|verification)"
    r"|enable javascript and cookies",
    re.IGNORECASE,
)
_LOGIN = re.compile(
    r"请先?登录|登录后(?:即?可以?|才能)?(?:查看|继续|访问|阅读)|需要登录|扫码登录"
    r"|(?:please|must|need to) (?:log|sign) ?in|(?:log|sign) ?in (?:is )?required"
    r"|(?:log|sign) ?in to (?:continue|view|see|read|access)|must be (?:logged|signed) in",
    re.IGNORECASE,
)
_LOGIN_TITLE = re.compile(
    r"\W*(?:(?:log|sign)[ -]?(?:in|on)\b|.{0,12}登[录錄入陆]\b)", re.IGNORECASE
)
_LOGIN_ADDRESS = re.compile(
    r"[/.](?:log-?in|sign[-_]?in|passport|sso|cas)(?:[/.]|$)", re.IGNORECASE
)
_CUT_SHORT = re.compile(
    r"(?:登录|付费|订阅|关注|会员|购买|解锁|打开\s?app).{0,16}(?:阅读|查看|浏览)"
    r"(?:全文|全部|剩余|完整|更多)"
    r"|(?:subscribe|sign in|log in|register).{0,30}"
    r"(?:(?:continue|keep) reading|read the (?:full|rest))"
    r"|to (?:continue|keep) reading.{0,30}(?:subscribe|sign in|log in)",
    re.IGNORECASE,
)
_FEW_WORDS = 350  # Sizes in English characters; a Chinese one counts as three.
_NO_ARTICLE = 1000


def find_wall(title: str, text: str, *, password_field: bool) -> Wall | None:
    """`text` is the main text. However the page pleads, with enough of that it is no wall."""
    size = weight(text[:_NO_ARTICLE])
    if size >= _NO_ARTICLE:
        return None
    few = size < _FEW_WORDS
    titled = _LOGIN_TITLE.match(title)
    if password_field and (few or titled):
        return "login"
    in_title = _CHECK.search(title)
    if (in_title and (few or len(title) < len(in_title[0]) + 16)) or (few and _CHECK.search(text)):
        return "check"
    return "login" if few and _LOGIN.search(text) else None


def is_only_words(wall: Wall | None, title: str, *, password_field: bool) -> bool:
    """A notice may well tell its readers to sign in somewhere, so words alone prove no wall."""
    return wall == "login" and not password_field and not _LOGIN_TITLE.match(title)


def is_login_address(url: str) -> bool:
    return _LOGIN_ADDRESS.search(url.partition("?")[0]) is not None


def says_it_is_cut(lines: list[str]) -> bool:
    """Whether one of an article's last lines asks for something before it goes on."""
    return any(len(line) < 120 and _CUT_SHORT.search(line) for line in lines)


def is_fold(line: str) -> bool:
    return len(line) < 30 and re.sub(r"^\W+|\W+$", "", line.lower()) in FOLD_LABELS


def wall_message(wall: Wall, host: str, status: int = 200) -> Problem:
    said = f" (HTTP {status})" if status >= 400 else ""
    return Problem("login_wall" if wall == "login" else "human_check", host=host, status=said)


def wall_error(wall: Wall, host: str, status: int) -> WallError:
    return WallError(wall_message(wall, host, status), status)
