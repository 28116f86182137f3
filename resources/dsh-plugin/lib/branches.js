// Each branch's own copy of the web switch. The plugin keeps the file, since a conversation can be
// branched while the app is down.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { HOME, readJson } from "./tray.js";

const FILE = join(HOME, "dsh-branches.json");
const MAX_BRANCHES = 2000;

let unsaved = {};

// By session id. Null is a copy of no choice, so that branch follows the default.
export function branchCopies() {
  try {
    return { ...readJson(FILE), ...unsaved };
  } catch {
    return unsaved;
  }
}

export function keepCopy(id, usage) {
  unsaved = { ...unsaved, [id]: usage };
  const draft = `${FILE}.${process.pid}`;
  try {
    writeFileSync(draft, JSON.stringify(Object.fromEntries(Object.entries(branchCopies()).slice(-MAX_BRANCHES))));
    renameSync(draft, FILE);
    unsaved = {};
  } catch (error) {
    console.warn(`websift-tray: a branch's web switch lasts only until DSH ends (${error.message}).`);
  }
}
