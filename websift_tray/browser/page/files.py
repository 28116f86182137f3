"""Replies that are files rather than pages. They are read in memory, not saved."""

import base64
from dataclasses import dataclass
from email.message import Message
from urllib.parse import unquote, urlsplit

from websift_tray.browser.process.cdp import Session
from websift_tray.json_types import Json
from websift_tray.text.formats import may_be_readable

MAX_BODY_BYTES = 32 * 2**20
_SHOWN_FAMILIES = ("text/", "image/", "audio/", "video/")


@dataclass
class FileReply:
    url: str
    name: str
    content_type: str
    size: str  # As the server states it, if it does.
    body: bytes | None = None  # None when it is of no readable kind, or too large.

    def __str__(self) -> str:
        facts = [self.content_type.partition(";")[0] or "unknown type"]
        facts += [f"{int(self.size):,} bytes"] if self.size.isdecimal() else []
        return f'"{self.name}" ({", ".join(facts)})'

    @property
    def readable(self) -> bool:
        return may_be_readable(self.content_type, self.name)


def as_file(paused: Json, *, only_html_is_a_page: bool) -> FileReply | None:
    """The file in an intercepted reply; None for what the tab should show."""
    if paused.get("responseStatusCode") != 200:
        return None
    headers = Message()
    for header in paused.get("responseHeaders", ()):
        if header["name"].lower().startswith("content-"):
            headers[header["name"]] = header["value"]
    kind = headers.get_content_type() if "content-type" in headers else "text/html"
    shown = kind.startswith(_SHOWN_FAMILIES) or kind.endswith(("json", "/xml", "+xml", "script"))
    is_page = "html" in kind or (shown and not only_html_is_a_page and kind != "text/csv")
    if is_page and headers.get_content_disposition() != "attachment":
        return None
    url = paused["request"]["url"]
    name = unquote(headers.get_filename() or urlsplit(url).path.rpartition("/")[2])
    return FileReply(
        url, name[:120], headers.get("content-type", ""), headers.get("content-length", "")
    )


def as_attachment(paused: Json) -> Json:
    """The reply's head, changed so that the browser saves what it would show, such as a PDF."""
    headers, disposition = [], "attachment"
    for header in paused["responseHeaders"]:
        if header["name"].lower() != "content-disposition":
            headers.append(header)
        elif "filename" in header["value"]:
            disposition += "; " + header["value"][header["value"].index("filename") :]
    headers.append({"name": "Content-Disposition", "value": disposition})
    return {"responseCode": paused["responseStatusCode"], "responseHeaders": headers}


async def read_body(session: Session, request_id: str) -> bytes | None:
    """None if it is longer than the limit."""
    taken = await session.send("Fetch.takeResponseBodyAsStream", {"requestId": request_id})
    stream, body = {"handle": taken["stream"]}, bytearray()
    try:
        while len(body) <= MAX_BODY_BYTES:
            chunk = await session.send("IO.read", stream | {"size": 2**19})
            data = chunk["data"]
            body += base64.b64decode(data) if chunk.get("base64Encoded") else data.encode()
            if chunk["eof"]:
                return bytes(body)
        return None
    finally:
        session.post("IO.close", stream)
