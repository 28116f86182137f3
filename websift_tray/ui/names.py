"""What people call the values that the app works with."""

from websift_tray.system.language import N_

PAGES = {
    "overview": N_("Overview"),
    "routes": N_("Routes"),
    "missions": N_("Missions"),
    "settings": N_("Settings"),
    "setup": N_("Set-up"),
}
MODES = {
    "auto": N_("Auto: choose for each site"),
    "always": N_("Always through the proxy"),
    "never": N_("Never through the proxy"),
}
USAGES = {
    "off": N_("Off: no web tools"),
    "auto": N_("Auto: the model decides"),
    "force": N_("Force: always check the web"),
}
PROXY_STATES = {
    "none": N_("none is set"),
    "closed": N_("port closed"),
    "not-forwarding": N_("not forwarding; switch node"),
    "usable": N_("usable"),
}
ROUTES = {"direct": N_("direct"), "proxy": N_("proxy")}
TIERS = {"http": "HTTP", "browser": N_("browser"), "cache": N_("cache")}
_CONSENT = {"ask": N_("Ask me"), "allow": N_("Always allow"), "never": N_("Never")}
# By setting, for those that are one of a few words.
CHOICES = {
    "proxyMode": MODES,
    "usage": USAGES,
    "language": {"auto": N_("As the system"), "en": "English", "zh-CN": "简体中文"},
    "allowPrivateHosts": {"named": N_("When a call names them"), "never": N_("Never")},
    "uploads": _CONSENT,
    "signedInActions": _CONSENT,
    "searchMode": {"merge": N_("Merge all engines"), "fallback": N_("One after another")},
    "safeSearch": {"off": N_("Off"), "moderate": N_("Moderate"), "strict": N_("Strict")},
    "searchProxy": {"follow": N_("Follow the proxy mode"), "on": N_("On"), "off": N_("Off")},
    "stack": {"plugin": N_("This app"), "official": N_("DSH's own first")},
}
