"""Telling the app's lines from a page's. Pure.

A result opens with the app's lines, up to the one that announces page text. From there on a line
is the app's only if it starts with MARK, and no other line can. So a page may copy any of our
sentences, and its text, code included, needs no escaping but for that one rare sign.
"""

import re

from websift_tray.text.sentences import without_invisible

MARK = "¤"
_LIKE_MARKED = re.compile(rf"^([^\w!-~]*?){MARK}")


class Own(str):
    """A line of the app's own."""


class _Composed(str):
    """Any change makes it a plain string again, whose marks no longer count."""


def compose(*parts: str) -> str:
    """Each part starts a line. All but an `Own` line, or a composed text, is taken as a page's."""
    return _Composed("\n".join(map(_written, parts)))


def one_line(text: str) -> str:
    """For the app's opening lines, where a page's title or words may stand."""
    return " ".join(text.splitlines())


def _written(part: str) -> str:
    if isinstance(part, _Composed):
        return part
    if isinstance(part, Own):
        return f"{MARK} {one_line(part)}"
    if MARK not in part:
        return part
    lines = without_invisible(part).splitlines(keepends=True)
    return "".join(_LIKE_MARKED.sub(rf"\1\\{MARK}", line) for line in lines)
