// The way to Websift Tray: its socket, and starting it when it is down.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const PLUGIN = dirname(dirname(fileURLToPath(import.meta.url)));
export const HOME = dirname(PLUGIN);
export const MANIFEST = join(PLUGIN, "app.json");
const START_TIMEOUT_MS = 30_000;
const OPEN_TIMEOUT_MS = 10_000;
const MAX_FRAME_BYTES = 2 ** 20;

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8").replace(/^\uFEFF/, ""));

// An error with the model's English and, for the page, its `problem`.
export function failure(code, values = {}) {
  const { model, advice = "" } = readJson(join(PLUGIN, "problems.json"))[code];
  const message = `${model} ${advice}`.trim().replace(/\{(\w+)\}/g, (_, name) => values[name]);
  return Object.assign(new Error(message), { problem: { code, values } });
}

export const problemOf = (error) => error.problem ?? { code: "text", values: { text: error.message } };

// Resolves to null unless our app answers. The port changes with each start.
function open() {
  return new Promise((resolve) => {
    try {
      const { url, token, pid } = readJson(join(HOME, "endpoint.json"));
      process.kill(pid, 0); // Throws if it has gone; whatever has its port now gets no token.
      const socket = new WebSocket(url, { headers: { Authorization: `Bearer ${token}` } });
      const timer = setTimeout(() => socket.close(), OPEN_TIMEOUT_MS);
      socket.onopen = () => (clearTimeout(timer), resolve(Object.assign(socket, { pid })));
      socket.onerror = socket.onclose = () => (clearTimeout(timer), resolve(null));
    } catch {
      resolve(null);
    }
  });
}

// The app's process id, or null unless it answers.
export async function runningPid() {
  const socket = await open();
  socket?.close();
  return socket?.pid ?? null;
}

let starting = null;

export const isStarting = () => starting !== null;

// Simultaneous calls share one start.
export function startApp() {
  starting ??= launch().finally(() => (starting = null));
  return starting;
}

async function launch() {
  const [program, ...args] = readJson(MANIFEST).command;
  const env = { ...process.env, WEBSIFT_HOME: HOME };
  const child = spawn(program, args, { cwd: HOME, env, detached: true, stdio: "ignore" });
  let fault = null;
  child.on("error", (error) => (fault = failure("app_not_run", { detail: error.message })));
  child.on("exit", (code) => (fault = code ? failure("app_exited", { code }) : null));
  child.unref();
  for (const deadline = Date.now() + START_TIMEOUT_MS; !fault && Date.now() < deadline; ) {
    const socket = await open();
    if (socket) return socket.close();
    await sleep(100);
  }
  throw fault ?? failure("app_start_silent");
}

// One connection for each request: closing it is how the app hears of a Stop.
export async function request(method, params, { signal, onProgress, start = true } = {}) {
  const frame = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  // The app would hang up on it, which looks as if it had ended.
  if (Buffer.byteLength(frame) > MAX_FRAME_BYTES) throw failure("arguments_too_large");
  let socket = await open();
  if (!socket && start) {
    await untilAborted(startApp(), signal);
    socket = await open();
  }
  if (!socket) throw failure("not_running");
  const reply = new Promise((resolve, reject) => {
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.method === "notifications/progress") onProgress?.(message.params);
      else if (message.error) reject(Object.assign(new Error(message.error.message), { answered: true, problem: message.error.data }));
      else resolve(message.result);
    };
    socket.onclose = socket.onerror = () => reject(failure("app_ended"));
    socket.send(frame);
  });
  try {
    return await untilAborted(reply, signal);
  } finally {
    socket.close();
  }
}

// DSH's Stop gives a plain object as the reason, which would be shown as "[object Object]".
export function abortError({ reason }) {
  return reason?.name === "TimeoutError" ? failure("app_silent") : failure("call_stopped");
}

function untilAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
