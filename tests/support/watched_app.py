"""The real program, with socket methods that show what only its own process can know."""

import asyncio
import sys

from websift_tray import app, cli
from websift_tray.system import clock

BEAT_S = 0.02
real_methods = app.all_methods


def watched_methods(toolbox):
    longest, ignored = 0, []  # Exceptions that Python could only print.
    sys.unraisablehook = lambda raised: ignored.append(f"{raised.exc_value!r} in {raised.object}")

    def beat(due):
        nonlocal longest
        longest = max(longest, clock.now() - due)
        asyncio.get_running_loop().call_later(BEAT_S, beat, clock.now() + BEAT_S)

    async def vitals(services, params, call):
        tabs, instance = 0, services.chrome._instance
        if instance and await instance.answers():
            targets = (await instance.session.send("Target.getTargets"))["targetInfos"]
            tabs = sum(target["type"] == "page" for target in targets)
        return {
            "stall_s": longest,
            "tasks": len(asyncio.all_tasks()),
            "calls": len(toolbox.running),
            "tabs": tabs,
            "ignored": ignored[:20],
        }

    async def relay(services, params, call):
        return {
            "port": services.network.relay.port,
            "ticket": services.network.relay.browser_ticket,
        }

    async def end_workers(services, params, call):
        await services.worker.close()  # Rather than wait until they have been idle for long enough.
        return {}

    asyncio.get_running_loop().call_later(1, lambda: beat(clock.now()))
    own = {"test/vitals": vitals, "test/end-workers": end_workers, "test/relay": relay}
    return real_methods(toolbox) | own


app.all_methods = watched_methods
sys.exit(cli.main())
