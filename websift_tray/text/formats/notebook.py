"""Jupyter notebooks: text cells, code cells and what the code printed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from websift_tray.text.document import Document
from websift_tray.text.formats.json_data import parse_json
from websift_tray.text.formats.markdown import parse_markdown
from websift_tray.text.html.page import read_fragment
from websift_tray.text.markdown_writer import fence_for, write_blocks

MAX_OUTPUT_CHARS = 4000
_STAND_IN = re.compile(r"<[\w.]+ (?:object|at 0x\w+|object at 0x\w+)>")  # For what is drawn.


def parse_notebook(text: str, url: str) -> Document:
    try:
        notebook = json.loads(text)
        about = notebook.get("metadata", {})
        language = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get(
            "language", ""
        )
        parts = [part for cell in notebook["cells"] for part in _cell(cell, language)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return parse_json(text, url)
    return parse_markdown("\n\n".join(parts), url)


def _cell(cell: dict[str, Any], language: str) -> Iterator[str]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        yield source + "\n```" * (source.count("```") % 2)  # An open fence ends with its cell.
        return
    yield _fenced(source, language if cell["cell_type"] == "code" else "")
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if any(kind.startswith("image/") for kind in data):
            yield "(The output is a picture.)"
            continue
        if "text/markdown" in data:
            yield "".join(data["text/markdown"])
            continue
        error = f"{output['ename']}: {output.get('evalue', '')}" if "ename" in output else ""
        said = "".join(output.get("text") or data.get("text/plain") or error)
        is_stand_in = not said or _STAND_IN.fullmatch(said.strip())
        if is_stand_in and "text/html" in data:
            said = "".join(write_blocks(read_fragment("".join(data["text/html"]))[0]))
        elif is_stand_in and "text/latex" in data:
            said = "".join(data["text/latex"])
        if data and (not said or _STAND_IN.fullmatch(said.strip())):
            said = f"[output, not read] {said}"
        if len(said) > MAX_OUTPUT_CHARS:
            half = MAX_OUTPUT_CHARS // 2
            said = (
                f"{said[:half]}\n… ({len(said) - 2 * half} characters left out) …\n{said[-half:]}"
            )
        yield _fenced(said, "output")


def _fenced(code: str, language: str) -> str:
    return f"{fence_for(code)}{language}\n{code}\n{fence_for(code)}"
