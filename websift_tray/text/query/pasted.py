"""A pasted error, cut down to its message. Its paths, frames and times are the asker's own."""

import re

# Lines that only say where: a stack's frames, and a compiler's excerpt of the source.
_FRAME = re.compile(
    r"""^\s*(?:at\s+\S.*(?:[:(]\d+|\))\S*|File\ ".*",\ line\ \d+.*(?:\n\ {4}.*)?|-->\s.*|\d*\s*\|.*
    |Traceback\ \(most.*|\#\d+\s+\S.*|\.\.\.\ \d+\ more|from\ \S+:\d+.*|[\^~\s]+)$""",
    re.MULTILINE | re.VERBOSE,
)
_ERROR = re.compile(r"error|exception|panic|fatal|fail|warning", re.IGNORECASE)
_LOGGED = re.compile(r"(?:error|exception|fatal)(?:\[\w+\])?:|\[error\]|panicked at", re.IGNORECASE)
_PARTICULAR = re.compile(
    r"""(?<![\w.])(?:[a-z]+://|[A-Z]:\\|~?/(?=[\w.-]+/))[^\s'"]+|\S+\.\w+:\d+(?::\d+)?
    |\d{4}[-/]\d\d[-/]\d\dT?|\b\d{1,2}:\d\d:\d\d\S*(?:\ [AP]M)?|\b\d+(?:\.\d+){3}\b
    |\b0x[\da-f]{9,}|\b\d+\#\d+""",
    re.VERBOSE,
)


def message_of(query: str) -> str | None:
    """None if the query is no pasted error."""
    if not (_LOGGED.search(query) or ("\n" in query.strip() and _ERROR.search(query))):
        return None
    return " ".join(_PARTICULAR.sub(" ", _FRAME.sub(" ", query)).split())
