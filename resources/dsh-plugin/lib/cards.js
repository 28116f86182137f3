// What the result cards are drawn from. The model sees none of it.
const MAX_ROWS = 30;

export const progressByCall = new Map();
const failedCards = new Map();

// What the model was warned of, so that the card looks no better than the result.
function doubtsOf(data) {
  const pages = Array.isArray(data.pages) ? data.pages : [];
  const applies = {
    unread: data.chars_out === 0 && !data.problem,
    wall: data.wall,
    doubtful: pages.length > 0 && pages.every((page) => page.doubtful || !page.relevant),
    unanswered: data.unanswered?.length,
    part: data.next_offset,
    unusable: data.page_quality && data.page_quality !== "full",
  };
  return Object.keys(applies).filter((name) => applies[name]);
}

// A mission's budget, and how its claims fared.
function missionOf(data) {
  const { numbers, quotes, citations } = data.claims ?? data;
  const verdicts = [...(numbers ?? []), ...(quotes ?? [])].map((row) => row.verdict);
  const count = (verdict) => verdicts.filter((each) => each === verdict).length;
  const failed = count("contradicted") + (citations ?? []).filter((row) => !row.ok).length;
  const claims = citations ? { confirmed: count("confirmed"), unconfirmed: count("unconfirmed"), failed, cited: citations.length } : null;
  return { budget: data.budget ?? null, claims, isUnchecked: Boolean(data.claims && !citations) };
}

// DSH stores this with the conversation, so the pages' text is left out.
export function cardOf({ structuredContent: data }, pictures = []) {
  const pick = (rows, ...names) =>
    (rows ?? []).slice(0, MAX_ROWS).map((row) => Object.fromEntries(names.map((name) => [name, row[`${name}_coded`] ?? row[name] ?? null])));
  const onePage = data.url ? [data] : [];
  return {
    mission: missionOf(data),
    results: pick(data.results ?? data.candidates ?? data.matches ?? data.discovery?.urls, "title", "url", "snippet"),
    engines: pick(data.engines, "id", "outcome", "count", "detail"),
    pages: pick(Array.isArray(data.pages) ? data.pages : onePage, "title", "url", "tier", "route"),
    skipped: pick(data.skipped, "url", "reason"),
    steps: data.actions ? pick(data.actions, "ok", "why") : null,
    signIn: data.login?.status ?? null,
    failure: data.problem ?? null,
    doubts: doubtsOf(data),
    charsIn: data.chars_in ?? 0,
    charsOut: data.chars_out ?? 0,
    pictures,
  };
}

// A tool fails by throwing, and DSH keeps only the message. This gives the result its card back.
export function attachFailedCards(ctx) {
  ctx.on("tools/execute", async ({ callId }, next) => {
    const result = await next();
    const meta = failedCards.get(callId);
    failedCards.delete(callId);
    return meta && result.isError ? { ...result, meta } : result;
  });
}

export const noteFailure = (callId, card) => failedCards.set(callId, card);

export function noteProgress(callId, { detail }) {
  if (!detail) return;
  const answered = new Set([...(progressByCall.get(callId)?.answered ?? []), detail.current].filter(Boolean));
  progressByCall.set(callId, { ...detail, answered: [...answered] });
}
