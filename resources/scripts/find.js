// Uses: controls, layers
// Finds what a step means: a reference, a CSS selector, or else the text that a person sees.
// Returns null when this frame has no such thing. One that is found is held under `slot`.
const MAX_RIVALS = 10;

// `purpose` is "press", "fill", "toggle", "file", "look", or "words" for the text within.
function main(target, purpose, slot, nextNumber) {
  const entry = state.refs.get(target.replace(/^(@|ref=)/, ""));
  if (entry && !entry.element.isConnected) return null;
  if (entry && nowMeansAnother(entry)) {
    return { why: problem("row_changed", { before: quote(entry.key, 40), now: quote(keyOf(entry), 40) }), isFinal: true };
  }
  const { found, isSelector, isControl } = entry ? { found: [entry.element] } : search(target, purpose === "words" ? "fill" : purpose);
  if (!found.length) return null;
  const usable = (element) => faceOf(element) || purpose === "file";
  const first = (isSelector && (inFront(found.filter(usable))[0] ?? found.find(usable))) || found[0];
  state.held[slot] = (purpose === "words" ? first.control && (standInFor(first.control) ?? first.control) : convert(first, purpose)) || first;
  const frame = /fill|words/.test(purpose) && state.held[slot].localName === "iframe" ? shownFrames(allElements()).indexOf(state.held[slot]) : -1;
  const inModal = !entry && window === top && document.querySelector("iframe") && isInside(first, modalDialog());
  const answer = { frame, inModal: Boolean(inModal), isControl: Boolean(isControl), count: found.length, isSelector: Boolean(isSelector), isShown: Boolean(faceOf(first)), isFirst: first === found[0] };
  if (isSelector || entry) return answer;
  const controls = found.map((element) => ({ element, name: nameOf(element) }));
  if (nextNumber) answer.nextNumber = refer(controls, nextNumber);
  const line = ({ element, name, ref, box }) => `${ref} ${describe(element, name)} ${contextOf(element, box ?? parentOf(element))}`.trim();
  return { ...answer, rivals: nextNumber ? controls.slice(0, MAX_RIVALS).map(line) : [] };
}

function search(target, purpose) {
  let selected = [];
  try {
    selected = selectAll(target);
  } catch {
    // No selector, so it is text.
  }
  // "Search", "menu" and "Details" are tag names too, but a control of that name is the likelier.
  const isWords = /^[a-z]+( [a-z]+)*$/i.test(target);
  if (selected.some(faceOf) && !isWords) return { found: selected, isSelector: true };
  const { controls, plain } = byText(squash(target.replace(/^text=/, "")), purpose);
  if (controls.length) return { found: controls, isControl: true };
  const isTagName = isWords && !/[A-Z][a-z]/.test(target);
  if (plain.length && !(isTagName && selected.some(faceOf))) return { found: plain };
  const options = purpose === "press" ? selectAll("select option").filter((option) => squash(option.text) === squash(target.replace(/^text=/, "")) && faceOf(option.closest("select"))) : [];
  if (options.length) return { found: options };
  return { found: isWords && !isTagName ? [] : selected, isSelector: true };
}

