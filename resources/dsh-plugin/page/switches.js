// The two switches above the input box.
import { ask, useAnswer } from "./asking.js";
import { alwaysWarning, appDown } from "./notices.js";
import { bold, box, button, choice, failureLine, span, useEffect, useRef, useState } from "./parts.js";
import { N_, t } from "./words.js";

export const USAGES = {
  off: [N_("Off"), N_("The model gets no web tools.")],
  auto: [N_("Auto"), N_("The model decides when to use the web.")],
  force: [N_("Force"), N_("The model is told to check its facts on the web, and to cite its pages.")],
};
export const MODES = {
  auto: [N_("Auto"), N_("Each site loads direct or through the proxy, whichever works.")],
  always: [N_("Always"), N_("All sites load through the proxy.")],
  never: [N_("Never"), N_("All sites load direct.")],
};

function explanation(scope, options) {
  const lines = Object.values(options).map(([title, about]) => box("", bold(t(title)), " ", t(about)));
  return box("", box("faint", scope), ...lines);
}

let newChat = null; // The session on show, while nothing has been said in it.

export function Switches({ sessionId, useSessions }) {
  const asking = useAnswer("state", { sessionId });
  const { value: state, fault, failure, act } = asking;
  const isShown = useRef(true); // As last heard.
  const [explaining, setExplaining] = useState(false);
  const isNew = useSessions?.((sessions) => sessions.byId[sessionId]?.blank);
  // To the person, a new chat whose workspace is changed is the same chat. To DSH it is another.
  useEffect(() => {
    if (isNew === undefined) return;
    if (isNew && newChat && newChat !== sessionId) ask("carry", { from: newChat, to: sessionId }).then(asking.look, asking.look);
    newChat = isNew ? sessionId : null;
  }, [sessionId, isNew]);
  if (state) isShown.current = state.showDock;
  if (fault && isShown.current) return box("websift dock", span("faint", t("The web and proxy switches cannot be used.")), failureLine(fault));
  if (!state?.showDock) return null;
  const labelled = (name, ...rest) => span("switch", span("faint", name), choice(name, ...rest));
  const help = { "aria-expanded": explaining, "aria-label": t("What the switches do"), title: t("What the switches do") };
  return box(
    "websift dock",
    box(
      "line",
      labelled(t("Web, this chat"), USAGES, state.usage, (usage) => act("usage", { sessionId, usage })),
      labelled(t("Proxy, all chats"), MODES, state.mode, (mode) => act("mode", { mode })),
      button("?", () => setExplaining(!explaining), help),
    ),
    explaining &&
      box(
        "stack help",
        explanation(t("Web applies to this conversation and its subagents. A branch starts with a copy of it."), USAGES),
        explanation(t("Proxy applies to all conversations."), MODES),
      ),
    !state.pid && appDown(asking),
    alwaysWarning(state),
    failureLine(failure),
  );
}
