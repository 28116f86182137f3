"""What the person has told the system about the network: a proxy, and names of their own.

These calls read files or the registry, so make them from a thread.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

HOSTS_FILE = Path(
    rf"{os.environ.get('SYSTEMROOT')}\System32\drivers\etc\hosts"
    if sys.platform == "win32"
    else "/etc/hosts"
)


def system_proxy() -> str:
    """From `HTTPS_PROXY` and its kin, else from the settings of Windows or macOS. Or empty."""
    from urllib.request import getproxies

    proxies = getproxies()
    url = next((proxies[kind] for kind in ("https", "all", "http", "socks") if kind in proxies), "")
    scheme, _, rest = url.partition("://")
    # Windows has one field for SOCKS, and today's clients that fill it speak version 5.
    return f"socks5://{rest}" if scheme in ("socks", "socks4") else url


def is_in_hosts_file(name: str) -> bool:
    with suppress(OSError), HOSTS_FILE.open(encoding="utf-8", errors="replace") as lines:
        return any(name in line.partition("#")[0].lower().split()[1:] for line in lines)
    return False
