"""The browser's command line. Pure."""

import sys
from dataclasses import dataclass
from pathlib import Path

_DISABLE_FEATURES = "--disable-features="
_UNWANTED_FEATURES = (
    # Processes, work and downloads that no page needs.
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "BackForwardCache,RenderDocument,PaintHolding,MediaRouter,OptimizationHints,"
    "OptimizationGuideModelDownloading,OptimizationGuideOnDeviceModel,Translate,"
    # Requests that nobody asked for, some of which would pass the relay by.
    "AutofillServerCommunication,NetworkTimeServiceQuerying,DnsOverHttpsUpgrade,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,HttpsFirstModeV2ForEngagedSites"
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


def launch_flags(
    setup: LaunchOptions, relay_port: int, user_agent: str, *, as_root: bool
) -> list[str]:
    flags = [
        f"--user-data-dir={setup.profile}",
        f"--remote-debugging-port={setup.port}",
        f"--proxy-server=http://127.0.0.1:{relay_port}",
        f"--user-agent={user_agent}",
        *_COMMON,
    ]
    if sys.platform == "win32":
        flags.append("--do-not-de-elevate")
    else:
        flags.append("--remote-debugging-pipe")  # Unused: Chrome quits when the pipe closes.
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
