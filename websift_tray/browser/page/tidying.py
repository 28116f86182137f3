"""Cookie banners and "read more" folds, handled by fixed rules."""

from collections.abc import Sequence
from contextlib import suppress

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.page.tab import Tab
from websift_tray.errors import BrowserError
from websift_tray.problems import Problem
from websift_tray.text.page_signs import CONSENT_LABELS, FOLD_LABELS


async def tidy(
    navigation: Navigation, consent_labels: Sequence[str] | None = None, *, unfold: bool = True
) -> bool:
    """Whether there was a cookie banner."""
    tab = navigation.tab
    labels = CONSENT_LABELS if consent_labels is None else list(consent_labels)
    frames = [frame async for frame in tab.frame.family()]
    consent = await _press(frames, "marked" if tab.was_touched else "consent", labels)
    if consent:
        tab.note(Problem("banner_dismissed", label=consent[:40]))
        await navigation.settle()  # A consent wall may reload the page, or lead on to it.
    tab.pinned = True
    try:
        if unfold and (label := await _press([tab.frame], "unfold", FOLD_LABELS)):
            tab.note(Problem("article_unfolded", label=label[:40]))
            await navigation.settle()
    finally:
        tab.pinned = False
    return bool(consent)


async def mark_banner(tab: Tab) -> None:
    """Before a page's first step. Whatever comes up after that may be the step's own dialog."""
    if not tab.was_touched:
        tab.was_touched = True
        await _press([frame async for frame in tab.frame.family()], "mark", CONSENT_LABELS)


async def _press(frames: list[Frame], job: str, labels: Sequence[str]) -> str | None:
    own_labels = [label for label in labels if label not in (*CONSENT_LABELS, *FOLD_LABELS)]
    for frame in frames:
        with suppress(BrowserError):
            if label := await frame.run("tidy", job, labels, own_labels, timeout=3):
                return str(label)
    return None
