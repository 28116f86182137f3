// Dismisses a cookie banner or unfolds an article. Returns the label of the button it pressed.
const [USES_COOKIES, CONSENT_TITLE, FOR_ALL_COOKIES] = [SIGNS.USES_COOKIES, SIGNS.CONSENT_TITLE, SIGNS.FOR_ALL_COOKIES].map(sign);
// What "OK" may also agree to. Advice on how to delete cookies is no such thing.
const WEIGHTY =
  /\b(delet|eras|remov|lösch)\w*(?![^.?!]{0,30}(cookies|them\b|time))|\b(sign(ing)?|log) ?(out|this)|agreement|contract|terms\b|purchase|\bpay(ment)?\b|vertrag|\bAGB\b|nutzungsbedingungen|删除(?!.{0,6}cookie)|注销|签署|协议|合同|条款|支付|购买/i;

// `job` is "consent", "mark", "marked" or "unfold". What a step opens is the caller's to answer,
// so a banner is marked before the first step, and after that only the marked one is pressed.
// `ownLabels` are those that a person added, for a language that these rules may not know.
function main(job, labels, ownLabels) {
  state.ownLabels = ownLabels.map(plain);
  if (job === "unfold") return unfold(labels);
  const found = findBanner(labels, job === "marked" ? state.banner : document.documentElement);
  if (job === "mark") return void (state.banner = found?.box);
  const label = found && labelOf(found.button);
  found?.button.click();
  return label ?? null;
}

const plain = (text) => text.toLowerCase().replace(/[\s!！.。…>›»↓▼∨\ue000-\uf8ff]+/g, " ").trim();

function leadsAway(element) {
  const link = element.closest("a[href]");
  return Boolean(link) && /^http/.test(link.href) && link.href.split("#")[0] !== location.href.split("#")[0];
}

function findBanner(labels, within) {
  if (!within) return null;
  const roots = [document.documentElement, ...allElements().flatMap((element) => element.shadowRoot ?? [])];
  if (!roots.some((root) => sign(SIGNS.ABOUT_CONSENT).test(root?.textContent))) return null;
  const wanted = labels.map(plain);
  const pressable = "button, a, [role=button], input[type=button], input[type=submit], [onclick], [class*=btn]";
  const nameOf = (button) => plain((button.localName === "input" ? button.value : button.textContent).slice(0, 200));
  return selectAll(pressable)
    .filter((button) => button.textContent.length < 200 && !leadsAway(button))
    .filter((button) => wanted.includes(nameOf(button)) && isInside(button, within) && isVisible(button))
    .sort((a, b) => wanted.indexOf(nameOf(a)) - wanted.indexOf(nameOf(b)))
    .map((button) => ({ button, box: bannerAround(button, nameOf(button)) }))
    .find(({ box }) => box);
}

// Only the nearest floating box is judged: a dialog is not a banner because the app around it
// mentions cookies somewhere.
function bannerAround(button, label) {
  for (let box = parentOf(button); box && box !== document.documentElement; box = parentOf(box)) {
    const named = sign(SIGNS.CONSENT_NAMES.join("|")).test(`${box.id} ${box.getAttribute("class")}`) && box !== document.body;
    const floats = getComputedStyle(box).position === "fixed" || box.matches("dialog, [role*=dialog]");
    const stands = getComputedStyle(box).position === "sticky" || (box === document.body && window !== top);
    if ((named || floats || stands) && isCookieNotice(box, label)) return box;
    if (floats) break;
  }
  return null;
}

function isCookieNotice(box, label) {
  const text = squash(box.innerText);
  const fields = box.querySelectorAll("textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=button], [type=submit])");
  if (text.length > 5000 || [...fields].some(isVisible)) return false;
  if (FOR_ALL_COOKIES.test(label) && USES_COOKIES.test(text)) return true;
  if (state.ownLabels.includes(label) && /cookie/i.test(text)) return !WEIGHTY.test(text);
  return !WEIGHTY.test(text) && (USES_COOKIES.test(text) || (FOR_ALL_COOKIES.test(label) && CONSENT_TITLE.test(text)));
}

function unfold(labels) {
  const MANY = 3; // More than these are the teasers of a list, not one article's fold.
  const isFold = (element) => !leadsAway(element) && !element.closest("dialog, [role*=dialog]");
  const anyLabel = new RegExp(labels.join("|").replaceAll(" ", "\\s+"), "i");
  const mayBeThere = anyLabel.test(document.body?.textContent ?? "") || allElements().some((element) => element.shadowRoot);
  const found = mayBeThere ? showing((text) => labels.includes(plain(text))).filter(isFold) : [];
  const fresh = found.length > MANY ? [] : found.filter((element) => !state.unfolded?.has(element));
  const label = fresh[0] && labelOf(fresh[0]);
  for (const element of fresh) {
    (state.unfolded ??= new WeakSet()).add(element);
    element.click?.();
  }
  return label ?? null;
}
