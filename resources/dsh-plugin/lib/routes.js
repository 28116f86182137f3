// The page's only way to the app: a short list of actions, behind DSH's own cookie and origin check.
import { spawn } from "node:child_process";

import { progressByCall } from "./cards.js";
import { pictureUrl } from "./images.js";
import { callerOf } from "./tools.js";
import { failure, isStarting, problemOf, request, runningPid, startApp } from "./tray.js";
import { carryChoice, choose, handOver, settings, usageOf } from "./usage.js";

const TIMEOUT_MS = 45_000; // Starting the app may be part of it.
const FIELDS = ["proxyUrl", "chromePath", "idleMs"];
const MISSION_ACTIONS = ["stop", "reopen", "raise", "check", "clear-recents", "restore-recents", "delete"];
const FILE_MANAGER = { win32: "explorer.exe", darwin: "open" }[process.platform] ?? "xdg-open";
const FILE_MANAGER_WAIT_MS = 3000;

// What the person does starts the app; what the page only looks at does not.
const tell = (method, params) => request(method, params, { signal: AbortSignal.timeout(TIMEOUT_MS) });
const look = (method, params = {}) => request(method, params, { start: false, signal: AbortSignal.timeout(TIMEOUT_MS) });

// `more` is asked only of an app that runs.
async function withApp(more) {
  const pid = await runningPid();
  return { pid, starting: isStarting(), ...(pid && (await more())) };
}

async function panel() {
  const finding = look("browser/find").then(() => null, problemOf);
  const [status, all, browserProblem] = await Promise.all([look("status"), look("settings/get"), finding]);
  return { status, browserProblem, fields: Object.fromEntries(FIELDS.map((name) => [name, all[name]])) };
}

async function setField({ name, value }) {
  if (!FIELDS.includes(name)) throw failure("unknown_field", { known: FIELDS.join(", ") });
  if (String(value).includes(":***@")) throw failure("password_hidden");
  await tell("settings/set", { [name]: value });
}

async function setUsage({ sessionId, usage }) {
  choose(usage, sessionId);
  if (!(await runningPid())) await startApp();
  await handOver();
}

async function showWindow({ page }) {
  if (!(await tell("app/show", { page })).shown) throw failure("no_display");
}

function openFolder(folder) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(failure("no_file_manager", { folder }));
    const child = spawn(FILE_MANAGER, [folder], { detached: true, stdio: "ignore" });
    // Explorer exits with 1 even when it has opened the folder, and some file managers stay.
    child.on("error", fail).on("exit", (code) => (code && process.platform !== "win32" ? fail() : resolve()));
    setTimeout(resolve, FILE_MANAGER_WAIT_MS).unref();
    child.unref();
  });
}

function actions(ctx) {
  async function switches(sessionId, more) {
    handOver().catch(() => {}); // The page asks often, so an app that has come back soon hears.
    const { proxyMode: mode = "auto", showDock = true } = settings();
    return { usage: usageOf(ctx, sessionId), mode, showDock, ...(await withApp(() => more(mode))) };
  }
  // The switches warn of a proxy that does not work only where all depends on it.
  const proxyIfNeeded = (mode) => mode === "always" && look("status").then((status) => ({ status }), () => null);
  // A conversation that is not loaded has no folder yet, and then every project is listed.
  const missionsOf = (sessionId) => look("missions/list", { _meta: callerOf(ctx, ctx.get("sessions")?.get(sessionId)) });
  return new Map([
    ["state", ({ sessionId }) => switches(sessionId, proxyIfNeeded)],
    ["panel", () => switches(undefined, panel)],
    ["progress", ({ callId }) => progressByCall.get(callId)],
    ["picture", ({ attachment }) => pictureUrl(ctx, attachment)],
    ["start", async () => (await runningPid()) ?? startApp()],
    ["usage", setUsage],
    ["carry", ({ from, to }) => carryChoice(from, to)],
    ["mode", async ({ mode }) => void (await tell("settings/set", { proxyMode: String(mode) }))],
    ["set", setField],
    ["clash", () => tell("clash/start", {})],
    ["show", showWindow],
    ["missions/list", ({ sessionId }) => withApp(() => missionsOf(sessionId))],
    ["missions/detail", (given) => look("missions/detail", given)],
    ...MISSION_ACTIONS.map((name) => [`missions/${name}`, (given) => tell(`missions/${name}`, given)]),
    ["missions/open-folder", async (given) => openFolder((await tell("missions/detail", given)).folder)],
  ]);
}

export function offerRoutes(ctx) {
  const known = actions(ctx);
  async function answer(incoming) {
    try {
      const { action, ...given } = await incoming.json();
      if (!known.has(action)) throw failure("unknown_page_action", { known: [...known.keys()].join(", ") });
      return Response.json({ result: (await known.get(action)(given)) ?? null });
    } catch (error) {
      return Response.json({ error: error.message, problem: problemOf(error) }, { status: 400 });
    }
  }
  ctx.effect(() => ctx.connection.fetch.register({ path: "/api/websift/action", methods: ["POST"], requestBody: "buffered", fetch: answer }));
}
