// Uses: controls, layers, hits
// Types into one cell of a grid, or over one part of a document: what opens for it, and what it then shows.
function main(job, ...args) {
  return { noteCell, holdEditor, cellText, choosePart, documentText }[job](state.held.target, ...args);
}

// A grid may draw the cell anew, so its place is kept too.
function noteCell(cell) {
  const row = cell.closest(ROWS);
  state.cell = { element: cell, grid: row.closest("table, [role=grid], [role=treegrid]") ?? document.body, row: row.ariaRowIndex, column: cell.ariaColIndex, before: squash(cell.innerText) };
}

// Some grids keep their field in the page, out of sight, between edits.
const isOpen = (field) => isVisible(field) && !isUnseen(field) && field.checkVisibility({ opacityProperty: true });

// Holds the field that has opened over the cell, if one has.
function holdEditor() {
  const { left, right, top, bottom } = state.cell.element.getBoundingClientRect();
  let field = focused();
  if (!field?.matches(FIELDS) || field.matches(TOGGLES)) field = state.cell.element.matches(EDITABLE) ? state.cell.element : state.cell.element.querySelector(FIELDS);
  if (!field || !isOpen(field)) return false;
  const box = field.getBoundingClientRect();
  if (box.left > right || box.right < left || box.top > bottom + 40 || box.bottom < top - 40) return false;
  state.held.target = field;
  return true;
}

function cellText() {
  const { element, grid, row, column, before } = state.cell;
  const cell = element.isConnected ? element : grid.querySelector(`[aria-rowindex="${row}"] > [aria-colindex="${column}"]`);
  return { shown: cell ? squash(cell.innerText) : null, before, isOpen: state.held.target !== element && isOpen(state.held.target) };
}

// Selects the part, or puts the caret at its end. Gives the document's text before, within and after it.
function choosePart(part, atEnd) {
  const editor = part.parentElement.closest(EDITABLE) ?? document.body;
  const range = document.createRange();
  range.selectNodeContents(editor);
  range.setEndBefore(part);
  const before = String(range);
  const nodes = textNodesIn(part);
  // Within its text, or an editor takes the paragraph itself to be chosen and joins it to the next.
  if (nodes.length) getSelection().setBaseAndExtent(nodes[0], 0, nodes.at(-1), nodes.at(-1).length);
  else getSelection().selectAllChildren(part);
  if (atEnd) getSelection().collapseToEnd();
  state.document = editor;
  return [before, part.textContent, editor.textContent.slice(before.length + part.textContent.length)];
}

const documentText = () => state.document.textContent;
