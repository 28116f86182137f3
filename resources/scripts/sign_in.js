// Looks at a page in which a person is signing in, without reading any field. With `bar`, it also
// shows the question there and reports the answer.
function main(selector, bar) {
  try {
    if (selector) document.querySelector(selector);
  } catch {
    return { why: problem("bad_wait_until", { selector }) };
  }
  if (bar) showBar(bar);
  if (state.touched === undefined) {
    state.touched = false;
    const touch = (event) => (state.touched ||= event.isTrusted && event.target !== state.bar);
    for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, touch, true);
  }
  return {
    url: location.href,
    title: squash(document.title).slice(0, 200),
    complete: document.readyState === "complete",
    password: selectAll("input[type=password]").length > 0,
    passwordShown: selectAll("input[type=password]").some(isVisible),
    matched: Boolean(selector) && selectAll(selector).length > 0,
    text: (document.body?.innerText ?? "").slice(0, 1000),
    touched: state.touched,
    answer: state.answer ?? null,
  };
}

function showBar({ question, confirm, cancel }) {
  if (!state.bar?.isConnected) {
    state.bar = document.createElement("div");
    const row = document.createElement("div");
    row.style.cssText =
      "all:initial;position:fixed;z-index:2147483647;left:0;right:0;bottom:0;display:flex;gap:12px;" +
      "align-items:center;padding:10px 16px;background:#17324d;color:#fff;font:14px system-ui,sans-serif";
    state.question = row.appendChild(document.createElement("span"));
    state.question.style.flex = "1";
    for (const [label, answer] of [[cancel, false], [confirm, true]]) {
      const button = row.appendChild(document.createElement("button"));
      button.textContent = label;
      button.style.cssText = "padding:6px 16px;font:inherit;cursor:pointer";
      button.addEventListener("click", (event) => event.isTrusted && (state.answer = answer));
    }
    state.bar.attachShadow({ mode: "closed" }).append(row);
    document.documentElement?.append(state.bar);
  }
  state.question.textContent = question;
}
