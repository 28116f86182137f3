"""The browser's command line. Pure."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from websift_tray.network.addresses import NOWHERE

_DISABLE_FEATURES = "--disable-features="
_UNWANTED_FEATURES = (
    # Processes, work and downloads that no page needs.
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "BackForwardCache,RenderDocument,PaintHolding,MediaRouter,OptimizationHints,"
    "OptimizationGuideModelDownloading,OptimizationGuideOnDeviceModel,Translate,"
    # Requests that nobody asked for, some of which would pass the relay by.
    "AutofillServerCommunication,NetworkTimeServiceQuerying,DnsOverHttpsUpgrade,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,HttpsFirstModeV2ForEngagedSites,"
    # Edge would sign the profile in with the Windows account.
    "msImplicitSignin,msForceBrowserSignIn,"
    # On Windows, connections would fail with ERR_NO_BUFFER_SPACE.
    "TcpPortRandomizationWin,"
    # On macOS, each browser that is killed would leave a copy of its bundle behind.
    "MacAppCodeSignClone"
)
# No flag switches these services off, so they get an address that the relay refuses. Pages that
# use the real hosts are not affected.
_OWN_SERVICES = (
    f"--gaia-url=https://{NOWHERE}/",
    f"--component-updater=url-source=https://{NOWHERE}/",
    f"--gcm-checkin-url=https://{NOWHERE}/",
    f"--gcm-registration-url=https://{NOWHERE}/",
    f"--gcm-mcs-endpoint=https://{NOWHERE}:443",
)
_COMMON = (
    "--no-first-run",
    "--no-default-browser-check",
    "--restore-last-session",  # Keeps session cookies. The list of old tabs is deleted.
    "--hide-crash-restore-bubble",
    "--allow-browser-signin=false",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-blink-features=AutomationControlled",
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-default-apps",
    "--disable-breakpad",
    "--disable-auto-reload",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disk-cache-size=100000000",
    "--window-size=1280,900",
)


@dataclass(frozen=True)
class LaunchOptions:
    """All that takes a new browser process to change."""

    program: str  # Empty finds one.
    profile: Path
    port: int
    extra_flags: tuple[str, ...]
    visible: bool

    @property
    def asks_for_port(self) -> bool:
        return bool(self.port) or any("-remote-debugging-port" in f for f in self.extra_flags)


def launch_flags(
    setup: LaunchOptions,
    relay_port: int,
    user_agent: str,
    *,
    as_root: bool,
    by_pipe: bool = True,
    pipe_handles: Sequence[int] = (),
) -> list[str]:
    """`pipe_handles` are for Windows: first the one that the browser reads."""
    flags = [
        f"--user-data-dir={setup.profile}",
        f"--proxy-server=http://127.0.0.1:{relay_port}",
        f"--user-agent={user_agent}",
        *_COMMON,
        *_OWN_SERVICES,
    ]
    if by_pipe:
        flags.append("--remote-debugging-pipe")
    if pipe_handles:
        flags.append(f"--remote-debugging-io-pipes={','.join(map(str, pipe_handles))}")
    if setup.port or not by_pipe:
        flags.append(f"--remote-debugging-port={setup.port}")
    if sys.platform == "win32":  # A browser that starts itself anew loses the pipes.
        flags += ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]
    if sys.platform == "linux":
        flags.append("--password-store=basic")  # A keyring's prompt would hang a hidden browser.
    if as_root:  # Chrome refuses its sandbox to root, and containers have a tiny /dev/shm.
        flags += ["--no-sandbox", "--disable-dev-shm-usage"]
    if setup.visible:
        flags.append("--no-startup-window")
    else:  # Its first tab then comes up while the rest of it starts.
        flags += ["--headless", "--screen-info={1920x1080}", "--mute-audio", "about:blank"]
    # Only the last such flag counts, so the person's are merged with ours.
    features = [_UNWANTED_FEATURES]
    for flag in setup.extra_flags:
        if flag.startswith(_DISABLE_FEATURES):
            features.append(flag.removeprefix(_DISABLE_FEATURES))
        else:
            flags.append(flag)
    return [*flags, _DISABLE_FEATURES + ",".join(features)]
