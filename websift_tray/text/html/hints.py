"""What an element's tag, class and style say about its purpose and whether it can be seen."""

import re
from collections.abc import Mapping
from functools import lru_cache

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
_NOTICE = word_set("cookie cookies consent gdpr onetrust cookiebot modal popup overlay lightbox")
_COMMENTS = word_set("comment comments commentlist disqus cmt pinglun")
_CONTENT = word_set("article content entry post story main body text markdown prose detail")
_PANEL = word_set(
    """tab tabs tabpanel tabpane tabcontent tabbed tabitem pane collapse collapsed collapsible
    accordion expandable expander spoiler fold folded faq answer toggle disclosure"""
)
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

_ZERO = r"\s*:\s*0*\.?0+(?:px|pt|r?em|%)?\s*(?:[;!]|$)"
_HIDDEN_STYLE = re.compile(
    rf"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|opacity{_ZERO})"
)
_PLANTED_STYLE = re.compile(
    r"(?<![\w-])(?:(?:margin-)?(?:left|top|right)|text-indent)\s*:\s*-(?:\d{4,}|999|\d{3}r?em)"
    r"|clip\s*:\s*rect\(\s*[01](?:px)?[ ,]+[01]|clip-path\s*:\s*inset\((?:50|100)%"
    r"|transform\s*:\s*scale\(0\)"
)
_NO_ROOM = re.compile(r"(?<![\w-])(?:max-)?(?:height|width)\s*:\s*[01](?:px)?\s*(?:[;!]|$)")
_FONT_SIZE = re.compile(r"font-size\s*:\s*(\d*\.?\d+)\s*([a-z%]*)")
_COLOUR = re.compile(r"(?<![\w-])(color|background(?:-color)?)\s*:\s*([^;!]+)")
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255,255,255\)")
_STYLE_SHEET_NOISE = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BEARS_ON_SIGHT = re.compile(
    r"display|visibility|font-size|overflow|clip|color|line-through|:\s*-\d{3}"
)
_SIMPLE_SELECTOR = re.compile(r"(?:div|p|span)?([.#][\w-]+)")


def element_hints(tag: str, attributes: Mapping[str, str], style: str) -> int:
    hints = _BY_TAG.get(tag, Hint.NONE)
    if not attributes:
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
    return hints | _style_hints(style)


def style_of(attributes: Mapping[str, str], sheet: Mapping[str, str]) -> str:
    """The declarations that apply to an element, the strongest last.

    `sheet` holds the page's own declarations for `.class` and `#id` selectors.
    """
    style = attributes.get("style", "").lower()
    if not sheet:
        return style
    by_class = [sheet.get("." + name, "") for name in attributes.get("class", "").split()]
    return "".join(by_class) + sheet.get("#" + attributes.get("id", ""), "") + style


def read_style_sheet(css: str, sheet: dict[str, str]) -> None:
    """Add the rules for a lone class or id that bear on visibility; `@media` rules do not count."""
    depth = 0
    for piece in _STYLE_SHEET_NOISE.sub("", css).split("}"):
        *selectors, declarations = piece.split("{")
        if depth == 0 and len(selectors) == 1:
            declarations = declarations.lower()
            if _BEARS_ON_SIGHT.search(declarations):
                for selector in selectors[0].rpartition(";")[2].split(","):
                    if simple := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                        sheet[simple[1]] = f"{sheet.get(simple[1], '')}{declarations};"
        depth = max(0, depth + len(selectors) - 1)


@lru_cache(maxsize=4096)
def is_unreadably_small(style: str) -> bool | None:
    """None when the style leaves the size to the parent, as containers set 0 to close gaps."""
    sizes = _FONT_SIZE.findall(style)
    if not sizes:
        return None
    size, unit = float(sizes[-1][0]), sizes[-1][1]
    return size == 0 or (size <= 2 and unit in ("px", "pt"))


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


@lru_cache(maxsize=4096)
def _style_hints(style: str) -> int:
    if not style:
        return Hint.NONE
    if _PLANTED_STYLE.search(style) or _has_invisible_ink(style):
        return Hint.PLANTED
    if style.count("display") > 1:  # The last one wins.
        earlier, _, last = style.rpartition("display")
        style = f"{earlier.replace('display', '')}display{last}"
    if _HIDDEN_STYLE.search(style):
        return Hint.HIDDEN
    clipped = "hidden" in style and "padding" not in style and _NO_ROOM.search(style)
    return Hint.HIDDEN if clipped else Hint.NONE


def _has_invisible_ink(style: str) -> bool:
    colours = {
        name[:5]: _WHITE.sub("white", value.replace(" ", "").replace("#ffffff", "#fff"))
        for name, value in _COLOUR.findall(style)
    }
    ink = colours.get("color")
    if ink == "transparent":
        return "background" not in style  # Gradient lettering is transparent over a background.
    return ink not in (None, "inherit", "initial", "unset") and ink == colours.get("backg")
