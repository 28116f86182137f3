// What an element says to the eye and innerText loses. `web_read`'s own rules write it: see meanings.py.
const FORMULA = "math, mjx-container, .katex, .MathJax, .MathJax_SVG, .mwe-math-element, span[data-tex], span[data-formula], span[data-math], section[data-formula], img[eeimg], img.math, img.latex";
const NOTE_LINK = "a[href*='#']:is([href*=footnote i], [class*=footnote i], [href*='#fn'], [role=doc-noteref])";
const LINE_NUMBER = "pre :is(.ln, .lnt, .lineno, .linenos, .line-number, .linenumber), td.gutter";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const STRUCK = "del, s, strike";
const MEANINGFUL = `${FORMULA}, ${NOTE_LINK}, ${LINE_NUMBER}, ${STRUCK}, sup, sub, embed[src], object[data], img[alt]`;
const meanings = [];
const attributesOf = (element) => Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value.slice(0, 5000)]));

function hasMeaning(element) {
  if (element.matches(CELL)) return element.localName === "span" || (element.firstElementChild && !squash(element.textContent)) || isIconCell(element);
  if (element.localName === "img") return element.matches(FORMULA) || pictureWords(element) !== "";
  return element.matches(MEANINGFUL) || isStruckPrice(element);
}

// Null where the element's own text will do. `inner` gives that text.
function meaningOf(element, inner, marker) {
  const report = (kind, text, detail) => `${marker}m${meanings.push([kind, text, detail]) - 1}${marker}`;
  if (element.matches(FORMULA)) return report("formula", "", formulaOf(element));
  if (element.matches(LINE_NUMBER)) return /^[\d\s]*$/.test(element.textContent) ? "" : null;
  const icon = element.matches(CELL) && !squash(element.innerText) && element.querySelector("svg, img, i, span[class]");
  if (icon) return `${report("icon", squash(icon.textContent).slice(0, 30), attributesOf(icon))}\t`;
  if (element.matches(CELL)) return `${inner().trim()}\t`;
  if (element.localName === "img") return pictureWords(element);
  if (element.matches("embed, object")) return /pdf|\.(doc|xls|ppt)x?\b/i.test(`${element.type} ${element.src ?? element.data}`) ? `\n[Embedded file](${element.src ?? element.data})\n` : "";
  if (element.matches(STRUCK) || isStruckPrice(element)) return inner().replaceAll("~~", "").replace(/\S(.*\S)?/s, "~~$&~~");
  if (!element.matches(`sup, sub, ${NOTE_LINK}`) || element.parentElement?.closest(`sup, sub sub, ${NOTE_LINK}`)) return null;
  return report(element.localName, inner(), Boolean(element.querySelector("a[href*='#']")));
}

// Asking every element for its style would be slow, so only short ones with a figure are asked.
function isStruckPrice(element) {
  const isShort = !element.firstElementChild && element.firstChild?.length < 30 && /\d/.test(element.textContent);
  return isShort && getComputedStyle(element).textDecorationLine.includes("line-through");
}

const isIconCell = (cell) => cell.querySelector("svg, img, i") && squash(cell.textContent).length < 30;

// A short name within a sentence, or a description that holds figures.
function pictureWords(picture) {
  const alt = squash(picture.alt);
  if (picture.closest("a") || /\.(png|jpe?g|gif|svg|webp)\b/i.test(alt)) return "";
  if (alt.length >= 25) return /\d.*[:：,，;].*\d|[:：].*\d|\d ?%/.test(alt) ? `\n[Image: ${alt}]\n` : "";
  const isInSentence = picture.parentElement?.matches("p, li, dd") && squash(picture.previousSibling?.textContent);
  return isInSentence && alt.split(" ").length <= 2 ? alt : "";
}

// As [tag, attributes, children]. Where it keeps its source, the drawing is left behind.
function formulaOf(element) {
  const tree = (node, depth) => (node.nodeType === Node.ELEMENT_NODE && depth < 50 ? [node.localName, attributesOf(node), [...node.childNodes].map((child) => tree(child, depth + 1))] : node.nodeType === Node.COMMENT_NODE ? "" : node.textContent);
  const beside = (element.closest(".MathJax_Display, .MathJax_SVG_Display") ?? element).nextElementSibling;
  const source = beside?.matches("script[type^='math/tex']") ? beside : (element.querySelector("annotation[encoding*=tex i]") ?? element.querySelector("math"));
  return source ? [element.localName, attributesOf(element), [tree(source, 1)]] : tree(element, 0);
}

// For markup: what the elements that are otherwise left out say about the page. Null for others.
function meaningAsMarkup(element) {
  const quoted = (text) => escapeHtml(text ?? "");
  if (element.matches("script[type^='math/tex'], script[type*='ld+json']")) return `<script type="${quoted(element.type)}">${element.text.replace(/<(?=\/script|!--)/gi, "<\\")}</script>`;
  if (element.matches("link[rel=next], link[rel=canonical]")) return `<link rel="${element.rel}" href="${quoted(element.href)}">`;
  if (element.matches("meta[itemprop]")) return `<meta itemprop="${quoted(element.getAttribute("itemprop"))}" content="${quoted(element.content)}">`;
  if (element.matches("embed, object") && isVisible(element)) return `<object type="${quoted(element.type)}" data="${quoted(element.src ?? element.data)}"></object>`;
  if (element.localName === "svg" && element.closest(CELL) && isVisible(element)) return `<svg ${["aria-label", "class", "data-icon"].map((name) => `${name}="${quoted(element.getAttribute(name))}"`).join(" ")}>${quoted(squash(element.textContent))}</svg>`;
  return isStruckPrice(element) && isVisible(element) ? `<s>${quoted(element.textContent)}</s>` : null;
}
