// Uses: controls, layers, sight, grid
// The page's text and controls in reading order, or the controls alone.
// Where a frame belongs stands `marker` + its index + `marker`.
const UNREAD = /^(script|style|noscript|template|link|head|title|desc|defs|object|embed|datalist)$/;
const BREAK = { isBreak: true };

function main(form, options) {
  if (form === "listen") return listen(options);
  const { marker, confined } = options;
  const root = confined ? state.held.scope : (document.body ?? document.documentElement);
  const elements = allElements();
  return withAllSections(elements, () => {
    const frames = shownFrames(elements.filter((element) => !confined || isInside(element, root)));
    const dialogs = confined ? [] : openDialogs();
    const layers = confined ? [] : [...openPopups().filter((popup) => !dialogs.some((dialog) => isInside(dialog, popup) || isInside(popup, dialog))), ...dialogs];
    const grids = rearranged(elements.filter((element) => !confined || isInside(element, root)));
    const parts = [...layers, root].map((top) => ({ top, tokens: top ? survey(top, layers, frames, marker, grids) : [] }));
    const controls = parts.flatMap(({ tokens }) => tokens.filter((token) => token.element));
    const nextNumber = refer(controls, options.nextNumber);
    const lines = parts.flatMap(({ top, tokens }) => {
      const own = form === "elements" ? listControls(tokens, root) : layOut(tokens, root);
      if (top === root || !own.length) return own;
      const title = dialogs.includes(top) ? "dialog" : "open list";
      const says = form === "elements" && title === "dialog" ? ` ${quote(squash(top.innerText))}` : "";
      return [`<${title}${says}>`, ...own, `</${title}>`];
    });
    return { lines, nextNumber, document: state.id, frames: frames.map((frame) => frame.src.slice(0, 120)) };
  });
}

function listen(signal) {
  state.listening = new WeakSet();
  addEventListener(signal, (state.hear ??= (event) => state.listening.add(event.composedPath()[0])), true);
}

function isHidden(element, style) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  if (style.opacity === "0" && style.pointerEvents === "none") return true;
  if (style.overflow === "visible" && style.position !== "absolute") return false;
  const box = element.getBoundingClientRect();
  const clips = style.overflow !== "visible" && !/^(inline|contents)$/.test(style.display) && element !== document.body;
  return (clips && Math.min(box.width, box.height) < 2) || (style.position === "absolute" && Math.min(parseFloat(style.left), parseFloat(style.top)) < -2000);
}

// How sure it is that an element is a control. Frameworks attach their handlers out of sight, so
// the pointer's shape and the listeners count too.
function claimOf(element, style, outer) {
  if (element.matches(CONTROLS) && !element.parentElement?.isContentEditable) return "declared";
  if (outer.sealed || element.control || element === document.body) return "";
  const hasHand = HAND.test(style.cursor) && style.cursor !== outer.cursor;
  if (hasHand || element.matches("[onclick], [aria-expanded], [aria-haspopup], [draggable=true]:not(img)")) return "hinted";
  if (/^(toolbar|region|tabpanel|dialog|document|application|main|group|list|grid|tree|heading)$/.test(element.role)) return "";
  const isFocusable = element.getAttribute("tabindex") === "0";
  return state.listening?.has(element) || isFocusable ? "listening" : "";
}

