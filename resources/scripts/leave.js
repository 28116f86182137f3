// Uses: controls, layers
// Leaves a field as a person does, so that it takes its text and closes what it has opened.
function main(job, ...args) {
  return { leave, mayLeave, comeBack }[job](...args);
}

// `slot` holds what the next step is after. No real press is safe, since it would land on something.
function leave(slot) {
  const field = slot && state.opener?.isConnected ? state.opener : state.held.target;
  const next = state.held[slot];
  const beside = next ? around(field, (box) => isInside(next, box)) : around(field, (box) => box.matches(`form, body, ${DIALOGS}`));
  state.caret = [field.selectionStart, field.selectionEnd];
  for (let active = /** @type {any} */ (document.activeElement); active; active = active.shadowRoot?.activeElement) active.blur?.();
  const how = { bubbles: true, composed: true };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) beside?.dispatchEvent(new (type[0] === "p" ? PointerEvent : MouseEvent)(type, how));
  const mayEscape = !openDialogs().some((dialog) => isInside(field, dialog));
  if (slot && mayEscape) document.body.dispatchEvent(new MouseEvent("click", how));
  return { mayEscape };
}

// Not while it offers suggestions, or stands in a small window that closes when it is left.
function mayLeave() {
  const field = state.held.target;
  const suggests = field.matches("[role=combobox], [role=searchbox], [type=search], [aria-autocomplete], [aria-expanded], [list]") || field.closest("[role=combobox], [role=search]");
  const isSmallWindow = (box) => box.matches(DIALOGS) || (isFloating(box) && box.offsetHeight < innerHeight * 0.9);
  const { left, bottom, width } = field.getBoundingClientRect();
  const below = elementAt(left + Math.min(width / 2, 40), bottom + 16);
  const panel = around(below, (box) => isInside(field, box) || (isFloating(box) && squash(box.innerText)));
  return field.isConnected && !suggests && !around(parentOf(field), isSmallWindow) && (!panel || isInside(field, panel));
}

// The keys of a later call are still meant for it.
function comeBack() {
  const field = state.held.target;
  if (!field.isConnected || document.activeElement !== document.body) return;
  field.focus({ preventScroll: true });
  if (state.caret?.[0] !== null) field.setSelectionRange?.(...state.caret);
}
