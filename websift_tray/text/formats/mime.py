"""A web page that was saved as one file (MHTML), or an e-mail."""

import email
import email.policy
import re

from w3lib.encoding import html_to_unicode

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, assign_paths
from websift_tray.text.formats.plain import parse_plain
from websift_tray.text.html.page import read_fragment
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip


def parse_mime(body: bytes, url: str) -> Document:
    """All its pages are given: a frame, or each sheet of a workbook, is a part of its own."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not re.search(
        rb"(?i)Transfer-Encoding: *binary", body
    ):  # Spaces at a line's end are padding.
        body = b"\n".join(line.rstrip(b" \t") for line in body.splitlines())
    message = email.message_from_bytes(body, policy=email.policy.default)
    parts = [part for part in message.walk() if not part.is_multipart()]
    inline = [part for part in parts if not part.is_attachment()]
    pages = [part for part in inline if part.get_content_type() == "text/html"]
    pages = pages or [part for part in inline if part.get_content_type() == "text/plain"]
    if not pages:
        raise UnreadableError(Problem("file_damaged"))
    document = Document(url, clip(clean_line(str(message.get("Subject", ""))), 200), "office")
    blocks = document.blocks
    for name in ("From", "To", "Date") if "To" in message else ():
        blocks.append(Block("paragraph", clean_line(f"{name}: {message.get(name, '')}")))
    for part in pages:
        content = part.get_payload(decode=True)
        text = html_to_unicode(
            str(part.get("Content-Type", "")), content if isinstance(content, bytes) else b""
        )[1]
        is_page = part.get_content_type() == "text/html"
        found, links = read_fragment(text) if is_page else (parse_plain(text, url).blocks, [])
        base = str(part.get("Content-Location", ""))
        placed = (link._replace(block=link.block + len(blocks)) for link in links)
        document.links += collect_links(base if base.startswith("http") else "", placed)
        for block in found:  # Each part numbers its tables and lists from the start.
            block.table += len(blocks) * 1000 if block.table else 0
            block.list_id += len(blocks) * 1000 if block.list_id else 0
        blocks += found
    if attached := [part.get_filename("") for part in parts if part.is_attachment()]:
        blocks += (
            Block("paragraph", clean_line(f"[attachment, not read] {name}")) for name in attached
        )
        document.notes.append(Problem("parts_unread", kinds=[f"attachment ({len(attached)})"]))
    if count := sum(part.get_content_maintype() == "image" for part in inline):
        document.notes.append(Problem("pictures_left_out", count=count))
    if any(type(defect).__name__.startswith("CloseBoundary") for defect in message.defects):
        document.notes.append(Problem("parts_unread", kinds=["missing end of the file (1)"]))
        blocks.append(Block("paragraph", "[missing end of the file, not read]"))
    assign_paths(blocks)
    return document
