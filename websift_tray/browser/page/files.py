"""Replies that are files rather than pages. They are read, and not kept."""

import asyncio
import base64
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from urllib.parse import unquote, urlsplit

from websift_tray.browser.process import downloads
from websift_tray.browser.process.cdp import Session
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.system import clock
from websift_tray.text.formats import may_be_readable

MAX_BODY_BYTES = 32 * 2**20
_SHOWN_FAMILIES = ("text/", "image/", "audio/", "video/")


@dataclass
class FileReply:
    url: str
    name: str
    content_type: str
    size: str  # As the server states it, if it does.
    request: Json  # As the browser sent it.
    is_packed: bool  # It was compressed on its way, so `size` is not the body's.
    marks_its_end: bool  # Else it ends where the connection does, whether whole or not.
    body: bytes | None = None  # None when it is of no readable kind, too large, or lost.
    broke_off: bool = False

    def __str__(self) -> str:
        facts = [self.content_type.partition(";")[0] or "unknown type"]
        facts += [f"{int(self.size):,} bytes"] if self.size.isdecimal() else []
        return f'"{self.name}" ({", ".join(facts)})'

    @property
    def is_whole(self) -> bool:
        return self.marks_its_end and not self.broke_off

    @property
    def readable(self) -> bool:
        return may_be_readable(self.content_type, self.name)


def as_file(paused: Json, *, only_html_is_a_page: bool) -> FileReply | None:
    """The file in an intercepted reply; None for what the tab should show."""
    if paused.get("responseStatusCode") != 200:
        return None
    headers = Message()
    for header in paused.get("responseHeaders", ()):
        if header["name"].lower().startswith(("content-", "transfer-")):
            headers[header["name"]] = header["value"]
    kind = headers.get_content_type() if "content-type" in headers else "text/html"
    shown = kind.startswith(_SHOWN_FAMILIES) or kind.endswith(("json", "/xml", "+xml", "script"))
    is_page = "html" in kind or (shown and not only_html_is_a_page and kind != "text/csv")
    if is_page and headers.get_content_disposition() != "attachment":
        return None
    url = paused["request"]["url"]
    name = unquote(headers.get_filename() or urlsplit(url).path.rpartition("/")[2])
    size = headers.get("content-length", "")
    is_http_1 = bool(paused.get("responseStatusText"))  # Later versions always mark the end.
    return FileReply(
        url,
        name[:120],
        headers.get("content-type", ""),
        size,
        paused["request"],
        is_packed=headers.get("content-encoding", "identity").lower() != "identity",
        marks_its_end=size.isdecimal() or "transfer-encoding" in headers or not is_http_1,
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


async def take(
    file: FileReply, paused: Json, session: Session, saving: downloads.Downloads
) -> None:
    """Fill in its body, and end the request. It has broken off unless it is seen to arrive."""
    request = {"requestId": paused["requestId"]}
    if file.readable and not (file.size.isdecimal() and int(file.size) > MAX_BODY_BYTES):
        file.broke_off = True
        with suppress(BrowserError, OSError):
            if file.size.isdecimal() and not file.is_packed:
                await _take_as_stream(file, request, session)
            else:
                await _take_as_download(file, paused, session, saving)
    session.post("Fetch.failRequest", request | {"errorReason": "Aborted"})


async def _take_as_stream(file: FileReply, request: Json, session: Session) -> None:
    """A stream ends alike whether or not all has come, so only a stated size can tell."""
    taken = await session.send("Fetch.takeResponseBodyAsStream", request)
    stream, body = {"handle": taken["stream"]}, bytearray()
    try:
        while len(body) < int(file.size):
            wanted = stream | {"size": min(2**16, int(file.size) - len(body))}
            chunk = await session.send("IO.read", wanted, downloads.STALL_S)
            data = chunk["data"]
            body += base64.b64decode(data) if chunk.get("base64Encoded") else data.encode()
            if chunk["eof"]:
                break
    finally:
        file.body, file.broke_off = bytes(body), len(body) < int(file.size)
        session.post("IO.close", stream)


async def _take_as_download(
    file: FileReply, paused: Json, session: Session, saving: downloads.Downloads
) -> None:
    """Only of a download does the browser say how it ended."""
    frame, starts_by = paused["frameId"], clock.now() + downloads.STALL_S
    async with saving.expecting(lambda other: other == frame, max_bytes=MAX_BODY_BYTES) as download:
        request = {"requestId": paused["requestId"]} | as_attachment(paused)
        await session.send("Fetch.continueResponse", request)
        while not download.ended.is_set():
            if session.ended or download.has_stalled:
                return
            if not download.guid and clock.now() > starts_by:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(download.ended.wait(), 0.2)
        if download.state == "completed":
            file.body = await asyncio.to_thread(download.path.read_bytes)
        file.broke_off = download.state == "canceled"
