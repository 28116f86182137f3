"""The passages that each conversation got lately, so that a follow-up does not repeat them."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from cachetools import LRUCache

from websift_tray.digests.sources import DigestRequest
from websift_tray.system import clock
from websift_tray.text.options import PageDigest

REMEMBERED_S = 600.0
_MAX_CONVERSATIONS = 100
_MAX_CALLS = 50


class _Reply(NamedTuple):
    at: float
    request: DigestRequest
    fingerprints: frozenset[int]


class Shown:
    """Holds fingerprints only, and no page's text."""

    def __init__(self) -> None:
        self._replies: LRUCache[str, list[_Reply]] = LRUCache(_MAX_CONVERSATIONS)

    def before(self, conversation: str, request: DigestRequest) -> frozenset[int]:
        """For a call that was made before, what was known then: so its reply is the same."""
        replies = [] if request.fresh else self._recent(conversation)
        earlier = takewhile(lambda reply: reply.request != request, replies)
        return frozenset[int]().union(*(reply.fingerprints for reply in earlier))

    def note(
        self, conversation: str, request: DigestRequest, digests: Sequence[PageDigest]
    ) -> None:
        given = frozenset[int]().union(*(digest.fingerprints for digest in digests))
        replies = [*self._recent(conversation), _Reply(clock.now(), request, given)]
        self._replies[conversation] = replies[-_MAX_CALLS:]

    def _recent(self, conversation: str) -> list[_Reply]:
        since = clock.now() - REMEMBERED_S
        return [reply for reply in self._replies.get(conversation, []) if reply.at > since]
