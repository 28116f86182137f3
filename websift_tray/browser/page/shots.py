"""Where screenshots go, and how many are kept."""

import time
from contextlib import suppress
from pathlib import Path

from websift_tray.errors import UsageError
from websift_tray.system.files import write_atomic

MAX_KEPT = 200
MAX_KEPT_BYTES = 200 * 2**20


def chosen_path(out: str, project: str | None, output_folder: Path) -> Path:
    """Raises UsageError unless it is a .png inside the project or the output folder."""
    folders = [Path(folder).resolve() for folder in (project, output_folder) if folder]
    try:
        path = (folders[0] / out).resolve()
    except (OSError, ValueError) as error:
        raise UsageError(f"out is not a usable path: {error}.") from None
    # On Windows a colon would name a hidden stream of another file.
    is_png = path.suffix.lower() == ".png" and ":" not in path.name
    if not is_png or not any(path.is_relative_to(folder) for folder in folders):
        allowed = " or ".join(map(str, folders))
        raise UsageError(f"out must be a .png file inside {allowed}. Leave it out for a default.")
    return path


def save(picture: bytes, path: Path | None, output_folder: Path) -> Path:
    folder = output_folder / "shots"
    try:
        target = path or _claim_name(folder)
        write_atomic(target, picture)
    except OSError as error:
        raise UsageError(
            f"The screenshot could not be saved: {error}. Choose another out."
        ) from None
    kept_bytes = 0
    for count, shot in enumerate(sorted(folder.glob(f"shot-{'[0-9]' * 13}.png"), reverse=True)):
        with suppress(OSError):
            kept_bytes += shot.stat().st_size
            if count >= MAX_KEPT or kept_bytes > MAX_KEPT_BYTES:
                shot.unlink()
    return target


def _claim_name(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    stamp = time.time_ns() // 10**6
    while True:
        with suppress(FileExistsError):
            (path := folder / f"shot-{stamp}.png").touch(exist_ok=False)
            return path
        stamp += 1