// The tokens of one part of the page: {text, node}, {element, name}, BREAK and {separator}.
function survey(top, layers, frames, marker, grids) {
  const tokens = [];
  let handles = 0;
  const addControl = (element, kind) => tokens.push({ element, kind, name: nameOf(element) });
  const visit = (node, outer) => {
    if (node.nodeType === Node.TEXT_NODE) {
      if (outer.visible && !outer.mute && (outer.inEditor || !hidesItsText(parentOf(node)))) addText(tokens, node, outer.keepsLines || (outer.inEditor && node.data.includes("\u00a0")));
      return;
    }
    if (node.nodeType !== Node.ELEMENT_NODE || UNREAD.test(node.localName)) return;
    if (node !== top && layers.includes(node)) return tokens.push({ ...BREAK, isLayer: true });
    if (grids.has(node)) {
      for (const parts of grids.get(node)) {
        tokens.push({ line: "" });
        for (const cell of cellsOfLine(parts)) visit(cell, { ...outer, inRow: true });
      }
      return tokens.push({ line: "" });
    }
    const tag = node.localName;
    if (tag === "br") return tokens.push(BREAK);
    if (/^i?frame$/.test(tag)) return frames.includes(node) && !isPutAway(node) && tokens.push({ line: marker + frames.indexOf(node) + marker });
    if (/^(input|select|textarea)$/.test(tag) || node.editContext) {
      if (node.type === "hidden" || (node.ariaHidden === "true" && (tag === "textarea" || node.role === "presentation")) || (outer.inEditor && node.readOnly)) return;
      return (faceOf(node) || (node.type === "file" && outer.visible)) && addControl(node);
    }
    const style = getComputedStyle(node);
    // A field that is kept out of sight may still be the one behind what is drawn.
    const behind = () => node.querySelector(":scope > textarea, label :scope > input:is([type=checkbox], [type=radio]), :scope > input[type=range]");
    if (isHidden(node, style)) return style.display !== "none" && behind() && visit(behind(), outer);
    const visible = style.visibility === "visible";
    if (tag === "canvas") {
      if (!visible || (outer.inEditor && !node.closest(".xterm")) || node.offsetWidth <= 50) return;
      addControl(node);
      for (const cells of fallbackLines(node)) tokens.push({ line: cells.join(" | ") });
      return;
    }
    // A table has one at each column of each row.
    const isHandle = !node.firstChild && (/resize$/.test(style.cursor) || /resiz/i.test(node.getAttribute("class")));
    if (isHandle && (outer.inRow || ++handles > 2)) return;
    if (outer.inEditor && /gutter|line-?number|measure/i.test(node.getAttribute("class") ?? "")) return;
    const hint = visible && !outer.inEditor ? claimOf(node, style, outer) : "";
    const claim = hint === "listening" && grids.size && around(node, (box) => box.matches(`${GRIDS}, [role=row]`))?.matches(GRIDS) ? "" : hint;
    const isCell = style.display === "table-cell" || /^(cell|gridcell|columnheader|rowheader)$/.test(node.role);
    const isRow = (tag === "tr" || node.role === "row") && !node.querySelector("tr, [role=row]") && node.offsetHeight < 300;
    const edge = isRow ? { line: "" } : outer.inRow ? { separator: isCell ? " | " : " " } : BREAK;
    const isBlock = isRow || (isCell && outer.inRow) || !/^(inline|contents|ruby)/.test(style.display) || (node instanceof SVGTextElement);
    if (isBlock) tokens.push(edge);
    else if (style.display.startsWith("inline-")) tokens.push({ separator: " " });
    if (/^h[1-6]$/.test(tag) && !outer.inRow && !outer.sealed) tokens.push({ prefix: "# " });
    const start = tokens.length;
    const inner = {
      visible,
      cursor: style.cursor,
      keepsLines: /^(pre|break)/.test(style.whiteSpace) && !outer.inRow,
      inRow: outer.inRow || isRow,
      inEditor: outer.inEditor || node.matches(EDITABLE) || holdsEditor(node),
      sealed: outer.sealed || (claim === "declared" && node.matches("a, button, summary, [role=button], [role=link]") && node.offsetHeight < 100),
      inCard: outer.inCard || (claim === "hinted" && node.childElementCount > 1 && node.offsetHeight > 30 && node.innerText?.includes("\n")),
      mute: outer.mute || (tag === "label" && isSpokenFor(node)),
    };
    const whole = state.wholeTexts?.get(node);
    if (whole) for (const text of whole.split("\n")) tokens.push({ line: "" }, { text, node, isExact: true });
    else if (whole === undefined) for (const child of inOrder(node)) visit(child, inner);
    if (tag === "img" && visible && !isPutAway(node) && node.alt && !claim && !parentOf(parentOf(node))?.textContent.includes(node.alt)) tokens.push({ text: ` ${squash(node.alt)} `, node });
    const isBare = (claim || outer.inCard || isCell) && !tokens.slice(start).some((token) => token.element || token.text?.trim());
    const before = claim && isBare ? tokens.slice(Math.max(0, start - 6), start).findLast((token) => token.element)?.element : null;
    const isDrawingOfToggle = before?.matches(TOGGLES) && isInside(node, faceOf(before));
    if (inner.inEditor && !outer.inEditor) putEditorFirst(tokens, start);
    // A control is named by its text, which would bring back what was just left out.
    const saysUnseen = claim && isBare && !isLabel(squash(node.innerText));
    if (isDrawingOfToggle || (saysUnseen && !node.matches(`${FIELDS}, ${EDITABLE}`))) tokens.length = start;
    else if (isCell && isBare && outer.inRow && visible && !outer.inEditor && bareCell(node)) tokens.push(bareCell(node));
    else if (claim && isVisible(node)) wrap(tokens, start, node, claim);
    else if (outer.inCard && !outer.sealed && visible && isBare && isIcon(node, style)) addControl(node);
    else if (scrolls(node, style) && !inner.inEditor) tokens.splice(start, 0, { element: node, kind: "scrollable", name: "" }, BREAK);
    if (isBlock) tokens.push(isCell && outer.inRow ? { separator: " " } : edge);
    else if (style.display.startsWith("inline-")) tokens.push({ separator: " " });
  };
  visit(top, { visible: true });
  return tokens;
}

