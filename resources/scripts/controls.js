// What a control is, what it is called, and the reference by which a step can name it.
const EDITABLE = "[contenteditable]:not([contenteditable=false])";
const FIELDS = `input:not([type=hidden]), textarea, select, ${EDITABLE}, [role=textbox], [role=combobox], [role=slider], [role=spinbutton]`;
const TOGGLES = "input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio]";
const CONTROLS = `a[href], button, summary, ${FIELDS}, ${TOGGLES}, [role=button], [role=link], [role=tab], [role=menuitem], [role=option], [role=treeitem]`;
const ROWS = "tr, [role=row], [role=option], [role=treeitem]";
const DATA_CELLS = "td, [role=gridcell], [role=cell]";
const HAND = /^(pointer|move|grab|(col|row|ew|ns)-resize)$/;
const MAX_NAME = 80;

const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const quote = (text, most = MAX_NAME) => JSON.stringify(shorten(text, most));
const isButtonInput = (element) => element.localName === "input" && /^(submit|button|reset|image)$/.test(element.type);

// A password stays one when the page's "show" button has turned its field into text.
function isSecret(field) {
  const isMasked = /^(disc|circle|square)$/.test(getComputedStyle(field).webkitTextSecurity);
  if (field.type === "password" || isMasked || /password/.test(field.autocomplete)) (state.secrets ??= new WeakSet()).add(field);
  return Boolean(state.secrets?.has(field));
}

// Code editors and terminals take keys through a field that nobody sees.
function isUnseen(field) {
  const { width, height } = field.getBoundingClientRect();
  const style = getComputedStyle(field);
  const clips = (box) => box && box.offsetHeight < 4 && getComputedStyle(box).overflow === "hidden";
  return width < 5 || height < 5 || style.opacity === "0" || Number(style.zIndex) < 0 || clips(parentOf(field));
}

const isEditorInput = (field) => Boolean(field.editContext) || (field.localName === "textarea" && isUnseen(field));

const isTerminal = (field) => isEditorInput(field) && /terminal|xterm/i.test(`${field.className} ${field.ariaLabel}`);

// What a person sees of a control: a styled checkbox or an editor hides the real field.
function faceOf(element) {
  if (!element.matches("input, textarea") && !element.editContext) {
    const isBoxless = getComputedStyle(element).display === "contents";
    return [element, ...(element.labels ?? []), ...(isBoxless ? element.children : [])].find(isVisible) ?? null;
  }
  if (isVisible(element) && !isUnseen(element) && !element.editContext) return element;
  const isLarge = (box) => box !== element && box.offsetWidth > 8 && box.offsetHeight > 8;
  const isDrawn = element.checkVisibility?.({ visibilityProperty: true });
  const label = [...(element.labels ?? [])].find(isVisible);
  if (!element.matches(TOGGLES)) return isDrawn ? around(element, isLarge) : (label ?? null);
  if (label?.contains(element)) return label;
  if (isVisible(element) && element.offsetWidth > 8) return element; // Clear glass over the drawing.
  const box = isDrawn ? around(element, isLarge) : null;
  return box && box.offsetWidth < 120 ? box : (label ?? null);
}

// The checkbox that an element is, holds or is drawn in place of.
function toggleOf(element) {
  if (element.matches(TOGGLES) || isDrawnSwitch(element)) return element;
  const inside = element.querySelectorAll(TOGGLES);
  if (element.control?.matches(TOGGLES) || inside.length === 1) return element.control ?? inside[0];
  const before = element.previousElementSibling;
  return before?.matches(TOGGLES) && !faceOf(before) ? before : null;
}

// One that has neither a field nor a role. Only its shape and its classes tell what it is.
function isDrawnSwitch(element) {
  const { offsetWidth: width, offsetHeight: height } = element;
  return /(switch|toggle)(\s|$)/i.test(element.getAttribute("class")) && height < 40 && width > 1.4 * height && width < 3 * height && !element.matches(CONTROLS) && !element.querySelector(CONTROLS);
}

function isTicked(toggle) {
  if (toggle.localName === "input") return toggle.checked;
  return toggle.role ? toggle.ariaChecked === "true" : /(^|[\s_-])(checked|active|on|onswitch)(\s|$)/.test(toggle.className);
}

