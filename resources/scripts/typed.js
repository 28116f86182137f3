// Uses: controls
// The fields that steps typed into: "remember" after the typing, "recall" after the last step.
function main(job, key) {
  return job === "remember" ? remember(state.held.target, key) : recall(key);
}

const valueOf = (field) => String(field.value ?? field.ariaValueNow ?? "");
const echoes = (text) => squash(document.body?.innerText).split(squash(text)).length - 1;

function remember(field, key) {
  const typed = (state.typed ??= new Map());
  for (const [other, entry] of typed) if (entry.field === field) typed.delete(other);
  const value = field?.isConnected ? valueOf(field) : "";
  if (!value.trim()) return null;
  const entry = { field, value, echo: echoes(value), wasSent: false };
  typed.set(key, entry);
  field.form?.addEventListener("submit", () => (entry.wasSent = true), { once: true, capture: true });
  const limit = (name) => parseFloat(field.getAttribute(name) ?? field.getAttribute(`aria-value${name}`));
  const [number, min, max] = [Number(value), limit("min"), limit("max")];
  const isHidden = isSecret(field);
  const beyond = number > max ? problem("above_maximum", { limit: max }) : number < min ? problem("below_minimum", { limit: min }) : "";
  return { value: isHidden ? null : value, beyond: isHidden ? "" : beyond };
}

// Null if there is nothing to tell: it holds the same, or was emptied because its text was passed on.
function recall(key) {
  const entry = state.typed?.get(key);
  state.typed?.delete(key);
  if (!entry) return null;
  const { field } = entry;
  const value = valueOf(field);
  if (value === entry.value) return null;
  if (!value && (entry.wasSent || !field.isConnected || !faceOf(field) || echoes(entry.value) > entry.echo)) return null;
  return { value: value && isSecret(field) ? null : value };
}
