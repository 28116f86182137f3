"""What a model needs of each mission result. Pure; the whole result goes beside it as data."""

from collections.abc import Callable

from websift_tray.json_types import Json
from websift_tray.text.sentences import clip

_KINDS = ("citations", "numbers", "quotes")
_MAX_ROWS = 30
_GOAL_CHARS = 150
_CONCLUSION_CHARS = 300


def lean(tool: str, result: Json) -> Json:
    if "error" in result:
        return result
    return {"ok": result["ok"]} | _said(_FORMS[tool](result))


def _said(fields: Json) -> Json:
    """Without what is empty or false. A zero is a figure, and stays."""
    return {key: value for key, value in fields.items() if value or type(value) in (int, float)}


def _only(fields: Json, names: str) -> Json:
    return {name: fields.get(name) for name in names.split()}


def _without(fields: Json, names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names.split()}


def _budget(result: Json) -> Json:
    return {"budget": _only(result["budget"], "max remaining")}


def _started(result: Json) -> Json:
    kept = _only(result, "mission_id budget fence seeds next_step_hint mission_md_path")
    return kept | {"discovery": _said(_only(result.get("discovery", {}), "urls problem"))}


def _listed(result: Json) -> Json:
    def row(mission: Json) -> Json:
        conclusion = clip(mission["conclusion"] or "", _CONCLUSION_CHARS)
        kept = _only(mission, "mission_id goal pages updated_at") | _budget(mission)
        return _said(kept | {"conclusion": conclusion})

    rows = {kind: [row(mission) for mission in result[kind]] for kind in ("active", "recents")}
    note = None if any(rows.values()) else "No active or recent mission."
    return rows | {"damaged": result.get("damaged"), "note": note}


def _status(result: Json) -> Json:
    pages = [
        f"{row['artifact_id']} {row['url']}" + f" ({row['quality']})" * (row["quality"] != "full")
        for row in result["artifacts"]
    ]
    stored, found = {page["url"] for page in result["artifacts"]}, result.get("discovery", {})
    candidates = [*result["seeds"], *(row.get("url") for row in found.get("urls", ()))]
    return (
        _only(result, "mission_id status stop_reason goal fence host_cooldowns")
        | _budget(result)
        | {"pages": pages, "not_fetched": [u for u in dict.fromkeys(candidates) if u not in stored]}
        | {"discovery_problem": found.get("problem")}
        | _only(result, "briefing wrap_up_hint mission_md_path")
    )


def _fetched(result: Json) -> Json:
    idle = "mission_id url depth parent_artifact_id visited_count mission_md_path fetched_at"
    idle += " age_days" * (not result["cached"])
    return _without(result, idle) | _budget(result)


def _found(result: Json) -> Json:
    idle = "mission_id query mission_md_path" + " best_match_url" * ("matches" in result)
    return _without(result, idle)


def _read(result: Json) -> Json:
    return _without(result, "mission_id mission_md_path")


def _checked(result: Json) -> Json:
    """The summary counts the passes. A derived figure is listed, since no page states it."""
    kept = _only(result, "ok summary citation_format_example")
    for kind in _KINDS:
        open_rows = [row for row in result.get(kind, ()) if not row["ok"]]
        for name in ("failed", "unconfirmed"):
            is_wanted = name == "unconfirmed"
            rows = [row for row in open_rows if (row.get("verdict") == "unconfirmed") == is_wanted]
            kept[f"{name}_{kind}"] = [_said(_without(row, "verdict")) for row in rows[:_MAX_ROWS]]
            kept[f"more_{name}_{kind}"] = len(rows[_MAX_ROWS:]) or None
    derived = [row for row in result.get("numbers", ()) if row.get("derived") and row["ok"]]
    kept["derived"] = [f"line {r['line']}: {r['value']} = {r['derived']}" for r in derived]
    return kept | {"mission_md_path": None if result["ok"] else result.get("mission_md_path")}


def _stopped(result: Json) -> Json:
    kept = _only(result, "mission_id status stop_reason already_stopped goal_check")
    kept["goal"] = clip(result["goal"] or "", _GOAL_CHARS)
    claims = {"ok": result["claims"]["ok"]} | _said(_checked(result["claims"]))
    return kept | {"claims": claims}


_FORMS: dict[str, Callable[[Json], Json]] = {
    "mission_start": _started,
    "mission_list": _listed,
    "mission_status": _status,
    "mission_fetch": _fetched,
    "mission_find": _found,
    "mission_read": _read,
    "mission_verify": _checked,
    "mission_stop": _stopped,
}