// An icon is a cell's value, or its button. In a grid an empty cell may be there to be filled.
function bareCell(cell) {
  if (!cell.matches(DATA_CELLS) || !isVisible(cell)) return null;
  const icon = [...cell.querySelectorAll("*")].find((inner) => isVisible(inner) && (inner.title || inner.ariaLabel || inner.matches("svg, img") || isIcon(inner, getComputedStyle(inner))));
  if (icon) return { element: icon, kind: "icon", name: nameOf(icon) };
  const mayBeFilled = cell.role === "gridcell" && cell.ariaReadOnly !== "true" && (cell.hasAttribute("tabindex") || state.listening?.has(cell));
  return mayBeFilled && cell.closest(ROWS).querySelectorAll(":scope > :empty").length < 4 ? { element: cell, kind: "cell", name: "" } : null;
}

function addText(tokens, node, keepsLines) {
  if (!keepsLines) return tokens.push({ text: node.data.replace(/\s+/g, " "), node });
  node.data.replaceAll("\u00a0", " ").split("\n").forEach((text, index) => tokens.push(...(index ? [{ line: "" }] : []), { text, node, isExact: true }));
}

// The label's words are its control's name, and need not be said twice.
function isSpokenFor(label) {
  const said = squash(label.innerText).replace(/^[\s*]+|[\s*]+$/g, "");
  return Boolean(label.control && faceOf(label.control)) && !label.control.matches("textarea[aria-hidden=true]") && said.length <= MAX_NAME && labelOf(label.control) === said;
}

function holdsEditor(element) {
  const first = element.firstElementChild;
  const input = first && [...element.children].slice(0, 12).flatMap((child) => [child, child.firstElementChild]).find((child) => child?.localName === "textarea" || child?.editContext);
  return Boolean(input) && isEditorInput(input) && faceOf(input) === element && element !== document.body;
}

function putEditorFirst(tokens, start) {
  const index = tokens.findIndex((token, at) => at >= start && token.element && isEditorInput(token.element));
  if (index >= 0) tokens.splice(start, 0, ...tokens.splice(index, 1), { line: "" });
}

// Editors and virtual lists recycle their rows, so only the place on screen gives the order.
function inOrder(element) {
  if (element.matches("details:not([open])")) return element.querySelectorAll(":scope > summary");
  const isPlaced = (child) => child.localName === "div" && getComputedStyle(child).position === "absolute";
  if (element.childElementCount < 2 || element.childElementCount !== element.childNodes.length || ![...element.children].every(isPlaced)) return childrenOf(element);
  return [...element.children].sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
}

function isIcon(element, style) {
  const { width, height } = element.getBoundingClientRect();
  const paints = element.localName === "svg" || style.backgroundImage !== "none" || style.content.startsWith("url") || getComputedStyle(element, "::before").content.length > 4 || element.matches("i");
  return paints && Math.min(width, height) > 6 && Math.max(width, height) <= 40 && Boolean(nameOf(element));
}

const scrolls = (element, style) =>
  /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 20 && element.clientHeight > 30 && element !== document.body;