// An icon has no text, but its maker named it somewhere.
function iconName(element) {
  const NOISE = /^(icons?|btn|button|svg|fa[srb]?|el|ui|ant|anticon|van|layui|jp|lm|bi|mdi|glyphicon|octicon|iconfont|css|is|has|mod|js|ql|item|wrapper|widget|corner|disabled|hover|hovered|hovering|focus|focused|dragging|.|.*\d.*)$/i;
  const parts = [element, ...element.querySelectorAll("svg, use, i, img")].slice(0, 3);
  const file = (part) => (part.getAttribute("href") ?? part.getAttribute("xlink:href") ?? part.getAttribute("src") ?? "").replace(/^data:.*|^.*[/#]|\.\w+$/g, "");
  const words = parts.flatMap((part) => `${part.dataset?.icon ?? ""} ${part.getAttribute("class")?.replace(/focus-(visible|within)/g, "") ?? ""} ${file(part)}`.split(/[\s_-]+/));
  const name = [...new Set(words.filter((word) => word && !NOISE.test(word)))].slice(0, 4).join(" ");
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const isSwatch = !element.firstElementChild && !element.matches("button, [tabindex]") && backgroundImage === "none" && backgroundColor.startsWith("rgb(");
  return [name, element.id.length < 20 && element.id, isSwatch && backgroundColor].filter(Boolean).join(" ");
}

function nameOf(element) {
  const label = labelOf(element);
  if (/[\p{L}\p{N}]/u.test(label) || element.matches(`${FIELDS}, :is(${DATA_CELLS}):not(:has(*))`)) return label;
  return label.replace(/[\ue000-\uf8ff]/g, "") || iconName(element);
}

function kindOf(element) {
  const tag = element.localName;
  if (isTerminal(element)) return "terminal";
  if (isEditorInput(element) || (element.matches(EDITABLE) && element.role !== "spinbutton")) return "editor";
  const role = element.getAttribute("role");
  if (role && element.matches(CONTROLS) && !/^(none|presentation)$/.test(role)) return role.slice(0, 16);
  if (tag === "input" && !isButtonInput(element)) return element.type === "text" ? "input" : element.type;
  if (/^(select|textarea|canvas)$/.test(tag)) return tag;
  if (tag === "a") return "link";
  if (element.matches(DATA_CELLS) && !element.matches(CONTROLS) && element.closest("[role=grid], [role=treegrid]")) return "cell";
  if (!element.matches(CONTROLS) && element.offsetHeight < 120 && toggleOf(element)) return toggleOf(element).type ?? "checkbox";
  return element.getAttribute("draggable") === "true" || /move|grab/.test(getComputedStyle(element).cursor) ? "draggable" : "button";
}

function optionsOf(list, room) {
  const names = [...list.options].map((option) => shorten(squash(option.text), 120));
  const shown = names.filter((name, index) => (room -= name.length + 1) > 0 || index < 2);
  const chosen = [...list.selectedOptions].map((option) => squash(option.text)).join("|");
  const more = names.length > shown.length ? `|+${names.length - shown.length}` : "";
  return [`=${quote(chosen, 200)}`, `[${shown.join("|")}${more}]`];
}

// `whole` is for a control that was asked for by itself, whose value is then not cut short.
function describe(element, name, { kind = kindOf(element), whole = false } = {}) {
  const words = [kind, ...(name ? [quote(name)] : [])];
  const toggle = /checkbox|radio|switch/.test(kind) && toggleOf(element);
  if (kind === "select") words.push(...optionsOf(element, whole ? Infinity : 160));
  else if (kind === "canvas") words.push(`${element.offsetWidth}x${element.offsetHeight}`);
  else if (kind === "file") words.push(...[...element.files].map((file) => `=${quote(file.name)}`));
  else if (toggle) words.push(toggle.indeterminate || toggle.ariaChecked === "mixed" ? "mixed" : isTicked(toggle) && "checked");
  else if (element.matches("input, textarea") && !isButtonInput(element) && !isEditorInput(element)) {
    words.push(element.value && (isSecret(element) ? "filled" : `=${quote(element.value, whole ? Infinity : 200)}`));
    isSecret(element);
  } else if (element.ariaValueNow) words.push(`=${quote(element.ariaValueText ?? element.ariaValueNow)}`);
  if (/^(slider|range)$/.test(kind)) words.push(`${element.ariaValueMin ?? (element.min || 0)}..${element.ariaValueMax ?? (element.max || 100)}`);
  const opens = /^(true|menu)$/.test(element.ariaHasPopup) ? "false" : null;
  const expanded = element.localName === "summary" ? String(Boolean(element.parentElement.open)) : (element.ariaExpanded ?? opens);
  words.push(
    expanded === "true" ? "expanded" : expanded === "false" && kind !== "combobox" && "collapsed",
    (element.ariaSelected === "true" || element.ariaPressed === "true" || (element.ariaCurrent ?? "false") !== "false") && "selected",
    element.ariaInvalid === "true" && "invalid",
    element.readOnly && kind !== "combobox" && "readonly",
    isDisabled(element) && "disabled",
  );
  return words.filter(Boolean).join(" ");
}

const isDisabled = (element) => element.matches(":disabled") || element.ariaDisabled === "true";

// For each of several look-alikes, the largest box around it that holds no other.
function ownBoxes(twins) {
  const counts = new Map();
  for (const twin of twins) for (let node = twin; node; node = parentOf(node)) counts.set(node, (counts.get(node) ?? 0) + 1);
  return twins.map((twin) => around(twin, (node) => counts.get(parentOf(node)) !== 1));
}

// The words that tell a control from its look-alikes: its row's, or else those just before it.
function contextOf(element, box) {
  const own = squash(element.innerText);
  const inRow = box === element ? "" : squash(squash((element.closest(ROWS) ?? box).innerText).replace(own, ""));
  if (inRow) return `in ${quote(inRow, 60)}`;
  let before = box.previousSibling;
  while (before && (before.nodeType === Node.COMMENT_NODE || !squash(before.innerText ?? before.data))) before = before.previousSibling;
  return before ? `after ${quote(squash(before.innerText ?? before.data).slice(-40))}` : "";
}

// The first words of a row, which say whose row it is.
function keyOf({ element, row }) {
  const walker = document.createTreeWalker(row ?? element, NodeFilter.SHOW_TEXT);
  for (let node; row && (node = walker.nextNode()); ) {
    const isControls = row !== element && (element.contains(node) || node.parentElement.closest("button, select, textarea"));
    if (/\p{L}/u.test(node.data) && !isControls) return squash(node.data);
  }
  return "";
}

// Frameworks refill a row's elements with another record when a list is sorted, paged or scrolled.
// A row that changed while all those beside it did not was merely edited.
function nowMeansAnother(entry) {
  if (!entry.row || keyOf(entry) === entry.key) return false;
  const beside = [...state.refs.values()].filter((other) => other.list === entry.list && other.row !== entry.row);
  return !beside.length || !beside.every((other) => other.element.isConnected && keyOf(other) === other.key);
}

// Gives each of `controls`, {element, name}, its `ref` and, among look-alikes, its `context`.
// Returns the next free number. An element keeps its reference for as long as it means the same.
function refer(controls, nextNumber) {
  const groups = new Map();
  for (const control of controls) {
    const likeness = `${control.element.localName} ${control.name}`;
    (groups.get(likeness) ?? groups.set(likeness, []).get(likeness)).push(control);
  }
  for (const twins of groups.values()) {
    if (twins.length > 1) ownBoxes(twins.map(({ element }) => element)).forEach((box, index) => (twins[index].box = box));
  }
  const stale = [...state.refs].filter(([, entry]) => !entry.element.isConnected || nowMeansAnother(entry));
  for (const [ref] of stale) state.refs.delete(ref);
  const known = new Map([...state.refs].map(([ref, { element }]) => [element, ref]));
  for (const control of controls) {
    const { element, name, box } = control;
    const isRepeated = box && box !== element && [box.previousElementSibling, box.nextElementSibling].some((other) => other?.localName === box.localName && other.classList[0] === box.classList[0]);
    const row = element.closest(ROWS) ?? (isRepeated ? box : null);
    control.ref = known.get(element) ?? `e${nextNumber++}`;
    state.refs.set(control.ref, { element, name, said: element.textContent.slice(0, 200), row, list: row && parentOf(row), key: keyOf({ element, row }) });
  }
  return nextNumber;
}
