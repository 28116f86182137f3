"""`connect dsh` and `disconnect dsh`."""

from argparse import Namespace

from websift_tray.dsh import connecting
from websift_tray.settings import SettingsStore
from websift_tray.system.paths import app_home, dsh_home


def connect(args: Namespace) -> int:
    settings = SettingsStore(app_home())
    settings.import_old(dsh_home())
    serve = [kind for kind in ("search", "fetch") if getattr(args, kind)]
    done = connecting.connect(dsh_home(), settings, replace=args.replace, serve=serve)
    print(f"Connected through {done.patch_file}. New DSH conversations have the tools.")
    if done.backup:
        print(f"The file as it was: {done.backup}")
    if done.serves:
        print(f"It also serves DSH's own {' and '.join(f'web_{kind}' for kind in done.serves)}.")
    if done.disabled:
        print(f"Disabled: {_names(done.disabled)}.")
    for line in done.imported:
        print(line)
    if done.clashing:
        print(
            f"Still enabled: {_names(done.clashing)}. Their tool names clash with ours. To disable "
            "them, run: websift-tray connect dsh --replace"
        )
    return 0


def disconnect(args: Namespace) -> int:
    was_connected = connecting.disconnect(dsh_home())
    print("Disconnected from DSH." if was_connected else "DSH was not connected.")
    return 0


def _names(plugins: list[connecting.OldPlugin]) -> str:
    return ", ".join(dict.fromkeys(plugin.name for plugin in plugins))