// Makes the tokens from `start` on into a control, or puts its reference before them.
function wrap(tokens, start, element, claim) {
  const inner = tokens.slice(start);
  const nested = inner.filter((token) => token.element);
  const text = squash(inner.map((token) => token.text ?? (token.element ? "" : " ")).join(""));
  if (claim !== "declared" && !element.ariaExpanded && inner.some((token) => token.isLayer)) return; // A dialog's backdrop.
  const hasFrame = inner.some((token) => token.line);
  const hasField = nested.some((token) => token.element.matches(FIELDS));
  const isDeclared = claim === "declared";
  const lead = (name) => tokens.splice(start, 0, { element, name, summary: text });
  if (element.matches(EDITABLE)) return lead(nameOf(element));
  if (!nested.length && !hasFrame && text.length <= MAX_NAME) {
    if (claim === "listening" && inner.filter((token) => token.text?.trim()).length > 2) return; // It listens for its children.
    const ownName = element.matches(FIELDS) && (element.ariaLabel || squash(element.labels?.[0]?.innerText));
    if (ownName) return lead(ownName);
    // A letter that stands for an arrow, or a badge's number, says less than the name behind it.
    const isSign = /^\w\w?$/.test(text) && element.ariaLabel && !element.ariaLabel.split(/\W+/).includes(text);
    const name = isSign ? `${squash(element.ariaLabel)} ${text}` : /[\p{L}\p{N}]/u.test(text) ? text : nameOf(element);
    // A listener alone may only be there to drag a window or to close a menu.
    const kind = claim === "listening" && kindOf(element) === "button" ? "clickable" : undefined;
    return tokens.splice(start, inner.length, { element, name, kind });
  }
  if (nested.length === 1 && !text) {
    // One control in two layers is listed once.
    // The classes of a slider's knob do not name the slider.
    const innerName = element.matches(FIELDS) ? labelOf(nested[0].element) : nested[0].name;
    if (isDeclared && !hasField) tokens.splice(start, inner.length, { element, name: innerName || nameOf(element) });
    return;
  }
  if ((element.matches(FIELDS) && hasField) || (element.role === "button" && !text)) return;
  if (!isDeclared && !(claim === "hinted" && (text || element.ariaLabel) && (!hasField || element.matches("[draggable=true], tr")))) return;
  // One short text beside an icon, as in a menu's entry with an arrow, is the control's name.
  const words = inner.filter((token) => token.text?.trim());
  const isName = words.length === 1 && text.length <= MAX_NAME && !element.matches(`${FIELDS}, tr, [role=row]`);
  if (isName) tokens.splice(tokens.indexOf(words[0], start), 1);
  lead(isName ? text : (element.ariaLabel ?? ""));
}

function describeToken({ element, name, kind }, root) {
  return describe(element, name, { kind, whole: element === root });
}

function listControls(tokens, root) {
  const seen = new Set();
  return tokens.flatMap((token) => {
    if (token.line) return [token.line];
    if (!token.element) return [];
    const description = describeToken({ ...token, name: token.name || token.summary }, root);
    const place = /^https?:/.test(token.element.href) && !token.element.getAttribute("href").startsWith("#") && description + token.element.href;
    if (place && seen.has(place)) return [];
    seen.add(place);
    const context = token.box && !place ? contextOf(token.element, token.box) : "";
    return [`${token.ref} ${description} ${context}`.trim()];
  });
}

// Blocks that stand side by side on the screen share a line, as the cells of a row do.
function layOut(tokens, root) {
  const lines = [];
  const range = document.createRange();
  const boxOf = (token) => (token.element ? (faceOf(token.element) ?? token.element) : (range.selectNode(token.node), range)).getBoundingClientRect();
  let [line, gap, prefix, broken, last] = ["", "", "", false, null];
  const endLine = () => {
    if (line.trim()) lines.push(line.trimEnd());
    [line, gap, broken] = ["", "", false];
  };
  for (const token of tokens) {
    if (token.isBreak) broken = true;
    else if (token.prefix) prefix = token.prefix;
    else if (token.separator) gap = token.separator === " " ? gap || " " : gap.trim() ? `${gap}| ` : token.separator;
    else if ("line" in token) endLine(), (line = token.line), endLine();
    else if (!token.element && !(token.isExact ? token.text : token.text.trim())) gap ||= token.text && " ";
    else {
      if (broken && line) {
        const [left, right] = [boxOf(last), boxOf(token)];
        const middle = (right.top + right.bottom) / 2;
        const isBeside = middle > left.top && middle < left.bottom && left.height < 60 && right.left >= left.left && line.length < 300;
        if (isBeside) gap ||= " ";
        else endLine();
      }
      const words = token.element ? `[${token.ref} ${describeToken(token, root)}]` : token.text;
      if (token.element || last?.element) gap ||= " ";
      line = line && gap ? line.trimEnd() + gap + prefix + words.trimStart() : line + prefix + (line || token.isExact ? words : words.trimStart());
      [gap, prefix, broken, last] = ["", "", false, token];
    }
  }
  endLine();
  return lines;
}
