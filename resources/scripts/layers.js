// What lies over the page: dialogs, and the lists and menus that controls have opened.
const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";

const isFixed = (element) => getComputedStyle(element).position === "fixed";
const isFloating = (element) => /fixed|absolute/.test(getComputedStyle(element).position);

function isOnTop(element) {
  const box = element.getBoundingClientRect();
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return isInside(elementAt(x, y), element);
}

// Many dialogs say nothing of themselves, but they all dim the page behind them.
function backdrop() {
  const dims = (element) => {
    const { backgroundColor, opacity, position } = getComputedStyle(element);
    const alpha = Number(/^rgba\(.*, ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1) * opacity;
    const fills = element.offsetWidth > innerWidth * 0.9 && element.offsetHeight > innerHeight * 0.9;
    return position === "fixed" && fills && alpha > 0 && alpha < 1;
  };
  return document.elementsFromPoint(2, 2).slice(0, 3).find(dims) ?? null;
}

// The open ones, the last opened first.
function openDialogs() {
  const inSight = (dialog) => {
    const box = dialog.getBoundingClientRect();
    const isAside = isFixed(dialog) && (box.left >= innerWidth || box.right <= 0 || box.top >= innerHeight);
    return isVisible(dialog) && !isAside && !dialog.closest("[aria-hidden=true], [inert]");
  };
  const declared = innermost(selectAll(DIALOGS).filter(inSight)).reverse();
  if (declared.length || !backdrop()) return declared;
  const floats = (element) => isFixed(element) || parentOf(element) === document.body;
  const box = around(elementAt(innerWidth / 2, innerHeight / 2), floats);
  return box && squash(box.innerText) ? [box] : [];
}

// The dialog that keeps a person from the rest of the page, if there is one.
function modalDialog() {
  const dialogs = openDialogs();
  const blocks = (dialog) => dialog.matches(":modal, [aria-modal=true]") || backdrop();
  return dialogs.find((dialog) => blocks(dialog) && isOnTop(dialog)) ?? null;
}

function openPopups() {
  const named = (control) => control.getRootNode().getElementById(control.getAttribute("aria-controls") ?? control.getAttribute("aria-owns"));
  const floats = (popup) => around(popup, isFloating);
  const popups = selectAll("[aria-expanded=true]:is([aria-haspopup], [role=combobox])").flatMap((control) => {
    const box = floats(named(control));
    return box && isVisible(box) && !isInside(control, box) ? [box] : [];
  });
  return innermost(popups);
}
