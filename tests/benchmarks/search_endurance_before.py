"""The simulation of `search_endurance`, against the code of commit cf28923.

PYTHONPATH=CHECKOUT python tests/benchmarks/search_endurance_before.py [the same options]

That code has other names for the parts that the simulation uses, so they get today's here.
"""

import sys
from types import SimpleNamespace

from websift_tray.search import courier, model, reader, wish
from websift_tray.tools import services

transports = SimpleNamespace(like_chrome=None, plain=None)


async def exchange(request, proxy_url, jar):
    async with transports.like_chrome(proxy_url, jar) as send:
        return await send(request, None)


courier._as_browser = courier._as_app = exchange
RENAMED = {
    "core": {},
    "core.services": {"Services": services.Services},
    "network.http": {"transports": transports},
    "network.http.messages": {"HttpReply": model.RawReply},
    "search.request": {"SearchRequest": wish.Wish},
    "search.transport.reader": {"ReplyReader": reader.Reader},
    "system.clock": {"now": None, "sleeps": None},
}
sys.modules |= {f"websift_tray.{name}": SimpleNamespace(**has) for name, has in RENAMED.items()}

if __name__ == "__main__":
    import search_endurance

    search_endurance.main()
