// The off / auto / force switch. It is read from the settings file, so it holds while the app is down.
import { join } from "node:path";

import { branchCopies, keepCopy } from "./branches.js";
import { HOME, readJson } from "./tray.js";

const USAGES = ["off", "auto", "force"];
const DSH_WEB_TOOLS = ["web_search", "web_fetch"];
const MAX_ANCESTORS = 16;
const NOTES = {
  off: "Web use is off in this conversation. Answer from what you know, and say so when that may be out of date.",
  force: "Web use is forced: before you answer, check the facts on the web, and cite the pages that you read.",
};
const OFFICIAL_FIRST = "Prefer web_search and web_fetch; use web_digest or browser when they fail.";

let lastGood = {};

export function settings() {
  try {
    lastGood = { ...readJson(join(HOME, "settings.json")) };
  } catch (error) {
    if (error.code === "ENOENT") lastGood = {};
  }
  return lastGood;
}

// What was chosen for a conversation, if anything. A subagent follows its parent. A branch takes
// a copy of its parent's choice when it is first seen, and goes its own way from then on.
function choiceFor(ctx, id, session, generations = MAX_ANCESTORS) {
  const own = settings().sessionUsage?.[id];
  if (USAGES.includes(own)) return own;
  const copy = branchCopies()[id];
  if (copy === null || USAGES.includes(copy)) return copy;
  const { parentSession, origin } = (session ?? ctx.get("sessions")?.get(id))?.header ?? {};
  if (!parentSession || !generations) return null;
  const inherited = choiceFor(ctx, parentSession, undefined, generations - 1);
  if (origin !== "subagent") keepCopy(id, inherited);
  return inherited;
}

export function usageOf(ctx, id, session) {
  const { usage, enabled } = settings();
  const byDefault = USAGES.includes(usage) ? usage : enabled === false ? "off" : "auto";
  return (id && choiceFor(ctx, id, session)) || byDefault;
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
  ctx.on("system-prompt/assemble", async (_, context, next) => {
    const assembly = await next();
    if (usageFor(context) !== "off") return assembly;
    const usesWeb = ({ name }) => offered.get(name)?.tool.usesWeb || DSH_WEB_TOOLS.includes(name);
    return { ...assembly, tools: assembly.tools.filter((tool) => !usesWeb(tool)) };
  });
}
