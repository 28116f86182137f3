// Uses: controls
// Selects words within the held element, as dragging over them would. "point" only looks for them,
// and "isHeld" tells whether they are still selected.
function main(job, words) {
  const scope = state.held.target;
  if (job === "isHeld") return isInside(state.held.words, scope) && Boolean(state.highlighted) && String(getSelection()) === state.highlighted;
  const isField = scope.matches("input, textarea");
  const nodes = isField ? [] : textNodesIn(scope).filter((node) => node.parentElement.checkVisibility());
  const whole = isField ? scope.value : nodes.map((node) => node.data).join("");
  const pattern = squash(words).replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "[\\s\\u200b\\ufeff]*");
  const all = [...whole.matchAll(new RegExp(pattern, "g"))];
  const alone = all.filter(({ index, 0: text }) => !/\w/.test((whole[index - 1] ?? "") + (whole[index + text.length] ?? "")));
  const found = alone.length ? alone : all;
  if (found.length !== 1 || (isField && isSecret(scope))) return { why: found.length > 1 ? problem("words_repeated", { count: found.length }) : problem("words_missing") };
  const [start, end] = [found[0].index, found[0].index + found[0][0].length];
  if (isField) {
    state.held.words = scope;
    if (job !== "point") scope.setSelectionRange(start, end);
    state.highlighted = scope.value.slice(start, end);
    return { selected: scope.value.slice(scope.selectionStart, scope.selectionEnd) };
  }
  const [from, to] = [placeOf(nodes, start, 1), placeOf(nodes, end, 0)];
  state.held.words = from.node.parentElement;
  if (job === "point") return { isEditable: from.node.parentElement.isContentEditable };
  getSelection().setBaseAndExtent(from.node, from.offset, to.node, to.offset);
  state.highlighted = String(getSelection());
  return { selected: state.highlighted };
}

// `ahead` is 1 for a start, which belongs to the node that follows a boundary.
function placeOf(nodes, offset, ahead) {
  let rest = offset;
  for (const node of nodes) {
    if (rest + ahead <= node.length) return { node, offset: rest };
    rest -= node.length;
  }
  return null;
}
