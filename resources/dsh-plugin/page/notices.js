// What the person must know before the controls can work.
import { box, button, h, span } from "./parts.js";
import { t } from "./words.js";

export function working(text) {
  return h("span", { className: "line faint", role: "status" }, span("spinner"), text);
}

// `asking` is from useAnswer. Whatever it does while the app is down starts the app.
export function appDown({ value, busy, act }) {
  if (busy || value?.starting) return working(t("Starting Websift Tray…"));
  return box("line down", span("amber", t("Websift Tray is not running.")), button(t("Start it"), () => act("start")));
}

export function proxyState({ proxy, proxy_url: address }) {
  if (proxy === "none") return t("No proxy address is set.");
  if (proxy === "closed") return t("No proxy runs at {host}.", { host: address });
  if (proxy === "usable") return t("{proxy} is usable.", { proxy: address });
  return t("{proxy} runs, but passes nothing on. Try another node.", { proxy: address });
}

export function alwaysWarning({ mode, status }) {
  if (mode !== "always" || !status || status.proxy === "usable") return null;
  const warning = t("{state} Always needs a working proxy.", { state: proxyState(status) });
  return h("div", { className: "amber", role: "alert" }, warning);
}
