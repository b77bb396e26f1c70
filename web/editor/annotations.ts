// The column of annotations. It is a gutter, so it stays aligned and in view, is drawn for the
// viewport alone, and is not copied with the text.

import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter } from "@codemirror/view";

export type Render = (index: number) => Node;

class Annotation extends GutterMarker {
  constructor(
    readonly render: Render,
    readonly index: number,
    readonly line: number,
    readonly digest: number | undefined,
  ) {
    super();
  }

  override eq(other: Annotation): boolean {
    return other.line === this.line && other.digest === this.digest;
  }

  override toDOM(): Node {
    const element = document.createElement("div");
    element.className = "annotation";
    element.dataset.line = String(this.line);
    element.append(this.render(this.index));
    return element;
  }
}

const replace = StateEffect.define<RangeSet<Annotation>>();

/** Annotations follow their lines through edits until new ones arrive. */
const annotations = StateField.define<RangeSet<Annotation>>({
  create: () => RangeSet.empty,
  update: (old, { effects, changes }) =>
    effects.findLast((effect) => effect.is(replace))?.value ?? old.map(changes),
});

/** An annotation whose line and digest stay the same is not drawn again. */
export function setAnnotations(
  text: Text,
  lines: Uint32Array,
  digests: Uint32Array,
  render: Render,
): StateEffect<unknown> {
  const markers = Array.from(lines).flatMap((line, index) =>
    line < text.lines
      ? new Annotation(render, index, line, digests[index]).range(text.line(line + 1).from)
      : [],
  );
  return replace.of(RangeSet.of(markers, true));
}

export function annotationColumn(clicked: (line: number) => void): Extension {
  const column = gutter({
    class: "annotations",
    side: "after",
    renderEmptyElements: true,
    markers: (view) => view.state.field(annotations),
    domEventHandlers: {
      click(view, block, { target }) {
        // The page itself answers a click on a piece that has a key.
        if (target instanceof Element && target.closest("[data-key]")) return false;
        clicked(view.state.doc.lineAt(block.from).number - 1);
        return true;
      },
    },
  });
  return [annotations, column];
}

/** CodeMirror hides gutters from screen readers, but this one holds the results. */
export function exposeAnnotations(view: EditorView): void {
  const column = view.dom.querySelector(".cm-gutters-after");
  column?.removeAttribute("aria-hidden");
  column?.setAttribute("role", "group");
  column?.setAttribute("aria-label", "Annotations");
}
