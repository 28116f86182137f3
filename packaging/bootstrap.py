"""Set Websift Tray up from a checkout, with nothing but Python.

python packaging/bootstrap.py          install into .venv and start the app
python packaging/bootstrap.py test     install what the tests need and run them

On Linux and macOS the command is python3.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = PROGRAMS / ("python.exe" if sys.platform == "win32" else "python")

QT_LIBRARIES = (
    "libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xinerama0 "
    "libxkbcommon-x11-0"
).split()
TEST_PROGRAMS = (
    "chromium fonts-dejavu-core fonts-wqy-microhei git imagemagick libnss-wrapper microsocks "
    "openbox python3-searx tinyproxy-bin trayer x11-utils xdotool xvfb"
).split()
# The browser is tested on these, as their makers publish them on npm.
WEB_LIBRARIES_FOLDER = ROOT / ".venv/web-libraries"
WEB_LIBRARIES = (
    "antd@5.29.3 codemirror@5.65.21 dayjs@1.11.23 echarts@6.1.0 element-plus@2.14.9 layui@2.13.6 "
    "monaco-editor@0.52.2 quill@2.0.3 react@18.3.1 react-dom@18.3.1 sortablejs@1.15.7 "
    "swagger-ui-dist@5.36.0 vant@4.10.2 vue@3.5.48"
).split()


def run(*command: object, env: dict[str, str] | None = None) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=ROOT, env=env):
        sys.exit(code)


def install_debian_packages(wanted: list[str]) -> bool:
    """Whether they are all there now. Without root it prints the line to run."""
    if not shutil.which("dpkg-query"):
        return True
    query = ["dpkg-query", "-W", "-f=${db:Status-Status} ${Package} ${Provides}\n"]
    listing = subprocess.run(query, capture_output=True, encoding="utf-8").stdout.splitlines()
    present = {word for line in listing if line.startswith("installed") for word in line.split()}
    missing = [package for package in wanted if package not in present]
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    if missing and os.geteuid():
        print("System packages are missing. Run:\n  sudo " + " ".join(install), flush=True)
        return False
    if missing:
        run("apt-get", "update", "-qq")
        run(*install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})
    return True


def install_project(extras: str) -> None:
    if not any(PROGRAMS.glob("pip*")):
        try:
            import ensurepip  # noqa: F401
        except ImportError:  # Debian ships it apart from Python.
            if not install_debian_packages(["python3-venv"]):
                sys.exit(1)
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=sys.platform != "win32")
    print("Installing into .venv; the first time takes a minute or two.", flush=True)
    run(PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", f".{extras}")


def install_web_libraries() -> None:
    """Only their own files are needed, so none of their dependencies or scripts is fetched."""
    missing = [spec for spec in WEB_LIBRARIES if not (WEB_LIBRARIES_FOLDER / spec).is_dir()]
    if not missing:
        return
    if not shutil.which("npm") and not (install_debian_packages(["npm"]) and shutil.which("npm")):
        sys.exit("The tests need npm, which comes with Node.js.")
    WEB_LIBRARIES_FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WEB_LIBRARIES_FOLDER) as scratch:
        run(shutil.which("npm"), "pack", "--silent", "--pack-destination", scratch, *missing)
        for spec in missing:
            unpacked = Path(scratch, spec)
            with tarfile.open(Path(scratch, f"{spec.replace('@', '-')}.tgz")) as archive:
                for member in archive:
                    parts = Path(member.name).parts[1:]
                    is_needed = member.name.endswith((".js", ".css", ".ttf", ".woff2"))
                    if is_needed and ".." not in parts and parts[0] not in ("es", "esm", "dev"):
                        unpacked.joinpath(*parts).parent.mkdir(parents=True, exist_ok=True)
                        unpacked.joinpath(*parts).write_bytes(archive.extractfile(member).read())
            unpacked.rename(WEB_LIBRARIES_FOLDER / spec)


def put_on_path() -> None:
    """Into a folder of the user's that is on the PATH already, if there is one."""
    if sys.platform == "win32":
        folders = [Path(os.environ["LOCALAPPDATA"], "Microsoft/WindowsApps")]
        name = "websift-tray.exe"
    else:
        folders = [Path.home() / ".local/bin", Path.home() / "bin", Path("/usr/local/bin")]
        name = "websift-tray"
    on_path = [Path(entry) for entry in os.get_exec_path()]
    for folder in folders:
        if not shutil.which(name) and folder in on_path and os.access(folder, os.W_OK):
            shutil.copy(PROGRAMS / name, folder)  # The launcher names its Python in full.
    found = shutil.which(name)
    is_ours = found and os.fsencode(PROGRAMS) in Path(found).read_bytes()
    if found and not is_ours:
        print(f"{found} belongs to another copy. Remove it and run this again to replace it.")
    print(f"The command is: {'websift-tray' if is_ours else PROGRAMS / name}", flush=True)


def main(arguments: list[str]) -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"Websift Tray needs Python 3.11 to 3.13, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        if not install_debian_packages(QT_LIBRARIES + TEST_PROGRAMS):
            sys.exit(1)
        install_project("[dev]")
        install_web_libraries()
        run(PYTHON, "-m", "pytest", "-q", "-n", "2", *arguments[1:])
    elif arguments:
        sys.exit(__doc__)
    else:
        on_desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if on_desktop and not install_debian_packages(QT_LIBRARIES):
            print("Without them the tray may not start.", flush=True)
        install_project("")
        if on_desktop and sys.platform == "linux":
            run(PYTHON, "-m", "websift_tray", "shortcuts", "on")
        put_on_path()
        run(PYTHON, "-m", "websift_tray", "start")


if __name__ == "__main__":
    main(sys.argv[1:])
