// Small questions: a held element itself, its box in the window, or whether some text is shown.
function main(job, name, slot) {
  if (job === "element") return state.held[name];
  if (job === "top") return scrollTo({ top: 0, behavior: "instant" });
  if (job === "text") return withAllSections(allElements(), () => squash(slot ? state.held[slot].innerText : pageText()).includes(squash(name)));
  const element = state.held[name];
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left, y: top, width, height };
}

function pageText() {
  const shownText = (node) => (node.nodeType === Node.ELEMENT_NODE && isVisible(node) ? node.innerText : "");
  const inShadows = allElements().flatMap((element) => [...(element.shadowRoot?.childNodes ?? [])]);
  const shown = inShadows.map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : shownText(node)));
  return [document.body?.innerText ?? "", ...shown].join(" ").replaceAll("\u00a0", " ");
}
