// Runs in the page's own world, on the box of an editor's drawn lines. Gives all that it holds.
function wholeText(limit) {
  const view = this.cmView?.view ?? this.cmTile?.view;
  const monacoEditor = () => globalThis.monaco?.editor?.getEditors?.().find((editor) => editor.getDomNode() === this.closest(".monaco-editor"));
  const editor = this.closest(".CodeMirror")?.CodeMirror ?? this.closest(".ace_editor")?.env?.editor ?? monacoEditor();
  const text = view ? view.state.doc.toString() : editor?.getValue();
  return typeof text === "string" && text.length <= limit ? text.replaceAll("\r\n", "\n") : null;
}
