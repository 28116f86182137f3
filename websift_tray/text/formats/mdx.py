"""MDX as Markdown: without its code for the site's builder, and with each component's label."""

import re
from html import escape

_CODE = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[^\n`]*\n(?:.*?^[ \t]*\1[`~]*[ \t]*$|.*\Z)|(`+)[^`\n][^\n]*?\2",
    re.MULTILINE | re.DOTALL,
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_VALUE = rf"\"[^\"]*+\"|'[^']*+'|{_BRACES}"
_TAG = re.compile(rf"<(/?)([A-Z][\w.]*)((?:\s(?:{_VALUE}|[^<>\"'{{}}/]|/(?!>))*+)?)(/?)>")
_ATTRIBUTE = re.compile(rf"([\w-]+)(?:=({_VALUE}))?")
_CLOSING_LINE = re.compile(r"^[ \t]*</[A-Z][a-z]\w*>[ \t]*$", re.MULTILINE)
_MODULE_LINE = re.compile(
    r"^(?:import\s+(?:[\w{*].*?\bfrom\s*)?[\"']|import\s*\{\s*$"
    r"|export\s+(?:const|let|var|function|default|class|async|\{|\*))",
    re.MULTILINE,
)
_COMMENT = re.compile(r"\{/\*.*?\*/\}", re.DOTALL)
_HIDDEN_CODE = re.compile("\0(\\d+)\0")
_LABELS = ("title", "label", "name", "path", "query", "body", "header", "caption", "value", "text")
# Any other attribute may be a fact that the component shows.
_LOOKS = re.compile(
    r"class(?:Name)?|style|id|key|href|to|src|img|icon\w*|color|size|width|height|cols|variant"
    r"|horizontal|arrow|group\w*|queryString|value|lazy|default(?:Open|Value)|values|on[A-Z]\w*"
    r"|(?:data|aria)-.*"
)
_CONSTANT = re.compile(r"""^export const (\w+) = (["'][^"'\n]*["']|[\d.]+);?$""", re.MULTILINE)
_CALLOUTS = ("Note", "Tip", "Info", "Warning", "Caution", "Danger", "Important")


def is_mdx(text: str) -> bool:
    return bool(_CLOSING_LINE.search(text) and _CLOSING_LINE.search(_CODE.sub("", text)))


def as_markdown(text: str) -> str:
    """Its indents mean nothing, so the result must be parsed without indented code."""
    listings: list[str] = []

    def hide(code: re.Match[str]) -> str:
        listings.append(code[0])
        return f"\0{len(listings) - 1}\0"

    prose = _COMMENT.sub("", _without_modules(_CODE.sub(hide, text)))
    for name, value in _CONSTANT.findall(text)[:100]:
        prose = prose.replace(f"{{{name}}}", value.strip("\"'"))
    closed = set(re.findall(r"</([A-Z][\w.]*)>", prose))
    prose = _TAG.sub(lambda tag: _shown(tag, closed), prose)
    return _HIDDEN_CODE.sub(lambda mark: listings[int(mark[1])], prose)


def _without_modules(text: str) -> str:
    kept, depth = [], 0
    for paragraph in text.split("\n\n"):
        if depth > 0 or _MODULE_LINE.match(paragraph.lstrip("\n")):
            depth = (
                max(depth, 0) + sum(map(paragraph.count, "{([")) - sum(map(paragraph.count, "})]"))
            )
        else:
            kept.append(paragraph)
    return text if depth > 0 else "\n\n".join(kept)  # Else a stray bracket would cost the rest.


def _bare(value: str) -> str:
    return (value[1:-1] if value.startswith("{") else value).strip("\"'` \n")


def _shown(tag: re.Match[str], closed: set[str]) -> str:
    is_closing, name, is_empty = tag[1], tag[2], tag[4]
    if not (is_empty or name in closed):
        return tag[0]  # Rather a type or a placeholder, as in List<T>.
    before = tag.string[tag.string.rfind("\n", 0, tag.start()) + 1 : tag.start()]
    is_inline = bool(_TAG.sub("", before).strip())
    if is_closing:
        return "" if is_inline else "\n\n"
    given = {key: _bare(value) for key, value in _ATTRIBUTE.findall(tag[3])}
    naming = next(filter(given.get, _LABELS), "")
    label = given.get(naming, name if name in _CALLOUTS else "")
    told = (key for key in given if key != naming and not _LOOKS.fullmatch(key))
    facts = [f"{key}: {given[key]}" if given[key] else key for key in told]
    facts = [fact for fact in facts if fact != "default"]  # Only the tab that is open at first.
    if is_empty and facts and not label:
        return escape(f"[{name}: a component, not shown; {' '.join(', '.join(facts).split())}]")
    label = f"{label} ({', '.join(facts)})" if label and facts else label or ", ".join(facts)
    if not label:
        return f"[{name}: a component, not shown]" if is_empty else "" if is_inline else "\n\n"
    label = escape(" ".join(label.split()))
    if is_inline:
        return label if is_empty else f"({label}) "
    label = f'<a href="{escape(given["href"])}">{label}</a>' if given.get("href") else label
    return f"\n\n<dl><dt>{label}</dt></dl>\n\n"
