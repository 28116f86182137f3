// Code editors draw only the lines in view. `state.wholeTexts` has what the other scripts write in
// place of those lines, and of the line numbers beside them.
const DRAWN_LINES = ".CodeMirror-code, .cm-editor .cm-content, .monaco-editor .view-lines, .ace_editor .ace_text-layer";
const EDITOR = ".CodeMirror, .cm-editor, .monaco-editor, .ace_editor";
const GUTTERS = ".cm-gutters, .margin-view-overlays, .ace_gutter, .sticky-widget";

function main(job, argument) {
  if (job === "element") return state.editors[argument];
  if (job === "keep") return keep(argument);
  state.wholeTexts = new Map();
  state.editors = selectAll(DRAWN_LINES).filter((lines) => isVisible(lines.closest(EDITOR) ?? lines));
  return state.editors.length;
}

// Returns how many lines each editor draws whose text is not known.
function keep(texts) {
  return state.editors.flatMap((lines, index) => {
    if (typeof texts[index] !== "string") return [lines.childElementCount];
    if (!texts[index]) return []; // It may show a placeholder.
    state.wholeTexts.set(lines, texts[index]);
    for (const gutter of lines.closest(EDITOR)?.querySelectorAll(GUTTERS) ?? []) state.wholeTexts.set(gutter, "");
    return [];
  });
}
