"""Carrying out a call's steps, one after another."""

from contextlib import suppress
from itertools import zip_longest

from websift_tray.browser.page.settling import stop_script
from websift_tray.browser.page.tidying import mark_banner
from websift_tray.browser.process.cdp import SilenceError
from websift_tray.browser.steps import doubt
from websift_tray.browser.steps.context import NoEffectError, StepContext, StepError
from websift_tray.browser.steps.kinds import KINDS
from websift_tray.browser.steps.rechecking import recheck
from websift_tray.browser.steps.step import Step
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.problems import Problem


async def run_steps(context: StepContext, steps: list[Step]) -> list[Json]:
    """How each went, up to the first that failed. One that merely had no effect ends nothing."""
    outcomes: list[Json] = []
    space = context.navigation.space
    if steps:
        context.tab.passed_rows = []
    try:
        for step, following in zip_longest(steps, steps[1:]):
            outcome: Json = {"act": step.act, "ok": False, "effect": "none"}
            context.next_act = following.act if following else ""
            if following and following.act in ("type", "press") and not following.target:
                context.next_act = "keys"
            try:
                await _run(context, step)
            except WebsiftError as error:
                outcome["why"] = error.problem
                is_gone = context.tab.session.ended
                if context.may_have_acted and (is_gone or doubt.leaves_doubt(error)):
                    why = Problem("step_in_doubt", cause=doubt.cause_of(error))
                    outcome |= {"effect": "unknown", "why": why}
                elif is_gone and not any(KINDS[done["act"]].acts for done in outcomes):
                    raise
                elif is_gone:
                    outcome["why"] = Problem("step_not_begun", cause=doubt.cause_of(error))
                outcomes.append(outcome)
                if not isinstance(error, NoEffectError):
                    break
            else:
                outcomes.append(outcome | {"ok": True, "effect": context.effect})
                outcomes[-1] |= {"by_script": True} if context.by_script else {}
        with suppress(BrowserError):  # The caller must hear of the steps, whatever came after.
            await recheck(context.tab, context.typed, outcomes)
        # An answer is for this call alone, and its step is done only once it has been given.
        answering = [outcome for outcome in outcomes if outcome["act"] == "dialog"]
        for outcome in answering[len(answering) - len(space.dialogs.answers) :]:
            outcome |= {
                "ok": False,
                "effect": "none",
                "why": Problem("no_dialog"),
            }
    finally:
        space.dialogs.answers.clear()
    return outcomes


async def _run(context: StepContext, step: Step) -> None:
    kind, space, tab = KINDS[step.act], context.navigation.space, context.tab
    deed = step.written if kind.acts and kind.needs_consent else ""
    await context.begin(timeout_ms=step.timeout_ms, deed=deed)
    if step.remark:
        tab.note(step.remark)
    if kind.acts:
        await mark_banner(tab)
        tab.has_input |= kind.enters_input
        if step.act != "scroll":
            tab.passed_rows = []  # The list may be another by now.
    space.follows_popups, space.dialogs.declined = True, None
    try:
        await kind.run(context, step)
        if not context.has_reacted:
            await context.react()
    except SilenceError:
        await stop_script(tab)
        raise StepError(Problem("step_unanswered")) from None
    except BrowserError:
        if context.tab is tab:
            raise
        await context.navigation.settle()  # The step closed its own pop-up.
    finally:
        space.follows_popups = False
    if (question := space.dialogs.declined) is not None:
        raise StepError(Problem("dialog_declined", question=question))
