"""Steps that move files: upload and download."""

import asyncio
from contextlib import suppress
from functools import partial

from websift_tray.browser import transfers
from websift_tray.browser.page.finding import Found
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.process.downloads import Download
from websift_tray.browser.steps.context import StepContext, StepError, origin_of, refusal
from websift_tray.browser.steps.step import BARE, TARGET_KEYS, Fields, Step, StepKind
from websift_tray.json_types import Json
from websift_tray.problems import Problem

DOWNLOAD_TIMEOUT_S = 300
_CHOOSER_WAIT_S = 3
_DOWNLOAD_START_S = 10  # Longer while the page is still waiting for its server.


def _read_upload(fields: Fields) -> Step:
    target = fields.required(*TARGET_KEYS, BARE)
    names = fields.texts("files", "file", "paths", "path")
    if not 1 <= len(names) <= transfers.MAX_UPLOAD_FILES:
        raise ValueError(Problem("upload_needs_files", limit=transfers.MAX_UPLOAD_FILES))
    return Step("upload", target, options={"files": names})


async def _upload(context: StepContext, step: Step) -> None:
    names, tab = step.options["files"], context.tab
    if context.navigation.settings.uploads == "never":
        raise StepError(Problem("uploads_off"))
    choose = partial(transfers.choose_uploads, names, context.folder, app_home=context.app_home)
    files = choose()
    found = await context.locate(step.target, "file")
    if facts := await found.field("files"):
        if facts["isDisabled"]:
            raise refusal(step.target, Problem("disabled"))
        field = {"objectId": await found.frame.handle("held", "element", found.slot)}
        frame_id, takes_many = found.frame.id, facts["takesMany"]
    else:
        chooser = await _open_chooser(context, found, step.target)
        field = {"backendNodeId": chooser["backendNodeId"]}
        frame_id, takes_many = chooser["frameId"], chooser["mode"] == "selectMultiple"
    if len(files) > 1 and not takes_many:
        raise refusal(step.target, Problem("one_file_only"))

    async def receivers() -> list[str]:
        return [
            await origin_of(tab.session, tab.id),
            await origin_of(found.frame.session, frame_id),
        ]

    origins = await receivers()
    await context.consent.permit_upload(context.caller, origins, files)
    # The person may have taken minutes, and their yes is for these files and this site alone.
    if (files, origins) != (choose(), await receivers()):
        raise StepError(Problem("upload_changed"))
    await context.watch(found)
    paths = [str(file.path) for file in files]
    await found.frame.session.send("DOM.setFileInputFiles", field | {"files": paths})


async def _open_chooser(context: StepContext, found: Found, target: str) -> Json:
    session, event = found.frame.session, "Page.fileChooserOpened"
    opened: asyncio.Queue[Json] = asyncio.Queue()
    usual = session.handlers.get(event, lambda _: None)
    session.handlers[event] = opened.put_nowait
    try:
        await session.send("Page.enable")
        await session.send("Page.setInterceptFileChooserDialog", {"enabled": True})
        _, point = await context.reach(target, held=found)
        await context.click(point)
        chooser = await asyncio.wait_for(opened.get(), _CHOOSER_WAIT_S)
    except TimeoutError:
        raise refusal(target, Problem("not_a_file_field")) from None
    finally:
        session.handlers[event] = usual
    if "backendNodeId" not in chooser:
        raise refusal(target, Problem("chooser_for_person"))
    return chooser


async def _download(context: StepContext, step: Step) -> None:
    tab, space, folder = context.tab, context.navigation.space, context.download_folder
    found, point = await context.reach(step.target)
    await found.field("keepInTab")

    def is_ours(frame_id: str) -> bool:
        return frame_id == found.frame.id or space.owns(frame_id)

    limit = transfers.MAX_DOWNLOAD_BYTES
    tab.saves_files, tab.saved_file = True, None
    try:
        async with space.instance.downloads.expecting(is_ours, max_bytes=limit) as download:
            await context.click(point)
            await _await_download(context, download, step)
            await _check_its_end(context, download)
            keeping = download.path, folder, download.name
            path = await asyncio.to_thread(transfers.keep_download, *keeping)
    except OSError as error:
        raise StepError(Problem("download_not_saved", folder=folder, cause=error)) from None
    finally:
        tab.saves_files = False
    context.downloads.append(str(path))
    space.close_popup()  # One that was opened only to deliver the file.


async def _await_download(context: StepContext, download: Download, step: Step) -> None:
    tab, loop = context.tab, asyncio.get_running_loop()
    started, page = loop.time(), tab.requests.page
    patience = _DOWNLOAD_START_S if step.timeout_ms is None else step.timeout_ms / 1000
    while not (download.ended.is_set() or download.has_stalled):
        waited, is_asking = loop.time() - started, tab.navigation or tab.requests.pending()
        if tab.session.ended or waited > DOWNLOAD_TIMEOUT_S:
            raise StepError(Problem("download_late", seconds=round(waited)))
        longest = context.navigation.settings.page_wait_ms / 1000 if is_asking else patience
        was_refused = context.navigation.space.dialogs.declined is not None or tab.refusal
        if not download.guid and (waited > longest or was_refused):
            with suppress(CommandError):
                await context.react()
            if was_refused and not download.guid:
                raise refusal(step.target, Problem("download_asks"))
            if not download.guid:
                has_left = tab.requests.page != page
                raise refusal(
                    step.target, Problem("page_not_download" if has_left else "no_download")
                )
        with suppress(TimeoutError):
            await asyncio.wait_for(download.ended.wait(), 0.1)
    name = transfers.safe_name(download.name)
    if download.state == "too large":
        raise StepError(
            Problem("download_over_limit", name=name, megabytes=download.max_bytes // 2**20)
        )
    if download.state != "completed":
        raise StepError(Problem("download_broke_off", name=name))


async def _check_its_end(context: StepContext, download: Download) -> None:
    """The browser takes a reply that does not mark its end for whole, wherever it stops."""
    file = context.tab.saved_file
    if not file or file.marks_its_end:
        return
    if not file.is_packed:
        context.tab.note(Problem("end_unmarked"))
        return
    body = await asyncio.to_thread(download.path.read_bytes)
    if not await context.navigation.comes_whole_again(file, body):
        name = transfers.safe_name(download.name)
        raise StepError(Problem("download_unproven", name=name))


STEPS = [
    StepKind(
        name="upload",
        brief='{"upload":{selector,files}}',
        help='{"upload": {"selector": "e5", "files": ["report.pdf"]}}, with paths in the '
        "conversation's folder; the selector may be the button that opens the chooser",
        read=_read_upload,
        run=_upload,
        enters_input=True,
    ),
    StepKind(
        name="download",
        brief='{"download":T}',
        help='{"download": "the link or button that starts it"}',
        read=lambda fields: Step("download", fields.target()),
        run=_download,
    ),
]
