// Uses: controls, layers
// Chooses in the held list: a native one at once, and one that the page draws move by move.
function main(job, ...args) {
  const jobs = { examine, chooseNative, findOption, scrollOn, taken, holdSurplus, outcome };
  return state.held.target?.isConnected || job !== "examine" ? jobs[job](state.held.target, ...args) : null;
}

const loosely = (text) => text.toLowerCase().replace(/\s+/g, "");
// A chosen option may be drawn with a tick.
const reads = (text, wanted) => loosely(text.replace(/[✓✔☑☐√\ue000-\uf8ff]/g, "")) === loosely(wanted);
const showingOption = (wanted) => showing((text) => reads(text, wanted), (text) => loosely(text).includes(loosely(wanted)));
const OPTIONS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [role=radio]";

// The box that shows what is chosen: the field with its dressing.
function widgetOf(field) {
  const face = faceOf(field) ?? field;
  const isWhole = (box) => !parentOf(box) || parentOf(box).offsetHeight > Math.max(face.offsetHeight, 40) + 60 || parentOf(box).querySelectorAll(FIELDS).length > Math.max(1, box.querySelectorAll(FIELDS).length);
  return around(face, isWhole);
}

// What that box says is chosen, without the list that hangs from it.
function shownBy(field, withTyped = true) {
  const widget = widgetOf(field);
  const { top, bottom } = widget.getBoundingClientRect();
  const isShown = (box) => {
    const own = box.getBoundingClientRect();
    return own.top < bottom - 2 && own.bottom > top + 2 && !box.closest(`select, ${OPTIONS}`) && isVisible(box);
  };
  const wordsOf = (box) => [...childrenOf(box)].map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : node.localName === "slot" ? node.assignedNodes().map((each) => each.textContent).join("") : "")).join("");
  const boxes = [widget, ...allElements(widget), ...(widget.shadowRoot ? allElements(widget.shadowRoot) : [])].filter(isShown);
  const isTyped = (box) => !withTyped && !box.readOnly;
  return squash([isTyped(field) ? "" : field.value, ...boxes.map((box) => (box.localName === "input" && !isTyped(box) ? box.value : wordsOf(box)))].join(" "));
}

// Also notes what is on the page before the list opens, since an option is what comes new.
function examine(field, isOpen) {
  if (!isOpen) state.seenBefore = new WeakSet(allElements().filter(isVisible));
  state.tried = new Set();
  state.earlier = chipsOf(field).map((chip) => squash(chip.innerText));
  return {
    isNative: field.localName === "select",
    isOpen: field.ariaExpanded === "true" || field.matches("[role=listbox], [role=radiogroup]"),
    canSearch: field.localName === "input" && !field.readOnly,
  };
}

function chooseNative(list, wanted) {
  if (list.disabled) return { why: problem("disabled") };
  if (wanted.length > 1 && !list.multiple) return { why: problem("one_value_only") };
  const options = [...list.options].filter((option) => !option.matches(":disabled"));
  const chosen = [];
  for (const value of wanted) {
    const tests = [(option) => option.value === value, (option) => squash(option.text) === squash(value), (option) => loosely(option.text) === loosely(value)];
    const fitting = tests.map((test) => options.filter(test)).find((some) => some.length) ?? [];
    if (new Set(fitting.map((option) => option.value)).size > 1) {
      const others = fitting.slice(0, 8).map((option) => quote(`${option.value}`) + (option.parentElement.label ? ` (${option.parentElement.label})` : ""));
      return { why: problem("native_options_alike", { value: quote(value), others }) };
    }
    if (!fitting.length) return { why: problem("no_native_option", { others: someOf(options.map((option) => squash(option.text)), value) }) };
    chosen.push(fitting[0]);
  }
  list.focus();
  for (const option of list.options) option.selected = chosen.includes(option);
  chosen.forEach((option) => (option.selected = true));
  state.chosen = chosen.map((option) => option.value);
  for (const type of ["input", "change"]) list.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return {};
}

function someOf(names, wanted) {
  const near = names.filter((name) => loosely(name).includes(loosely(wanted)));
  const shown = (near.length ? near : names).slice(0, 12).map((name) => shorten(name, MAX_NAME));
  return names.length > shown.length ? problem("and_more", { names: shown, count: names.length - shown.length }) : shown.join(", ");
}

const isNew = (element) => !state.seenBefore.has(element);

function belongsToList(element, field) {
  const popups = field.ariaExpanded === "true" ? openPopups() : [];
  const isOwn = field.matches("[role=listbox], [role=radiogroup]") ? isInside(element, field) : popups.some((popup) => isInside(element, popup));
  return isOwn || isNew(element);
}

