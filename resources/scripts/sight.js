// Text that is laid out, and so counts for innerText, but that no person could see.
// What a person can bring into view stays: folds, drawers, slides, and what fades in.
// Only a layout shows slides as out of sight, so the reader of markup has no need of their names.
const FOLD_NAME = sign([...SIGNS.FOLD_NAMES, "collaps|expand|slide|swiper|carousel|reveal"].join("|"));
const FADES_IN = sign(SIGNS.FADES_IN);
const OPENER = "button, summary, label, [role=button], [aria-expanded], [onclick]";
const FAINT = 0.1;
const sights = new Map();
const verdicts = new Map();

const isLabel = (text) => text.length + 2 * (text.match(/\p{sc=Han}/gu)?.length ?? 0) <= 32;
const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const moves = (style) => /[1-9]/.test(style.transitionDuration) || style.animationName !== "none";

// Whether the element, with all in it, is off the page, clipped away or transparent.
const isPutAway = (element) => Boolean(sightOf(element).away);

// Whether the text directly in the element cannot be seen.
function hidesItsText(element) {
  if (!element) return false;
  if (!verdicts.has(element)) verdicts.set(element, judgeText(element));
  return verdicts.get(element);
}

function judgeText(element) {
  let text = element.shadowRoot?.firstChild ?? element.firstChild;
  while (text && !(text.nodeType === Node.TEXT_NODE && /\S/.test(text.data))) text = text.nextSibling;
  if (!text) return false;
  const { away, style, isDrawn } = sightOf(element);
  if (away) return true;
  if (!isDrawn || element.closest("math, select, textarea")) return false;
  if (parseFloat(style.fontSize) < 3 || parseFloat(style.textIndent) <= -999) return !(element.closest("a, button") && isLabel(squash(element.textContent)));
  return blends(element, style);
}

// What an element has from those around it. Asked from the top down, so each is judged once.
function sightOf(element) {
  const pending = [];
  for (let node = element; node && !sights.has(node); node = parentOf(node)) pending.push(node);
  for (const node of pending.reverse()) {
    const outer = sights.get(parentOf(node)) ?? { isDrawn: true, opacity: 1 };
    if (outer.away || !outer.isDrawn) sights.set(node, outer);
    else sights.set(node, look(node, getComputedStyle(node), outer));
  }
  return sights.get(element);
}

function look(element, style, outer) {
  if (style.display === "none") return { isDrawn: false };
  // Pages keep these out of sight until their scripts have run.
  if (element === document.body || element === document.documentElement) return { ...outer, style };
  const own = style.opacity * (style.filter.match(/opacity\(([\d.]+)\)/)?.[1] ?? 1);
  const opacity = own < 1 && mayFadeIn(element, style) ? outer.opacity : outer.opacity * own;
  return { style, isDrawn: true, opacity, away: opacity < FAINT || hasNoPlace(element, style) };
}

function mayFadeIn(element, style) {
  return moves(style) || style.transform !== "none" || style.willChange !== "auto" || FADES_IN.test(namesOf(element)) || isFold(element) || element.getAnimations().length > 0;
}

function namesOf(element) {
  const names = (node) => `${node?.getAttribute("class")} ${node?.role} ${node?.getAttributeNames().filter((name) => name.startsWith("data-"))}`;
  return `${names(element)} ${names(parentOf(element))}`.replace(/table/gi, "");
}

function isFold(element) {
  if (FOLD_NAME.test(namesOf(element))) return true;
  const isControlled = element.id && element.getRootNode().querySelector(`[aria-controls~="${CSS.escape(element.id)}"]`);
  return Boolean(isControlled || element.previousElementSibling?.matches(OPENER));
}

