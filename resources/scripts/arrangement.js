// A number that changes when anything moves, or a text or a value changes. Null if a canvas or a
// frame under the held element could hide the change.
function main() {
  const drawn = "canvas, video, iframe";
  if (state.held.target?.matches(drawn) || state.held.target?.querySelector(drawn)) return null;
  const parts = allElements().map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return width || height ? `${[x, y, width, height].map(Math.round)} ${element.value ?? ""};` : "";
  });
  const inShadows = allElements().map((element) => element.shadowRoot?.textContent ?? "");
  const all = [location.href, document.body?.innerText, ...inShadows, ...parts].join("");
  let sum = 0;
  for (let index = 0; index < all.length; index++) sum = (Math.imul(sum, 31) + all.charCodeAt(index)) | 0;
  return sum;
}
