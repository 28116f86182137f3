"""The hosts that refuse plain HTTP and serve the browser."""

import time
from collections import OrderedDict

KEPT_S = 1800  # Then HTTP gets another try, since it is far cheaper.
MAX_HOSTS = 500


class BrowserOnlyHosts:
    """Remembers them for a while, since each refused request makes a site more suspicious."""

    def __init__(self) -> None:
        self._until: OrderedDict[str, float] = OrderedDict()

    def __contains__(self, host: str) -> bool:
        return time.monotonic() < self._until.get(host, 0)

    def add(self, host: str) -> None:
        self._keep(host, time.monotonic() + KEPT_S)

    def suspect(self, host: str) -> None:
        """Its connection broke. Once may be chance; twice in a row is a refusal."""
        if host in self._until:
            self.add(host)
        else:
            self._keep(host, 0)

    def forget(self, host: str) -> None:
        self._until.pop(host, None)

    def _keep(self, host: str, until: float) -> None:
        self._until[host] = until
        self._until.move_to_end(host)
        if len(self._until) > MAX_HOSTS:
            self._until.popitem(last=False)
