"""`mcp`."""

import asyncio
import os
from argparse import Namespace

from websift_tray.server import mcp_bridge
from websift_tray.system.desktop_environment import missing_variables
from websift_tray.system.paths import app_home


def mcp(args: Namespace) -> int:
    os.environ.update(missing_variables())  # For the app, if this process has to start it.
    asyncio.run(mcp_bridge.serve(app_home(), brief=args.brief))
    return 0
