// Asking the plugin's host half, which asks the app.
import { useEffect, useRef, useState } from "./parts.js";
import { problem } from "./words.js";

export const POLL_MS = 2000;

export async function ask(action, given = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...given, action }) };
  const reply = await fetch("api/websift/action", options)
    .then((response) => response.json())
    .catch(() => ({ problem: problem("page_disconnected") }));
  if (reply.problem) throw Object.assign(new Error(reply.error), { problem: reply.problem });
  return reply.result;
}

// Changes when the app, the proxy, Clash Verge or a fault in the settings comes or goes, which outdates what went wrong before.
const eraOf = ({ value, fault }) => fault?.code ?? String([value?.pid, value?.status?.proxy, value?.status?.clash?.running, value?.status?.settings_problems]);

// Follows one action's answer as `value`, or else its `fault`. `act` runs another action and then
// asks anew; meanwhile `busy` names that action, and afterwards `failure` says why it failed.
export function useAnswer(action, given, everyMs = POLL_MS) {
  const question = JSON.stringify([action, given]);
  const [answer, setAnswer] = useState({});
  const [outcome, setOutcome] = useState({});
  const turns = useRef({ asked: 0, shown: 0, acted: 0 });

  async function look() {
    const turn = ++turns.current.asked;
    const got = await ask(action, given).then((value) => ({ value }), (error) => ({ fault: error.problem }));
    if (turn > turns.current.shown) {
      turns.current.shown = turn;
      setAnswer({ ...got, question });
      setOutcome((last) => (last.failure && last.era !== eraOf(got) ? {} : last));
    }
    return got;
  }

  useEffect(() => {
    let timer;
    let wanted = true;
    async function poll(first) {
      if (first || !document.hidden) await look();
      if (wanted) timer = setTimeout(poll, everyMs);
    }
    setOutcome({});
    poll(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question]);

  async function act(other, details) {
    const turn = ++turns.current.acted;
    setOutcome({ busy: other });
    const failure = await ask(other, details).then(() => "", (error) => error.problem);
    const era = eraOf(await look());
    // An earlier action that went well must not hide a later one's outcome.
    if (failure || turn === turns.current.acted) setOutcome({ failure, era });
  }

  return { ...(answer.question === question ? answer : {}), ...outcome, act, look };
}
