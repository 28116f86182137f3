"""What the person can ask for from a menu or a window. A failure is shown, never lost."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from websift_tray.browser.login.service import LoginRequest
from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError
from websift_tray.grants.consent import Allowed
from websift_tray.grants.logins import SignedInSite
from websift_tray.network import clash
from websift_tray.network.addresses import Target, web_url
from websift_tray.system import autostart
from websift_tray.system.tasks import Tasks
from websift_tray.ui import dialogs
from websift_tray.ui.words import Words


class Commands:
    """Runs the person's commands in tasks of its own, and shows any failure."""

    def __init__(self, services: Services, words: Words, tasks: Tasks) -> None:
        self._services = services
        self._words = words
        self._tasks = tasks

    def start(self, command: Callable[..., Awaitable[object]], *args: object) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                await command(*args)
            except WebsiftError as error:
                await dialogs.tell(self._words, self._words.error(error))

        return self._tasks.spawn(run())

    async def set(self, patch: dict[str, Any]) -> None:
        self._services.settings.update(patch)

    async def start_at_login(self, on: bool) -> None:
        autostart.switch(on)

    async def sign_in(self, url: str = "") -> None:
        _ = self._words
        if url := url or await dialogs.ask_text(_, _("The address of the site:")):
            await self._services.logins.sign_in(LoginRequest(web_url(url)))

    async def pass_engine_check(self, engine_id: str) -> None:
        await self._services.search.human_checks.show(engine_id)

    async def forget(self, site: SignedInSite) -> None:
        _ = self._words
        question = _("Remove the cookies, stored data, cached pages and history of {site}?")
        domains = self._services.logins.with_own_sign_on(site).domains
        if await dialogs.confirm(_, question.format(site=", ".join(domains)), _("Forget")):
            await self._services.logins.forget(site)

    async def revoke(self, allowed: list[Allowed]) -> None:
        self._services.consent.revoke(allowed)

    async def trust(self, target: Target) -> None:
        _ = self._words
        question = _(
            "A page led to the private host {host}, which was refused. If you trust it, every "
            "page and tool may reach it from now on."
        )
        if await dialogs.confirm(_, question.format(host=target), _("Trust")):
            trusted = self._services.settings.refresh().trusted_hosts
            await self.set({"trustedHosts": [*trusted, str(target)]})

    async def accept_keyless(self, services: str) -> None:
        _ = self._words
        question = _(
            "When every search engine refuses, your queries would go to these companies: "
            "{services}. They ask for no key or account. You can turn this off in Settings."
        )
        if await dialogs.confirm(_, question.format(services=services), _("Allow")):
            await self.set({"keylessSearch": True})

    async def start_clash(self) -> None:
        await self._tell_failure(await self._services.network.start_clash())

    async def stop_clash(self) -> None:
        _ = self._words
        question = _(
            "Windows offers no way to ask Clash Verge to quit. End it and its core now, and put "
            "back the system proxy settings from before it started?"
        )
        if not clash.STOP_IS_FORCED or await dialogs.confirm(_, question, _("Stop")):
            await self._tell_failure(await self._services.network.clash.stop())

    async def _tell_failure(self, outcome: clash.ClashOutcome) -> None:
        if not outcome.ok:
            await dialogs.tell(self._words, self._words.error(outcome.message))
