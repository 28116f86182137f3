"""What the elements that show no text of their own say about a page."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, urljoin

from websift_tray.text.document import Link
from websift_tray.text.html.model import Markup
from websift_tray.text.links import AGENT, closes_links

EMBEDDED = "Embedded file"
_SCRIPT_FILE_CHARS = 2000
_FILE_TYPE = re.compile(r"pdf|msword|officedocument|ms-excel")
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?)(?:[?#]|$)", re.IGNORECASE)
_IN_VIEWER = re.compile(r"[?&](?:file|url|src)=([^&#]+)")


def note_unshown(markup: Markup, tag: str, attributes: Mapping[str, str]) -> None:
    kind = attributes.get("type", "").lower()
    if tag == "script" and "ld+json" in kind:
        markup.linked_data.append("")
    elif tag == "script":
        markup.has_scripts = True
        markup.script_chars += _SCRIPT_FILE_CHARS if "src" in attributes else 0
    elif tag == "input" and kind == "password":
        markup.password_field = True
    elif tag == "meta":
        if attributes.get("name", "").lower() in ("robots", AGENT.lower()):
            markup.nofollow |= closes_links(attributes.get("content", ""))
        for key in ("name", "property", "http-equiv", "itemprop"):
            if key in attributes and (content := attributes.get("content")):
                markup.metas.setdefault(attributes[key].lower(), content)
    elif tag == "base":
        markup.base = markup.base or attributes.get("href", "")
    elif tag == "link" and attributes.get("rel") == "next":
        markup.next_links.append(Link(attributes.get("href", ""), ""))
    elif tag == "link" and attributes.get("rel") == "canonical":
        markup.canonical = attributes.get("href", "")


def embedded_file(attributes: Mapping[str, str]) -> str:
    """The address of the document that an <embed>, <object> or frame shows, if it shows one."""
    address = (attributes.get("src") or attributes.get("data") or "").strip()
    if (inner := _IN_VIEWER.search(address)) and _FILE.search(file := unquote(inner[1])):
        return urljoin(address, file) if "[" not in address + file else file
    return address if _FILE.search(address) or _FILE_TYPE.search(attributes.get("type", "")) else ""
