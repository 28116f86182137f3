"""The user agent of an ordinary browser: the same hidden, visible and over plain HTTP."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# For HTTP requests made before any browser has run.
FALLBACK_PRODUCT = "Chrome/150"
_PLATFORMS = {
    "win32": "Windows NT 10.0; Win64; x64",
    "darwin": "Macintosh; Intel Mac OS X 10_15_7",
}


def user_agent(product: str) -> str:
    """From a product such as `Chrome/150.0.1.2`. Chromium has frozen all but the major version."""
    name, _, version = product.partition("/")
    major = version.partition(".")[0]
    platform = _PLATFORMS.get(sys.platform, "X11; Linux x86_64")
    edge = f" Edg/{major}.0.0.0" if name.startswith("Edg") else ""
    return (
        f"Mozilla/5.0 ({platform}) AppleWebKit/537.36 (KHTML, like Gecko) "
        f"Chrome/{major}.0.0.0 Safari/537.36{edge}"
    )


def guess_product(program: Path) -> str:
    """Before the first launch. A wrong guess costs one more launch."""
    text = ""
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "win32":  # There `--version` would open a window.
            text = " ".join(folder.name for folder in program.parent.glob("[0-9]*"))
        else:
            asked = subprocess.run(
                [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=2
            )
            text = asked.stdout.decode(errors="replace")
    majors = [int(major) for major in re.findall(r"\b(\d+)\.\d+\.\d+\.\d+", text)]
    name = "Edg" if "edge" in program.name.lower() else "Chrome"
    return f"{name}/{max(majors)}" if majors else FALLBACK_PRODUCT
