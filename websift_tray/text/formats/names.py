"""What to call a file, and its size."""

from urllib.parse import unquote


def file_name(url: str) -> str:
    path = url.partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2]
    return unquote(path.rstrip("/").rpartition("/")[2])


def suffix_of(url: str) -> str:
    """In lower case. A name without a dot, such as Makefile, is its own suffix."""
    return file_name(url).rpartition(".")[2].lower()


def size_in_words(count: int) -> str:
    if count < 2**10:
        return f"{count} bytes"
    return f"{count / 2**10:.0f} KB" if count < 2**20 else f"{count / 2**20:.1f} MB"
