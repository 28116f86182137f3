"""What a fetched page is worth, and the text to keep of it. Runs in the worker."""

import re
from dataclasses import dataclass

from websift_tray.missions.config import Config
from websift_tray.missions.store.artifacts import chunk_ends
from websift_tray.missions.store.manifest import Quality
from websift_tray.pages.jobs import unseal
from websift_tray.pages.page import Page
from websift_tray.text import page_signs
from websift_tray.text.document import ELSEWHERE, Document, Link
from websift_tray.text.markdown_writer import write_blocks
from websift_tray.text.sentences import clean_line, clip, weight

MAX_LINKS = 2000
_NOTICE_WEIGHT = 2000  # A page with more to say than this is no mere notice.
_ASIDE = f"\n\n## {ELSEWHERE}\n\n"
# What a banner says, as against what an article about cookies says.
_FOR_ALL = filter(page_signs.pattern(page_signs.FOR_ALL_COOKIES).search, page_signs.CONSENT_LABELS)
_WALL_WORDS = "before you continue|we value your privacy|cookie (?:consent|settings)|einwilligung"
_BANNER = page_signs.pattern("|".join([page_signs.USES_COOKIES, _WALL_WORDS, *_FOR_ALL]))
_ABOUT_CONSENT = page_signs.pattern(page_signs.ABOUT_CONSENT)
# A reader's note means that text is missing, unless it is known not to.
_NO_LOSS = """read_with_key may_be_wall prose_elsewhere empty_document not_xml pdf_layout_skipped
    excel_values_only formulas_uncalculated sheets_hidden cells_hidden hidden_text_left_out
    struck_marked pictures_unread pictures_left_out
    pdf_parts_unread page_pictures_unread""".split()
_NOTICES = {
    "js_required": r"(?:enable|requires?|turn on) javascript|(?:启用|开启)\s*javascript",
    "site_maintenance": r"(?:under|down for|scheduled) maintenance|(?:系统|网站|正在)维护",
    "zero_hits": r"\b(?:no|0) (?:results|matches)\b|(?:没有|未)找到相关",
}


@dataclass(frozen=True)
class PageAssessment:
    quality: Quality
    signals: list[str]
    content: str
    chunk_ends: list[int]
    links: list[Link]
    may_be_consent_wall: bool


def assess(page: Page, config: Config) -> PageAssessment:
    document = unseal(page.parsed.blob)
    whole = _text(document)
    content = whole.encode(errors="replace")[: config.max_bytes].decode(errors="ignore")
    signals = [f"http-{page.status}"] if page.status >= 300 else []
    if page.parsed.wall and page.fault:
        signals.append({"login": "login_wall", "check": "cf_challenge"}[page.parsed.wall])
    elif page.parsed.asks_to_sign_in:
        signals.append("login_wall" if page.fault else "asks_to_sign_in")
    if not whole:
        signals.append("empty-content")
    elif document.format == "json" and not re.search(r"\w", whole):
        signals.append("empty_json")
    if whole and len(whole) < config.thin_threshold_chars:
        signals.append(f"text<{config.thin_threshold_chars}chars")
    banner = _consent_wall(document, whole, config.thin_threshold_chars)
    if banner:
        signals.append(f"cmp-marker:{banner}")
    is_thin = bool(signals)
    if is_thin:
        signals += notices_in(whole)
    if page.tier != "browser" and document.signals.script_shell:
        signals.append("js_shell")
    if document.format == "html" and weight(document.main_text()) * 5 < weight(whole):
        signals.append("low_density")
    is_cut = page.broke_off or page.parsed.signals.late_part or len(content) < len(whole)
    if is_cut or any(note.code not in _NO_LOSS for note in page.parsed.notes):
        signals.append("truncated")
    if page.fault or not whole:
        return PageAssessment(
            "blocked", signals, content="", chunk_ends=[], links=[], may_be_consent_wall=False
        )
    suspect = bool(banner or (is_thin and _ABOUT_CONSENT.search(document.all_text())))
    ends, links = chunk_ends(content, config.chunk_chars), _links(document, content)
    return PageAssessment("thin" if is_thin else "full", signals, content, ends, links, suspect)


def notices_in(text: str) -> list[str]:
    return [name for name, said in _NOTICES.items() if re.search(said, text.lower())]


def _text(document: Document) -> str:
    """The main text, then what stands beside it: a fact in a side box can be cited too."""
    main = [block for block in document.blocks if block.main]
    beside = [block for block in document.blocks if not (block.main or block.furniture)]
    parts = ("".join(write_blocks(blocks)) for blocks in (main, beside) if blocks)
    return (_ASIDE.join(parts) or "".join(write_blocks(document.blocks))).strip()


def _consent_wall(document: Document, text: str, threshold: int) -> str | None:
    """A banner's words, if the page has little to say beside them."""
    said = _BANNER.search(f"{document.title}\n{text[:600]}")
    if not said or weight(text) >= _NOTICE_WEIGHT:
        return None
    rest = "".join(line for line in text.splitlines() if not _ABOUT_CONSENT.search(line))
    return clip(clean_line(said[0]).lower(), 40) if weight(rest) < threshold else None


def _links(document: Document, content: str) -> list[Link]:
    """Those that the text itself mentions come before the menus'."""
    opening = content[:100_000]
    links = document.links[:MAX_LINKS]
    return sorted(links, key=lambda link: len(link.text) < 2 or link.text not in opening)
