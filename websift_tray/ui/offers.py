"""The moments when the person is needed. Each is announced once and then waits in the menu."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from websift_tray.core.services import Services
from websift_tray.network.addresses import Target
from websift_tray.network.clash import ClashOutcome
from websift_tray.search.names import shown_name
from websift_tray.system.events import Event
from websift_tray.ui.commands import Commands
from websift_tray.ui.words import Words

MAX_WAITING = 4
_MAX_REMEMBERED = 1000


class Offer(NamedTuple):
    label: str
    notice: str
    accept: Callable[[], None]


class Offers:
    """Remembers what was offered to the person, so that each offer is announced only once."""

    def __init__(self, services: Services, words: Words, commands: Commands) -> None:
        self._words = words
        self._commands = commands
        self._keyless_offered = services.settings.home / "keyless-offered"
        self._made: set[str] = set()
        self.waiting: dict[str, Offer] = {}
        self.made: Event[[Offer]] = Event()
        services.logins.wall_met.connect(self._wall_met)
        services.logins.sites.changed.connect(lambda site: self.waiting.pop(site.name, None))
        services.engine_check_met.connect(self._engine_check_met)
        services.engine_check_passed.connect(lambda engine: self._withdraw(f"engine {engine}"))
        services.keyless_would_help.connect(self._engines_refused)
        services.network.router.refused.connect(self._refused)
        services.network.clash.news.connect(self._clash_news)

    def _offer(self, key: str, label: str, notice: str, deed: Callable[[], object]) -> None:
        """Without a `notice` it only waits in the menu."""

        def accept() -> None:
            if self.waiting.pop(key, None):
                deed()

        if key in self._made or len(self._made) > _MAX_REMEMBERED:
            return
        self._made.add(key)
        self.waiting[key] = Offer(label, notice, accept)
        if len(self.waiting) > MAX_WAITING:
            del self.waiting[next(iter(self.waiting))]
        if notice:
            self.made.emit(self.waiting[key])

    def _wall_met(self, url: str) -> None:
        _, site = self._words, urlsplit(url).hostname or ""
        notice = _("{site} asks for a sign-in or a human check. Click to open it.")
        deed = partial(self._commands.start, self._commands.sign_in, url)
        self._offer(
            site, _("Sign in to {site}").format(site=site) + "…", notice.format(site=site), deed
        )

    def _withdraw(self, key: str) -> None:
        """The need has passed. Should it come again, that is news."""
        self._made.discard(key)
        self.waiting.pop(key, None)

    def _engine_check_met(self, engine_id: str, name: str) -> None:
        _ = self._words
        name = shown_name(name, _)
        label = _("Pass the human check of {engine}…").format(engine=name)
        notice = _("{engine} asks for a human check before more searches. Click to open it.")
        deed = partial(self._commands.start, self._commands.pass_engine_check, engine_id)
        self._offer(f"engine {engine_id}", label, notice.format(engine=name), deed)

    def _engines_refused(self, services: list[str]) -> None:
        """Once, and not again after a restart. From then on it is only a setting."""
        if self._keyless_offered.exists():
            return
        with suppress(OSError):
            self._keyless_offered.touch()
        _, names = self._words, ", ".join(services)
        notice = _("Every search engine refuses. Click to let these stand in: {services}.")
        deed = partial(self._commands.start, self._commands.accept_keyless, names)
        label = _("Let other search services stand in…")
        if any(key.startswith("engine ") for key in self.waiting):
            notice = ""  # It would take the place of the notice of a human check.
        self._offer("keyless", label, notice.format(services=names), deed)

    def _refused(self, target: Target) -> None:
        _ = self._words
        notice = _("The private host {host} was refused. Click to trust it.").format(host=target)
        deed = partial(self._commands.start, self._commands.trust, target)
        self._offer(f"trust {target}", _("Trust {host}…").format(host=target), notice, deed)

    def _clash_news(self, news: ClashOutcome) -> None:
        _ = self._words
        deed = partial(self._commands.start, self._commands.start_clash)
        if news is ClashOutcome.QUIT_BY_PERSON:
            notice = _("A page needs the proxy, and you quit Clash Verge. Click to start it again.")
            self._offer("clash", _("Start Clash Verge"), notice, deed)
        elif news is ClashOutcome.CRASHED:
            self._offer("clash", _("Start Clash Verge"), _.error(news.message), deed)
        elif news is ClashOutcome.STARTED:
            self._withdraw("clash")
