// Classes on lines and on ranges of text, in named layers that are replaced independently.

import { type Extension, RangeSet, RangeValue, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutterLineClass } from "@codemirror/view";
import { lineAt, offsetsOf, type Range } from "./positions";
import { viewportDecorations, visibleLines } from "./viewport";

export type Mark =
  | { kind: "line"; line: number; class: string }
  | { kind: "text"; range: Range; class: string }
  | { kind: "bar"; first: number; last: number };

/** A bar beside a run of lines. Bars that overlap are drawn side by side. */
class Bar extends RangeValue {}

class GutterClass extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

interface Layer {
  decorations: DecorationSet;
  gutter: RangeSet<GutterClass>;
  bars: RangeSet<Bar>;
}

const replace = StateEffect.define<[string, Layer]>();

const layers = StateField.define<ReadonlyMap<string, Layer>>({
  create: () => new Map(),
  update(old, { effects, changes }) {
    const replaced = effects.flatMap((effect) => (effect.is(replace) ? [effect.value] : []));
    if (changes.empty && replaced.length === 0) return old;
    const moved = [...old].map(([name, { decorations, gutter, bars }]): [string, Layer] => [
      name,
      { decorations: decorations.map(changes), gutter: gutter.map(changes), bars: bars.map(changes) },
    ]);
    return new Map([...moved, ...replaced]);
  },
});

export function setMarks(text: Text, layer: string, marks: Mark[]): StateEffect<unknown> {
  const decorations = [];
  const gutter = [];
  const bars = [];
  for (const mark of marks) {
    if (mark.kind === "bar") {
      bars.push(new Bar().range(lineAt(text, mark.first).from, lineAt(text, mark.last).to));
    } else if (mark.kind === "line") {
      const { from } = lineAt(text, mark.line);
      decorations.push(Decoration.line({ class: mark.class }).range(from));
      gutter.push(new GutterClass(mark.class).range(from));
    } else {
      const { from, to } = offsetsOf(text, mark.range);
      if (from < to) decorations.push(Decoration.mark({ class: mark.class }).range(from, to));
    }
  }
  return replace.of([
    layer,
    {
      decorations: Decoration.set(decorations, true),
      gutter: RangeSet.of(gutter, true),
      bars: RangeSet.of(bars, true),
    },
  ]);
}

function drawBars(view: EditorView): DecorationSet {
  const lines = visibleLines(view).flatMap(({ from }) => {
    let count = 0;
    for (const { bars } of view.state.field(layers).values()) {
      bars.between(from, from, () => {
        count += 1;
      });
    }
    const attributes = { class: "has-bars", style: `--bars: ${count}` };
    return count > 0 ? Decoration.line({ attributes }).range(from) : [];
  });
  return Decoration.set(lines);
}

export const marks: Extension = [
  layers,
  // Outer, so that a marked name stays one element around its coloured tokens.
  EditorView.outerDecorations.computeN([layers], (state) =>
    [...state.field(layers).values()].map((layer) => layer.decorations),
  ),
  gutterLineClass.computeN([layers], (state) =>
    [...state.field(layers).values()].map((layer) => layer.gutter),
  ),
  viewportDecorations(drawBars, (state) => state.field(layers)),
];
