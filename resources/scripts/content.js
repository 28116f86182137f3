// Uses: meaning, sight, grid
// The page as text, as its own HTML, or as the plain markup that digests are made from.
// Where a frame belongs stands `marker` + its index + `marker`.
const SKIPPED = /^(script|style|noscript|template|link|svg|canvas|object|embed)$/;
const VOID = /^(area|base|br|col|hr|img|input|meta|source|track|wbr)$/;
const KEPT_ATTRIBUTES = /^(?!on|style$|value$|srcset$|srcdoc$)[\w:-]+$/;
const escapeHtml = (text) => text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);

// With `confined`, only the element that a selector chose is read.
function main(form, marker, limit, confined) {
  const scope = confined ? state.held.scope : null;
  const elements = allElements();
  const frames = shownFrames(elements.filter((element) => !scope || isInside(element, scope)));
  const slotFor = (frame) => (frames.includes(frame) && !isPutAway(frame) ? marker + frames.indexOf(frame) + marker : "");
  const root = document.documentElement;
  let content = "";
  if (root && form === "text") content = withAllSections(elements, () => asText(scope ?? document.body ?? root, elements, slotFor, marker));
  if (root && form === "html") content = scope ? scope.outerHTML : asHtml(root, elements);
  if (root && form === "markup") content = asMarkup(scope ?? (window === top ? root : document.body), slotFor, rearranged(elements));
  return {
    url: location.href,
    title: squash(document.title).slice(0, 200),
    ready: document.readyState,
    content: content.slice(0, limit),
    meanings: JSON.stringify(meanings),
    cut: content.length > limit,
    gaps: form === "html" ? [] : partialGrids(scope ? elements.filter((element) => isInside(element, scope)) : elements),
    width: [root?.scrollWidth ?? 0, root?.clientWidth ?? 0],
    frames: form === "html" ? [] : frames.map((frame) => frame.src.slice(0, 120)),
    password: elements.some((element) => element.type === "password" && isVisible(element)),
  };
}

// innerText knows the layout but not shadow roots, frames or meaning, so only the way to those is walked.
function asText(root, elements, slotFor, marker) {
  const onTheWay = new Set();
  const grids = rearranged(elements.filter((element) => root === document.body || isInside(element, root)));
  for (const element of elements) {
    if (!grids.has(element) && !element.shadowRoot && !/^(i?frame|slot|canvas)$/.test(element.localName) && !hasMeaning(element) && !state.wholeTexts?.has(element) && !hidesItsText(element)) continue;
    for (let node = element; node && !onTheWay.has(node); node = parentOf(node)) onTheWay.add(node);
  }
  const write = (node) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const { visibility, whiteSpace } = getComputedStyle(parentOf(node));
      if (visibility !== "visible" || hidesItsText(parentOf(node))) return "";
      return whiteSpace.startsWith("pre") ? node.data : node.data.replace(/\s+/g, " ");
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return "";
    if (/^i?frame$/.test(node.localName)) return `\n${slotFor(node)}\n`;
    if (node.localName === "br") return "\n";
    const { display } = getComputedStyle(node);
    if (display === "none") return "";
    if (grids.has(node)) return grids.get(node).map((parts) => `\n${cellsOfLine(parts).map((cell) => squash(write(cell))).join("\t")}`).join("");
    if (node.localName === "canvas") return fallbackLines(node).map((cells) => `\n${cells.join("\t")}`).join("");
    if (state.wholeTexts?.has(node)) return `\n${state.wholeTexts.get(node)}\n`;
    if (onTheWay.has(node) && hasMeaning(node) && isPutAway(node)) return "";
    const meant = onTheWay.has(node) && hasMeaning(node) && isVisible(node) ? meaningOf(node, () => [...childrenOf(node)].map(write).join(""), marker) : null;
    if (meant !== null) return meant;
    if (SKIPPED.test(node.localName) && node !== root) return "";
    const walked = onTheWay.has(node) || display === "contents";
    const children = () => (node.matches("details:not([open])") ? node.querySelectorAll(":scope > summary") : childrenOf(node));
    const text = walked ? [...children()].map(write).join("") : (node.innerText ?? node.textContent);
    if (display === "table-cell") return `${text.trim()}\t`;
    return /^(inline|contents|ruby)/.test(display) ? text : `\n${text}\n`;
  };
  return write(root);
}

function asHtml(root, elements) {
  const shadowRoots = elements.flatMap((element) => element.shadowRoot ?? []);
  if (!shadowRoots.length || !root.getHTML) return root.outerHTML;
  return `<html>${root.getHTML({ shadowRoots })}</html>`;
}

// Style sheets stay behind, so what they hide is marked on the element itself.
function asMarkup(root, slotFor, grids) {
  const parts = [];
  const write = (node, insideHidden) => {
    if (node.nodeType === Node.TEXT_NODE) return (insideHidden || !hidesItsText(parentOf(node))) && parts.push(escapeHtml(node.data));
    if (state.wholeTexts?.has(node)) return parts.push(`<pre>${escapeHtml(state.wholeTexts.get(node))}</pre>`);
    const rows = grids.get(node)?.map((line) => cellsOfLine(line).map((cell) => squash(cell.innerText))) ?? (node.localName === "canvas" ? fallbackLines(node) : null);
    if (rows) return rows.length && parts.push(`<table>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${escapeHtml(cell)}</td>`).join("")}</tr>`).join("")}</table>`);
    const meant = node.nodeType === Node.ELEMENT_NODE ? meaningAsMarkup(node) : null;
    if (meant !== null) return parts.push(meant);
    if (node.nodeType !== Node.ELEMENT_NODE || SKIPPED.test(node.localName)) return;
    if (/^i?frame$/.test(node.localName)) return parts.push(`<div>${slotFor(node)}</div>`);
    if (node.localName === "slot") return [...childrenOf(node)].forEach((child) => write(child, insideHidden));
    if (node.localName === "meta" && !node.name && !node.hasAttribute("property")) return;
    const tag = /^frameset$/.test(node.localName) || (node === document.body && window !== top) ? "div" : node.localName;
    const hidden = !insideHidden && tag !== "head" && isOutOfSight(node);
    parts.push(`<${tag}`);
    for (const { name, value } of node.attributes) {
      const shown = name === "href" && typeof node.href === "string" && value[0] !== "#" ? node.href : value;
      if (KEPT_ATTRIBUTES.test(name) && shown.length < 2000) parts.push(` ${name}="${escapeHtml(shown)}"`);
    }
    parts.push(hidden ? ' style="display:none">' : ">");
    for (const child of childrenOf(node)) write(child, insideHidden || hidden || tag === "head");
    if (!VOID.test(tag)) parts.push(`</${tag}>`);
  };
  if (root) write(root, false);
  return parts.join("");
}

function isOutOfSight(element) {
  const style = getComputedStyle(element);
  return style.display === "none" || style.visibility === "hidden" || isPutAway(element);
}
