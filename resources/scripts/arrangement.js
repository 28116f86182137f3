// A number that changes when anything moves, or a text or a value changes. Null if a canvas or a
// frame under the held element could hide the change.
function main() {
  const drawn = "canvas, video, iframe";
  if (state.held.target?.matches(drawn) || state.held.target?.querySelector(drawn)) return null;
  const parts = allElements().map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    // Within its parent, so that mere scrolling is no change.
    const parent = parentOf(element) ?? element;
    const origin = parent.getBoundingClientRect();
    const scrolled = parent === document.scrollingElement ? [0, 0] : [parent.scrollLeft, parent.scrollTop];
    const { position } = getComputedStyle(element);
    const place = position === "sticky" ? [] : position === "fixed" ? [x, y] : [x - origin.x + scrolled[0], y - origin.y + scrolled[1]];
    return width || height ? `${[...place, width, height].map(Math.round)} ${element.value ?? ""};` : "";
  });
  const inShadows = allElements().map((element) => element.shadowRoot?.textContent ?? "");
  const all = [location.href, document.body?.innerText, ...inShadows, ...parts].join("");
  let sum = 0;
  for (let index = 0; index < all.length; index++) sum = (Math.imul(sum, 31) + all.charCodeAt(index)) | 0;
  return sum;
}
