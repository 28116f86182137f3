"""What an element's tag, class and style say about its purpose and whether it can be seen."""

import re
from collections.abc import Mapping
from functools import lru_cache

from websift_tray.text import page_signs
from websift_tray.text.html.sight import LASTING, concealments
from websift_tray.text.sentences import word_set


class Hint:
    """Bit flags. Plain integers, since enum arithmetic would double the time to parse."""

    NONE = 0
    FURNITURE = 1  # Menus, footers, adverts, notices.
    NOTICE = 2  # Furniture however much it says: consent forms and dialogs.
    COMMENTS = 4  # Beside the point under an article, but the point of a forum.
    CONTENT = 8
    PANEL = 16  # A tab or a collapsed section: hidden until clicked, and content.
    HIDDEN = 32  # In a way that a script may undo.
    PLANTED = 64  # Out of sight in a way that no reader will ever undo.
    GUTTER = 128  # Line numbers, permalink marks, edit links.
    SPOKEN = 512  # For screen readers alone.
    INSET = 256  # Furniture beside the text, but a boxed note when it stands within it.


_FURNITURE = word_set(
    """nav navbar navigation navi subnav topnav sidenav navbox navheader navfooter menu menus
    submenu megamenu dropdown breadcrumb breadcrumbs crumb crumbs footer foot ft masthead topbar
    toolbar sidebar side aside rail widget widgets banner ad ads adv advert adverts advertisement
    advertising adsbygoogle sponsor sponsored promo promotion cta share sharing sharedaddy social
    bdsharebuttonbox related relate recommend recommended recommendations recom popular trending hot
    newsletter subscribe subscription signup login signin register pagination pager paging
    copyright disclaimer legal signature signatures sig bio byline tags toc skip feedback rating
    qrcode qr prev next meta actions reactions userinfo profile postprofile respond noprint"""
)
_NOTICE = word_set("modal popup overlay lightbox").union(page_signs.CONSENT_NAMES)
_COMMENTS = word_set("comment comments commentlist disqus cmt pinglun")
_CONTENT = word_set("article content entry post story main body text markdown prose detail")
_PANEL = frozenset(page_signs.FOLD_NAMES)
_GUTTER = re.compile(
    r"headerlink|hash-link|header-anchor|editsection|\blinenos?\b|line-numbers-rows"
    r"|pre-numbering|\bcopy-?(?:btn|button)|\bhljs-button|__line-index"
)
_SPOKEN = re.compile(r"(?<!not-)\bsr-only|visually-?hidden|screen-reader", re.IGNORECASE)
_HIDING_CLASSES = word_set("hidden hide d-none is-hidden invisible")
_SHOWN_WHEN_WIDE = re.compile(
    r"\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)|\bd-\w\w-(?!none)"
)
# In "has-sidebar" or "category-social" the word describes the page, not the element.
_MODIFIER = re.compile(r"(?:has|with|no|is|tag|category|format|layout|js)[-_]|.*[:\[]")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_BY_TAG = {
    **dict.fromkeys(("nav", "footer", "menu"), Hint.FURNITURE),
    "aside": Hint.FURNITURE | Hint.INSET,
    **dict.fromkeys(("article", "main"), Hint.CONTENT),
    "dialog": Hint.NOTICE,
    "details": Hint.PANEL,
}
_BY_ROLE = {
    **dict.fromkeys(
        ("navigation", "banner", "contentinfo", "complementary", "menu", "menubar", "search"),
        Hint.FURNITURE,
    ),
    **dict.fromkeys(("dialog", "alertdialog", "tooltip"), Hint.NOTICE),
    **dict.fromkeys(("main", "article"), Hint.CONTENT),
    "tabpanel": Hint.PANEL,
}
_FADES_IN = page_signs.pattern(page_signs.FADES_IN)


def element_hints(tag: str, attributes: Mapping[str, str], style: str) -> int:
    hints = _BY_TAG.get(tag, Hint.NONE)
    if not (attributes or style):
        return hints
    classes, identifier = attributes.get("class", ""), attributes.get("id", "")
    if classes:
        # A definition's class says what it defines: "sig" is a function's signature there.
        named = Hint.NONE if tag == "dt" else _name_hints(classes)
        if named & Hint.FURNITURE:  # The class says better than the tag what kind it is.
            hints &= ~Hint.INSET
        hints |= named | _class_visibility(classes)
    # A section's or a definition's id is made from its title, which may be about anything.
    if identifier and tag in ("div", "ul", "table", "td", "form") and "section" not in classes:
        hints |= _name_hints(identifier)
    if tag == "td" and classes == "gutter":
        hints |= Hint.GUTTER
    role = attributes.get("role", "")
    hints |= _BY_ROLE.get(role, Hint.NONE)
    if role in ("note", "doc-footnote") or "footnote" in classes or "admonition" in classes:
        hints &= ~Hint.FURNITURE
    if attributes.get("itemprop") == "articleBody":
        hints |= Hint.CONTENT
    if "hidden" in attributes:
        hints |= Hint.PANEL if attributes["hidden"] == "until-found" else Hint.HIDDEN
    if attributes.get("data-state") in ("closed", "inactive"):
        hints |= Hint.PANEL
    return hints | _style_hints(style, attributes) if style else hints


@lru_cache(maxsize=8192)
def _name_hints(names: str) -> int:
    words = {
        word.lower()
        for name in names.split()
        if not _MODIFIER.match(name)
        for word in _NAME_WORD.findall(name)
    }
    hints = Hint.NONE
    for hint, known in (
        (Hint.FURNITURE, _FURNITURE),
        (Hint.NOTICE, _NOTICE),
        (Hint.COMMENTS, _COMMENTS),
        (Hint.CONTENT, _CONTENT),
        (Hint.PANEL, _PANEL),
    ):
        if not words.isdisjoint(known):
            hints |= hint
    return hints | Hint.INSET if words & _FURNITURE in ({"sidebar"}, {"aside"}) else hints


@lru_cache(maxsize=8192)
def _class_visibility(classes: str) -> int:
    if _GUTTER.search(classes):
        return Hint.GUTTER
    if _SPOKEN.search(classes):
        return Hint.SPOKEN
    hidden = not _HIDING_CLASSES.isdisjoint(classes.split())
    return Hint.HIDDEN if hidden and not _SHOWN_WHEN_WIDE.search(classes) else Hint.NONE


def _style_hints(style: str, attributes: Mapping[str, str]) -> int:
    """Size and colour are inherited, and so are left to the reader."""
    ways = concealments(style) - {"font-size", "color"}
    if ways & LASTING:
        return Hint.PLANTED
    if _SHOWN_WHEN_WIDE.search(attributes.get("class", "")) and "style" not in attributes:
        ways -= {"display"}
    if ways <= {"opacity", "visibility"} and ways:
        names = " ".join((attributes.get("class", ""), *attributes))
        return Hint.NONE if _FADES_IN.search(names) else Hint.HIDDEN
    return Hint.HIDDEN if ways else Hint.NONE
