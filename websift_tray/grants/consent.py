"""What takes the person's yes: acting as them on a signed-in site, and sending their files."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

from pydantic import BaseModel, ConfigDict

from websift_tray.errors import WebsiftError
from websift_tray.grants.logins import SignedInSites
from websift_tray.network.addresses import is_loopback
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.system.files import cannot_read_now, read_or_set_aside, write_json
from websift_tray.urls import host_of

ANSWER_TIMEOUT_S = 120
MAX_FOR_CONVERSATIONS = 200  # Then the oldest is asked for again.
THIS_COMPUTER = "localhost"
Deed = Literal["act", "upload"]
Answer = Literal["once", "conversation", "always", "no"]
log = logging.getLogger(__name__)


class NotAllowedError(WebsiftError):
    """The person has not said yes, so nothing was done."""


@dataclass(frozen=True)
class Caller:
    # Its own id, then those of the conversations that it works for. Empty for a nameless program.
    conversations: tuple[str, ...] = ()
    title: str = ""  # Of the last of those, which is the one that the person sees.

    @property
    def name(self) -> str:
        return self.title or "".join(self.conversations[-1:])


class UploadFile(NamedTuple):
    path: Path  # With its links resolved.
    size: int


@dataclass(frozen=True)
class Question:
    deed: Deed
    sites: tuple[str, ...]
    caller: Caller
    answers: tuple[Answer, ...]  # The kinds of yes on offer.
    step: str = ""  # As the model wrote it.
    files: tuple[UploadFile, ...] = ()


class Prompter(Protocol):
    async def ask(self, question: Question) -> Answer:
        """Ask until the person answers. Cancelling it withdraws the question."""


class Allowed(BaseModel):
    """A yes that is remembered."""

    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    deed: Deed
    site: str
    conversation: str | None = None  # None is every conversation.
    title: str = ""


class Consent:
    """Asks the person where the settings say so, and keeps each lasting yes in a file."""

    def __init__(self, settings: SettingsStore, logins: SignedInSites) -> None:
        self._settings = settings
        self._logins = logins
        self._path = settings.home / "grants.json"
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self.prompter: Prompter | None = None  # There is none without the tray.

    def may_act(self, caller: Caller, url: str) -> bool:
        """Without asking."""
        site, policy = self._site_at(url), self._settings.current.signed_in_actions
        if not site or policy != "ask":
            return not site or policy == "allow"
        return self._holds("act", site, caller)

    async def permit_acting(self, caller: Caller, url: str, step: str) -> None:
        """Raises NotAllowedError unless the caller may click, type or run a script at `url`."""
        if self.may_act(caller, url):
            return
        site = self._site_at(url)
        if self._settings.current.signed_in_actions == "never":
            raise NotAllowedError(Problem("acting_switched_off", site=site))
        if not self.prompter:
            raise NotAllowedError(Problem("acting_cannot_ask", site=site))
        answers: tuple[Answer, ...] = ("conversation" if caller.conversations else "once", "always")
        await self._ask(self.prompter, Question("act", (site,), caller, answers, step=step), site)

    async def permit_upload(
        self, caller: Caller, urls: Sequence[str], files: tuple[UploadFile, ...]
    ) -> None:
        """Raises NotAllowedError unless the files may go to the pages at these URLs."""
        is_local = all(is_loopback(host_of(url)) for url in urls)
        is_allowed = is_local and self._holds("upload", THIS_COMPUTER, caller)
        if is_allowed or self._settings.current.uploads == "allow":
            return
        hosts = (urlsplit(url).netloc.rpartition("@")[2] for url in urls)
        sites = tuple(dict.fromkeys(filter(None, hosts)))
        if not self.prompter or not sites:
            raise NotAllowedError(Problem("upload_cannot_ask", sites=sites or ["this page"]))
        answer: Answer = "conversation" if is_local and caller.conversations else "once"
        question = Question("upload", sites, caller, (answer,), files=files)
        await self._ask(self.prompter, question, THIS_COMPUTER if is_local else "")

    def allow(self, deed: Deed, site: str, caller: Caller | None) -> None:
        """For the caller's conversation with all its child agents; with None, for everybody."""
        if caller and not caller.conversations:
            return
        owner, title = (caller.conversations[-1], caller.title) if caller else (None, "")
        new = Allowed(deed=deed, site=site, conversation=owner, title=title)
        known = [a for a in self._read() if (a.deed, a.site, a.conversation) != (deed, site, owner)]
        oldest = [a for a in known if a.conversation][: 1 - MAX_FOR_CONVERSATIONS]
        self._write([*(allowed for allowed in known if allowed not in oldest), new])

    def revoke(self, unwanted: Sequence[Allowed]) -> None:
        if unwanted:
            self._write([allowed for allowed in self._read() if allowed not in unwanted])

    def all(self) -> list[Allowed]:
        """None while the file cannot be read, so that the person is asked."""
        try:
            return self._read()
        except NotAllowedError as error:
            log.warning("%s", error)
            return []

    def _site_at(self, url: str) -> str:
        """The signed-in site's name. A developer's own app needs no yes."""
        host = host_of(url.removeprefix("blob:"))
        site = None if is_loopback(host) else self._logins.guarding(host)
        return site.name if site else ""

    def _holds(self, deed: Deed, site: str, caller: Caller) -> bool:
        owners = (None, *caller.conversations)
        return any(
            (a.deed, a.site) == (deed, site) and a.conversation in owners for a in self.all()
        )

    async def _ask(self, prompter: Prompter, question: Question, kept_for: str) -> None:
        deed, caller = question.deed, question.caller
        # Child agents that start together make one question, not one each.
        turn = self._turns.setdefault((deed, kept_for, caller.conversations[-1:]), asyncio.Lock())
        try:
            async with asyncio.timeout(ANSWER_TIMEOUT_S), turn:
                if self._holds(deed, kept_for, caller):
                    return
                answer = await prompter.ask(question)
                if answer in ("conversation", "always"):
                    self.allow(deed, kept_for, caller if answer == "conversation" else None)
        except TimeoutError:
            raise NotAllowedError(Problem("consent_unanswered", seconds=ANSWER_TIMEOUT_S)) from None
        if answer == "no":
            raise NotAllowedError(Problem("consent_refused"))

    def _read(self) -> list[Allowed]:
        try:
            return read_or_set_aside(self._path, _parse) or []
        except OSError as error:
            raise NotAllowedError(cannot_read_now(self._path, error)) from error

    def _write(self, allowed: list[Allowed]) -> None:
        stored = {"version": 1, "allowed": [each.model_dump(mode="json") for each in allowed]}
        try:
            write_json(self._path, stored, private=True)
        except OSError as error:
            raise NotAllowedError(Problem("consent_not_saved", cause=error)) from error


def _parse(stored: Any) -> list[Allowed]:
    return [Allowed.model_validate(each) for each in stored["allowed"]]
