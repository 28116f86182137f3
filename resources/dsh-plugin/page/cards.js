// The card of a call, while it runs and afterwards. `block.meta` comes from lib/cards.js.
import { ask, useAnswer } from "./asking.js";
import { working } from "./notices.js";
import { bold, box, failureLine, fold, h, hostOf, link, span, useEffect, useState } from "./parts.js";
import { N_, forPerson, t } from "./words.js";

const PROGRESS_MS = 400;
const SUBJECT_CHARS = 200;
const FACTS = {
  direct: N_("direct"), proxy: N_("proxy"), http: "HTTP", browser: N_("browser"), cache: N_("cache"),
  empty: N_("empty"), blocked: N_("blocked"), "off-topic": N_("off-topic"), unrecognised: N_("unrecognised"),
  failed: N_("failed"), skipped: N_("skipped"),
};
const STEPS = {
  click: N_("Click"), hover: N_("Point at"), drag: N_("Drag"), type: N_("Type"), press: N_("Press"), check: N_("Tick"),
  select: N_("Choose"), scroll: N_("Scroll"), upload: N_("Upload"), download: N_("Download"), dialog: N_("Answer the dialog"),
  go: N_("Go"), tab: N_("Switch tab"), viewport: N_("Resize"), wait: N_("Wait"), wait_for: N_("Wait for"), wait_gone: N_("Wait until gone"),
};
const SIGN_INS = { "logged-in": N_("Signed in."), cancelled: N_("The sign-in was cancelled."), timeout: N_("Nobody signed in in time.") };
const DOUBTS = {
  unread: N_("No page was read. These are only links."),
  wall: N_("The site showed a check or a sign-in in place of the page."),
  doubtful: N_("These passages may not answer the question."),
  unanswered: N_("A part of the question found nothing."),
  part: N_("This is only a part of the page."),
  unusable: N_("This page cannot be cited."),
};

const fact = (word) => (FACTS[word] ? t(FACTS[word]) : "");
const clipped = (text) => (text.length > SUBJECT_CHARS ? `${text.slice(0, SUBJECT_CHARS)}…` : text);

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null; // The model is still writing it, or wrote it badly.
  }
}

// Any of a call's values, which are the model's and so may have any shape.
function inWords(value) {
  const parts = value && typeof value === "object" ? Object.values(value).map(inWords) : [String(value ?? "")];
  return clipped(parts.filter(Boolean).join(" · "));
}

function heading(toolName, given, ...rest) {
  return box("line", bold(toolName), span("subject", inWords([given.note, given.query, given.urls, given.url])), ...rest);
}

// `outcomes` is absent while they are not known, and ends at the first step that failed.
function stepList(given, outcomes) {
  const steps = [(typeof given.actions === "string" ? parsed(given.actions) : given.actions) ?? []].flat();
  const item = (step, place) => {
    const outcome = outcomes?.[place];
    const names = Object.keys(step ?? {});
    const act = names.find((name) => Object.hasOwn(STEPS, name)) ?? names[0];
    let verdict = outcomes && span("faint", t("not run"));
    if (outcome) verdict = outcome.ok ? span("green", t("done")) : span("red", forPerson(outcome.why));
    return h("li", null, Object.hasOwn(STEPS, act) ? t(STEPS[act]) : act, ` ${inWords(step)} `, verdict);
  };
  return steps.length > 0 && h("ol", null, ...steps.map(item));
}

function Picture({ attachment }) {
  const [source, setSource] = useState("");
  useEffect(() => void ask("picture", { attachment }).then(setSource, () => setSource(null)), [attachment.attachmentId]);
  if (source === null) return box("faint", t("The picture is no longer kept."));
  return source && h("img", { src: source, alt: t("Screenshot") });
}

