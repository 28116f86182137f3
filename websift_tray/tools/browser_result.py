"""What a `browser` call found, and how the model is told."""

from websift_tray.browser.operating import Outcome
from websift_tray.core.result import Image, ToolResult
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.text.masks import masked
from websift_tray.tools.base import UNTRUSTED
from websift_tray.tools.browser_arguments import BrowserArguments
from websift_tray.tools.own_lines import Own, compose, one_line

_IN_LINES = ("snapshot", "elements", "console", "network")


def write_result(
    outcome: Outcome, args: BrowserArguments, *, steps: int, seconds: float
) -> ToolResult:
    facts: Json = {"url": outcome.url, "title": outcome.title, "readyState": outcome.ready}
    facts |= {"seconds": round(seconds, 2), **outcome.fields}
    # Before the cut, after which half a secret would look like none.
    outcome.text = masked(outcome.text, strict=args.known_action in ("console", "network"))
    problem, has_text = outcome.problem, "screenshot" not in facts
    if has_text and args.offset and args.offset >= len(outcome.text) and not problem:
        problem = Problem("browser_offset_past_end", offset=args.offset, count=len(outcome.text))
        if not steps and not outcome.notes:
            raise UsageError(problem)
    lines = [
        masked(outcome.url)[:2000],
        f"Title: {outcome.title} | {facts['route']} | {seconds:.1f} s",
    ]
    lines += [_steps_line(facts["actions"], steps)] if steps else []
    lines += [f"Saved: {path}" for path in facts.get("downloads", ())]
    if tabs := facts.get("tabs"):
        named = (f"{tab['number']} {'(this one)' if tab['front'] else tab['url']}" for tab in tabs)
        lines.append(f"Tabs: {', '.join(named)}")
    if notes := [*filter(None, [problem]), *outcome.notes]:
        lines.append(" ".join(notes))
        facts["note"] = lines[-1]
    if errors := facts.get("errors"):
        lines += _errors_line(errors, args.known_action)
    lines = list(map(one_line, lines))
    if has_text:
        lines += _cut_text(outcome.text, args, facts)
    else:
        lines.append(f"Screenshot: {facts['screenshot']}")
    images = (Image("image/png", outcome.picture),) if outcome.picture else ()
    failed = [step["why"] for step in facts.get("actions", ()) if not step["ok"]]
    return ToolResult(compose(*lines), facts, problem, images, [*failed, *outcome.notes])


def _steps_line(done: list[Json], steps: int) -> str:
    failures = (
        f"; step {number} ({step['act']}) "
        f"{'is in doubt' if step['effect'] == 'unknown' else 'failed'}: {step['why']}"
        for number, step in enumerate(done, 1)
        if not step["ok"]
    )
    scripted = ", ".join(str(n) for n, step in enumerate(done, 1) if step.get("by_script"))
    how = f" (set by script: step {scripted})" if scripted else ""
    return f"Steps: {sum(step['ok'] for step in done)}/{steps} done{how}{''.join(failures)}"


def _errors_line(errors: Json, action: str) -> list[str]:
    """What the action shows in full is not counted again."""
    counts = [f"{n} in {name}" for name, n in errors.items() if n and name != action]
    return [f"Errors: {', '.join(counts)} (see those actions)"] if counts else []


def _cut_text(text: str, args: BrowserArguments, facts: Json) -> list[str]:
    """The part that was asked for, which also goes into `facts`."""
    action, total = args.known_action, len(text)
    start = min(args.offset, total)
    end = min(start + args.max_chars, total)
    if action in _IN_LINES and end < total:
        end = text.rfind("\n", start, end) + 1 or end
    shown = text[start:end]
    facts |= {"text": shown, "chars": total, "next_offset": end if end < total else None}
    if "value" in facts and len(shown) < total:
        facts["value"] = shown
    lines = [f"--- {UNTRUSTED}", shown]
    if end < total:
        narrow = ", or give query" if action in ("text", *_IN_LINES) and not args.query else ""
        part = f"characters {start}-{end} of {total}"
        lines.append(Own(f"[Cut: {part}. Continue with offset={end} and no url{narrow}.]"))
    return lines
