// Runs in the page's own world, with the console's `getEventListeners`. It points out each element
// that listens for a press, by an event that snapshot.js hears.
(() => {
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      const { click, mousedown, pointerdown, dblclick } = getEventListeners(element);
      if (click || mousedown || pointerdown || dblclick) element.dispatchEvent(new Event("SIGNAL", { composed: true }));
      if (element.shadowRoot) visit(element.shadowRoot);
    }
  };
  if (document.all.length < 20000) visit(document);
})();
