"""Whether a typed path can work here. The settings file may name one that is only absent now."""

import os
import sys
from pathlib import Path

from websift_tray.browser.process.launcher import find_program
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.settings import Settings


def check_path(home: Path, key: str, value: object) -> None:
    """Raises a WebsiftError. `value` is a valid one for `key`."""
    chosen = Settings.model_validate({key: value})
    if chosen.chrome_path not in ("", "auto"):
        program = find_program(chosen.chrome_path)
        runs = os.access(program, os.X_OK)
        if sys.platform == "win32":
            runs = program.suffix.lower() in (".exe", ".cmd", ".bat")
        if not runs:
            raise UsageError(Problem("not_a_program", path=program))
    for name in filter(None, (chosen.output_dir, chosen.profile_dir)):
        try:
            folder = home / Path(name).expanduser()
            folder.mkdir(parents=True, exist_ok=True)
            (trial := folder / f".websift-{os.getpid()}").touch()
            trial.unlink()
        except (OSError, RuntimeError):  # The second is for ~nobody.
            raise UsageError(Problem("folder_unusable", path=name)) from None
