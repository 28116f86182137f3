"""Text in the colour of what lies behind it, which may be declared far above."""

from collections.abc import Sequence

from websift_tray.text.html.sight import WHITE, blends, declared, ink_of, paper_of
from websift_tray.text.html.style_sheet import MAX_ANCESTORS, Styled, StyleSheet


def may_blend(style: str, above: Sequence[Styled]) -> bool | None:
    """A cheap first look. None when the style leaves the colour to the parent."""
    if "color" not in declared(style):
        return None
    papers = (paper_of(element.style) for element in reversed(above[-MAX_ANCESTORS:]))
    ink = ink_of(style)
    return ink is not None and blends(ink, next(filter(None, papers), WHITE))


def does_blend(elements: Sequence[Styled], sheet: StyleSheet) -> bool:
    """For the text of the last element. Whatever is unknown speaks for the text."""
    ink, chain = None, elements[-MAX_ANCESTORS:]
    for depth, element in reversed(list(enumerate(chain))):
        style = sheet.full_style(element, chain[:depth])
        if paper := element.attributes.get("bgcolor"):
            style = f"background:{paper.lower()};{style}"
        values = declared(style)
        is_named = "class" in element.attributes or "id" in element.attributes
        if not ink and "color" in values and not (ink := ink_of(style)):
            return False
        if "text-shadow" in values or (not ink and element.tag in ("a", "font")):
            return False
        if "background" in values or "background-image" in values:
            behind = paper_of(style)
            return bool(ink and behind and blends(ink, behind))
        may_lie_on_a_picture = "position" in values or "background" in element.attributes
        if may_lie_on_a_picture or (is_named and not sheet.is_whole):
            return False
    return bool(ink and sheet.is_whole and len(chain) == len(elements) and blends(ink, WHITE))