function byText(wanted, purpose) {
  // Chinese buttons are often spaced out, as "保 存", and style sheets change a text's case.
  const loosely = (text) => text.toLowerCase().replace(/[\s*]+|[:：]\s*$/g, "");
  const key = loosely(wanted);
  if (!key) return { controls: [], plain: [] };
  const isAlike = (text) => loosely(text) === key;
  const shown = showing(isAlike, (text) => loosely(text).includes(key[0]));
  const labelled = selectAll(`${CONTROLS}, [aria-label], [title], img[alt]`).filter((element) => namesOf(element, key).some(isAlike) && faceOf(element));
  const listed = [...state.refs.values()].filter(({ element, name, said }) => name === wanted && element.isConnected && element.textContent.slice(0, 200) === said && faceOf(element));
  const all = inFront(withoutCopies([...shown, ...labelled, ...listed.map(({ element }) => element)]));
  const exact = (elements) => {
    const same = elements.filter((element) => [squash(element.textContent), ...namesOf(element)].includes(wanted));
    return same.length ? same : elements;
  };
  const usable = (element) => (purpose === "press" || purpose === "look" ? controlAround(element) : (convert(element, purpose) ?? (purpose === "file" && controlAround(element))));
  // A button that holds a file field is no rival of that field.
  const withField = purpose === "file" ? all.filter((element) => convert(element, purpose)) : [];
  let controls = innermost(exact(withField.length ? withField : all.filter(usable)).map(usable));
  // A list that a script draws keeps the page's own beside it, and follows that.
  const native = purpose === "fill" && controls.filter((control) => control.localName === "select");
  if (native.length === 1 && controls.every((control) => isInside(control, parentOf(native[0])))) controls = native;
  const place = (link) => (/^https?:/.test(link.href) && !/^#?$/.test(link.getAttribute("href")) && !link.matches("[onclick], [role=button]") ? link.href : link);
  const places = new Set(controls.map(place));
  const inPageOrder = (a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
  return { controls: controls.sort(inPageOrder).slice(0, places.size === 1 ? 1 : undefined), plain: innermost(exact(all)) };
}

// `key` spares the work for an element whose text cannot hold the name that is sought.
function namesOf(element, key = "") {
  const attributes = ["placeholder", "aria-label", "title", "alt"].map((name) => squash(element.getAttribute(name)));
  const text = element.textContent.toLowerCase();
  if (key && /[\p{L}\p{N}]/u.test(text) && !text.includes(key[0]) && !element.matches(FIELDS)) return attributes;
  const label = element.labels?.[0];
  return [labelOf(element), ...attributes, squash(label?.firstChild?.textContent), squash(label?.innerText)];
}

// Pages measure their tabs and menus in a copy that nobody sees.
function withoutCopies(elements) {
  const isClipped = (box) => box.offsetHeight < 2 && getComputedStyle(box).overflow !== "visible" && box !== document.body;
  const seen = elements.length > 1 ? elements.filter((element) => !around(parentOf(faceOf(element) ?? element), (box) => box.ariaHidden === "true" && (isClipped(box) || !isOnTop(element)))) : [];
  return seen.length ? seen : elements;
}

// A dialog often repeats the name of the button that opened it, which is now out of reach.
function inFront(elements) {
  const modal = elements.length > 1 && modalDialog();
  const reachable = modal ? elements.filter((element) => isInside(element, modal) || isOnTop(element)) : [];
  return reachable.length ? reachable : elements;
}

function controlAround(element) {
  const label = element.closest("label");
  const declared = around(element, (node) => node.matches(CONTROLS));
  if (label?.control && !label.contains(declared)) return label.control;
  if (declared?.matches("a, button, summary") || declared === element) return declared;
  const answers = (node) => node.matches("[onclick]") || state.listening?.has(node);
  return declared || HAND.test(getComputedStyle(element).cursor) || answers(element) ? element : null;
}

// The field that an element is, holds, or is the caption of. Null when it has none of its own.
function convert(element, purpose) {
  const wanted = { fill: FIELDS, toggle: TOGGLES, file: "input[type=file]" }[purpose];
  if (!wanted) return null;
  if (element.control?.matches(wanted)) return (purpose === "fill" && standInFor(element.control)) || element.control;
  const fieldsIn = (box) => innermost(allElements(box.shadowRoot ?? box).filter((field) => field.matches(wanted) && !isButtonInput(field) && (purpose === "file" || faceOf(field))));
  if (purpose === "fill" && standInFor(element)) return standInFor(element);
  if (element.matches(wanted)) return (element.matches("input, textarea, select") || element.isContentEditable ? null : fieldsIn(element)[0]) ?? element;
  if (purpose === "fill" && element.isContentEditable) return element; // A part of a document, and no more.
  const drawing = purpose === "toggle" && [element, parentOf(element)].find((box) => box && box.offsetHeight < 120 && toggleOf(box));
  if (drawing) return faceOf(toggleOf(drawing)) ? toggleOf(drawing) : drawing;
  const inside = fieldsIn(element);
  if (inside.length || purpose === "file" || element.matches("a, button")) return inside.length > 1 && purpose !== "fill" ? null : (inside[0] ?? null);
  const editor = around(element, (box) => box.offsetHeight > 0 && [...box.querySelectorAll(":scope > textarea, :scope > div > textarea")].some((field) => isEditorInput(field) && faceOf(field) === box));
  if (purpose === "fill" && editor) return fieldsIn(editor)[0];
  const cell = element.closest(DATA_CELLS);
  if (cell && isDataCell(cell) && purpose === "fill") return fieldsIn(cell).find((field) => !field.matches(TOGGLES)) ?? cell;
  // A caption that the page did not tie to its field: the two share a small box with no other.
  for (let box = parentOf(element), level = 0; box && box.offsetHeight < 120 && level < 3; box = parentOf(box), level++) {
    const fields = fieldsIn(box).filter((field) => purpose !== "fill" || !field.matches(TOGGLES));
    if (fields.length) return fields.length === 1 ? fields[0] : null;
    // What a script draws may say nothing of itself, beyond its shape or that it takes the focus.
    const drawn = allElements(box).filter((other) => (purpose === "toggle" ? isDrawnSwitch(other) : other.matches("[tabindex='0']:not(a, button)")) && !isInside(element, other) && isVisible(other));
    if (drawn.length === 1 && element.matches("label, label *")) return drawn[0];
  }
  return null;
}

// A rich editor hides the field that it was made from, and stands just after it.
function standInFor(field) {
  const editor = field.localName === "textarea" && !isVisible(field) && field.nextElementSibling?.querySelector(`${EDITABLE}, iframe`);
  return editor && isVisible(editor) ? editor : null;
}

// In a form that is laid out as a table, a cell is the caption of the next. A row's name may be too.
function isDataCell(cell) {
  if (cell.closest("[role=grid], [role=treegrid]")) return true;
  const hasHead = cell.closest("table")?.rows[0].querySelectorAll("th").length > 1;
  return hasHead && (cell.cellIndex > 0 || !cell.parentElement.querySelector(FIELDS));
}
