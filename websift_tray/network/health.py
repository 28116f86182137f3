"""Whether the proxy works, learnt from real traffic.

One host failing says little: it may simply be down. So a failure is checked against a witness,
the last host that the proxy did reach. No third party is ever asked.

Clash sends many hosts direct by its own rules, and those work while its node is dead. So a host
that needs the node, being blocked or in proxySites, outweighs any other.
"""

import asyncio
import time
from typing import Literal, NamedTuple

from websift_tray.network.addresses import Target
from websift_tray.network.race import FailureKind, RouteFailure
from websift_tray.network.upstream import Upstream
from websift_tray.network.wire import ClientOpening, probe_opening
from websift_tray.system import clock
from websift_tray.system.events import Event
from websift_tray.system.processes import is_listening
from websift_tray.system.tasks import Tasks

ProxyState = Literal["none", "closed", "not-forwarding", "usable"]
PROBE_TIMEOUT_S = 1.5


class _Witness(NamedTuple):
    target: Target
    tls: bool
    needs_node: bool = False


class ProxyHealth:
    """Tracks whether one proxy works.

    When in doubt it asks a host that worked before, the witness.
    """

    def __init__(self, upstream: Upstream, tasks: Tasks) -> None:
        self.upstream = upstream
        self.state: ProxyState = "usable"  # Until something says otherwise.
        self.changed: Event[[]] = Event()
        self.recovered: Event[[float]] = Event()  # With the time when it had last worked.
        self._tasks = tasks
        self._worked_at = 0.0
        self._witness: _Witness | None = None
        self._failed: _Witness | None = None
        self._probe: asyncio.Task[None] | None = None

    def worked(self, opening: ClientOpening, *, needs_node: bool) -> None:
        telling = self._telling()
        if needs_node or not telling:
            self._witness = _Witness(opening.target, opening.is_tls, needs_node)
            self._set("usable")
            self._worked_at = time.monotonic()
        elif self.state == "closed":
            self._set("usable")
        elif self.state == "not-forwarding":
            self._start_probe(telling)

    def closed(self) -> None:
        self._set("closed")

    def failed(self, opening: ClientOpening, *, needs_node: bool) -> None:
        """The proxy took a connection for a call's own host and did not reach it."""
        self._failed = _Witness(opening.target, opening.is_tls, needs_node)
        witness = self._best_witness()
        if not witness or witness.target == opening.target:
            self._set("not-forwarding")
        else:
            self._start_probe(witness)

    async def forwards(self, pending: ClientOpening) -> bool:
        """Whether the proxy reaches anything, asked while `pending` gets no answer."""
        witness = self._witness or _Witness(pending.target, pending.is_tls)
        await asyncio.shield(self._start_probe(witness))
        return self.state == "usable"

    async def check(self, *, may_connect: bool) -> ProxyState:
        """The state now. Traffic is sent only to see whether an outage has ended."""
        if self._probe and not self._probe.done():
            await asyncio.shield(self._probe)
            return self.state
        is_open: bool | None = None
        if may_connect:
            is_open = await self.upstream.is_open()
        elif self.upstream.is_local:
            is_open = await asyncio.to_thread(is_listening, self.upstream.address.port)
        if is_open is False:
            self._set("closed")
        elif is_open and self.state == "closed":
            self._set("usable")
        elif may_connect and self.state == "not-forwarding":
            await asyncio.shield(self._start_probe(self._best_witness() or self._failed))
        return self.state

    def _telling(self) -> _Witness | None:
        """A host that needs the node: one that has worked, else one that has failed."""
        return next((w for w in (self._witness, self._failed) if w and w.needs_node), None)

    def _best_witness(self) -> _Witness | None:
        return self._telling() or self._witness

    def _start_probe(self, witness: _Witness | None) -> asyncio.Task[None]:
        if not self._probe or self._probe.done():
            self._probe = self._tasks.spawn(self._ask(witness))
        return self._probe

    async def _ask(self, witness: _Witness | None) -> None:
        if witness is None:
            return
        opening = probe_opening(witness.target, tls=witness.tls)
        started = time.monotonic()
        try:
            async with clock.timeout(PROBE_TIMEOUT_S):
                (await self.upstream.connect(opening)).close()
        except (RouteFailure, TimeoutError) as error:
            self._failed = witness
            if isinstance(error, RouteFailure) and error.trouble is FailureKind.CLOSED:
                self._set("closed")
            elif self._worked_at < started:  # Real traffic in the meantime outweighs a probe.
                self._set("not-forwarding")
        else:
            self.worked(opening, needs_node=witness.needs_node)

    def _set(self, state: ProxyState) -> None:
        if state != self.state:
            self.state = state
            if state == "usable":
                self.recovered.emit(self._worked_at)
            self.changed.emit()
