// The page's words, from the app's one catalogue. `connect` puts CHINESE and WORDINGS in scope.
const MAX_ERROR_CHARS = 2000;
const RULES = WORDINGS.map(([pattern, slots, wording]) => ({ pattern: new RegExp(pattern, "g"), slots, wording }));

// Marks a message for the catalogue; `t` translates it where it is shown.
export const N_ = (message) => message;

export function t(message, values = {}) {
  const known = document.documentElement.lang.startsWith("zh") && Object.hasOwn(CHINESE, message);
  return (known ? CHINESE[message] : message).replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// An error's text in a person's words, as the app's system/wording.py makes them.
export function forPerson(message) {
  const text = (message ?? "").slice(0, MAX_ERROR_CHARS);
  const found = RULES.flatMap((rule) => [...text.matchAll(rule.pattern)].map((match) => ({ match, rule })));
  found.sort((a, b) => a.match.index - b.match.index || b.match[0].length - a.match[0].length);
  const sentences = [];
  let reached = 0;
  for (const { match, rule } of found) {
    if (match.index < reached) continue;
    reached = match.index + match[0].length;
    const sentence = t(rule.wording, Object.fromEntries(rule.slots.map((name, place) => [name, match[place + 1]])));
    if (sentence !== sentences.at(-1)) sentences.push(sentence);
  }
  if (!sentences.length) return text && t("It failed: {detail}", { detail: text });
  return sentences.join(" ").replace(/(?<=[。：]) /g, "");
}

// One of the missions board's remarks.
export const remark = ({ template, values }) => t(template, { ...values, problem: forPerson(values.problem) });
