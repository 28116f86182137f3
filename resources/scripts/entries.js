// Uses: controls
// Whether the fields that steps typed into still hold what they were given. See typed.js.
const BUTTONS = "button, input[type=submit], input[type=button], input[type=image], [role=button]";

const valueIn = (field) => String(field.value ?? field.ariaValueNow ?? "");
const echoes = (text) => squash(document.body?.innerText).split(squash(text)).length - 1;

// A field may write the same thing in its own way: "1,000.00" for 1000, or a date in another order.
function meansTheSame(given, held) {
  const bare = (text) => text.replace(/[\s,%$€£¥￥]/g, "");
  if (!held.trim()) return false;
  if ([given, held].every((text) => bare(text) && !Number.isNaN(Number(bare(text))))) return Number(bare(given)) === Number(bare(held));
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const numbers = (text) => (text.match(/\d+/g) ?? []).map(Number).filter(Boolean).sort().join();
  const day = (text) => new Date(text.replace(/^(\d{4})-(\d\d?)-(\d\d?)$/, "$1/$2/$3")).getTime();
  const isDate = /\d{4}\D\d|\d\D+\d{4}|\d:\d\d/.test(given);
  return letters(held).includes(letters(given)) || (isDate && (numbers(given) === numbers(held) || day(given) === day(held)));
}

// Before `control` may send them: the first field that has lost its text. Each loss is told once.
function lostEntry(control) {
  const form = control.form ?? control.closest("form");
  if (control.type === "reset") return null;
  const entries = [...(state.typed?.values() ?? [])].filter(({ field }) => field !== control && field.isConnected && faceOf(field) && (!form || !field.form || field.form === form));
  for (const entry of entries) {
    const [before, now] = [entry.expected, valueIn(entry.field)];
    entry.expected = now;
    const wasUsed = !now && (entry.mayBeSent || entry.wasSent || echoes(before) > entry.echo);
    if (!before || meansTheSame(before, now) || wasUsed) continue;
    const shown = (text) => (isSecret(entry.field) && text ? "something" : quote(text));
    return problem("field_lost", { name: labelOf(entry.field).slice(0, 40), now: shown(now), typed: shown(before) });
  }
  for (const entry of entries) entry.mayBeSent = true;
  return null;
}
