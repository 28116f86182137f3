"""`doctor --sites`: has each site reader read one public page, from this machine."""

import asyncio
from contextlib import suppress

from websift_tray.cli.alone import run_alone
from websift_tray.cli.doctor_checks import Finding
from websift_tray.cli.words import translate as _
from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError
from websift_tray.pages.page import Page, PageRequest
from websift_tray.pages.sites.reader import all_readers
from websift_tray.problems import Problem, for_person


def check_sites() -> list[Finding]:
    async def try_all(services: Services) -> list[Finding]:
        if not services.settings.current.site_readers:
            return [Finding("note", _("siteReaders is off, so none is used."))]
        return await asyncio.gather(*(check_site(services, name) for name in all_readers()))

    return run_alone(try_all)


async def check_site(services: Services, name: str) -> Finding:
    reader = all_readers()[name]
    outcome = await _read(services, name)
    if isinstance(outcome, Page):
        gaps = [for_person(n, _) for n in outcome.parsed.notes if n.code == "route_gap"]
        said = _("{count} characters were read.", count=outcome.parsed.main_chars)
        return Finding("FAIL" if gaps else "ok", " ".join([f"{reader.name}:", said, *gaps]))
    if unreached := outcome.inner("unreachable"):  # Then the reader is not at fault.
        return Finding("FAIL", f"{reader.name}: {for_person(unreached, _)}")
    advice = _(
        "Its ordinary pages are read instead. If {url} opens for you, report this.",
        url=reader.sample,
    )
    return Finding("FAIL", f"{reader.name}: {for_person(outcome, _)} {advice}")


async def _read(services: Services, name: str) -> Page | Problem:
    request = PageRequest(all_readers()[name].sample, fresh=True)
    try:
        outcome = await services.pages.by_reader(name, request)
    except WebsiftError as error:
        return error.problem
    if not outcome.page:  # Some sites let only the browser in, and the reader then has its page.
        with suppress(WebsiftError):
            if (page := await services.pages.get(request)).reader == name:
                return page
    return outcome.page or outcome.failure or Problem("route_unused")
