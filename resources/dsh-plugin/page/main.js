// Websift Tray's plugin for DeepSeek Harness: the half that runs in the page.
// DSH loads one classic script, so the app joins these modules into lib/client.js, in one scope
// that also has React and STYLE. A top-level name must so be unique among them.
import { Board } from "./board.js";
import { Card } from "./cards.js";
import { SettingsSection } from "./settings.js";
import { Switches } from "./switches.js";
import { t } from "./words.js";

const MISSION_TOOLS = "start list status fetch find read verify stop".split(" ").map((name) => `mission_${name}`);
const TOOLS_WITH_CARDS = ["web_digest", "web_read", "web_find", "web_search_meta", "browser", ...MISSION_TOOLS];

export function apply(ctx) {
  const add = (name, options, component) => ctx.slots.inject(name, () => ctx.slots.register({ name, ...options }, component));
  ctx.effect(() => {
    const sheet = document.head.appendChild(Object.assign(document.createElement("style"), { textContent: STYLE }));
    return () => sheet.remove();
  });
  add("conversation.input.dock", { id: "websift-tray", order: 50 }, Switches);
  add("settings.section", { id: "websift-tray", order: 80, label: () => "Websift Tray" }, SettingsSection);
  for (const key of TOOLS_WITH_CARDS) add("tool.call.toolview", { key }, Card);
  ctx.inject(["sidebarRightTabs"], (scope) => {
    const id = "websift-missions";
    const title = () => t("Missions");
    const guide = [{ id, order: 60, title, description: () => t("Research missions and their pages") }];
    scope.effect(() => scope.sidebarRightTabs.register({ id, kind: id, title, guide }));
    add("sidebar.right.pane.tab", { key: id }, Board);
  });
}
