// Uses: controls, layers
// Whether what lies under the pointer stands for the element that a step means.

// A control inside `face` that has a purpose of its own, such as the "delete" icon of a row.
function otherControlAt(hit, face) {
  const listed = [...state.refs.values()].map(({ element }) => element);
  const inner = around(hit, (node) => node === face || listed.includes(node) || node.matches("a[href], button"));
  return inner !== face && isInside(inner, face) && squash(inner.textContent) !== squash(face.textContent) ? inner : null;
}

function reaches(hit, face, element, isExact) {
  if (face.control === element && hit.closest("a[href], button, label") === face) return true;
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

// Whether a person sees `face` through `cover`, as through a layer that only catches the pointer.
function isSeeThrough(cover, face) {
  const paints = (box) => {
    const { backgroundColor, backgroundImage } = getComputedStyle(box);
    const hasWords = [...box.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    return hasWords || backgroundImage !== "none" || !/^rgba\(.*, 0(\.[0-2]\d*)?\)$/.test(backgroundColor);
  };
  return isInside(face, around(cover, (box) => isInside(face, box) || paints(box)));
}

// What a drag itself brings up, such as its ghost, hides nothing.
const letsDrop = (hit, face) => !state.beforeDrag.has(hit) || isInside(hit, state.held.target) || isInside(hit, face) || isSeeThrough(hit, face);

function holdsPoint(element, x, y) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1;
}
