// The sidebar's Missions tab.
import { useAnswer } from "./asking.js";
import { Mission } from "./mission.js";
import { appDown } from "./notices.js";
import { bold, box, button, failureLine, h, span, useState } from "./parts.js";
import { coded, t } from "./words.js";

function projectList({ project, name, active, recents, damaged, cleared, ...rest }, { named, open, act }) {
  const row = ({ mission_id, note, budget }) =>
    button(box("", note, box("faint", t("Fetches: {spent} of {max}", budget))), () => open({ project, mission_id }));
  const clear = button(t("Clear recents"), () => act("missions/clear-recents", { project }));
  const restore = button(t("Show cleared ({count})", { count: cleared }), () => act("missions/restore-recents", { project }));
  return box(
    "stack",
    named && bold(name),
    ...[rest, ...damaged].map((each) => failureLine(coded(each, "problem"))),
    active.length > 0 && span("faint", t("Active")),
    ...active.map(row),
    recents.length > 0 && box("line apart", span("faint", t("Recent")), clear),
    ...recents.map(row),
    cleared > 0 && box("line", restore),
  );
}

export function Board({ sessionId }) {
  const asking = useAnswer("missions/list", { sessionId });
  const { value, fault, failure, act, look } = asking;
  const [place, setPlace] = useState(null);
  function leave(action, given) {
    setPlace(null);
    return action ? act(action, given) : look();
  }
  if (value && !value.pid) return box("websift stack pane", appDown(asking), failureLine(failure));
  if (place) return box("websift pane", h(Mission, { place, leave }));
  const projects = value?.projects ?? [];
  const isEmpty = value && projects.every(({ active, recents, cleared }) => !active.length && !recents.length && !cleared);
  return box(
    "websift stack pane",
    failureLine(failure || fault),
    isEmpty && box("faint", t("No missions yet. Ask the agent to research something.")),
    ...projects.map((project) => projectList(project, { named: projects.length > 1, open: setPlace, act })),
  );
}
