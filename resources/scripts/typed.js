// Uses: controls, entries
// The fields that steps typed into: "remember" after the typing, "recall" after the last step.
// "accept" is for after a click or a key, which may have been meant to change them.
function main(job, key) {
  if (job === "accept") return state.typed?.forEach((entry) => (entry.expected = valueIn(entry.field)));
  if (job === "keeps") return !state.held.target.isConnected || meansTheSame(key, valueIn(state.held.target));
  return job === "remember" ? remember(state.held.target, key) : recall(key);
}

function remember(field, key) {
  const typed = (state.typed ??= new Map());
  for (const [other, entry] of typed) if (entry.field === field) typed.delete(other);
  const value = field?.isConnected ? valueIn(field) : "";
  if (!value.trim()) return null;
  const entry = { field, value, expected: value, echo: echoes(value), wasSent: false };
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
  if (!entry) return null;
  const { field } = entry;
  const value = valueIn(field);
  if (value === entry.value) return null;
  if (!value && (entry.wasSent || !field.isConnected || !faceOf(field) || echoes(entry.value) > entry.echo)) return null;
  return { value: value && isSecret(field) ? null : value };
}
