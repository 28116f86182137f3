// The page's words, from the app's one catalogue. `connect` puts CHINESE and WORDINGS in scope.
const SLOT = /\{(\w+)(?:!([rc]))?(?::([^{}]+))?\}/g;

// Marks a message for the catalogue; `t` translates it where it is shown.
export const N_ = (message) => message;

const translated = (message) => (document.documentElement.lang.startsWith("zh") && Object.hasOwn(CHINESE, message) ? CHINESE[message] : message);

export const t = (message, values = {}) => translated(message).replace(SLOT, (_, name) => values[name]);

export const problem = (code, values = {}) => ({ code, values });

function worded(value, isBare, separator = " ") {
  if (Array.isArray(value)) return value.map((item) => worded(item, isBare)).join(separator);
  if (!value?.code) return String(value ?? "");
  if (!Object.hasOwn(WORDINGS, value.code)) return JSON.stringify(value); // Another release's.
  const fill = (_, name, conversion, form) => worded(value.values[name], isBare || conversion === "c", form);
  const parts = WORDINGS[value.code].slice(0, isBare ? 1 : undefined).map((template) => translated(template).replace(SLOT, fill));
  return parts.join(" ").trim();
}

// A problem in a person's words, as the app's problems.py makes them. `isBare` leaves out its tip.
// What an earlier release stored is text, and is shown as it is.
export const forPerson = (told, isBare = false) => worded(told, isBare).replace(/(?<=[。：]) |(?<=。)。 ?|(?<=[^.\s/\\]\.)\.(?= |$)/g, "");

// The problem that the app sends beside a field's English.
export const coded = (row, name) => row[`${name}_coded`] ?? row[name];
