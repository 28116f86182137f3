// Data grids as a person sees them. They keep rows out of order, and pinned columns in rows of their own.
const GRIDS = "[role=grid], [role=treegrid], [role=table]";
const GRID_CELLS = "td, th, [role=gridcell], [role=cell], [role=columnheader], [role=rowheader]";

const rectOf = (element) => element.getBoundingClientRect();
const outerGrids = (elements) => elements.filter((element) => element.hasAttribute("role") && element.matches(GRIDS) && !parentOf(element)?.closest(`${GRIDS}, canvas`));

// Each line of the grid from the top, as its parts from the left.
function linesOf(grid) {
  const lines = new Map();
  for (const row of grid.querySelectorAll("[role=row]")) {
    if (!row.querySelector(GRID_CELLS) || row.querySelector(`[role=row] [role=row] > :is(${GRID_CELLS})`) || !isVisible(row)) continue;
    const key = row.ariaRowIndex ?? `at ${Math.round(rectOf(row).top)}`;
    lines.set(key, [...(lines.get(key) ?? []), row]);
  }
  const leftOf = (row) => Math.min(...[...row.querySelectorAll(GRID_CELLS)].map((cell) => rectOf(cell).left));
  // Rows that are scrolled out of sight lie behind the head, and pinned columns over the first ones.
  const firstColumn = (row) => Math.min(...[...row.querySelectorAll(GRID_CELLS)].map((cell) => Number(cell.ariaColIndex ?? Number.NaN)));
  const parts = [...lines.values()].map((rows) => rows.sort((a, b) => firstColumn(a) - firstColumn(b) || leftOf(a) - leftOf(b)));
  return parts.sort(([a], [b]) => Number(isHead(b)) - Number(isHead(a)) || rectOf(a).top - rectOf(b).top);
}

const isHead = (row) => Boolean(row.querySelector("[role=columnheader]"));

// For each row of a grid whose markup misleads: the lines to write in its place. The first has them all.
function rearranged(elements) {
  const inPlaceOf = new Map();
  for (const grid of outerGrids(elements)) {
    const lines = linesOf(grid);
    const shown = new Set(lines.flat());
    const written = [...grid.querySelectorAll("[role=row]")].filter((row) => shown.has(row));
    const isAsWritten = (row) => cellsInOrder(row).every((cell, index) => cell === row.children[index]);
    if (lines.every((parts, index) => parts.length === 1 && parts[0] === written[index] && isAsWritten(parts[0]))) continue;
    for (const row of written) inPlaceOf.set(row, row === written[0] ? lines : []);
  }
  return inPlaceOf;
}

function cellsInOrder(row) {
  const cells = [...row.children];
  return cells.every((cell) => cell.ariaColIndex) ? cells.sort((a, b) => a.ariaColIndex - b.ariaColIndex) : cells;
}

// A line's cells. Where a pinned copy lies over a cell, the one on top is the one that a step can reach.
function cellsOfLine(parts) {
  const cells = new Map();
  for (const cell of parts.flatMap(cellsInOrder)) {
    const key = parts.length > 1 ? `${cell.ariaColIndex ?? Math.round(rectOf(cell).left)} ${squash(cell.textContent)}` : cell;
    cells.set(key, cell);
  }
  return [...cells.values()];
}

// The grids that draw only some of their rows or columns.
function partialGrids(elements) {
  return outerGrids(elements).flatMap((grid) => {
    const lines = linesOf(grid);
    const body = lines.filter(([row]) => !isHead(row));
    if (!body.length) return [];
    const row = body[0][0];
    const pane = around(row, (box) => box === grid || /auto|scroll/.test(getComputedStyle(box).overflowY));
    const drawn = rectOf(body.at(-1)[0]).bottom - rectOf(row).top;
    const hasBlank = body.length > 4 && pane.scrollHeight > pane.clientHeight + 4 && pane.scrollHeight > drawn * 1.3 + 100;
    const stated = Number(grid.ariaRowCount) - (lines.length - body.length);
    const total = stated > 0 ? stated : hasBlank ? Math.round((pane.scrollHeight * body.length) / drawn) : 0;
    const columns = cellsOfLine(body[0]).filter((cell) => cell.matches(GRID_CELLS)).length;
    return [
      total > body.length && problem("grid_rows", { shown: body.length, total: stated > 0 ? String(total) : `about ${total}` }),
      columns > 0 && Number(grid.ariaColCount) > columns && problem("grid_columns", { shown: columns, total: Number(grid.ariaColCount) }),
    ].filter(Boolean);
  });
}

// What a canvas holds for screen readers, a row in each line.
function fallbackLines(canvas) {
  const rows = [...canvas.querySelectorAll("tr, [role=row]")];
  return rows.map((row) => [...row.children].map((cell) => squash(cell.textContent)));
}
