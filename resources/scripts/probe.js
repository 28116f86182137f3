// How far the page has come: cheap enough to ask many times a second.
const WAITING = sign(SIGNS.LOADING);
const NOT_CONTENT = /^(script|style|noscript|template|nav|header|footer|svg)$/;

function main(timerSignal, enough) {
  let chars = 0;
  let waiting = false;
  const count = (node) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = squash(node.data);
      if (WAITING.test(text)) waiting = true;
      else chars += text.length + (text.match(/[\u4e00-\u9fff]/g)?.length ?? 0);
    } else if (node.nodeType === Node.ELEMENT_NODE && !NOT_CONTENT.test(node.localName)) {
      if (getComputedStyle(node).display === "none") return;
      if (node.ariaBusy === "true" || /skeleton/i.test(`${node.getAttribute("class")} ${node.dataset?.testid}`)) waiting ||= node.offsetHeight > 0;
      if (/^i?frame$/.test(node.localName) && node.offsetHeight > 50) chars += 1;
      if (state.watch && /^(canvas|input|textarea)$/.test(node.localName)) chars += 1; // A step had something to work on.
      for (const child of childrenOf(node)) if (chars < enough * 5) count(child);
    }
  };
  const root = document.body ?? document.documentElement;
  if (root) count(root);
  const mount = document.querySelector(`app-root, #${SIGNS.MOUNT_IDS.join(", #")}`);
  const emptyMount = mount && !mount.shadowRoot && !mount.firstElementChild && !squash(mount.textContent);

  let nextTimer = null;
  const hear = (event) => (nextTimer = Number.isFinite(event.detail) ? event.detail / 1000 : null);
  addEventListener(`${timerSignal}-reply`, hear);
  dispatchEvent(new Event(timerSignal));
  removeEventListener(`${timerSignal}-reply`, hear);
  // What a step set fading or sliding, such as a dialog that closes, is not yet as it will be.
  const isEnding = (animation) => animation.playState === "running" && animation.effect?.getComputedTiming().endTime < 700;
  const movesABox = (animation) => !/color|shadow|border|outline|background|fill|stroke/.test(animation.transitionProperty ?? "");
  if (state.watch && document.getAnimations().some((animation) => isEnding(animation) && movesABox(animation))) nextTimer = 0;
  const refresh = parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.content);
  // After document.open() a page is "loading" for good, though nothing more is on its way.
  const arrival = performance.getEntriesByType("navigation")[0];
  const isScriptWritten = !arrival || arrival.domInteractive > 0 || arrival.name === "about:blank";

  return {
    url: location.href,
    ready: document.readyState === "loading" && isScriptWritten ? "interactive" : document.readyState,
    chars,
    waiting: (waiting || Boolean(emptyMount)) && chars < enough * 5,
    scripted: document.scripts.length > 0,
    next_timer: refresh <= 3 ? 0 : nextTimer,
    shape: `${location.href} ${document.all.length} ${root?.textContent.length} ${chars}`,
  };
}
