"""The hosts that refuse plain HTTP and serve the browser."""

import time

from cachetools import FIFOCache

KEPT_S = 1800  # Then HTTP gets another try, since it is far cheaper.
MAX_HOSTS = 500


class BrowserOnlyHosts:
    """Remembers them for a while, since each refused request makes a site more suspicious."""

    def __init__(self) -> None:
        self._until: FIFOCache[str, float] = FIFOCache(MAX_HOSTS)

    def __contains__(self, host: str) -> bool:
        return time.monotonic() < self._until.get(host, 0)

    def add(self, host: str) -> None:
        self._until[host] = time.monotonic() + KEPT_S

    def suspect(self, host: str) -> None:
        """Its connection broke. Once may be chance; twice in a row is a refusal."""
        if host in self._until:
            self.add(host)
        else:
            self._until[host] = 0

    def forget(self, host: str) -> None:
        self._until.pop(host, None)
