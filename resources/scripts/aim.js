// Uses: controls, layers
// The point at which a press reaches the held element, or `why` there is none.

// `offset` is from the element's corner. `hovered` is where the pointer already is.
function main(slot, { offset, hovered, needsEnabled, throughCovers }) {
  const element = state.held[slot];
  const face = element?.isConnected && (element === document.documentElement ? element : faceOf(element));
  if (!face) return { why: problem("not_visible") };
  if (needsEnabled && around(element, (node) => node.matches(CONTROLS) && isDisabled(node))) return { why: problem("disabled") };
  // A step that works in the cookie banner has taken it over.
  if (state.banner && isInside(element, state.banner)) state.banner = null;
  if (offset && face !== document.documentElement) {
    const { width, height } = face.getBoundingClientRect();
    const isOutside = Math.min(offset.x, offset.y) < 0 || offset.x > width || offset.y > height;
    if (isOutside) return { why: problem("point_outside", { width: Math.round(width), height: Math.round(height) }), isFinal: true };
  }
  let cover = null;
  for (const block of [null, "nearest", "center", "start"]) {
    if (block) face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    if (block && offset) bringIntoView(pointsOn(face, offset)[0]);
    // Before any scrolling only the best point counts, so that a sliver at the edge is not taken.
    for (const point of pointsOn(face, offset, Boolean(block)).slice(0, block ? undefined : 1)) {
      const hit = elementAt(point.x, point.y);
      cover ??= block && hit;
      const isOwnOverlay = hovered?.x === point.x && hovered.y === point.y && hit && !around(hit, isFixed) && !hit.closest(CONTROLS);
      if (hit && (reaches(hit, face, element, Boolean(offset)) || isOwnOverlay || (throughCovers && block))) return point;
    }
  }
  return coveredBy(cover);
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
  return face.querySelector(CONTROLS) || isWideText ? [...words, ...middles, ...sides] : [...middles, ...words, ...sides];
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

// A control inside `face` that has a purpose of its own, such as the "delete" icon of a row.
function otherControlAt(hit, face) {
  const listed = [...state.refs.values()].map(({ element }) => element);
  const inner = around(hit, (node) => node === face || listed.includes(node) || node.matches("a[href], button"));
  return inner !== face && isInside(inner, face) && squash(inner.textContent) !== squash(face.textContent) ? inner : null;
}

function reaches(hit, face, element, isExact) {
  if (isInside(hit, face)) return isExact || !otherControlAt(hit, face) || otherControlAt(hit, face) === element;
  const isAround = isInside(face, hit.closest("a, button, label")) || hit === face.getRootNode().host;
  const letsThrough = getComputedStyle(face).pointerEvents === "none" && isInside(face, hit) && hit.offsetHeight < 120;
  return isAround || letsThrough || hit.closest("label")?.control === element || isOwnDressing(hit, face, element);
}

// A field's placeholder, floating label or chosen value lies over it, in a small box of their own.
function isOwnDressing(hit, face, element) {
  if (!element.matches(FIELDS) || hit.closest("a[href], button")) return false;
  const shared = around(face, (box) => isInside(hit, box));
  const others = [...shared.querySelectorAll(FIELDS)].filter((field) => !isInside(element, field) && faceOf(field));
  const isSmall = shared.offsetHeight < Math.max(120, face.offsetHeight + 60) && shared !== document.body && shared !== document.documentElement;
  return isSmall && !others.length && !isInside(around(hit, (box) => box === shared || isFixed(box))?.parentElement, shared);
}
