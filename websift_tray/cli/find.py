"""`find`, and `key` for the engines that need one."""

import getpass
import sys
from argparse import Namespace

from websift_tray.cli.calling import call_anywhere, show
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.system.paths import app_home


def find(args: Namespace) -> int:
    names = ("engine", "limit", "sites", "exclude_sites")
    arguments = {name: getattr(args, name) for name in names} | {"query": " ".join(args.query)}
    return show(call_anywhere("web_find", arguments), as_json=args.json)


def key(args: Namespace) -> int:
    """The key is never an argument, which the shell's history and other accounts would see."""
    from websift_tray.search.catalogue import Catalogue
    from websift_tray.search.plan import keyed_engine
    from websift_tray.search.transport.api_keys import ApiKeys

    engine, secret = keyed_engine(args.engine, Catalogue(app_home()).engines()), ""
    if not args.clear:
        asked = sys.stdin.isatty()
        secret = getpass.getpass(f"API key of {engine.name}: ") if asked else sys.stdin.readline()
        if not secret.strip():
            raise UsageError(Problem("no_key_given"))
    ApiKeys(app_home()).write(engine.id, secret)
    if args.clear:
        print(f"The stored key of {engine.id} is removed.")
    elif engine.id == "github":
        print("The token is stored. It goes to GitHub alone.")
    else:
        print(f"The key is stored. To use {engine.id} in every search, add it to searchEngines.")
    return 0
