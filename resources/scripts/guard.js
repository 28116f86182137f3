// Uses: controls, layers, hits, entries
// Watches a step's input as it arrives, and keeps from the page what would land on the wrong thing.
const PRESS = ["pointerdown", "mousedown", "touchstart"];
const RELEASE = ["pointerup", "mouseup", "touchend", "click", "auxclick", "dblclick", "contextmenu"];
const KEYS = ["keydown", "keypress", "beforeinput", "keyup"];
const OPTION_ROLES = "[role=option], [role=listbox]";
const LIFE_MS = 4000; // Should the app fail to lift it, a person can soon use the page again.

function main(job, ...args) {
  return { forPress, afterPress, forKeys, againstSending, againstDrop, lift, lostBeforeEnter }[job](...args);
}

function arm(types, mayPass) {
  lift();
  const stopper = new AbortController();
  const guard = { why: null, stopper, slipped: false, element: null };
  const hear = (event) => {
    if (!event.isTrusted || mayPass(event, guard)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of types) addEventListener(type, hear, { capture: true, passive: false, signal: stopper.signal });
  setTimeout(() => stopper.abort(), LIFE_MS);
  state.guard = guard;
  return guard;
}

// Why input was stopped, if any was.
function lift() {
  state.guard?.stopper.abort();
  const why = state.guard?.why ?? null;
  state.guard = null;
  return why;
}

// Without a slot this frame is around the target's, so no press is meant for it.
function forPress(slot) {
  const element = state.held[slot];
  // A panel belongs to the field that was last pressed, for as long as the presses stay within it.
  const floats = (box) => isFloating(box) && !isInside(state.opener, box);
  if (element?.matches(FIELDS) && !element.matches(TOGGLES)) state.opener = element;
  else if (element && !around(element, floats) && !element.closest(OPTION_ROLES)) state.opener = null;
  let stage = "aimed";
  arm([...PRESS, ...RELEASE], (event, guard) => {
    const hit = event.composedPath()[0];
    const face = element?.isConnected && faceOf(element);
    const isThere = () => face && holdsPoint(face, event.clientX, event.clientY);
    if (stage === "aimed" && event.type === "pointerdown") {
      stage = "pressed";
      const isMeant = face && (reaches(hit, face, element, true) || (isThere() && hit === state.aimedAt));
      if (!isMeant) guard.why = problem("would_miss", { tag: hit.localName, text: squash(hit.innerText).slice(0, 40) });
    } else if (stage === "pressed" && event.type === "pointerup") {
      stage = "released";
      // Leaving a field may bring up a message that pushes the button away before it is let go.
      guard.slipped = Boolean(face) && element.matches(BUTTONS) && !isThere() && !isInside(hit, face);
    }
    return !guard.why && !(guard.slipped && event.type === "click");
  }).element = element;
}

// With the button still down. The press has made the last field lose the focus, as it would.
async function afterPress() {
  const { guard } = state;
  if (!guard?.element) return guard?.why ?? lift();
  if (guard.why) return guard.why;
  if (state.typed?.size && guard.element.closest(BUTTONS)) {
    await nextFrame();
    guard.why = lostEntry(guard.element);
  }
  return guard.why;
}

const lostBeforeEnter = () => (state.held.target?.form ? lostEntry(state.held.target) : null);

// Just before the drop: whether something that was there before the drag has come over its goal.
function againstDrop(slot) {
  const face = state.held[slot].isConnected && faceOf(state.held[slot]);
  const hit = face && state.goalPoint && holdsPoint(face, state.goalPoint.x, state.goalPoint.y) && elementAt(state.goalPoint.x, state.goalPoint.y);
  return hit && !letsDrop(hit, face) ? coveredBy(hit).why : null;
}

// A code or a date in several small boxes passes the focus on by itself.
function forKeys() {
  const field = state.held.target;
  const place = (faceOf(field) ?? field).getBoundingClientRect();
  const isPart = (box) => box.matches("input, [role=spinbutton]") && (box.offsetWidth < 90 || (box.maxLength > 0 && box.maxLength < 7));
  const mayTake = (other) => {
    if (isInside(other, field)) return true;
    if (!field.isConnected || !faceOf(field)) return other.matches(FIELDS) && holdsPoint(other, place.x + place.width / 2, place.y + place.height / 2);
    return isPart(field) && other.matches(FIELDS) && around(field, (box) => isInside(other, box)).offsetHeight < 120;
  };
  arm(KEYS, (event, guard) => {
    const other = event.composedPath()[0];
    if (!guard.why && event.type !== "keyup" && !mayTake(other)) guard.why = problem("focus_moved", { name: other.matches(CONTROLS) ? nameOf(other).slice(0, 40) : other.localName });
    return !guard.why;
  });
}

// For an Enter that is only meant to make a field take its text. It would also press the form's button.
function againstSending() {
  arm(["submit", "click"], () => false);
}
