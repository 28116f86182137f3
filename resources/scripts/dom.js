// Helpers for every script that runs in a frame's isolated world.

// Outlives one script call, but not the document. `held` has the elements that a step works on.
const state = (globalThis.websift ??= { refs: new Map(), frames: [], held: {}, id: Math.random() });

const SIGNS = JSON.parse("{}"); // frame.py puts here those of page_signs.py that the scripts name.
const sign = (source) => new RegExp(source, "i");

const squash = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

// The children as they are drawn: a shadow root's, or those assigned to a slot.
function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === "slot" ? (element.assignedNodes?.() ?? []) : [];
  return assigned.length ? assigned : element.childNodes;
}

function allElements(root = document, found = []) {
  const elements = root.querySelectorAll("*");
  for (let index = 0, count = elements.length; index < count; index++) { // Far quicker than its iterator.
    const element = elements[index];
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

function selectAll(selector) {
  const roots = [document, ...allElements().flatMap((element) => element.shadowRoot ?? [])];
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
}

function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

function isInside(node, ancestor) {
  while (node && node !== ancestor) node = parentOf(node);
  return Boolean(node);
}

function isVisible(element) {
  const box = element.getBoundingClientRect();
  if (!box.width || !box.height) return false;
  return element.checkVisibility?.() !== false && getComputedStyle(element).visibility === "visible";
}

// The element itself, or else the nearest one around it, that fits.
function around(element, fits) {
  while (element && !fits(element)) element = parentOf(element);
  return element ?? null;
}

const INLINE = new Set("a span code em strong b i br td th option path img".split(" "));

// A section with `content-visibility: auto` has no text while it is off screen.
function withAllSections(elements, read) {
  const isLazy = (element) => !INLINE.has(element.localName) && getComputedStyle(element).contentVisibility === "auto";
  const lazy = elements.filter(isLazy);
  const before = lazy.map((element) => element.style.contentVisibility);
  for (const element of lazy) element.style.contentVisibility = "visible";
  try {
    return read();
  } finally {
    lazy.forEach((element, index) => (element.style.contentVisibility = before[index]));
  }
}

// A window that is minimised draws no frames.
const nextFrame = () => new Promise((resolve) => (requestAnimationFrame(() => setTimeout(resolve)), setTimeout(resolve, 50)));

function shownFrames(elements) {
  const MAX_FRAMES = 12;
  const fits = (frame) => frame.offsetWidth > 20 && frame.offsetHeight > 20 && isVisible(frame);
  const frames = elements.filter((element) => /^i?frame$/.test(element.localName) && fits(element));
  return (state.frames = frames.slice(0, MAX_FRAMES));
}

// What a control is called. A password field's value is never part of it.
function labelOf(element) {
  const isButton = /^(submit|button|reset)$/.test(element.type) && element.localName === "input";
  const isField = /^(input|select|textarea)$/.test(element.localName) || element.isContentEditable;
  const labelIds = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const label = element.labels?.[0];
  const labelParts = [...(label?.childNodes ?? [])].filter((node) => !node.contains(element) && node.nodeType !== Node.COMMENT_NODE);
  const names = [
    isButton && element.value,
    !isField && (element.innerText ?? element.textContent),
    element.getAttribute("aria-label"),
    labelIds.map((id) => element.getRootNode().getElementById?.(id)?.textContent ?? "").join(" "),
    // Without the star that marks a required field.
    labelParts.map((node) => node.textContent).join("").replace(/^[\s*]+|[\s*]+$/g, ""),
    label?.innerText,
    label?.getAttribute("aria-label"),
    element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? element.dataset?.placeholder,
    element.getAttribute("title"),
    Object.entries(element.dataset ?? {}).find(([name]) => /(tooltip|title|tip|tippyContent)$/i.test(name))?.[1].split("\n")[0],
    element.getAttribute("alt"),
    element.querySelector("img[alt]")?.alt,
    element.querySelector("svg > title")?.textContent,
    !isField && element.querySelector("[aria-label]")?.getAttribute("aria-label"),
    element.querySelector("slot") && element.getRootNode().host?.textContent,
    element.getAttribute("name"),
    isField && element.id,
  ];
  const given = names.map((name) => squash(name || "")).filter(Boolean);
  // "×" or an icon font's glyph says less than the name behind it.
  return given.find((name) => /[\p{L}\p{N}]/u.test(name)) ?? given[0] ?? "";
}

function elementAt(x, y) {
  let found = document.elementFromPoint(x, y);
  for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found; ) found = inner;
  return found;
}

// Why something cannot be done. The app words it from resources/problems/.
const problem = (code, values = {}) => ({ code, values });

function coveredBy(cover) {
  const why = cover ? problem("covered", { tag: cover.localName, text: squash(cover.innerText).slice(0, 60) }) : problem("beyond_edge");
  return { why, covered: true };
}

// The visible elements that show exactly such a text, without those that merely wrap them.
// `mayHold` rules most of them out by their raw text, which is far cheaper to get.
function showing(fits, mayHold = () => true) {
  const found = allElements().filter((element) => {
    const text = element.textContent;
    if (text.length > 400 || !text || !mayHold(text)) return false;
    return (fits(squash(text)) || fits(squash(element.innerText))) && isVisible(element);
  });
  return innermost(found);
}

function innermost(elements) {
  const outer = new Set();
  for (const element of elements) for (let node = parentOf(element); node && !outer.has(node); node = parentOf(node)) outer.add(node);
  return [...new Set(elements)].filter((element) => !outer.has(element));
}