function RunningCard({ toolName, callId, block }) {
  const { value: progress } = useAnswer("progress", { callId }, PROGRESS_MS);
  const given = parsed(block.argsRaw) ?? {};
  const engines = (progress?.answered ?? []).map((engine) => span("faint", `· ${engine}`));
  return box(
    "websift stack card",
    heading(toolName, given),
    box("line", working(progress?.total ? t("{done} of {total} engines", progress) : t("Working…")), ...engines),
    stepList(given),
    ...(progress?.latestResults ?? []).map(link),
  );
}

// The share is of characters, as it is in the model's text.
function tally({ pages = [], results = [], engines = [], charsIn, charsOut }) {
  if (!charsIn) return (results.length > 0 || engines.length > 0) && t("Results: {count}", { count: pages.length || results.length });
  const share = Math.max(0, Math.floor((100 * (charsIn - charsOut)) / charsIn));
  return t("Pages: {count}, {from} → {to} characters, {share}% saved", { count: pages.length, from: charsIn, to: charsOut, share });
}

function engineChip({ id, outcome, count, detail }) {
  if (outcome === "results") return span("green", `${id} ${count}`);
  return h("span", { className: outcome === "skipped" ? "faint" : "amber", title: forPerson(detail) }, `${id} ${fact(outcome)}`);
}

const engineLine = ({ id, outcome, detail }) => h("li", null, span("amber", `${id} ${fact(outcome)} `), forPerson(detail));

function sourceLine(page) {
  const facts = [hostOf(page.url), fact(page.tier), fact(page.route)].filter(Boolean);
  return box("", link(page), span("faint", ` ${facts.join(" · ")}`), page.snippet && box("faint", page.snippet));
}

function missionLines({ budget, claims, isUnchecked } = {}) {
  const tone = claims?.failed ? "red" : claims?.unconfirmed || !claims?.cited ? "amber" : "green";
  return [
    budget && box("faint", t("Fetches: {spent} of {max}", budget)),
    claims && box(tone, t("Claims: {confirmed} confirmed, {unconfirmed} unconfirmed, {failed} failed", claims)),
    isUnchecked && box("amber", t("Not checked yet.")),
  ];
}

function ResultCard({ toolName, block }) {
  const meta = block.meta ?? {};
  const { results = [], engines = [], pages = [], skipped = [], pictures = [], doubts = [] } = meta;
  const isUnread = doubts.includes("unread");
  const given = parsed(block.call?.argsRaw) ?? {};
  const text = (block.content ?? []).map((part) => part.text ?? "").join("\n");
  const wasStopped = /^(interrupted|ABORTED)/.test(block.error?.code) || meta.failure?.code === "call_stopped";
  if (wasStopped) return box("websift stack card", heading(toolName, given), box("faint", t("The call was stopped.")));
  // Engines and skipped pages have lines of their own here.
  const failure = block.isError && forPerson(meta.failure ?? text, engines.length + skipped.length > 0);
  return box(
    "websift stack card",
    heading(toolName, given),
    isUnread && box("amber", t(results.length ? DOUBTS.unread : N_("No page was read."))),
    !block.isError && tally(meta) && box("line", !isUnread && span("faint", tally(meta)), ...engines.map(engineChip)),
    failureLine(failure),
    block.isError && engines.length > 0 && h("ul", null, ...engines.map(engineLine)),
    ...(isUnread ? [] : doubts).map((doubt) => box("amber", t(DOUBTS[doubt]))),
    ...missionLines(meta.mission),
    stepList(given, meta.steps),
    ...(pages.length ? pages : results).map(sourceLine),
    ...skipped.map(({ url, reason }) => box("", span("faint", `${clipped(url)} `), span("amber", forPerson(reason)))),
    SIGN_INS[meta.signIn] && box(meta.signIn === "logged-in" ? "green" : "amber", t(SIGN_INS[meta.signIn])),
    ...pictures.map((attachment) => h(Picture, { attachment })),
    fold(t("What the model got"), text),
  );
}

export const Card = (props) => h(props.phase === "result" ? ResultCard : RunningCard, props);
