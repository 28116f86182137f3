// Uses: controls, layers, hits
// The point at which a press reaches the held element, or `why` there is none.

// `offset` is from the element's corner. `hovered` is where the pointer already is.
function main(slot, { offset, hovered, needsEnabled, isDropGoal, byFocus }) {
  const element = state.held[slot];
  const face = element?.isConnected && (element === document.documentElement ? element : faceOf(element));
  if (!face && element?.localName === "option") return { why: problem("is_an_option"), isFinal: true };
  if (!face) return { why: problem("not_visible"), isHidden: Boolean(element?.isConnected) };
  if (needsEnabled && around(element, (node) => node.matches(CONTROLS) && isDisabled(node))) return { why: problem("disabled") };
  // A step that works in the cookie banner has taken it over.
  if (state.banner && isInside(element, state.banner)) state.banner = null;
  if (offset && face !== document.documentElement) {
    const { width, height } = face.getBoundingClientRect();
    const isOutside = Math.min(offset.x, offset.y) < 0 || offset.x > width || offset.y > height;
    if (isOutside) return { why: problem("point_outside", { width: Math.round(width), height: Math.round(height) }), isFinal: true };
  }
  // A map or a slide show undoes our scrolling, but moves by itself to what has the focus.
  if (byFocus) return element.focus({ preventScroll: true }), { why: problem("beyond_edge") };
  if (isDropGoal === "before") state.beforeDrag = new WeakSet(allElements().filter(isVisible));
  let cover = null;
  for (const block of [null, "nearest", "center", "start"]) {
    if (block) face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    if (block && offset) bringIntoView(pointsOn(face, offset)[0]);
    // Before any scrolling only the best point counts, so that a sliver at the edge is not taken.
    for (const point of pointsOn(face, offset, Boolean(block)).slice(0, block ? undefined : 1)) {
      const hit = elementAt(point.x, point.y);
      cover ??= block && hit;
      const isOwnOverlay = hovered?.x === point.x && hovered.y === point.y && hit && !around(hit, isFixed) && !hit.closest(CONTROLS);
      if (hit && (reaches(hit, face, element, Boolean(offset)) || isOwnOverlay || (block && isDropGoal && letsDrop(hit, face)))) {
        [state.aimedAt, state.goalPoint] = [hit, point];
        return isDropGoal ? { ...point, lane: laneOf(face) } : point;
      }
    }
  }
  const { opener } = state;
  const floats = cover && around(cover, isFloating);
  return { ...coveredBy(cover), mayBeOurs: Boolean(floats && opener?.isConnected && opener !== element && !isInside(opener, floats)) };
}

function bringIntoView({ x, y }) {
  const beyond = (at, size) => (at < 0 || at >= size ? at - size / 2 : 0);
  scrollBy({ left: beyond(x, innerWidth), top: beyond(y, innerHeight), behavior: "instant" });
}

// The best first. The middle of a box that holds other controls may well be one of those.
function pointsOn(face, offset, clipped) {
  const corner = face.getBoundingClientRect();
  if (offset) return [{ x: corner.left + offset.x, y: corner.top + offset.y }];
  const at = (box, across, down) => {
    const [left, top] = clipped ? [Math.max(box.left, 0), Math.max(box.top, 0)] : [box.left, box.top];
    const [right, bottom] = clipped ? [Math.min(box.right, innerWidth), Math.min(box.bottom, innerHeight)] : [box.right, box.bottom];
    return { x: left + (right - left) * across, y: top + (bottom - top) * down };
  };
  const boxes = [...face.getClientRects()].filter((box) => box.width && box.height);
  const middles = boxes.map((box) => at(box, 0.5, 0.5));
  const sides = boxes.flatMap((box) => [[0.1, 0.5], [0.9, 0.5], [0.5, 0.15], [0.5, 0.85]].map((shares) => at(box, ...shares)));
  const words = ownWords(face).map((box) => at(box, 0.5, 0.5));
  const isWideText = !face.matches(`${FIELDS}, button`) && !face.firstElementChild && corner.width > 300;
  // The words in a list's field are its choices, which a press would select.
  return (face.querySelector(CONTROLS) || isWideText) && !face.closest("[role=combobox]") ? [...words, ...middles, ...sides] : [...middles, ...words, ...sides];
}

function ownWords(face) {
  const walker = document.createTreeWalker(face, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode()); ) {
    range.selectNode(node);
    const [box] = range.getClientRects();
    if (node.data.trim() && box?.width > 2 && !otherControlAt(node.parentElement, face)) return [box];
  }
  return [];
}

// A label at the start of a row that is otherwise empty, such as an hour in a calendar, stands for
// the whole row. Gives how far that reaches to its right.
function laneOf(face) {
  const row = face.closest("tr, [role=row]");
  const isLabel = row?.childElementCount > 1 && row.firstElementChild.contains(face) && squash(row.innerText) === squash(face.innerText);
  return isLabel ? row.getBoundingClientRect().right - face.getBoundingClientRect().right : 0;
}
