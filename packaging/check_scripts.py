"""Lint and type-check the JavaScript files, apart from those in unchecked_scripts.txt."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".venv/script-tools"
PACKAGES = ("@biomejs/biome@2.6.12", "typescript@7.1.2", "@types/node@20")
USES = "// Uses: "


def run(tool: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    program = shutil.which(tool, path=TOOLS / "node_modules/.bin") or shutil.which(tool) or tool
    command = [program, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


def companions(script: Path) -> list[Path]:
    """A page script is joined with dom.js and those that its first line names."""
    if script.parent.name != "scripts":
        return []
    first_line = (ROOT / script).read_text(encoding="utf-8").partition("\n")[0]
    used = first_line.removeprefix(USES).split(", ") if first_line.startswith(USES) else []
    return [script.with_stem(name) for name in ("dom", *used)]


def type_faults(script: Path) -> list[str]:
    options = (
        "--allowJs --checkJs --noEmit --strict false --target es2024 --module nodenext".split()
    )
    types = ["--typeRoots", TOOLS / "node_modules/@types", "--types", "node"]
    others = companions(script)
    scope = ["--moduleDetection", "legacy"] if others else types
    checked = run("tsc", *options, *scope, script, *others)
    # What it takes from unchecked files is read for its types, and their own faults are left out.
    faults = [line for line in checked.stdout.splitlines() if not line.startswith(" ")]
    own = [f for f in faults if f.startswith(script.as_posix()) or not f.startswith("resources/")]
    return own + ([checked.stderr] if checked.returncode and not faults else [])


def main() -> int:
    if (installed := run("npm", "install", "--prefix", TOOLS, *PACKAGES)).returncode:
        sys.exit(installed.stderr)
    unchecked = (ROOT / "packaging/unchecked_scripts.txt").read_text(encoding="utf-8").split("\n")
    found = (path.relative_to(ROOT) for path in sorted((ROOT / "resources").rglob("*.js")))
    scripts = [path for path in found if path.as_posix() not in unchecked]
    # A page script's functions are used by the scripts that it is joined with.
    skipped = ["--skip=correctness/noUnusedVariables"]
    skipped += ["--skip=performance/useDomNodeTextContent"]  # What is drawn is what they are after.
    linted = run("biome", "lint", "--error-on-warnings", "--colors=off", *skipped, *scripts)
    faults = [fault for script in scripts for fault in type_faults(script)]
    print(linted.stdout + linted.stderr, *faults, sep="\n")
    return linted.returncode or len(faults) > 0


if __name__ == "__main__":
    sys.exit(main())
