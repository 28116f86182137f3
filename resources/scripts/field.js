// Uses: controls
// Reads and sets the held field, for the steps that type, tick and press keys.
function main(job, ...args) {
  const jobs = { holdFocus, examine, focus, place, assign, fits, holdSegments, holdSegment, holdList, railPoint, enter, selected, paste, copy, contents, ticked, files, keepInTab };
  const field = state.held.target;
  return field?.isConnected || job === "holdFocus" ? jobs[job](field, ...args) : null;
}

// The index of the frame that has the focus, if one has.
function holdFocus() {
  const element = (state.held.target = focused() ?? document.documentElement);
  return { frame: shownFrames(allElements()).indexOf(element) };
}

// How text gets into it: "keys", "editor", "terminal", "value", "list", "slider", "range",
// "segment", "cell", "part" or "page"; else `why` not.
function examine(field) {
  if (isDisabled(field)) return { why: problem("disabled") };
  if (field.localName === "select") return { way: "list" };
  if (field.role === "slider") return { way: "slider", tellsValue: (field.ariaValueNow ?? field.value ?? null) !== null };
  if (isTerminal(field)) return { way: "terminal" };
  if (field.role === "spinbutton" && field.localName !== "input") return { way: "segment" };
  if (field.isContentEditable && parentOf(field)?.isContentEditable) return { way: "part" };
  if (field.matches(DATA_CELLS) && !field.isContentEditable) return { way: "cell" };
  if (field.isContentEditable || isEditorInput(field)) return { way: "editor", isRich: field.isContentEditable };
  if (!field.matches("input, textarea")) return { way: "page", why: field.role === "combobox" ? problem("is_a_list") : problem("not_a_text_field") };
  if (isButtonInput(field) || /^(checkbox|radio|file)$/.test(field.type)) return { why: problem("other_control", { type: field.type }) };
  if (field.readOnly) return { why: problem("read_only") };
  if (field.type === "range") return { way: "range", step: Number(field.step) || 1, hasSteps: field.step !== "any", value: field.valueAsNumber };
  if (/^(date|time|month|week|datetime-local|color)$/.test(field.type)) return { way: "value" };
  return { way: "keys", isOneLine: field.localName === "input", isSecret: isSecret(field) };
}

// Whether the keys now go to it. A click may have put an editable twin in its place.
function focus(field) {
  state.opener = field;
  const active = focused();
  const isTwin = active !== field && active?.matches("input, textarea") && !active.readOnly && isInside(active, parentOf(faceOf(field) ?? field)) && !faceOf(field);
  if (isTwin) state.held.target = active;
  else field.focus({ preventScroll: true });
  return isTwin || isInside(focused(), field);
}

// Gives the focus to the editor that holds the words which highlight.js found.
function enter() {
  const { words } = state.held;
  window.focus();
  (around(words, (box) => !parentOf(box)?.isContentEditable) ?? words).focus({ preventScroll: true });
  words.scrollIntoView({ block: "nearest", behavior: "instant" });
}

const selected = () => String(getSelection());

// Selects all that it holds, or puts the caret at its end. A key for this could reach the page.
function place(field, where) {
  field.select();
  if (where === "end") getSelection().modify("move", "forward", "documentboundary");
}

// Tried on a copy, so that the page sees no value that it would refuse.
function fits(field, value) {
  const copy = field.cloneNode();
  copy.value = value;
  if (copy.value === value.toLowerCase() || copy.value === value || (field.type === "range" && value.trim() && copy.valueAsNumber === Number(value))) return {};
  const example = { date: "2026-03-31", time: "14:30", month: "2026-03", week: "2026-W14", "datetime-local": "2026-03-31T14:30", color: "#1a2b3c" }[field.type];
  return { why: example ? problem("wrong_form", { type: field.type, example }) : problem("out_of_range", { type: field.type, least: field.min || 0, most: field.max || 100 }) };
}

// A native picker opens outside the page, where input events do not reach.
function assign(field, value) {
  field.focus();
  field.value = value;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

// The names of the parts of the date or time that the field is one part of.
function holdSegments(field) {
  const group = around(field, (box) => box.querySelectorAll("[role=spinbutton]").length > 1);
  state.segments = group?.offsetHeight < 120 ? [...group.querySelectorAll("[role=spinbutton]")] : [field];
  return state.segments.map((segment) => `${segment.dataset.type ?? ""} ${segment.ariaLabel ?? ""}`.trim().split(/[\s,]/)[0].toLowerCase());
}

const holdSegment = (field, index) => void (state.held.target = state.segments[index]);

// Where on a slider's rail a number lies, from its corner.
function railPoint(field, number) {
  const [least, most] = [Number(field.ariaValueMin ?? 0), Number(field.ariaValueMax ?? 100)];
  const rail = around(field, (box) => box.offsetWidth > 3 * Math.max(box.offsetHeight, field.offsetHeight));
  const { width, height } = (state.held.rail = rail ?? field).getBoundingClientRect();
  return rail && height < 60 && number >= least && number <= most ? { x: Math.min(((number - least) / (most - least)) * width, width - 0.01), y: height / 2 } : null;
}

// From an option to its list. Gives the values to choose there.
function holdList(option) {
  state.held.target = option.closest("select");
  return [option.value];
}

// Editors indent and close brackets for typed text, but take pasted text as it is. The event is
// made here, so the person's own clipboard is not touched. Returns whether the editor took it.
function paste(field, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

// What is selected in an editor, which may draw only a part of it.
function copy(field) {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return clipboardData.getData("text/plain") || (field.value ?? field.innerText);
}

// `echo` counts the typed text on the page: a terminal or a list of tags empties its field.
function contents(field, typed) {
  const shown = squash(document.body?.innerText);
  return {
    value: field.value ?? field.ariaValueNow ?? field.innerText,
    // A number or e-mail field tells no caret.
    caret: field.selectionStart === null && String(getSelection()) === field.value ? [0, field.value.length] : [field.selectionStart, field.selectionEnd],
    echo: squash(typed) ? shown.split(squash(typed)).length - 1 : 0,
    // A code that is typed into one box for each digit.
    group: [...(around(field, (box) => box.querySelectorAll("input").length > 1)?.querySelectorAll("input") ?? [])].map((box) => box.value).join(""),
    isUnseen: isUnseen(field),
    hasFocus: isInside(focused(), field),
    focusIsBeside: focused() !== field && focused()?.localName === "input",
  };
}

function ticked(field) {
  const toggle = toggleOf(field);
  if (!toggle) return field.ariaPressed ? { value: field.ariaPressed === "true" } : null;
  const isMixed = toggle.indeterminate || toggle.ariaChecked === "mixed";
  return { value: isMixed ? null : isTicked(toggle), isRadio: /radio/.test(toggle.type ?? toggle.role), isItself: toggle === field, isGuess: !toggle.matches(TOGGLES) };
}

const files = (field) => (field.type === "file" ? { takesMany: field.multiple, isDisabled: field.disabled } : null);

// A link that would open a new tab delivers its file to this one.
function keepInTab(field) {
  const link = field.closest("a[target]");
  const target = link?.target;
  link?.removeAttribute("target");
  if (link) setTimeout(() => (link.target = target), 3000);
}
