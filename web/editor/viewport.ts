import type { EditorState, Extension, Line } from "@codemirror/state";
import { type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";

/** The lines that are drawn, in order, without those that are folded away. */
export function visibleLines(view: EditorView): Line[] {
  return view.viewportLineBlocks.map((block) => view.state.doc.lineAt(block.from));
}

/** Decorates the viewport alone, again whenever it, the text or `source`'s value changes. */
export function viewportDecorations(
  decorate: (view: EditorView) => DecorationSet,
  source: (state: EditorState) => unknown = () => null,
): Extension {
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update(update) {
        if (
          update.docChanged ||
          update.viewportChanged ||
          source(update.startState) !== source(update.state)
        ) {
          this.decorations = decorate(update.view);
        }
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
