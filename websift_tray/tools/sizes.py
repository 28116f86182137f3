"""How large an argument may be. It is checked before anything parses it on the event loop."""

from websift_tray.problems import Problem

MAX_CHARS = 20_000
MAX_VALUES = 2000  # In a list or an object, at every depth together.
_LONGER = {
    **dict.fromkeys(("url", "urls", "seeds", "note", "goal", "conclusion"), 100_000),
    **dict.fromkeys(("js", "wait_js", "actions"), 1_000_000),
}


def too_large(name: str, value: object) -> Problem | None:
    """Why the argument is refused, if it is. It looks no further than the limits."""
    most = _LONGER.get(name, MAX_CHARS)
    chars, values, unseen = 0, 0, [value]
    while unseen:
        part = unseen.pop()
        if isinstance(part, str):
            chars += len(part)
        elif isinstance(part, list | tuple | dict):
            values += len(part)
            if values > MAX_VALUES:
                return Problem("too_many_values", limit=MAX_VALUES)
            unseen += [*part, *part.values()] if isinstance(part, dict) else part
        if chars > most:
            return Problem("too_long", limit=most)
    return None