function hasNoPlace(element, style) {
  const isPlaced = style.position !== "static";
  const clips = style.overflow !== "visible" && style.display !== "inline";
  const isTransformed = style.transform !== "none" || style.scale !== "none";
  const isPushed = isPlaced || isTransformed || /-\d{3}/.test(style.margin);
  const isCut = /^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(style.clipPath) || (isPlaced && /^rect\([01]px,? [01]px/.test(style.clip));
  if (!(clips || isPushed || isCut) || style.display === "contents") return false;
  const box = element.getBoundingClientRect();
  const isScaledAway = isTransformed && element.offsetHeight > 4 * box.height + 1 && box.height < 3;
  const isTiny = isCut || (clips && Math.min(box.width, box.height) < 2) || isScaledAway;
  const distance = isPushed ? distanceOff(element, style, box) : 0;
  if (!isTiny && !distance) return false;
  // The ways in which pages speak to screen readers: a formula's source, or a short label.
  if (element.closest("math") || element.querySelector("math")) return false;
  const isSpeck = Math.max(box.width, box.height) < 3 && Math.min(box.width, box.height) > 0;
  if (isSpeck && isLabel(squash(element.textContent))) return false;
  return isSpeck || distance > 2 * innerWidth || !(moves(style) || isFold(element));
}

// How far it lies from where scrolling reaches. What the page's own layout has put there is 0.
function distanceOff(element, style, box) {
  const isFixed = style.position === "fixed";
  const [x, y] = isFixed ? [0, 0] : [scrollX, scrollY];
  const before = Math.max(style.direction === "rtl" ? 0 : -(box.right + x), -(box.bottom + y));
  const beyond = isFixed ? Math.max(box.left - innerWidth, box.top - innerHeight) : box.left + x - 4 * innerWidth;
  if (Math.max(before, beyond) <= 0) return 0;
  const scrolls = (node) => node !== document.body && node !== document.documentElement && (node.scrollTop || node.scrollLeft || (beyond > 0 && /auto|scroll/.test(getComputedStyle(node).overflowX)));
  if (!isFixed && around(parentOf(element), scrolls)) return 0;
  const isMoved = isFixed || style.position === "absolute" || style.transform !== "none" || /\d{3}/.test(style.left + style.top + style.margin);
  return isMoved ? Math.max(before, beyond) : 0;
}

function colourOf(text) {
  if (!text.startsWith("rgb")) return null;
  const [red, green, blue, alpha = 1] = text.match(/[\d.]+/g).map(Number);
  return { parts: [red, green, blue], alpha };
}

// The colour behind an element's text; null where a picture or a blend makes it unknown.
function paperOf(element) {
  if (!element) return /dark/.test(getComputedStyle(document.documentElement).colorScheme) || window !== top ? null : colourOf("rgb(255,255,255)");
  const sight = sightOf(element);
  if (sight.paper !== undefined) return sight.paper;
  const own = sight.style.backgroundImage === "none" ? colourOf(sight.style.backgroundColor) : null;
  sight.paper = own?.alpha === 0 ? paperOf(parentOf(element)) : own?.alpha === 1 ? own : null;
  return sight.paper;
}

function blends(element, style) {
  const [ink, paper] = [colourOf(style.webkitTextFillColor), paperOf(element)];
  if (!ink || element instanceof SVGElement) return false;
  const contrast = paper ? Math.max(...ink.parts.map((part, index) => Math.abs(part - paper.parts[index]))) : 255;
  if (contrast * ink.alpha >= 12 || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth)) return false;
  if (around(element, (node) => /text/.test(sightOf(node).style.backgroundClip) || sightOf(node).style.mixBlendMode !== "normal")) return false;
  return !/spoiler/i.test(element.getAttribute("class")) && !liesOnPaint(element, ink);
}

// Pale lettering often lies on a picture that is none of its ancestors, and a viewer's text layer
// is transparent over a drawing of the same words.
let painted;
function liesOnPaint(element, ink) {
  const paints = (style) => style.backgroundImage !== "none" || colourOf(style.backgroundColor)?.alpha !== 0;
  const isPicture = (node) => /^(img|video|canvas|svg)$/.test(node.localName);
  painted ??= allElements().filter((node) => isPicture(node) || paints(getComputedStyle(node))).map((node) => [node, node.getBoundingClientRect()]);
  const range = document.createRange();
  range.selectNodeContents(element);
  const box = range.getBoundingClientRect();
  const counts = (node) => (ink.alpha < FAINT ? isPicture(node) : true) && !isInside(element, node) && !isInside(node, element);
  if (painted.some(([node, place]) => overlaps(box, place) && counts(node))) return true;
  const hasBackdrop = (node) => ["::before", "::after"].map((part) => getComputedStyle(node, part)).some((style) => style.content !== "none" && paints(style));
  return ink.alpha >= FAINT && Boolean(around(element, hasBackdrop));
}
