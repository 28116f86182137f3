// What an element says to the eye and innerText loses, written as `web_read` writes it.
const FORMULA = "math, mjx-container, .katex, .MathJax, .MathJax_SVG, .mwe-math-element, span[data-tex], span[data-formula], span[data-math], section[data-formula], img[eeimg], img.math, img.latex";
const NOTE_LINK = "a[href*='#']:is([href*=footnote i], [class*=footnote i], [href*='#fn'], [role=doc-noteref])";
const LINE_NUMBER = "pre :is(.ln, .lnt, .lineno, .linenos, .line-number, .linenumber), td.gutter";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const STRUCK = "del, s, strike";
const MEANINGFUL = `${FORMULA}, ${NOTE_LINK}, ${LINE_NUMBER}, ${STRUCK}, sup, sub, embed[src], object[data], img[alt]`;

function hasMeaning(element) {
  if (element.matches(CELL)) return element.localName === "span" || (element.firstElementChild && !squash(element.textContent)) || isIconCell(element);
  if (element.localName === "img") return element.matches(FORMULA) || pictureWords(element) !== "";
  return element.matches(MEANINGFUL) || isStruckPrice(element);
}

// Null where the element's own text will do. `inner` gives that text.
function meaningOf(element, inner) {
  if (element.matches(FORMULA)) return formulaOf(element);
  if (element.matches(LINE_NUMBER)) return /^[\d\s]*$/.test(element.textContent) ? "" : null;
  if (element.matches(CELL)) return `${iconOf(element) || inner().trim()}\t`;
  if (element.localName === "img") return pictureWords(element);
  if (element.matches("embed, object")) return /pdf|\.(doc|xls|ppt)x?\b/i.test(`${element.type} ${element.src ?? element.data}`) ? `\n[Embedded file](${element.src ?? element.data})\n` : "";
  if (element.matches(STRUCK) || isStruckPrice(element)) return inner().replaceAll("~~", "").replace(/\S(.*\S)?/s, "~~$&~~");
  if (!element.matches(`sup, sub, ${NOTE_LINK}`) || element.parentElement?.closest("sup")) return null;
  const text = squash(inner());
  const before = element.previousSibling?.textContent ?? "";
  if (element.localName === "sub") return !/\S$/.test(before) || (/^\d+$/.test(text) && /([A-Z][a-z]?|\))$/.test(before)) ? text : scripted("_", text, element);
  const isNote = element.localName === "a" || element.querySelector("a") || !/[\w)\]]$/.test(before);
  if (isNote) return /^\d{1,3}$/.test(text) ? `[^${text}]` : null;
  if (/^\d\d$/.test(text) && /[$€£¥￥] ?[\d,]+$/.test(before)) return `.${text}`;
  return /^(st|nd|rd|th|TM|\W*|\[.*\]|.{25,})$/.test(text) ? null : scripted("^", text, element);
}

function scripted(sign, text, element) {
  const isOneTerm = (sign === "_" ? /^\w+$/ : /^([-−+]?(\d+(\.\d+)?|\w)|\(.*\))$/).test(text);
  return sign + (isOneTerm ? text : `(${text})`) + (/^\w/.test(element.nextSibling?.textContent ?? "") ? " " : "");
}

// Asking every element for its style would be slow, so only short ones with a figure are asked.
function isStruckPrice(element) {
  const isShort = !element.firstElementChild && element.firstChild?.length < 30 && /\d/.test(element.textContent);
  return isShort && getComputedStyle(element).textDecorationLine.includes("line-through");
}

const isIconCell = (cell) => cell.querySelector("svg, img, i") && squash(cell.textContent).length < 30;

function iconOf(cell) {
  const icon = cell.querySelector("svg, img, i, span[class]");
  if (!icon || squash(cell.innerText)) return "";
  const name = icon.getAttribute("aria-label") || icon.getAttribute("alt") || icon.getAttribute("title") || squash(icon.textContent);
  const classes = icon.getAttribute("class") ?? "";
  return name || (/\b(check(mark)?|tick|yes)\b/.test(classes) ? "✓" : /\b(times|xmark|cross|close)\b|-x(\s|$)/.test(classes) ? "✗" : "");
}

// A short name within a sentence, or a description that holds figures.
function pictureWords(picture) {
  const alt = squash(picture.alt);
  if (picture.closest("a") || /\.(png|jpe?g|gif|svg|webp)\b/i.test(alt)) return "";
  if (alt.length >= 25) return /\d.*[:：,，;].*\d|[:：].*\d|\d ?%/.test(alt) ? `\n[Image: ${alt}]\n` : "";
  const isInSentence = picture.parentElement?.matches("p, li, dd") && squash(picture.previousSibling?.textContent);
  return isInSentence && alt.split(" ").length <= 2 ? alt : "";
}

function formulaOf(element) {
  const kept = (node) => node?.dataset?.tex || node?.dataset?.formula || node?.dataset?.math || node?.getAttribute("alttext");
  const math = element.localName === "math" ? element : element.querySelector("math");
  const beside = (element.closest(".MathJax_Display, .MathJax_SVG_Display") ?? element).nextElementSibling;
  const source = kept(element) || element.querySelector("annotation[encoding*=tex]")?.textContent || kept(math) || element.alt;
  const tex = squash(source || (beside?.matches("script[type^='math/tex']") ? beside.text : math ? fromMathMl(math) : element.textContent));
  return tex && `$${tex.replace(/^\{\\displaystyle (.*)\}$/, "$1")}$`;
}

function fromMathMl(node) {
  const parts = [...node.children].map(fromMathMl);
  const [first, second, third] = parts;
  const script = (sign, text = "") => sign + (text.length === 1 ? text : `{${text}}`);
  switch (node.localName) {
    case "annotation": case "annotation-xml": return "";
    case "msup": case "mover": return `${first}${script("^", second)} `;
    case "msub": case "munder": return `${first}${script("_", second)} `;
    case "msubsup": case "munderover": return `${first}${script("_", second)}${script("^", third)} `;
    case "mfrac": return `\\frac{${first}}{${second}}`;
    case "msqrt": return `\\sqrt{${parts.join("")}}`;
    case "mroot": return `\\sqrt[${second}]{${first}}`;
    case "mtr": return parts.join(" & ");
    case "mtable": return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    default: return parts.length ? parts.join("").trim() : squash(node.textContent);
  }
}

// For markup: what the elements that are otherwise left out say about the page. Null for others.
function meaningAsMarkup(element) {
  const quoted = (text) => escapeHtml(text ?? "");
  if (element.matches("script[type^='math/tex'], script[type*='ld+json']")) return `<script type="${quoted(element.type)}">${element.text.replace(/<(?=\/script|!--)/gi, "<\\")}</script>`;
  if (element.matches("link[rel=next], link[rel=canonical]")) return `<link rel="${element.rel}" href="${quoted(element.href)}">`;
  if (element.matches("meta[itemprop]")) return `<meta itemprop="${quoted(element.getAttribute("itemprop"))}" content="${quoted(element.content)}">`;
  if (element.matches("embed, object") && isVisible(element)) return `<object type="${quoted(element.type)}" data="${quoted(element.src ?? element.data)}"></object>`;
  if (element.localName === "svg" && element.closest(CELL) && isVisible(element)) return `<svg aria-label="${quoted(iconOf(element.closest(CELL)))}"></svg>`;
  return isStruckPrice(element) && isVisible(element) ? `<s>${quoted(element.textContent)}</s>` : null;
}