// Holds the option, if the list shows it. Else it tells what the list does show.
function findOption(field, wanted) {
  // A field that filters as one types repeats the typed text in a hidden box.
  const isEcho = (element) => getComputedStyle(element).opacity === "0" || (!element.closest(OPTIONS) && element.closest("[aria-live], [aria-hidden=true]:not(:has(*))"));
  const found = showingOption(wanted).filter((element) => belongsToList(element, field) && !isEcho(element) && !state.tried.has(element));
  const declared = found.filter((element) => element.closest(OPTIONS));
  const outside = found.filter((element) => !isInside(element, widgetOf(field)));
  const fitting = [declared, outside, found].find((some) => some.length) ?? [];
  const exact = fitting.filter((element) => squash(element.textContent) === squash(wanted));
  const options = exact.length ? exact : fitting;
  if (options.length) {
    const row = options[0].closest(OPTIONS);
    state.held.option = options[0];
    const boxes = (row ?? options[0].closest("li, label"))?.querySelectorAll("input[type=checkbox]") ?? [];
    // A ticked level of a tree must still be opened.
    const isTicked = boxes.length === 1 && boxes[0].checked && !row?.ariaHasPopup && !row?.ariaExpanded;
    // Some lists call an option selected when it is only lit up, so the field must show it too.
    const isShown = field.matches("[role=listbox], [role=radiogroup]") || /\+ ?\d/.test(shownBy(field)) || loosely(shownBy(field, false)).includes(loosely(wanted));
    const isSelected = row?.ariaChecked === "true" || (row?.ariaSelected === "true" && isShown);
    return { count: options.length, isChosen: isTicked || (isSelected && !row.ariaHasPopup && Boolean(row.closest("[aria-multiselectable=true], .is-multiple") ?? row.role === "option")) };
  }
  // A list may leave out what is chosen already.
  if (chipsOf(field).some((chip) => reads(chip.innerText.replace(/[×✕]\s*$/, ""), wanted))) return { count: 1, isChosen: true };
  const leaves = allElements().filter((element) => !element.firstElementChild && squash(element.textContent) && isVisible(element) && belongsToList(element, field));
  return { count: 0, others: someOf([...new Set(leaves.map((element) => squash(element.textContent)))], wanted) };
}

// A long list draws only the rows in sight. Returns whether there was more to scroll to.
async function scrollOn(field, fromTop) {
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 8 && box.clientHeight > 30 && getComputedStyle(box).overflowY !== "visible";
  const pane = allElements().findLast((box) => scrolls(box) && isVisible(box) && belongsToList(box, field));
  const before = pane?.scrollTop;
  pane?.scrollTo({ top: fromTop ? 0 : before + pane.clientHeight * 0.9, behavior: "instant" });
  // Some draw their rows only once the scrolling has paused.
  const isDrawn = () => {
    const { left, bottom, width } = pane.getBoundingClientRect();
    const row = elementAt(left + width / 2, Math.min(bottom, innerHeight) - 12);
    return row && row.offsetHeight < pane.clientHeight && squash(row.textContent || parentOf(row).textContent);
  };
  for (let frames = 0; frames < 2 || (pane && frames < 15 && !isDrawn()); frames++) await nextFrame();
  return Boolean(pane) && (fromTop || pane.scrollTop > before);
}

// The next level of a list may have an option of the same name.
function taken(field) {
  state.tried.add(state.held.option);
  state.opener = field;
}

// The choices that a list of many shows in its field: each a small filled box with words and a cross.
function chipsOf(field) {
  const isChip = (box) => {
    const isFilled = getComputedStyle(box).backgroundColor !== "rgba(0, 0, 0, 0)";
    return isFilled && box.offsetHeight < 45 && squash(box.innerText) && !isInside(field, box) && !box.closest(`label, ${OPTIONS}`) && crossOf(box) && isVisible(box);
  };
  return innermost(allElements(widgetOf(field)).filter(isChip));
}

const crossOf = (chip) => [...chip.querySelectorAll("svg, i, button, [role=button]")].findLast(isVisible);

// Holds the cross of an earlier choice that is not wanted now, and gives that choice's name.
function holdSurplus(field, wanted) {
  const isSurplus = (name) => state.earlier.includes(name) && !wanted.some((value) => loosely(name).includes(loosely(value)));
  const chip = field.isConnected && chipsOf(field).find((box) => isSurplus(squash(box.innerText)));
  if (chip) state.held.option = crossOf(chip);
  return chip ? squash(chip.innerText) : null;
}

// Whether the choice shows: in the field, or as a mark on its option.
function outcome(field, wanted) {
  if (!field?.isConnected) return { holds: true };
  if (field.localName === "select") {
    const values = [...field.selectedOptions].map((option) => option.value);
    // A list that the page draws in its place may not heed it. Then that one is held instead.
    const twin = isUnseen(field) && [...(field.nextElementSibling?.querySelectorAll("[role=combobox]") ?? [])].find(faceOf);
    if (twin && ![...field.selectedOptions].every((option) => loosely(shownBy(twin)).includes(loosely(option.text)))) {
      state.held.target = twin;
      return { names: [...field.selectedOptions].map((option) => squash(option.text)) };
    }
    return { holds: state.chosen.every((value) => values.includes(value)), shown: [...field.selectedOptions].map((option) => squash(option.text)).join(", ") };
  }
  const widget = widgetOf(field);
  const shown = shownBy(field);
  const option = state.held.option;
  const isMarked = (box) => /(^|[\s_-])(selected|checked|active|this)\b/.test(box.getAttribute("class")) || [box.ariaSelected, box.ariaChecked].includes("true");
  const isOpen = Boolean(option?.isConnected) && isVisible(option) && !isInside(option, widget);
  const marked = option?.isConnected && [option, parentOf(option), option.closest(OPTIONS)].some((box) => box && isMarked(box));
  const inField = loosely(shown).includes(loosely(wanted.at(-1)));
  const chips = chipsOf(field).map((chip) => loosely(chip.innerText));
  // With several choices each must show, unless the field sums them up as "+2". Levels give one.
  const isPath = chips.length < 2 && state.earlier.length === 0;
  const lacking = chips.length && !isPath && !/\+ ?\d/.test(shown) && wanted.find((value) => !loosely(shown).includes(loosely(value)));
  return { holds: (inField || Boolean(marked)) && !lacking, lacking, inField, isOpen, shown: shorten(shown, MAX_NAME) };
}
