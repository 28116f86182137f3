// The Websift Tray section of DSH's settings.
import { ask, useAnswer } from "./asking.js";
import { alwaysWarning, appDown, proxyState, working } from "./notices.js";
import { bold, box, button, choice, failureLine, h, span, useEffect, useRef, useState } from "./parts.js";
import { MODES, USAGES } from "./switches.js";
import { problem, t } from "./words.js";

const MINUTE_MS = 60_000;
const AS_TYPED = { shown: String, stored: (text) => text, explained: (error) => error };
const IN_MINUTES = {
  shown: (ms) => String(Number((ms / MINUTE_MS).toFixed(2))),
  stored(typed) {
    const text = typed.normalize("NFKC").replace("。", "."); // As a Chinese input method types it.
    return text.trim() && Number.isFinite(Number(text)) ? Math.round(Number(text) * MINUTE_MS) : typed;
  },
  explained: (told) => inMinutes(told) ?? told,
};

// A limit that a refusal names, however deep inside.
function inMinutes(told) {
  if (told?.code === "zero_or_seconds") return problem("zero_or_minutes", { minutes: told.values.least / MINUTE_MS });
  if (told?.code === "too_great") return problem("at_most_minutes", { minutes: told.values.limit / MINUTE_MS });
  return told && typeof told === "object" ? Object.values(told).map(inMinutes).find(Boolean) : undefined;
}

// One setting. The app checks the value, which is stored at Enter, or when the field is left or closed.
// `fileProblems` changes when the settings file breaks or is mended.
function Field({ name, title, about, value, unit = AS_TYPED, fileProblems, onStored }) {
  const [typed, setTyped] = useState(null);
  const [error, setError] = useState("");
  const onChange = (event) => {
    setTyped(event.target.value);
    setError("");
  };
  async function store() {
    if (typed === null) return;
    try {
      if (typed !== unit.shown(value)) await ask("set", { name, value: unit.stored(typed) }).then(onStored);
      setError("");
      setTyped((now) => (now === typed ? null : now));
    } catch (refusal) {
      setError(unit.explained(refusal.problem));
    }
  }
  const latest = useRef(store);
  latest.current = store;
  useEffect(() => () => void latest.current(), []); // Esc closes DSH's dialog, and no field is left first.
  useEffect(() => void (error && store()), [fileProblems]);
  const onKeyDown = (event) => event.key === "Enter" && !event.nativeEvent.isComposing && store();
  const input = h("input", { name, value: typed ?? unit.shown(value), spellCheck: false, onChange, onKeyDown, onBlur: store });
  return box("", h("label", { className: "line apart" }, box("about", title, box("faint", about)), input), failureLine(error));
}

const entry = (name, ...content) => box("line apart", box("about", name), ...content);

function memoryOf({ running, memory_bytes: bytes }) {
  if (!running) return t("Not running");
  return bytes ? `${Math.round(bytes / 2 ** 20)} MB` : t("unknown");
}

function whileRunning({ value: { status, fields, browserProblem }, busy, act, look }) {
  const fileProblems = String(status.settings_problems);
  const field = (name, title, about, unit) => h(Field, { name, title, about, unit, value: fields[name], fileProblems, onStored: look });
  const startClash = busy === "clash" ? working(t("Starting Clash Verge…")) : button(t("Start Clash Verge"), () => act("clash"));
  return [
    field("proxyUrl", t("Proxy address"), t("Such as http://127.0.0.1:7897. auto is Clash Verge's port; empty is no proxy.")),
    box({ usable: "green", none: "faint" }[status.proxy] ?? "amber", proxyState(status)),
    entry("Clash Verge", status.clash.running ? memoryOf(status.clash) : startClash),
    field("chromePath", t("Browser program"), t("Any Chromium-based browser. Empty or auto finds one.")),
    failureLine(browserProblem),
    field("idleMs", t("Close the browser when idle (minutes)"), t("0 keeps it open."), IN_MINUTES),
    entry(t("Browser"), memoryOf(status.chrome)),
    entry(t("App memory"), memoryOf(status.app)),
    entry(t("Tokens saved today"), status.tokens_saved_today.toLocaleString()),
  ];
}

export function SettingsSection() {
  const asking = useAnswer("panel", {});
  const { value: panel, fault, failure, act } = asking;
  if (!panel) return box("websift", failureLine(fault));
  const chooser = (name, options, chosen, choose) =>
    entry(span("", name, box("faint", t(options[chosen]?.[1] ?? ""))), choice(name, options, chosen, choose));
  return box(
    "websift stack panel",
    box("line apart", bold("Websift Tray"), button(t("Open the tray's settings"), () => act("show", { page: "settings" }))),
    !panel.pid && appDown(asking),
    failureLine(failure),
    ...(panel.status?.settings_problems_coded ?? []).map(failureLine),
    chooser(t("Web use, unless a conversation has its own"), USAGES, panel.usage, (usage) => act("usage", { usage })),
    chooser(t("Proxy mode"), MODES, panel.mode, (mode) => act("mode", { mode })),
    alwaysWarning(panel),
    panel.fields && box("stack", ...whileRunning(asking)),
  );
}
