// The off / auto / force switch. It is read from the settings file, so it holds while the app is down.
import { join } from "node:path";

import { keptIn } from "./kept.js";
import { failure, HOME, readJson, request } from "./tray.js";

const USAGES = ["off", "auto", "force"];
const DSH_WEB_TOOLS = ["web_search", "web_fetch"];
export const MAX_ANCESTORS = 16;
const DEFAULT = ""; // In place of a session id: all that have no choice of their own.
const HAND_OVER_MS = 5000;
const NOTES = {
  off: "Web use is off in this conversation. Answer from what you know, and say so when that may be out of date.",
  force: "Web use is forced: before you answer, check the facts on the web, and cite the pages that you read.",
};
const OFFICIAL_FIRST = "Prefer web_search and web_fetch; use web_digest or browser when they fail.";

// Each branch's copy of its parent's choice. Null is a copy of no choice, so it follows the default.
const copies = keptIn("dsh-branches.json");
// Choices that the app has not stored yet, each with the stored one that it was made `over`.
const unsent = keptIn("dsh-choices.json");

let lastGood = {};

// After a slip in the file the app goes by its copy of the last good one, and so does this.
export function settings() {
  for (const name of ["settings.json", "settings.last-good.json"]) {
    try {
      const read = { ...readJson(join(HOME, name)) };
      if (USAGES.includes(read.usage ?? "auto")) return (lastGood = read);
    } catch (error) {
      if (error.code === "ENOENT" && name === "settings.json") return (lastGood = {});
    }
  }
  return lastGood;
}

function stored(id) {
  const { usage, sessionUsage } = settings();
  return (id === DEFAULT ? usage : sessionUsage?.[id]) ?? null;
}

// An unsent choice lapses once another is stored, such as from the tray's menu.
function ownChoice(id) {
  const waiting = unsent.all()[id];
  const usage = waiting && waiting.over === stored(id) ? waiting.usage : stored(id);
  return USAGES.includes(usage) ? usage : null;
}

// It is in force from now on, whether or not the app can be reached.
export function choose(usage, id = DEFAULT) {
  if (!USAGES.includes(usage) || typeof id !== "string") throw failure("bad_usage");
  unsent.keep(id, { usage, over: stored(id) });
}

// DSH makes another session of a new chat whose workspace is changed.
export function carryChoice(from, to) {
  const usage = ownChoice(from);
  if (usage) choose(usage, to);
}

let handing = Promise.resolve();

// Has the app store the unsent choices. One request at a time, so that the latest choice wins.
export function handOver() {
  async function sendAll() {
    for (const id of Object.keys(unsent.all())) {
      const [sent, usage] = [JSON.stringify(unsent.all()[id]), ownChoice(id)];
      const options = { start: false, signal: AbortSignal.timeout(HAND_OVER_MS) };
      if (usage && usage !== stored(id)) await request("usage/set", { conversation: id || undefined, usage }, options);
      const latest = unsent.all()[id];
      unsent.keep(id, JSON.stringify(latest) === sent ? undefined : latest && { ...latest, over: stored(id) });
    }
  }
  return (handing = handing.then(sendAll, sendAll));
}

// What was chosen for a conversation, if anything. A subagent follows its parent. A branch takes
// a copy of its parent's choice when it is first seen, and goes its own way from then on.
function choiceFor(ctx, id, session, generations = MAX_ANCESTORS) {
  const own = ownChoice(id);
  if (own) return own;
  const copy = copies.all()[id];
  if (copy === null || USAGES.includes(copy)) return copy;
  const { parentSession, origin } = (session ?? ctx.get("sessions")?.get(id))?.header ?? {};
  if (!parentSession || !generations) return null;
  const inherited = choiceFor(ctx, parentSession, undefined, generations - 1);
  if (origin !== "subagent") copies.keep(id, inherited);
  return inherited;
}

export function usageOf(ctx, id, session) {
  return (id && choiceFor(ctx, id, session)) || ownChoice(DEFAULT) || "auto";
}

export function obeySwitch(ctx, offered) {
  const usageFor = ({ agent }) => usageOf(ctx, agent?.session.id, agent?.session);
  ctx.on("session/created", (session) => void choiceFor(ctx, session.id, session));
  // A context block, since a changed section would make DSH send the whole system prompt again.
  ctx.systemPrompt.context({
    name: "websift-tray-usage",
    order: 120,
    interpolate: false,
    text(context) {
      const usage = usageFor(context);
      return [NOTES[usage], usage !== "off" && settings().stack === "official" && OFFICIAL_FIRST].filter(Boolean).join("\n");
    },
  });
  const webTools = () => [...DSH_WEB_TOOLS, ...[...offered.keys()].filter((name) => offered.get(name).tool.usesWeb)];
  // Every call passes here, also one from a program in PTC mode, or one made before the switch moved.
  ctx.tools.guard((exec) => (webTools().includes(exec.name) && usageFor(exec) === "off" ? failure("web_off").message : undefined));

  // DSH itself leaves a restricted tool out of the list, the prompt and PTC mode's declarations.
  // Variables are worked out before all of those, and no event comes as early.
  const lifts = new WeakMap();
  ctx.systemPrompt.variable("websift_tray_usage", ({ agent }) => {
    const usage = usageFor({ agent });
    if (!agent) return usage;
    if (usage === "off") {
      const deny = webTools().filter((name) => ctx.tools.get(name, agent));
      if (deny.length) lifts.set(agent, [...(lifts.get(agent) ?? []), agent.ctx.tools.restrict({ deny })]);
    } else {
      for (const lift of lifts.get(agent) ?? []) lift();
      lifts.delete(agent);
    }
    return usage;
  });
}
