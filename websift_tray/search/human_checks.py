"""An engine's captcha, which only the person can pass."""

from websift_tray.browser.login.service import Logins
from websift_tray.search.plan import EngineQuery
from websift_tray.search.transport.health import ANSWERED
from websift_tray.search.transport.reader import ReplyReader, page_url, rendered_reply
from websift_tray.search.transport.scheduler import EngineScheduler
from websift_tray.settings import SettingsStore
from websift_tray.system.events import Event


class HumanChecks:
    """Remembers the search at which each engine asked for a captcha, to show it to the person."""

    def __init__(
        self,
        settings: SettingsStore,
        scheduler: EngineScheduler,
        reader: ReplyReader,
        logins: Logins,
    ) -> None:
        self._settings = settings
        self._scheduler = scheduler
        self._reader = reader
        self._logins = logins
        self._stopped_at: dict[str, EngineQuery] = {}
        self.met: Event[[str, str]] = Event()  # With the engine's id and name.
        self.passed: Event[[str]] = Event()
        scheduler.captcha_met.connect(self._meet)
        scheduler.opened.connect(lambda engine: self.passed.emit(engine.id))

    async def show(self, engine_id: str) -> bool:
        """Open that search in the visible window. Once it shows results, the engine's rest ends."""
        engine_query = self._stopped_at[engine_id]

        async def is_answered(url: str, html: str) -> bool:
            answer = await self._reader.read(engine_query, rendered_reply(url, html), False)
            return answer.outcome in ANSWERED

        access = engine_query.access
        passed = await self._logins.show_until(
            page_url(engine_query), is_answered, mode=access.mode, upstream=access.upstream
        )
        if passed:
            self._scheduler.open_to_browser(engine_query)
        return passed

    def _meet(self, engine_query: EngineQuery) -> None:
        engine = engine_query.engine
        if engine.page and self._settings.current.search_with_browser:
            self._stopped_at[engine.id] = engine_query
            self.met.emit(engine.id, engine.name)
