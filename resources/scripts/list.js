// Uses: controls, layers
// Chooses in the held list: a native one at once, and one that the page draws move by move.
function main(job, ...args) {
  const jobs = { examine, chooseNative, findOption, scrollOn, taken, outcome, close };
  return state.held.target?.isConnected || job !== "examine" ? jobs[job](state.held.target, ...args) : null;
}

const loosely = (text) => text.toLowerCase().replace(/\s+/g, "");
const showingOption = (wanted) => showing((text) => loosely(text) === loosely(wanted), (text) => loosely(text).includes(loosely(wanted)));
const OPTIONS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [role=radio]";

// The box that shows what is chosen: the field with its dressing.
function widgetOf(field) {
  const face = faceOf(field) ?? field;
  const isWhole = (box) => !parentOf(box) || parentOf(box).offsetHeight > Math.max(face.offsetHeight, 40) + 60 || parentOf(box).querySelectorAll(FIELDS).length > Math.max(1, box.querySelectorAll(FIELDS).length);
  return around(face, isWhole);
}

// Also notes what is on the page before the list opens, since an option is what comes new.
function examine(field) {
  state.seenBefore = new WeakSet(allElements().filter(isVisible));
  state.tried = new Set();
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
  const isEcho = (element) => getComputedStyle(element).opacity === "0" || element.closest("[aria-live], [aria-hidden=true]:not(:has(*))");
  const found = showingOption(wanted).filter((element) => belongsToList(element, field) && !isEcho(element) && !state.tried.has(element));
  const declared = found.filter((element) => element.closest(OPTIONS));
  const outside = found.filter((element) => !isInside(element, widgetOf(field)));
  const fitting = [declared, outside, found].find((some) => some.length) ?? [];
  const exact = fitting.filter((element) => squash(element.textContent) === squash(wanted));
  const options = exact.length ? exact : fitting;
  if (options.length) {
    const row = options[0].closest(OPTIONS);
    state.held.option = options[0];
    return { count: options.length, isChosen: [row?.ariaSelected, row?.ariaChecked].includes("true") && !row.ariaHasPopup && Boolean(row.closest("[aria-multiselectable=true], .is-multiple") ?? row.role === "option") };
  }
  const leaves = allElements().filter((element) => !element.firstElementChild && squash(element.textContent) && isVisible(element) && belongsToList(element, field));
  return { count: 0, others: someOf([...new Set(leaves.map((element) => squash(element.textContent)))], wanted) };
}

// A long list draws only the rows in sight. Returns whether there was more to scroll to.
async function scrollOn(field, fromTop) {
  const scrolls = (box) => box.scrollHeight > box.clientHeight + 8 && box.clientHeight > 30 && getComputedStyle(box).overflowY !== "visible";
  const pane = allElements().findLast((box) => scrolls(box) && isVisible(box) && belongsToList(box, field));
  const before = pane?.scrollTop;
  pane?.scrollTo({ top: fromTop ? 0 : before + pane.clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return Boolean(pane) && (fromTop || pane.scrollTop > before);
}

// The next level of a list may have an option of the same name.
const taken = () => void state.tried.add(state.held.option);

// Whether the choice shows: in the field, or as a mark on its option.
function outcome(field, wanted) {
  if (!field?.isConnected) return { holds: true };
  if (field.localName === "select") {
    const values = [...field.selectedOptions].map((option) => option.value);
    return { holds: state.chosen.every((value) => values.includes(value)), shown: [...field.selectedOptions].map((option) => squash(option.text)).join(", ") };
  }
  const widget = widgetOf(field);
  const shown = squash(`${field.value ?? ""} ${widget.innerText}`);
  const option = state.held.option;
  const isMarked = (box) => /(^|[\s_-])(selected|checked|active|this)\b/.test(box.getAttribute("class")) || [box.ariaSelected, box.ariaChecked].includes("true");
  const isOpen = Boolean(option?.isConnected) && isVisible(option) && !isInside(option, widget);
  const marked = option?.isConnected && [option, parentOf(option), option.closest(OPTIONS)].some((box) => box && isMarked(box));
  const inField = loosely(shown).includes(loosely(wanted.at(-1)));
  return { holds: inField || Boolean(marked), inField, isOpen, shown: shorten(shown, MAX_NAME) };
}

// A list of many choices stays open. Escape might close a dialog around it too, and a click might
// press something, so it is only told of a press beside it.
function close(field) {
  field.blur();
  const beside = parentOf(widgetOf(field)) ?? document.body;
  for (const type of ["mousedown", "mouseup"]) beside.dispatchEvent(new MouseEvent(type, { bubbles: true }));
}
