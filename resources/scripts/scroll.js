// Scrolls the held element, or the page; in an app whose page stands still, its largest scrolling
// part. It goes a screen at a time, so that a list which draws only what is in sight draws it all.
const STILL_SCREENS = 3; // After so many without a change, the rest is one jump.
const MAX_SECONDS = 6;

async function main(amount, isNamed, isSideways) {
  const page = document.scrollingElement ?? document.documentElement;
  if (isSideways) return sideways(isNamed ? state.held.target : page, amount, page);
  const pane = isNamed ? paneOf(state.held.target, page) : largestPane(page);
  if (!pane) return null;
  const start = pane.scrollTop;
  const end = () => pane.scrollHeight - pane.clientHeight;
  const goal = Math.max(0, Math.min({ top: 0, bottom: end() }[amount] ?? start + amount, end()));
  const root = pane === page ? (document.body ?? page) : pane;
  const seen = [];
  const known = new Map();
  let [changes, still, skipped] = [0, 0, false];
  const observer = new MutationObserver(() => changes++);
  observer.observe(root, { subtree: true, childList: true, characterData: true });
  collect(root, pane, known, seen);
  const deadline = performance.now() + MAX_SECONDS * 1000;
  for (let top = start; top !== goal; ) {
    const stride = Math.max(pane.clientHeight * 0.9, 20);
    skipped = performance.now() > deadline && Math.abs(goal - top) > stride;
    const isStatic = still >= STILL_SCREENS && !changes && !hasBlankAhead(pane, page, seen, goal);
    top = isStatic || skipped || Math.abs(goal - top) <= stride ? goal : top + Math.sign(goal - top) * stride;
    const before = changes;
    pane.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    if (changes === before) await nextFrame();
    still = changes === before ? still + 1 : 0;
    if (!still) collect(root, pane, known, seen);
  }
  observer.disconnect();
  return { moved: Math.round(pane.scrollTop - start), skipped, ...passed(seen) };
}

// Itself, the box inside it, or the box around it that is wider than it looks.
async function sideways(element, pixels, page) {
  const slides = (box) => box.scrollWidth > box.clientWidth + 4 && (box === page || /auto|scroll/.test(getComputedStyle(box).overflowX));
  const pane = slides(element) ? element : (largest(allElements(element).filter(slides)) ?? around(element, slides));
  if (!pane) return null;
  const start = pane.scrollLeft;
  pane.scrollBy({ left: pixels, behavior: "instant" });
  await nextFrame();
  return { moved: Math.round(pane.scrollLeft - start), rows: [], skipped: false };
}

const canScroll = (box) => box.scrollHeight > box.clientHeight + 4;
const hasBars = (box) => canScroll(box) && /auto|scroll/.test(getComputedStyle(box).overflowY);
const largest = (boxes) => boxes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];

const largestPane = (page) => (canScroll(page) ? page : (largest(allElements().filter(hasBars)) ?? page));

// Itself, the list inside it, or the list that it is a row of.
function paneOf(element, page) {
  if (element === document.body || element === page) return hasBars(document.body) && !canScroll(page) ? document.body : page;
  if (hasBars(element)) return element;
  return largest(allElements(element).filter(hasBars)) ?? around(element, (box) => box !== page && box !== document.body && hasBars(box));
}

// A virtual list that draws far ahead changes late, but it has no text where the scroll will end.
function hasBlankAhead(pane, page, seen, goal) {
  return pane !== page && !seen.some(({ y }) => y >= goal && y <= goal + pane.clientHeight);
}

function collect(root, pane, known, seen) {
  const origin = (pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top) - pane.scrollTop;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode()) && seen.length < 50000; ) {
    if (known.get(node) === node.data || !node.data.trim()) continue;
    known.set(node, node.data);
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    if (box.height) seen.push({ node, data: node.data, x: box.left, y: (box.top + box.bottom) / 2 - origin });
  }
}

// The rows that were drawn on the way and are gone again, and the text that now follows them.
function passed(seen) {
  const rows = [];
  for (const piece of seen.sort((a, b) => a.y - b.y)) {
    if (!rows.length || piece.y - rows.at(-1)[0].y > 6) rows.push([]);
    rows.at(-1).push(piece);
  }
  const isThere = ({ node, data }) => node.isConnected && node.data === data;
  const textOf = (row) => [...new Map(row.sort((a, b) => a.x - b.x).map(({ x, data }) => [Math.round(x), squash(data)])).values()].join(" ");
  const present = new Set(rows.map((row) => textOf(row.filter(isThere))));
  const gone = rows.filter((row) => !row.every(isThere) && !present.has(textOf(row)));
  const next = gone.length && rows.slice(rows.indexOf(gone.at(-1)) + 1).find((row) => row.some(isThere));
  return { rows: gone.map(textOf), before: next ? textOf(next.filter(isThere)) : "" };
}
