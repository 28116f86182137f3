// One mission in the sidebar.
import { useAnswer } from "./asking.js";
import { bold, box, button, failureLine, fold, h, link, span, useState } from "./parts.js";
import { N_, coded, forPerson, t } from "./words.js";

const QUALITIES = { full: N_("full"), thin: N_("thin"), blocked: N_("blocked") };

const withLinks = (parts) => parts.map(({ text, url }) => (url ? link({ url, title: text }) : text));

// A sign goes with each colour, for those who cannot tell the colours apart.
const VERDICTS = {
  confirmed: ["green", "✓", N_("Confirmed")],
  unconfirmed: ["amber", "?", N_("Unconfirmed")],
  contradicted: ["red", "✗", N_("Contradicted")],
};

function MarkedClaim({ verdict, says, text }) {
  const [isOpen, setOpen] = useState(false);
  const [tone, sign, title] = VERDICTS[verdict];
  const mark = button(`${text}${sign}`, () => setOpen(!isOpen), { className: `mark ${tone}`, title: t(title), "aria-expanded": isOpen });
  return span("", mark, isOpen && span(`says ${tone}`, bold(t(title)), says && ` · ${t("The page says:")} ${says}`));
}

// The app has made the tree, with tags from a fixed list.
function drawn(node) {
  if (typeof node === "string") return node;
  const { tag, children, url, start, ...claim } = node;
  if (tag === "claim") return h(MarkedClaim, { ...claim, text: children[0] });
  return tag === "a" ? link({ url, title: children[0] }) : h(tag, { start }, ...children.map(drawn));
}

function Limits({ mission, raise }) {
  const limits = [
    ["budget", t("Fetches"), mission.budget.max],
    ["max_depth", t("Depth"), mission.fence.maxDepth],
    ["max_discovered_hosts", t("Other hosts"), mission.fence.maxDiscoveredHosts],
  ];
  const onSubmit = (event) => {
    event.preventDefault();
    raise(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, Number(value)])));
  };
  const field = ([name, title, now]) => h("label", null, `${title} `, h("input", { key: now, name, type: "number", defaultValue: now }));
  return h("form", { className: "line", onSubmit }, ...limits.map(field), button(t("Raise limits"), undefined, { type: "submit" }));
}

function storedPage(page) {
  const notes = page.remarks.map((remark) => forPerson(remark)).join(", ");
  return box("", span(page.colour, `● ${t(QUALITIES[page.quality])} `), link(page), span("faint", ` ${notes}`));
}

const failedFetch = ({ url, ...rest }) => box("", span("red", `● ${t("failed")} `), link({ url }), span("faint", ` ${forPerson(coded(rest, "problem"))}`));

function failedClaim({ fault, verdict, claim, page_says: pageSays }) {
  return box(
    `claim ${verdict}`,
    box(VERDICTS[verdict][0], forPerson(fault)),
    box("", span("faint", t("The note says:")), " ", ...withLinks(claim)),
    pageSays && box("", span("faint", t("The page says:")), " ", pageSays),
  );
}

// `leave` goes back to the board, after an action if it is given one.
export function Mission({ place, leave }) {
  const { value: mission, fault, failure, act } = useAnswer("missions/detail", place);
  const [deleting, setDeleting] = useState(false);
  const back = button(t("Back"), () => leave());
  if (!mission) return box("stack", box("line", back), failureLine(fault));
  // Stop takes the place of Reopen, and would get the second click of a double click.
  const doing = (title, action) => button(title, (event) => event.detail > 1 || act(`missions/${action}`, place));
  const pages = [...mission.artifacts.map(storedPage), ...mission.failed_fetches.map(failedFetch)];
  return box(
    "stack",
    box(
      "line",
      back,
      mission.status === "active" ? doing(t("Stop"), "stop") : doing(t("Reopen"), "reopen"),
      doing(t("Check claims"), "check"),
      doing(t("Open folder"), "open-folder"),
      button(t("Delete…"), () => setDeleting(true)),
    ),
    deleting &&
      box(
        "line",
        span("red", t("Delete it with its pages and notes? This cannot be undone.")),
        button(t("Delete"), () => leave("missions/delete", { ...place, confirm: true })),
        button(t("Cancel"), () => setDeleting(false)),
      ),
    failureLine(failure),
    bold(mission.goal || mission.note),
    mission.stop_remark && box("", forPerson(mission.stop_remark)),
    box("faint", t("Fetches: {spent} of {max}", mission.budget)),
    h(Limits, { mission, raise: (limits) => act("missions/raise", { ...place, ...limits }) }),
    ...mission.hints.map((hint) => box("amber", forPerson(hint))),
    mission.conclusion && box("", bold(t("Conclusion")), box("conclusion", ...mission.conclusion_tree.map(drawn))),
    mission.checks_total > 0 && bold(t("Checks passed: {passed} of {total}", { passed: mission.checks_passed, total: mission.checks_total })),
    ...mission.failed_claims.map(failedClaim),
    pages.length > 0 && bold(t("Pages")),
    ...pages,
    fold(t("Briefing"), ...withLinks(mission.briefing_parts)),
  );
}
