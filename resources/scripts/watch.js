// Uses: controls
// What a step did to the page: "begin" before its input, "report" after.
function main(job, timerSignal) {
  return job === "begin" ? begin(timerSignal) : report();
}

function begin(timerSignal) {
  dispatchEvent(new Event(`${timerSignal}-round`));
  state.watch?.stop();
  state.guard?.stopper.abort();
  state.guard = null;
  const stopper = new AbortController();
  const observer = new MutationObserver(() => ((watch.changed = true), observer.disconnect()));
  const watch = (state.watch = { changed: false, invalid: null, stop: () => (stopper.abort(), observer.disconnect()) });
  const roots = [document, ...allElements().flatMap((element) => element.shadowRoot ?? [])];
  const hear = (type, listener) => roots.forEach((root) => root.addEventListener(type, listener, { capture: true, signal: stopper.signal }));
  for (const root of roots) observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ["input", "change", "scroll", "submit", "toggle", "play", "pause", "drop", "copy"]) hear(type, () => (watch.changed = true));
  hear("selectionchange", () => (watch.changed ||= !getSelection().isCollapsed));
  hear("keydown", () => hear("focusin", () => (watch.changed = true))); // As after Tab.
  hear("invalid", (event) => (watch.invalid ??= event.target));
  hear("submit", () => (watch.submitted = true));
  selectAll("input[type=password]").forEach(isSecret); // Before a step presses "show password".
  watch.address = location.href;
}

function report() {
  state.guard?.stopper.abort();
  const { watch, held } = state;
  if (!watch) return { changed: true }; // This is another document by now.
  // What is drawn on a canvas or inside a frame cannot be seen from here.
  const isOpaque = held.target?.matches(`canvas, video, ${FIELDS}`) || held.target?.querySelector("canvas") || document.querySelector("iframe, frame") || window !== top;
  const isUnsent = !watch.submitted && watch.invalid?.validationMessage && watch.invalid === watch.invalid.getRootNode().activeElement;
  const field = isUnsent && held.target?.closest("button, input")?.form && watch.invalid;
  return {
    changed: watch.changed || watch.address !== location.href,
    isOpaque: Boolean(isOpaque),
    slipped: Boolean(state.guard?.slipped),
    hasTyped: Boolean(state.typed?.size),
    // The browser's own complaint is a bubble outside the page, so the text would not show it.
    invalid: field ? problem("form_invalid", { field: labelOf(field).slice(0, 60), complaint: field.validationMessage.slice(0, 120) }) : null,
  };
}
